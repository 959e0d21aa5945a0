"""Each link and span of a document as a line of terms, in which a search needs only to look for substrings."""

from collections.abc import Iterator
from enum import StrEnum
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


class Item(NamedTuple):
    """An item is one link or span. Its `name` is its sort, a colon and its key."""

    name: str
    terms: str


def item_name(sort: Sort, key: str) -> str:
    return f"{sort}:{key}"


def sort_and_key(name: str) -> tuple[Sort, str]:
    sort, _, key = name.partition(":")
    return Sort(sort), key


def term(field: str, value: str = "") -> str:
    """Spell one fact. Folded text has no tabs, so one term is never found inside or across others."""
    return f"\t{folded(field)}={folded(value)}\t"


def items_of(graph: TemporalGraph) -> Iterator[Item]:
    """Yield the links, the SLINKs and ALINKs, and the spans. Each sort comes in the order of the text."""
    document, name_of = graph.document, graph.scheme.name_of
    ends = {end: {key: _about(document, key, end) for key in document.markables} for end in (SOURCE, TARGET)}

    def linking(source: str, target: str) -> str:
        return ends[SOURCE].get(source, "") + ends[TARGET].get(target, "")

    for key in sorted(graph.links, key=lambda key: _place(document, graph.links[key].pair)):
        link, signal = graph.links[key], signal_of(document, key, graph.links[key])
        terms = [
            term("relation", name_of(link.relation)),
            term("converse", name_of(inverse(link.relation))),
            term("origin", link.origin),
            term("conflict") if key in graph.conflicting else "",
            _wording("signal", words_of(document, signal)) if signal else "",
            linking(link.source, link.target),
        ]
        yield Item(item_name(Sort.LINK, key), "".join(terms))
    for other in sorted(other_links(document), key=lambda other: _place(document, other.pair)):
        terms = [term("relation", other.relation), term("origin", other.origin)]
        yield Item(
            item_name(Sort.OTHER_LINK, other.key), "".join(terms) + linking(other.source, other.target)
        )
    troubled = {end for key in graph.conflicting for end in graph.links[key].pair}
    troubled.update(date for conflict in graph.conflicts for date in conflict.dates)
    for key, span in document.markables.items():
        terms = [term("origin", span.origin), term("conflict") if key in troubled else ""]
        yield Item(item_name(Sort.SPAN, key), "".join(terms) + ends[SOURCE][key])


def words_of(document: Document, key: str) -> str:
    """Return the words of any span, a signal included."""
    span = document.markables[key]
    return " ".join(document.text[span.start : span.end].split())


def _place(document: Document, pair: tuple[str, str]) -> list[int]:
    """A link to the document's date belongs where its other end is."""
    date = document.creation_time and document.creation_time.id
    return sorted(document.positions.get(end, -1) for end in pair if end != date)


def _about(document: Document, key: str, end: str) -> str:
    span = document.markables[key]
    is_date = document.creation_time is not None and key == document.creation_time.id
    attributes = (
        term(f"{end}.{name}", value) for name, value in plain_attributes(span).items() if name not in _IDS
    )
    kinds = term(f"{end} kind", span.kind) + (term(f"{end} kind", DOCUMENT_DATE) if is_date else "")
    return kinds + _wording(end, words_of(document, key)) + "".join(attributes)


def _wording(field: str, text: str) -> str:
    """Each two neighbouring words are a term too, so that a phrase can be found."""
    words = words_in(text)
    return "".join(term(field, words) for words in dict.fromkeys([*words, *map(" ".join, pairwise(words))]))
