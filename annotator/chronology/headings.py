"""The heading that a place stands under."""

import re
from dataclasses import dataclass, field

from annotator.chronology.marks import Date, Mark
from annotator.chronology.places import Bound, Place, Tie

_WRITING = "the time of writing"
_DAY_OR_MONTH = re.compile(r"(?:\d\d? )?[A-Z]\w+ \d+(?: BC)?")
_LABELS = {
    Tie.WITHIN: "IS_INCLUDED",
    Tie.BEFORE: "BEFORE",
    Tie.NO_LATER: "BEFORE",
    Tie.AFTER: "AFTER",
    Tie.NO_EARLIER: "AFTER",
    Tie.FROM: "BEGUN_BY",
    Tie.UNTIL: "ENDED_BY",
    Tie.GOING_ON: "INCLUDES",
}


@dataclass(frozen=True, slots=True)
class Heading:
    """A heading says where the events under it are. Two with the same words are the same heading."""

    words: str
    turn: tuple[float, ...] = field(compare=False, default=())
    """Headings are listed by this, which puts each beside the date that it names."""
    date: Date | None = field(compare=False, default=None)
    """This is set if the events lie within one date."""
    links: tuple[tuple[str, str], ...] = field(compare=False, default=())
    """These relTypes to these times put an event under the heading."""


def heading_of(place: Place) -> Heading:
    (tie, mark), last = place.bounds[0], place.bounds[-1].mark
    if place.is_on_one_date:
        return date_heading(mark)
    (start, end), length = mark.date.stretch, mark.date.length
    links = tuple((_LABELS[bound.tie], bound.mark.mention) for bound in place.bounds)
    turn: tuple[float, ...]
    if tie in (Tie.FROM, Tie.UNTIL, Tie.GOING_ON):
        turn = start, -length, 1 if tie is Tie.FROM else -1
        return Heading(_lasting(place.bounds), turn, links=links)
    is_between = len(place.bounds) == 2
    if tie in (Tie.BEFORE, Tie.NO_LATER) or (is_between and mark.date.holds(last.date)):
        turn = (
            last.date.stretch[0],
            -last.date.length,
            -2 - (place.start[1] < last.date.stretch[1]) - is_between,
        )
    else:
        # What follows a date is listed after all the dates within it, and the nearest limit comes first.
        turn = end - 0.5, length, place.start[1]
    return Heading(_between(mark, last) if is_between else _one_sided(tie, mark), turn, links=links)


def date_heading(mark: Mark) -> Heading:
    date = mark.date
    turn = date.stretch[0], -date.length, 0
    return Heading(_capital(date.full_words), turn, date, ((_LABELS[Tie.WITHIN], mark.mention),))


def _lasting(bounds: tuple[Bound, ...]) -> str:
    (tie, mark), last = bounds[0], bounds[-1].mark
    if len(bounds) == 2:
        return "From {} to {}".format(*_range(mark, last))
    if tie is Tie.GOING_ON:
        return f"Under way {'at' if mark.is_writing else mark.date.preposition} {_name(mark)}"
    return f"{'From' if tie is Tie.FROM else 'Until'} {_name(mark)}"


def _one_sided(tie: Tie, mark: Mark) -> str:
    """What is before a part of a date may still be on that date."""
    if tie in (Tie.BEFORE, Tie.AFTER) and (mark.is_whole or mark.is_writing):
        return f"{'Before' if tie is Tie.BEFORE else 'After'} {_name(mark)}"
    side = "before" if tie in (Tie.BEFORE, Tie.NO_LATER) else "after"
    return f"{_capital(mark.date.preposition)} or {side} {mark.date.words}"


def _between(first: Mark, last: Mark) -> str:
    if last.date.holds(first.date) and not last.is_writing:
        return f"Between {_name(first)} and the end of {last.date.words}"
    if first.date.holds(last.date) and not first.is_writing:
        return f"Between the start of {first.date.words} and {_name(last)}"
    return "Between {} and {}".format(*_range(first, last))


def _range(first: Mark, last: Mark) -> tuple[str, str]:
    """Name a month or a year that both ends share only once: "11" and "14 March 2024"."""
    names = _name(first), _name(last)
    own, other = (name.split() for name in names)
    if all(map(_DAY_OR_MONTH.fullmatch, names)) and len(own) == len(other):
        shared = next((at for at in range(1, len(own)) if own[at:] == other[at:]), len(own))
        return " ".join(own[:shared]), names[1]
    return names


def _name(mark: Mark) -> str:
    return _WRITING if mark.is_writing else mark.date.words


def _capital(words: str) -> str:
    return words[0].upper() + words[1:]
