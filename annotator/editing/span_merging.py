"""Merging several people's events, times and signals by where they stand in the text, whatever their ids."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TypeVar

from annotator.editing.disputes import Side, SpanDispute
from annotator.text.sentences import Span
from annotator.timeml.attributes import (
    ANCHOR,
    TIME_REFERENCES,
    Choices,
    stated_attributes,
    stated_references,
    time_references,
)
from annotator.timeml.document import Document
from annotator.timeml.extents import markup_problem
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import (
    OWN,
    Kind,
    Markable,
    event_of,
    name_in_xml,
    own_attributes,
    with_own_values,
    xml_attributes,
)
from annotator.timeml.retagging import Identifier, choices_in, takes_instances

T = TypeVar("T")
_DATE = (-1, -1)
_IDS = ("eid", "eventID", "eiid", "tid", "sid")
_CARE = (Origin.PROPOSED, Origin.BULK, Origin.FILE, Origin.ACCEPTED, Origin.PERSON)


@dataclass(frozen=True, eq=False)
class Work:
    """A work is one person's finished version of a document."""

    owner: str
    document: Document
    links: Mapping[str, Link]
    basis: str = ""
    carry: Callable[[int, int], Span | None] = lambda start, end: (start, end)
    """This maps an extent in their text to the same words in the shared text."""


@dataclass
class MergedSpans:
    markables: dict[str, Markable] = field(default_factory=dict)
    """Where people differ, the first one's spans stand in, marked as unreviewed."""
    disputes: list[SpanDispute] = field(default_factory=list)
    ids: dict[str, dict[str, str]] = field(default_factory=dict)
    """By owner, the merged id for each of their own."""
    left_out: int = 0


@dataclass(frozen=True, slots=True)
class _Placed:
    owner: str | None
    """None for the shared file."""
    key: str
    extent: Span
    markable: Markable


def care(origin: Origin) -> int:
    """Rank an origin. The rank is higher for what a person has looked at more closely."""
    return _CARE.index(origin)


def signature(markables: Mapping[str, Markable]) -> Hashable:
    """Two taggings have the same one if they say the same, whoever made them."""
    return frozenset(
        (key, span.start, span.end, stated_attributes(span), *stated_references(span).items())
        for key, span in markables.items()
    )


def standing_in(sides: Iterable[Side]) -> dict[str, Markable]:
    """The spans that are shown while a dispute is open: the first side that has any, marked as unreviewed."""
    shown = next(side.markables for side in sides if side.markables)
    return {key: replace(span, origin=Origin.PROPOSED) for key, span in shown.items()}


def merge_spans(
    source: Document,
    works: Sequence[Work],
    earlier: Iterable[tuple[str, Markable]] = (),
    used: Iterable[str] = (),
    own_choices: Mapping[Kind, Choices] | None = None,
) -> MergedSpans:
    """The result has the ids and the offsets of `source`.

    A span that `source` lacks keeps the id of the `earlier` span on its words, or else gets one that is not `used`.
    `own_choices` are the scheme's attributes, which are compared even where a file has them as ordinary XML.
    """
    merger = _Merger(source, works, _Namer(source, earlier, used), own_choices or {})
    placed = list(merger.place(None, source, lambda *extent: extent))
    placed += [span for work in works for span in merger.place(work.owner, work.document, work.carry)]
    # A time may point at a later one, so every span gets its id before any are compared.
    aligned = [merger.align(cluster) for cluster in overlapping_runs(placed, lambda span: span.extent)]
    for versions in aligned:
        merger.merge(versions)
    return merger.result


def overlapping_runs(items: Iterable[T], extent_of: Callable[[T], Span]) -> Iterator[list[T]]:
    """Runs of items that overlap, in text order. Those that cover no text go together only if they are at one place."""
    run: list[T] = []
    reach = 0
    for item in sorted(items, key=extent_of):
        start, end = extent_of(item)
        if run and start >= reach and (start, end) != extent_of(run[-1]):
            yield run
            run = []
        reach = max(reach if run else -1, end)
        run.append(item)
    yield from [run] if run else []


