"""What a document holds, as counts that add up over a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from annotator.algebra.matrices import settled_share
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind, event_of
from annotator.timeml.sheet import Sheet
from annotator.timeml.subordination import other_links

DISTANCES = (
    "same sentence",
    "1 sentence apart",
    "2 sentences apart",
    "3 to 5 sentences apart",
    "6 or more sentences apart",
    "to the document's date",
    "with a missing end",
)
SETTLED_BANDS = tuple(f"{low} to {low + 10}%" for low in range(0, 100, 10))
PAIR_STATES = ("answered", "implied", "open")


class Tally(StrEnum):
    """A tally is one family of counts. Its value is its key in JSON."""

    SIZE = "size"
    RELATIONS = "relations"
    OTHER_ANSWERS = "other_answers"
    OTHER_LINKS = "other_links"
    LINK_ORIGINS = "link_origins"
    SPAN_ORIGINS = "span_origins"
    EVENT_CLASSES = "event_classes"
    TIME_TYPES = "time_types"
    DISTANCES = "distances"
    SETTLED = "settled"
    PAIRS = "pairs"


Counts = dict[str, float]
"""Each key is a tally's name, a space, and what was counted."""
_SIZES = ("documents", "sentences", "words", "events", "event_instances", "times", "signals", "links")
_ORDERS: Mapping[Tally, Sequence[str]] = {
    Tally.DISTANCES: DISTANCES,
    Tally.SETTLED: SETTLED_BANDS,
    Tally.PAIRS: PAIR_STATES,
    Tally.LINK_ORIGINS: tuple(Origin),
    Tally.SPAN_ORIGINS: tuple(Origin),
}


def count_document(graph: TemporalGraph, sheet: Sheet | None = None, *, finished: bool = False) -> Counts:
    """Count one version of a document. `sheet` has the scheme's pairs, if it lists them and they could be listed."""
    document = graph.document
    start, end = document.body
    on_timeline = [mention for mention in document.mentions if mention not in document.off_timeline]
    sizes = {
        "documents": 1,
        "finished": finished,
        "sentences": sum(start <= opening < end for opening, _ in document.sentences),
        "words": sum(any(map(str.isalnum, word)) for word in document.text[start:end].split()),
        "events": len(set(filter(None, map(event_of, document.markables.values())))),
        "off_timeline": len(document.off_timeline),
        "conflicts": len(graph.conflicts),
        "documents_with_conflicts": bool(graph.conflicts),
        "documents_with_more_conflicts": graph.truncated,
        "unlisted_documents": graph.scheme.pairs.lists and sheet is None,
    }
    counts: Counts = {f"{Tally.SIZE} {name}": int(number) for name, number in sizes.items()}
    counts |= Counter(f"{tally} {name}" for tally, name in _occurrences(graph))
    if len(on_timeline) > 1:
        share = settled_share(graph.closure, on_timeline, graph.scheme.algebra)
        counts[f"{Tally.SIZE} settled_shares"] = share
        counts[f"{Tally.SETTLED} {SETTLED_BANDS[min(9, int(10 * share))]}"] = 1
    for state in PAIR_STATES if sheet else ():
        counts[f"{Tally.PAIRS} {state}"] = len(getattr(sheet, state))
    return {name: number for name, number in counts.items() if number}


def _occurrences(graph: TemporalGraph) -> Iterator[tuple[Tally, str]]:
    classes = {}
    for span in graph.document.markables.values():
        yield Tally.SPAN_ORIGINS, span.origin
        yield Tally.SIZE, "event_instances" if span.kind is Kind.EVENT else f"{span.kind}s"
        if span.kind is Kind.EVENT:
            classes[event_of(span)] = span.attributes.get("class", "").strip() or "(none)"
        elif span.kind is Kind.TIME:
            yield Tally.TIME_TYPES, span.attributes.get("type", "").strip() or "(none)"
    yield from ((Tally.EVENT_CLASSES, name) for name in classes.values())
    for link in graph.links.values():
        if not link.claims_relation:
            yield Tally.OTHER_ANSWERS, link.relation
            continue
        yield Tally.SIZE, "links"
        yield Tally.RELATIONS, graph.scheme.name_of(link.relation) or "(none)"
        yield Tally.LINK_ORIGINS, link.origin
        yield Tally.DISTANCES, _distance(graph, link)
    yield from (
        (Tally.OTHER_LINKS, f"{other.kind} {other.relation}") for other in other_links(graph.document)
    )


def _distance(graph: TemporalGraph, link: Link) -> str:
    document = graph.document
    if not all(end in document.mentions for end in link.pair):
        return DISTANCES[-1]
    if document.creation_time and document.creation_time.id in link.pair:
        return DISTANCES[-2]
    apart = abs(document.sentence_numbers[link.source] - document.sentence_numbers[link.target])
    return DISTANCES[min(apart, 3) if apart < 6 else 4]


@dataclass(frozen=True, slots=True)
class Statistics:
    """These are the counts of some documents, added up."""

    totals: Mapping[str, float]

    @classmethod
    def of(cls, documents: Iterable[Counts]) -> "Statistics":
        totals: Counts = {}
        for counts in documents:
            for name, number in counts.items():
                totals[name] = totals.get(name, 0) + number
        return cls(totals)

    def size(self, name: str) -> int:
        return int(self.totals.get(f"{Tally.SIZE} {name}", 0))

    def tally(self, tally: Tally) -> dict[str, int]:
        """Return one family of counts: in its natural order if it has one, or else the largest first."""
        prefix = f"{tally} "
        found = {key.removeprefix(prefix): int(n) for key, n in self.totals.items() if key.startswith(prefix)}
        if tally in _ORDERS:
            return {name: found[name] for name in _ORDERS[tally] if name in found}
        return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))

    @property
    def mean_settled(self) -> float | None:
        """This is the mean, over the documents, of the share of pairs whose relation is known."""
        documents = sum(self.tally(Tally.SETTLED).values())
        return self.totals.get(f"{Tally.SIZE} settled_shares", 0) / documents if documents else None

    def to_json(self) -> dict[str, Any]:
        further = "finished", "off_timeline", "conflicts", "documents_with_conflicts", "unlisted_documents"
        return {
            **{name: self.size(name) for name in (*_SIZES, *further)},
            "mean_settled": self.mean_settled,
            **{str(tally): self.tally(tally) for tally in Tally if tally is not Tally.SIZE},
        }
