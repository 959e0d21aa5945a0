"""Merging several people's events, times and signals by where they stand in the text, whatever their ids."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from annotator.editing.disputes import Side, SpanDispute
from annotator.text.sentences import Span
from annotator.timeml.attributes import stated_attributes
from annotator.timeml.document import Document
from annotator.timeml.extents import markup_problem
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.retagging import Identifier, choices_in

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
    return frozenset((key, span.start, span.end, stated_attributes(span)) for key, span in markables.items())


def standing_in(sides: Iterable[Side]) -> dict[str, Markable]:
    """The spans that are shown while a dispute is open: the first side that has any, marked as unreviewed."""
    shown = next(side.markables for side in sides if side.markables)
    return {key: replace(span, origin=Origin.PROPOSED) for key, span in shown.items()}


def merge_spans(
    source: Document,
    works: Sequence[Work],
    earlier: Iterable[tuple[str, Markable]] = (),
    used: Iterable[str] = (),
) -> MergedSpans:
    """The result has the ids and the offsets of `source`.

    A span that `source` lacks keeps the id of the `earlier` span on its words, or else gets one that is not `used`.
    """
    merger = _Merger(source, works, _Namer(source, earlier, used))
    placed = list(merger.place(None, source, lambda *extent: extent))
    placed += [span for work in works for span in merger.place(work.owner, work.document, work.carry)]
    for cluster in overlapping_runs(placed, lambda span: span.extent):
        merger.merge(cluster)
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
        # In older logs, an event that the adjudicator added can have the eid of one that they rejected.
        self._keys_by_eid = {
            span.attributes["eid"]: key for key, span in self._earlier if "eid" in span.attributes
        }

    def __call__(self, markable: Markable) -> tuple[str, Markable]:
        new_key, new = self._identify(markable)
        alike = [(key, span) for key, span in self._earlier if span.kind is new.kind]
        found = [(key, span) for key, span in alike if (span.start, span.end) == (new.start, new.end)]
        found += [(key, span) for key, span in alike if span.overlaps(new.start, new.end)]
        if not found:
            return new_key, new
        key, known = found[0]
        self._earlier = [(other, span) for other, span in self._earlier if other != key]
        has_own_eid = self._keys_by_eid.get(known.attributes.get("eid", ""), key) == key
        names = _IDS if has_own_eid else ("eiid",)
        ids = {name: known.attributes[name] for name in names if name in known.attributes}
        return key, replace(new, attributes={**new.attributes, **ids})


class _Merger:
    def __init__(self, source: Document, works: Sequence[Work], identify: _Namer) -> None:
        self.source, self.works, self.identify = source, works, identify
        self.editable = {kind: choices_in(source, kind) for kind in Kind}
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

    def merge(self, cluster: list[_Placed]) -> None:
        slots = {placed.key: placed.markable for placed in cluster if placed.owner is None}
        groups: dict[object, Side] = {}
        for work in self.works:
            own = [placed for placed in cluster if placed.owner == work.owner]
            theirs = self._side(work.owner, own, slots)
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

    def _side(self, owner: str, theirs: list[_Placed], slots: dict[str, Markable]) -> dict[str, Markable]:
        """Each of their spans takes a slot of its kind, so that "the strike" and "strike" are one event."""
        side: dict[str, Markable] = {}
        for placed in theirs:
            start, end = placed.extent
            free = [
                key
                for key, candidate in slots.items()
                if candidate.kind is placed.markable.kind and key not in side
            ]
            key = min(
                free,
                key=lambda key: ((slots[key].start, slots[key].end) != (start, end), key != placed.key),
                default=None,
            )
            known = self.source.markables.get(key or "")
            if placed.extent == _DATE:
                start, end = (known.start, known.end) if known else (0, 0)
            elif not (known and (known.start, known.end) == (start, end)) and self._is_in_the_way(
                key, start, end, side
            ):
                self.result.left_out += 1
                continue
            if key is None:
                given = placed.markable.attributes
                own = {
                    name: given[name]
                    for name in ("functionInDocument", "temporalFunction")
                    if given.get(name)
                }
                key, slot = self.identify(replace(placed.markable, start=start, end=end, attributes=own))
                slots[key] = slot
            side[key] = self._fitted(slots[key], placed.markable, start, end)
            self.result.ids[owner][placed.key] = key
        return side

    def _is_in_the_way(self, key: str | None, start: int, end: int, side: Mapping[str, Markable]) -> bool:
        """Only the instances of one of the file's events may share their words."""
        tags = self.source.tags
        others = (
            span
            for other, span in side.items()
            if other not in tags or tags[other] is not tags.get(key or "")
        )
        return any(span.overlaps(start, end) for span in others) or bool(
            markup_problem(self.source, start, end)
        )

    def _fitted(self, slot: Markable, theirs: Markable, start: int, end: int) -> Markable:
        """The slot's ids, with their extent and all that they could have edited."""
        editable = self.editable[slot.kind]
        edited = {name: value for name, value in theirs.attributes.items() if name in editable}
        required = ("class", "tense", "aspect", "pos", "polarity", "type", "value")
        attributes = {
            name: value
            for name, value in {**slot.attributes, **edited}.items()
            if name in theirs.attributes or name not in editable or name in required
        }
        return replace(theirs, start=start, end=end, attributes=attributes)