class _Namer:
    """A namer gives added spans their ids, which stay the same from one merge to the next."""

    def __init__(
        self, source: Document, earlier: Iterable[tuple[str, Markable]], used: Iterable[str]
    ) -> None:
        self._identify = Identifier(source, used)
        self._earlier = [(key, span) for key, span in earlier if key not in source.markables]
        self._taken_eids = set(source.first_instances)
        # In older logs, an event that the adjudicator added can have the eid of one that they rejected.
        last_keys = {span.attributes["eid"]: key for key, span in self._earlier if "eid" in span.attributes}
        events = {event_of(span) for key, span in self._earlier if key in last_keys.values()}
        self._with_own_eid = {key for key, span in self._earlier if event_of(span) in events}

    def __call__(self, markable: Markable) -> tuple[str, Markable]:
        new_key, new = self._identify(markable)
        found = self._claim(new, lambda span: span.attributes.get("eid", "").strip() not in self._taken_eids)
        if found is None:
            return new_key, new
        key, known = found
        names = _IDS if key in self._with_own_eid or new.kind is not Kind.EVENT else ("eiid",)
        ids = {name: known.attributes[name] for name in names if name in known.attributes}
        self._taken_eids.update([ids["eid"]] if "eid" in ids else [])
        return key, replace(new, attributes={**new.attributes, **ids})

    def further_instance(self, event: Markable) -> tuple[str, Markable]:
        new_key, new = self._identify.further_instance(event)
        found = self._claim(new, lambda span: span.attributes.get("eid") == new.attributes["eid"])
        key = found[0] if found else new_key
        return key, replace(new, attributes={**new.attributes, "eiid": key})

    def _claim(self, new: Markable, suits: Callable[[Markable], bool]) -> tuple[str, Markable] | None:
        """Find the earlier span on the same words, whose id no other span can then have."""
        alike = [(key, span) for key, span in self._earlier if span.kind is new.kind and suits(span)]
        found = [(key, span) for key, span in alike if (span.start, span.end) == (new.start, new.end)]
        found += [(key, span) for key, span in alike if span.overlaps(new.start, new.end)]
        if not found:
            return None
        self._earlier = [(other, span) for other, span in self._earlier if other != found[0][0]]
        return found[0]


