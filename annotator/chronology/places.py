"""How exactly the links place each event in the calendar."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from math import inf
from typing import NamedTuple

from annotator.algebra.closure import Closure, Point, allowed_by_orders
from annotator.algebra.relations import Constraint
from annotator.chronology.marks import Mark

Ends = tuple[Point, Point]
_LESS, _AT_MOST, _AT_LEAST, _MORE, _ANY = 1, 3, 6, 4, 7


class Tie(Enum):
    """A tie is one way in which an event stands to a time. Its value is the Allen relations that it allows."""

    WITHIN = allowed_by_orders(_AT_LEAST, _ANY, _ANY, _AT_MOST)
    BEFORE = allowed_by_orders(_ANY, _ANY, _AT_MOST, _ANY)
    NO_LATER = allowed_by_orders(_ANY, _ANY, _ANY, _AT_MOST)
    AFTER = allowed_by_orders(_ANY, _AT_LEAST, _ANY, _ANY)
    NO_EARLIER = allowed_by_orders(_AT_LEAST, _ANY, _ANY, _ANY)
    FROM = allowed_by_orders(_AT_LEAST, _LESS, _ANY, _ANY)
    UNTIL = allowed_by_orders(_ANY, _ANY, _MORE, _AT_MOST)
    GOING_ON = allowed_by_orders(_ANY, _LESS, _MORE, _ANY)


_UPPER = (Tie.BEFORE, Tie.NO_LATER)


class Bound(NamedTuple):
    tie: Tie
    mark: Mark


@dataclass(frozen=True, slots=True)
class Place:
    """A place is one or two bounds. Of two, the first limits the event's start and the second its end."""

    bounds: tuple[Bound, ...]

    def claims(self, event: str) -> list[Constraint]:
        return [Constraint(event, tie.value, mark.mention) for tie, mark in self.bounds]

    @property
    def is_on_one_date(self) -> bool:
        """It is, too, if the event lies between two parts of one date."""
        (tie, first), (_, last) = self.bounds[0], self.bounds[-1]
        return tie is Tie.WITHIN or (len(self.bounds) == 2 and first.date == last.date)

    @property
    def start(self) -> tuple[float, float]:
        """The event begins no earlier than the first of these seconds, and before the second."""
        earliest, latest = -inf, inf
        for tie, mark in self.bounds:
            first, last = mark.date.stretch
            # Only a whole date with sharp edges moves the limit past itself.
            is_sharp = mark.is_whole and not mark.date.value.endswith(("TNI", "SP", "SU", "FA", "WI"))
            if tie in (Tie.WITHIN, Tie.FROM, Tie.NO_EARLIER, Tie.AFTER):
                earliest = last if tie is Tie.AFTER and is_sharp else first
            if tie not in (Tie.NO_EARLIER, Tie.AFTER):
                latest = min(latest, first if tie is Tie.BEFORE and is_sharp else last)
        return earliest, latest


def place_events(closure: Closure, events: Mapping[str, Ends], marks: Sequence[Mark]) -> dict[str, Place]:
    """Return the most exact place of each event that has one.

    A set of ends is shifted by one bit, which makes it the set of those intervals' starts.
    """
    known = [(mark, ends) for mark in marks if (ends := closure.points(mark.mention))]
    known.sort(key=lambda item: (item[0].date.length, item[0].is_whole))
    lower = [(Bound(Tie.NO_EARLIER, mark), start.no_earlier) for mark, (start, _) in known]
    lower += [(Bound(Tie.AFTER, mark), end.no_earlier) for mark, (_, end) in known]
    upper = [(Bound(Tie.NO_LATER, mark), end.no_later >> 1) for mark, (_, end) in known]
    upper += [(Bound(Tie.BEFORE, mark), start.no_later >> 1) for mark, (start, _) in known]
    lowers, uppers = (_first_to_hold(events, sorted(side, key=_looseness)) for side in (lower, upper))

    def shortest(tie: Tie, starts: Callable[[Point, Point], int]) -> dict[str, Bound]:
        return _first_to_hold(events, ((Bound(tie, mark), starts(*ends)) for mark, ends in known))

    within = shortest(Tie.WITHIN, lambda start, end: start.no_earlier & end.no_later >> 1)
    begun = shortest(Tie.FROM, lambda start, end: start.no_earlier & end.earlier)
    ended = shortest(Tie.UNTIL, lambda start, end: (start.later & end.no_later) >> 1)
    going_on = shortest(Tie.GOING_ON, lambda start, end: end.earlier & start.later >> 1)
    places = {}
    for event in events:
        found = (side.get(event) for side in (lowers, uppers, within, begun, ended, going_on))
        if bounds := _most_exact(*found):
            places[event] = Place(bounds)
    return places


def _first_to_hold(events: Mapping[str, Ends], candidates: Iterable[tuple[Bound, int]]) -> dict[str, Bound]:
    """Give each event the first candidate whose bit set has its start. This is one pass, however many there are."""
    by_start = {start.number: event for event, (start, _) in events.items()}
    left = sum(1 << start for start in by_start)
    found: dict[str, Bound] = {}
    for candidate, starts in candidates:
        found |= {by_start[start]: candidate for start in bits(starts & left)}
        left &= ~starts
    return found


def bits(points: int) -> Iterator[int]:
    while points:
        yield (point := points.bit_length() - 1)
        points ^= 1 << point


def _looseness(candidate: tuple[Bound, int]) -> tuple[int, int, bool]:
    """A bound is the looser the further out its edge is, and then the more points it holds for."""
    (tie, mark), points = candidate
    first, last = mark.date.stretch
    is_past_the_date = mark.is_whole and tie in (Tie.BEFORE, Tie.AFTER)
    edge = (first if is_past_the_date else last) if tie in _UPPER else -(last if is_past_the_date else first)
    return edge, points.bit_count(), is_past_the_date


def _most_exact(
    lower: Bound | None,
    upper: Bound | None,
    within: Bound | None,
    begun: Bound | None,
    ended: Bound | None,
    going_on: Bound | None,
) -> tuple[Bound, ...]:
    if within and lower and upper:
        date = within.mark.date
        # "March" says less than "between 11 and 14 March". One bound inside it would only split its events up.
        if not all(date.holds(mark.date) and date != mark.date for _, mark in (lower, upper)):
            return (within,)
        return lower, upper
    if lower and upper and lower.mark.date == upper.mark.date:
        return lower, upper
    if begun or ended:
        return tuple(filter(None, (begun, ended)))
    return (going_on,) if going_on else tuple(filter(None, (lower, upper)))
