"""Merging several people's events, times and signals by where they stand in the text, whatever their ids."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from annotator.editing.disputes import Marking, SpanDispute
from annotator.text.sentences import Span
from annotator.timeml.attributes import CHOICES
from annotator.timeml.document import Document
from annotator.timeml.extents import markup_problem
from annotator.timeml.links import Link, Origin, Pair
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.marking import Identifier, choices_in

_DATE = (-1, -1)
_CARE = (Origin.PROPOSED, Origin.BULK, Origin.FILE, Origin.ACCEPTED, Origin.PERSON)
_UNSAID = {"polarity": "POS", "mod": "NONE", "modality": "NONE"}


@dataclass(frozen=True, eq=False)
class Work:
    """One person's version of a document."""

    person: str
    document: Document
    links: Mapping[str, Link]
    basis: str = ""
    carry: Callable[[int, int], Span | None] = lambda start, end: (start, end)
    """From an extent in their text to the same words in the shared one."""
    comments: Mapping[Pair | None, str] = field(default_factory=dict)


@dataclass
class MergedSpans:
    markables: dict[str, Markable] = field(default_factory=dict)
    """Where people differ, the first one's spans stand in, marked as unreviewed."""
    disputes: list[SpanDispute] = field(default_factory=list)
    ids: dict[str, dict[str, str]] = field(default_factory=dict)
    """By person, the merged id for each of their own."""
    left_out: int = 0


@dataclass(frozen=True, slots=True)
class _Placed:
    person: str | None
    """None for the shared file."""
    key: str
    extent: Span
    markable: Markable


def care(origin: Origin) -> int:
    """Higher for what a person has looked at more closely."""
    return _CARE.index(origin)


def merge_spans(source: Document, works: Sequence[Work], used: Iterable[str] = ()) -> MergedSpans:
    """The result has the ids and the offsets of `source`. New spans get none of the ids in `used`."""
    merger = _Merger(source, works, Identifier(source, used))
    for cluster in _clusters([*merger.place(None, source, lambda *extent: extent), *merger.everyones()]):
        merger.merge(cluster)
    return merger.result


def _clusters(placed: Iterable[_Placed]) -> Iterator[list[_Placed]]:
    """Runs of spans that overlap. Those that cover no text go together only if they are at one place."""
    cluster: list[_Placed] = []
    reach = 0
    for each in sorted(placed, key=lambda each: each.extent):
        if cluster and each.extent[0] >= reach and each.extent != cluster[-1].extent:
            yield cluster
            cluster = []
        reach = max(reach if cluster else -1, each.extent[1])
        cluster.append(each)
    yield from [cluster] if cluster else []


class _Merger:
    def __init__(self, source: Document, works: Sequence[Work], identify: Identifier) -> None:
        self.source, self.works, self.identify = source, works, identify
        self.editable = {kind: choices_in(source, kind) for kind in Kind}
        self.result = MergedSpans(ids={work.person: {} for work in works})

    def everyones(self) -> Iterator[_Placed]:
        for work in self.works:
            yield from self.place(work.person, work.document, work.carry)

    def place(
        self, person: str | None, document: Document, carry: Callable[[int, int], Span | None]
    ) -> Iterator[_Placed]:
        for key, markable in document.markables.items():
            is_date = document.creation_time and key == document.creation_time.id
            if extent := _DATE if is_date else carry(markable.start, markable.end):
                yield _Placed(person, key, extent, markable)
            else:
                self.result.left_out += 1

    def merge(self, cluster: list[_Placed]) -> None:
        slots = {each.key: each.markable for each in cluster if each.person is None}
        groups: dict[object, Marking] = {}
        for work in self.works:
            theirs = self._marking(
                work.person, [each for each in cluster if each.person == work.person], slots
            )
            signature = frozenset((key, each.start, each.end, _said(each)) for key, each in theirs.items())
            known = groups.get(signature, Marking((), theirs))
            best = {
                key: max(each, theirs[key], key=lambda one: care(one.origin))
                for key, each in known.markables.items()
            }
            groups[signature] = Marking((*known.people, work.person), best)
        markings = tuple(groups.values())
        if len(markings) == 1:
            self.result.markables |= markings[0].markables
            return
        shown = next(each.markables for each in markings if each.markables)
        self.result.markables |= {key: replace(each, origin=Origin.PROPOSED) for key, each in shown.items()}
        self.result.disputes.append(SpanDispute(markings))

    def _marking(self, person: str, theirs: list[_Placed], slots: dict[str, Markable]) -> dict[str, Markable]:
        """Each of their spans takes a slot of its kind, so that "the strike" and "strike" are one event."""
        marking: dict[str, Markable] = {}
        for placed in theirs:
            start, end = placed.extent
            free = [
                key for key, each in slots.items() if each.kind is placed.markable.kind and key not in marking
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
                key, start, end, marking
            ):
                self.result.left_out += 1
                continue
            if key is None:
                own = {
                    name: placed.markable.attributes.get(name, "")
                    for name in ("functionInDocument", "temporalFunction")
                }
                key, slot = self.identify(
                    replace(
                        placed.markable, start=start, end=end, attributes={n: v for n, v in own.items() if v}
                    )
                )
                slots[key] = slot
            marking[key] = self._fitted(slots[key], placed.markable, start, end)
            self.result.ids[person][placed.key] = key
        return marking

    def _is_in_the_way(self, key: str | None, start: int, end: int, marking: Mapping[str, Markable]) -> bool:
        """Only the instances of one of the file's events may share their words."""
        tags = self.source.tags
        others = (
            each
            for other, each in marking.items()
            if other not in tags or tags[other] is not tags.get(key or "")
        )
        return any(each.overlaps(start, end) for each in others) or bool(
            markup_problem(self.source, start, end)
        )

    def _fitted(self, slot: Markable, theirs: Markable, start: int, end: int) -> Markable:
        """The slot's ids, with their extent and all that they could have edited."""
        editable = self.editable[slot.kind]
        merged = {
            **slot.attributes,
            **{name: each for name, each in theirs.attributes.items() if name in editable},
        }
        required = ("class", "tense", "aspect", "pos", "polarity", "type", "value")
        attributes = {
            name: value
            for name, value in merged.items()
            if name in theirs.attributes or name not in editable or name in required
        }
        return replace(theirs, start=start, end=end, attributes=attributes)


def _said(markable: Markable) -> frozenset[tuple[str, str]]:
    values = ((name, markable.attributes.get(name, "").strip().upper()) for name in CHOICES[markable.kind])
    return frozenset((name, value) for name, value in values if value not in ("", _UNSAID.get(name)))