class _Merger:
    def __init__(
        self, source: Document, works: Sequence[Work], identify: _Namer, own_choices: Mapping[Kind, Choices]
    ) -> None:
        self.source, self.works, self.identify, self.own_choices = source, works, identify, own_choices
        self.editable = {kind: {*choices_in(source, kind)} for kind in Kind}
        self.editable[Kind.TIME].update(TIME_REFERENCES)
        self.result = MergedSpans(ids={work.owner: {} for work in works})

    def place(
        self, owner: str | None, document: Document, carry: Callable[[int, int], Span | None]
    ) -> Iterator[_Placed]:
        for key, markable in document.markables.items():
            is_date = document.creation_time and key == document.creation_time.id
            if extent := _DATE if is_date else carry(markable.start, markable.end):
                yield _Placed(owner, key, extent, markable)
            else:
                self.result.left_out += 1

    def align(self, cluster: list[_Placed]) -> dict[str, dict[str, Markable]]:
        """Return each owner's version of a stretch of text, under the merged ids."""
        slots = {placed.key: placed.markable for placed in cluster if placed.owner is None}
        return {
            work.owner: self._side(work.owner, [span for span in cluster if span.owner == work.owner], slots)
            for work in self.works
        }

    def merge(self, versions: Mapping[str, Mapping[str, Markable]]) -> None:
        groups: dict[object, Side] = {}
        redirected = [
            {key: self._redirected(work, key, span) for key, span in versions[work.owner].items()}
            for work in self.works
        ]
        for work, theirs in zip(self.works, _with_anchors_agreed(redirected), strict=True):
            known = groups.get(signature(theirs), Side((), theirs))
            best = {
                key: max(span, theirs[key], key=lambda version: care(version.origin))
                for key, span in known.markables.items()
            }
            groups[signature(theirs)] = Side((*known.people, work.owner), best)
        sides = tuple(groups.values())
        if len(sides) == 1:
            self.result.markables |= sides[0].markables
            return
        self.result.markables |= standing_in(sides)
        self.result.disputes.append(SpanDispute(sides))

    def _redirected(self, work: Work, key: str, time: Markable) -> Markable:
        """Give a time's references the merged ids. One that points at nothing stays only as the shared file has it."""
        attributes, ids = dict(time.attributes), self.result.ids[work.owner]
        in_file = time_references(self.source.markables[key]) if key in self.source.markables else {}
        for name, target in time_references(time).items():
            if target in ids:
                attributes[name] = attributes[name] if ids[target] == target else ids[target]
            elif target != in_file.get(name) or target in self.source.markables:
                del attributes[name]
        return replace(time, attributes=attributes, anchor_chosen=time.anchor_chosen and ANCHOR in attributes)

    def _side(self, owner: str, theirs: list[_Placed], slots: dict[str, Markable]) -> dict[str, Markable]:
        """Each of their spans takes a slot of its kind, so that "the strike" and "strike" are one event."""
        side: dict[str, Markable] = {}
        grouped: dict[object, list[_Placed]] = defaultdict(list)
        for placed in theirs:
            grouped[event_of(placed.markable) or placed.key].append(placed)
        for first, *further in grouped.values():
            key = self._take_slot(first, slots, side)
            if key is None:
                self.result.left_out += 1 + len(further)
                continue
            self.result.ids[owner][first.key] = key
            self.result.ids[owner] |= self._take_instances(key, further, slots, side)
        return side

    def _take_slot(
        self, placed: _Placed, slots: dict[str, Markable], side: dict[str, Markable]
    ) -> str | None:
        """Put a span on their side, and return its merged id. Return None if the shared text has no place for it."""
        start, end = placed.extent
        taken = {_eid(span) for span in side.values()} - {None}
        free = [
            key
            for key, slot in slots.items()
            if slot.kind is placed.markable.kind and key not in side and _eid(slot) not in taken
        ]
        key = min(
            free,
            key=lambda key: (
                (slots[key].start, slots[key].end) != (start, end),
                not self._is_own(placed, key),
            ),
            default=None,
        )
        known = self.source.markables.get(key or "")
        if placed.extent == _DATE:
            start, end = (known.start, known.end) if known else (0, 0)
        elif not (known and (known.start, known.end) == (start, end)) and (
            any(span.overlaps(start, end) for span in side.values())
            or markup_problem(self.source, start, end)
        ):
            return None
        if key is None:
            given = placed.markable.attributes
            own = {
                name: given[name] for name in ("functionInDocument", "temporalFunction") if given.get(name)
            }
            key, slot = self.identify(replace(placed.markable, start=start, end=end, attributes=own))
            slots[key] = slot
        side[key] = self._fitted(slots[key], placed.markable, start, end)
        return key

    def _take_instances(
        self, first: str, further: list[_Placed], slots: dict[str, Markable], side: dict[str, Markable]
    ) -> dict[str, str]:
        """Put an event's further instances beside its `first`, and return the merged id of each.

        Instances that people added in different orders are matched by their attributes.
        """
        event = side[first]
        free = [key for key, slot in slots.items() if key not in side and _eid(slot) == _eid(event)]

        def unlikeness(match: tuple[_Placed, str]) -> tuple[bool, int]:
            placed, key = match
            differences = stated_attributes(placed.markable) ^ stated_attributes(slots[key])
            return not self._is_own(placed, key), len(differences)

        ids: dict[str, str] = {}
        for placed, key in sorted(product(further, free), key=unlikeness):
            if placed.key not in ids and key not in ids.values():
                ids[placed.key] = key
        for placed in further:
            if placed.key not in ids:
                if not takes_instances(self.source, first, event):
                    self.result.left_out += 1
                    continue
                blank = replace(slots[first], start=event.start, end=event.end)
                ids[placed.key], slot = self.identify.further_instance(blank)
                slots[ids[placed.key]] = self._fitted(slot, placed.markable, event.start, event.end)
            key = ids[placed.key]
            side[key] = self._fitted(slots[key], placed.markable, event.start, event.end)
        return ids

    def _is_own(self, placed: _Placed, key: str) -> bool:
        """Only the file's ids mean the same to everyone."""
        return key == placed.key and key in self.source.markables

    def _fitted(self, slot: Markable, theirs: Markable, start: int, end: int) -> Markable:
        """The slot's ids, with their extent and all that they could have edited."""
        editable = self.editable[slot.kind] | ({"temporalFunction"} if theirs.computed else set())
        edited = {name: value for name, value in theirs.attributes.items() if name in editable}
        required = ("class", "tense", "aspect", "pos", "polarity", "type", "value")
        attributes = {
            name: value
            for name, value in {**slot.attributes, **edited}.items()
            if (name in theirs.attributes or name not in editable or name in required)
            and not name.startswith(OWN)
        }
        own = with_own_values(attributes, self._own_values(theirs))
        return replace(theirs, start=start, end=end, attributes=own)

    def _own_values(self, theirs: Markable) -> dict[str, str]:
        """Return their value for each of the scheme's attributes, wherever their file holds it."""
        in_xml = xml_attributes(theirs)
        names = [
            *self.own_choices.get(theirs.kind, ()),
            *(name for name in theirs.attributes if name.startswith(OWN)),
        ]
        values = {name: in_xml.get(name_in_xml(name, in_xml) or "", "").strip() for name in names}
        return values | own_attributes(theirs)


def _with_anchors_agreed(versions: Sequence[Mapping[str, Markable]]) -> Iterator[dict[str, Markable]]:
    """If one person chose the anchor that the rules gave another, the two agree, and it counts as chosen by both."""
    chosen = {
        (key, anchor)
        for version in versions
        for key, span in version.items()
        if (anchor := stated_references(span).get(ANCHOR))
    }
    for version in versions:
        yield {
            key: replace(span, anchor_chosen=True)
            if span.computed and (key, time_references(span).get(ANCHOR)) in chosen
            else span
            for key, span in version.items()
        }


def _eid(markable: Markable) -> str | None:
    event = event_of(markable)
    return event[0] if event else None
