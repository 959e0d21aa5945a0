"""A chronology: dates as headings in calendar order, and under each the events that belong there."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from math import inf
from operator import and_

from networkx.utils import UnionFind

from annotator.algebra.closure import Point, allowed_by_orders
from annotator.algebra.relations import EQUALS, Constraint
from annotator.chronology.evidence import Evidence
from annotator.chronology.headings import Heading, date_heading, heading_of
from annotator.chronology.marks import marks_of
from annotator.chronology.places import Ends, Place, Tie, place_events
from annotator.chronology.sequences import list_in_order
from annotator.timeml.document import Mention
from annotator.timeml.links import Link
from annotator.timeml.markables import AXIS, Kind
from annotator.timeml.wording import mention_name

UNDATED, UNPLACED, OFF = Heading("No date is known"), Heading("Not placed"), Heading("Off the timeline")
SAME_EVENT = "IDENTITY"
_BEGINS_BEFORE = allowed_by_orders(1, 7, 7, 7)


@dataclass(slots=True)
class Entry:
    """An entry is one event, with each mention of it."""

    mentions: list[str]
    place: Place | None = None
    note: str = ""
    """This is its part of the day, a time of the text that has no date, or why it is off the timeline."""
    after: str | None = None
    before: str | None = None
    """An entry that fits no numbered step may still begin after one other entry, or before one."""
    follows: Sequence[str] = ()
    """In a sequence, these are the entries of the step before its own."""
    ties: list[Constraint] = field(default_factory=list)
    """These are the other things that its place on the page says of it."""
    proposed: bool = False
    """Whether any of its `claims` rests on a proposal."""

    @property
    def id(self) -> str:
        return self.mentions[0]

    @property
    def claims(self) -> list[Constraint]:
        return [*self.ties, *(Constraint(other, _BEGINS_BEFORE, self.id) for other in self.follows)]


@dataclass(slots=True)
class Group:
    """A group is the entries under one heading. Each step of a sequence begins before the next."""

    heading: Heading
    sequences: list[list[list[Entry]]] = field(default_factory=list)
    loose: list[Entry] = field(default_factory=list)
    on_line: bool = False
    """Of two groups on the line, everything in the first begins before everything in the second."""

    @property
    def entries(self) -> list[Entry]:
        return [*(entry for steps in self.sequences for step in steps for entry in step), *self.loose]

    @property
    def title(self) -> str:
        """A date that holds other headings says that its own events may fall anywhere in it."""
        date = self.heading.date
        if date and not self.on_line and (self.loose or self.sequences):
            return f"Some time {date.preposition} {date.full_words}"
        return self.heading.words


def same_events(links: Iterable[Link]) -> UnionFind:
    """Mentions are one event if IDENTITY links say so. Simultaneous events stay apart."""
    same = UnionFind()
    for link in links:
        if link.relation == SAME_EVENT:
            same.union(link.source, link.target)
    return same


class Chronology:
    """A chronology places each event only as exactly as the evidence allows."""

    def __init__(self, evidence: Evidence, shows: Callable[[Mention], bool] = lambda _: True) -> None:
        self.evidence, self.document = evidence, evidence.document
        self.marks = {mark.mention: mark for mark in marks_of(self.document)}
        mentions = self.document.mentions.values()
        self.undated_times = [m.id for m in mentions if m.kind is Kind.TIME and m.id not in self.marks]
        events = [mention.id for mention in mentions if mention.kind is Kind.EVENT and shows(mention)]
        off = [event for event in events if event in self.document.off_timeline]
        self.entries = self._fold([event for event in events if event not in self.document.off_timeline])
        self._ends: dict[str, Ends] = {
            event: ends for event in self.entries if (ends := evidence.likely.points(event))
        }
        by_heading = self._place()
        undated = self._group(UNDATED, by_heading.pop(UNDATED, []))
        self.dated = sorted(
            (self._group(heading, entries) for heading, entries in by_heading.items()),
            key=lambda group: group.heading.turn,
        )
        """These are the groups that name dates, in calendar order. A date with no events has an empty one."""
        self._draw_line()
        unplaced = [entry for entry in undated.loose if not (entry.after or entry.before or entry.note)]
        undated.loose = [entry for entry in undated.loose if entry.after or entry.before or entry.note]
        aside = [Entry([event], note=self.document.markables[event].attributes[AXIS]) for event in off]
        apart = undated, Group(UNPLACED, loose=unplaced), Group(OFF, loose=aside)
        self.apart = [group for group in apart if group.entries]
        for entry in self.entries.values() if evidence.proposals else ():
            entry.proposed |= not all(map(evidence.sure.implies, entry.ties))

    def _fold(self, events: Sequence[str]) -> dict[str, Entry]:
        same = same_events([*self.evidence.asserted.values(), *self.evidence.proposals])
        folded: dict[str, list[str]] = defaultdict(list)
        for event in events:
            folded[same[event]].append(event)
        return {
            first: Entry([first, *others], ties=[Constraint(first, EQUALS, other) for other in others])
            for first, *others in folded.values()
        }

    def _place(self) -> dict[Heading, list[Entry]]:
        whole_first = sorted(self.marks.values(), key=lambda mark: not mark.is_whole)
        by_heading: dict[Heading, list[Entry]] = {date_heading(mark): [] for mark in whole_first}
        places = place_events(self.evidence.likely, self._ends, whole_first)
        headings = {place: heading_of(place) for place in set(places.values())}
        times = self._undated()
        for event, entry in self.entries.items():
            entry.place = place = places.get(event)
            by_heading.setdefault(headings[place] if place else UNDATED, []).append(entry)
            entry.ties += place.claims(event) if place else ()
            if place and place.bounds[0].tie is Tie.WITHIN and place.bounds[0].mark.part:
                entry.note = place.bounds[0].mark.part
            elif time := next(filter(None, map(times.get, entry.mentions)), None):
                entry.note = f"“{mention_name(self.document, time)}”"
                entry.ties.append(Constraint(event, Tie.WITHIN.value, time))
        return by_heading

    def _undated(self) -> dict[str, str]:
        """Return, for each event that a link puts within a time that has no date, one such time."""
        undated, evidence = set(self.undated_times), self.evidence
        return {
            event: time
            for link in (*evidence.proposals, *evidence.asserted.values())
            for event, time in (link.pair, link.pair[::-1])
            if time in undated and evidence.likely.implies(Constraint(event, Tie.WITHIN.value, time))
        }

    def _starts(self, entries: Sequence[Entry]) -> Mapping[str, Point]:
        return {entry.id: self._ends[entry.id][0] for entry in entries if entry.id in self._ends}

    def _group(self, heading: Heading, entries: Sequence[Entry]) -> Group:
        listing = list_in_order(self._starts(entries))
        sequences = [
            [[self.entries[event] for event in step] for step in steps] for steps in listing.sequences
        ]
        for earlier, later in (pair for steps in sequences for pair in pairwise(steps)):
            self._follow([entry.id for entry in earlier], later)
        for event, (after, before) in listing.neighbours.items():
            entry = self.entries[event]
            entry.after, entry.before = after, before
            pairs = (after, event), (event, before)
            entry.ties += (Constraint(a, _BEGINS_BEFORE, b) for a, b in pairs if a and b)
        loose = set(listing.loose)
        return Group(heading, sequences, [e for e in entries if e.id in loose or e.id not in self._ends])

    def _follow(self, earlier: Sequence[str], entries: Sequence[Entry]) -> None:
        """Two steps may each have a thousand entries, so their order is checked on bit sets."""
        sure = self.evidence.sure
        known = [ends[0].number for event in earlier if (ends := sure.points(event))]
        starts = sum(1 << start for start in known)
        for entry in entries:
            ends, entry.follows = sure.points(entry.id), earlier
            entry.proposed = not (ends and len(known) == len(earlier) and ends[0].earlier & starts == starts)

    def _draw_line(self) -> None:
        """Put each group on the line if it is in order with its neighbours there. The most exact are tried first."""
        spans, own, later = {}, {}, {}
        for at, group in enumerate(self.dated):
            if limits := [entry.place.start for entry in group.entries if entry.place]:
                starts = self._starts(group.entries).values()
                spans[at] = min(first for first, _ in limits), max(last for _, last in limits)
                own[at] = sum(1 << start.number for start in starts)
                later[at] = reduce(and_, (start.later for start in starts))

        def precedes(first: int, second: int) -> bool:
            return spans[first][1] <= spans[second][0] or own[second] & later[first] == own[second]

        def vagueness(at: int) -> tuple[float, float]:
            date = self.dated[at].heading.date
            return date.length if date else inf, spans[at][1] - spans[at][0]

        line: list[int] = []
        for at in sorted(spans, key=vagueness):
            place = bisect_left(line, at)
            neighbours = pairwise([*line[max(0, place - 1) : place], at, *line[place : place + 1]])
            if all(precedes(*pair) for pair in neighbours):
                line.insert(place, at)
                self.dated[at].on_line = True
