"""A link as a case that can be compared with others: the pattern of its wording, and what it says."""

from collections.abc import Iterator
from typing import NamedTuple

from annotator.algebra.relations import Relation, converse
from annotator.corpus.items import words_of
from annotator.text.searching import words_in
from annotator.timeml.document import Document, Mention
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import inverse
from annotator.timeml.markables import Kind
from annotator.timeml.signals import signal_of

_MOST_WORDS_BETWEEN = 3


class Case(NamedTuple):
    """A case is an asserted link, read in the order of the text, and towards the document's date."""

    key: str
    pattern: str
    """This describes the wording, for people to read. It is empty if the two ends are far apart."""
    label: str
    meaning: Relation
    turned: bool
    """Whether the link is written the other way round."""
    conflict: int | None
    """The number of the conflict, among its document's, that it is in."""


def cases_of(graph: TemporalGraph) -> Iterator[Case]:
    document = graph.document
    conflicts = {key: number for number, conflict in enumerate(graph.conflicts) for key in conflict.keys}
    for key, claim in graph.claims.items():
        link = graph.links[key]
        first, second = sorted(
            (document.mentions[end] for end in link.pair),
            key=lambda mention: (mention is document.creation_time, document.positions[mention.id]),
        )
        turned = first.id != link.source
        yield Case(
            key,
            _pattern(document, first, second, signal_of(document, key, link)),
            graph.scheme.name_of(inverse(link.relation) if turned else link.relation),
            converse(claim.relation) if turned else claim.relation,
            turned,
            conflicts.get(key),
        )


def _pattern(document: Document, first: Mention, second: Mention, signal: str | None) -> str:
    ends = _role(document, first), _role(document, second)
    if signal:
        words, start = _quoted(words_of(document, signal)), document.markables[signal].start
        before = sum(end.start < start for end in (first, second) if end is not document.creation_time)
        return " … ".join([*ends[:before], f"the signal {words}", *ends[before:]])
    if second is document.creation_time:
        tense = first.attributes.get("tense", "NONE").strip().lower()
        form = f" ({tense})" if tense != "none" else ""
        return f"{_quoted(first.text)}{form} … {ends[1]}"
    if document.sentence_numbers[first.id] != document.sentence_numbers[second.id]:
        is_repeated = words_in(first.text) == words_in(second.text)
        return f"{ends[0]} … the same words in a later sentence" if is_repeated else ""
    between = document.text[first.end : second.start].split()
    if second.kind is Kind.TIME and between:
        return f"{first.kind} … {_quoted(between[-1])} {ends[1]}"
    if len(between) > _MOST_WORDS_BETWEEN:
        return f"{ends[0]} … {ends[1]}"
    return " ".join([ends[0], *([_quoted(" ".join(between))] if between else []), ends[1]])


def _role(document: Document, mention: Mention) -> str:
    if mention is document.creation_time:
        return "the document's date"
    if mention.kind is Kind.TIME:
        return mention.attributes.get("type", "").strip().lower() or "time"
    is_reporting = mention.attributes.get("class", "").strip() == "REPORTING"
    return "reporting event" if is_reporting else "event"


def _quoted(text: str) -> str:
    return f"“{' '.join(words_in(text))}”"
