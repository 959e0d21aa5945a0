"""Each link and span of a document as a set of terms, and for each term the items that have it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from annotator.text.searching import folded, words_in
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import inverse
from annotator.timeml.markables import plain_attributes
from annotator.timeml.signals import signal_of
from annotator.timeml.subordination import other_links

DOCUMENT_DATE = "date"
"""The document's date has this kind, as well as the kind `time`."""
SOURCE, TARGET = "a", "b"
"""These name the two ends in a link's terms. A span has the terms of a source."""
_IDS = {"eid", "eiid", "eventID", "tid", "sid", "signalID"}


class Sort(StrEnum):
    """A sort says which of a document's tables an item is in."""

    LINK = "link"
    OTHER_LINK = "other"
    SPAN = "span"


class Postings(NamedTuple):
    """Postings say which of a document's links, or which of its spans, have each term.

    `terms` has a line for each term, with a bit set of the items in hexadecimal. So a search looks up its few terms
    in one string, and reads nothing else.
    """

    names: Sequence[str]
    """An item's name is its sort, a colon and its key. They come in the order of the bits."""
    terms: str

    @classmethod
    def of(cls, items: Iterable[tuple[str, Iterable[str]]]) -> "Postings":
        names: list[str] = []
        having: dict[str, int] = defaultdict(int)
        for name, terms in items:
            for own in terms:
                having[own] |= 1 << len(names)
            names.append(name)
        return cls(names, "".join(f"\n{own}\t{bits:x}" for own, bits in having.items()) + "\n")


def items_with(terms: str, wanted: str) -> int:
    """Look a term up in the `terms` of some postings, and return its bit set."""
    if (start := terms.find(f"\n{wanted}\t")) < 0:
        return 0
    start += len(wanted) + 2
    return int(terms[start : terms.index("\n", start)], 16)


def item_name(sort: Sort, key: str) -> str:
    return f"{sort}:{key}"


def sort_and_key(name: str) -> tuple[Sort, str]:
    sort, _, key = name.partition(":")
    return Sort(sort), key


@lru_cache(maxsize=50_000)
def term(field: str, value: str = "") -> str:
    """Spell one fact. Folded text has no tab and no line break."""
    return f"{folded(field)}={folded(value)}"


def link_postings(graph: TemporalGraph) -> Postings:
    """The TLINKs come first and then the SLINKs and ALINKs, each in the order of the text."""
    return Postings.of(_links(graph))


def span_postings(graph: TemporalGraph) -> Postings:
    document = graph.document
    troubled = {end for key in graph.conflicting for end in graph.links[key].pair}
    troubled.update(date for conflict in graph.conflicts for date in conflict.dates)
    return Postings.of(
        (
            item_name(Sort.SPAN, key),
            [*_standing(Sort.SPAN, span.origin, key in troubled), *_about(document, key, SOURCE)],
        )
        for key, span in document.markables.items()
    )


def _links(graph: TemporalGraph) -> Iterator[tuple[str, list[str]]]:
    document, name_of = graph.document, graph.scheme.name_of
    about = cache(partial(_about, document))
    for key in sorted(graph.links, key=lambda key: _place(document, graph.links[key].pair)):
        link, signal = graph.links[key], signal_of(document, key, graph.links[key])
        terms = [term("relation", name_of(link.relation)), term("converse", name_of(inverse(link.relation)))]
        terms += _standing(Sort.LINK, link.origin, key in graph.conflicting)
        terms += _wording("signal", words_of(document, signal)) if signal else []
        yield item_name(Sort.LINK, key), terms + about(link.source, SOURCE) + about(link.target, TARGET)
    for other in sorted(other_links(document), key=lambda other: _place(document, other.pair)):
        terms = [term("relation", other.relation), *_standing(Sort.OTHER_LINK, other.origin, False)]
        yield (
            item_name(Sort.OTHER_LINK, other.key),
            terms + about(other.source, SOURCE) + about(other.target, TARGET),
        )


def _standing(sort: Sort, origin: str, is_in_conflict: bool) -> list[str]:
    return [term("is", sort), term("origin", origin), *[term("conflict")] * is_in_conflict]


def words_of(document: Document, key: str) -> str:
    """Return the words of any span, a signal included."""
    span = document.markables[key]
    return " ".join(document.text[span.start : span.end].split())


def _place(document: Document, pair: tuple[str, str]) -> list[int]:
    """A link to the document's date belongs where its other end is."""
    date = document.creation_time and document.creation_time.id
    return sorted(document.positions.get(end, -1) for end in pair if end != date)


def _about(document: Document, key: str, end: str) -> list[str]:
    """A link's missing end has no terms."""
    if (span := document.markables.get(key)) is None:
        return []
    is_date = document.creation_time is not None and key == document.creation_time.id
    kinds = (term(f"{end} kind", kind) for kind in (span.kind, *[DOCUMENT_DATE] * is_date))
    attributes = (
        term(f"{end}.{name}", value) for name, value in plain_attributes(span).items() if name not in _IDS
    )
    return [*kinds, *_wording(end, words_of(document, key)), *attributes]


def _wording(field: str, text: str) -> list[str]:
    """Each two neighbouring words are a term too, so that a phrase can be found."""
    words = words_in(text)
    return [term(field, wording) for wording in (*words, *map(" ".join, pairwise(words)))]
