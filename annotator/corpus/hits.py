"""A link or a span that was found, as a person reads it: in its sentences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from annotator.corpus.items import Sort, sort_and_key, words_of
from annotator.timeml.document import Document
from annotator.timeml.labels import inverse
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import plain_attributes
from annotator.timeml.scheme import Scheme
from annotator.timeml.signals import signal_of
from annotator.timeml.subordination import other_links
from annotator.timeml.wording import mention_name

_CONTEXT_CHARACTERS = 110


class Piece(NamedTuple):
    """A piece is a stretch of a hit's sentences. Its role is "source", "target", "signal" or empty."""

    words: str
    role: str = ""


@dataclass(frozen=True, slots=True)
class Hit:
    """A hit is a link or a span. A link reads as the search asked for it, and so may be `turned` round."""

    document: Document
    sort: Sort
    key: str
    source: str
    origin: Origin
    relation: str = ""
    target: str = ""
    signal: str | None = None
    turned: bool = False

    def words(self, end: str) -> str:
        document = self.document
        if document.creation_time and end == document.creation_time.id and self.sort is not Sort.SPAN:
            return "the document's date"
        return (end in document.markables and words_of(document, end)) or mention_name(document, end)

    def pieces(self) -> list[Piece]:
        """Return the sentences of the two ends, cut down to the words around them."""
        document, date = self.document, self.document.creation_time
        roles = {self.signal: "signal", self.target: "target", self.source: "source"}
        marks = sorted(
            (span.start, span.end, role)
            for key, role in roles.items()
            if (span := document.markables.get(key or "")) and not (date and key == date.id and self.target)
        )
        return list(_pieces(document, marks)) if document.sentences else []

    def to_json(self) -> dict[str, Any]:
        shared = {"origin": self.origin, "text": "".join(piece.words for piece in self.pieces())}
        if self.sort is Sort.SPAN:
            span = self.document.markables[self.key]
            about = {"span": self.key, "kind": span.kind, "words": words_of(self.document, self.key)}
            return {**about, "attributes": plain_attributes(span), **shared}
        return {
            "source": self.source,
            "relation": self.relation,
            "target": self.target,
            "source_words": mention_name(self.document, self.source),
            "target_words": mention_name(self.document, self.target),
            "signal": self.signal and words_of(self.document, self.signal),
            "turned": self.turned,
            **shared,
        }


def hit_on(
    document: Document, links: Mapping[str, Link], scheme: Scheme, name: str, *, turned: bool = False
) -> Hit | None:
    """Describe the item with this name, or return None if the document no longer has it."""
    sort, key = sort_and_key(name)
    if sort is Sort.SPAN and (span := document.markables.get(key)):
        return Hit(document, sort, key, key, span.origin)
    if sort is Sort.LINK and (link := links.get(key)):
        source, target = (link.target, link.source) if turned else (link.source, link.target)
        relation = scheme.name_of(inverse(link.relation) if turned else link.relation)
        signal = signal_of(document, key, link)
        return Hit(document, sort, key, source, link.origin, relation, target, signal, turned)
    others = other_links(document) if sort is Sort.OTHER_LINK else ()
    found = (other for other in others if other.key == key)
    return next((Hit(document, sort, key, o.source, o.origin, o.relation, o.target) for o in found), None)


def _pieces(document: Document, marks: list[tuple[int, int, str]]) -> Iterator[Piece]:
    text, reached = document.text, None
    for at, (start, end, role) in enumerate(marks):
        opening = document.sentences[document.sentence_at(start)][0]
        closing = max(end, document.sentences[document.sentence_at(max(start, end - 1))][1])
        first = max(min(opening, start), text.rfind(" ", 0, max(0, start - _CONTEXT_CHARACTERS)) + 1)
        if reached is None or first > reached:
            is_cut = first > opening or (reached is not None and text[reached:first].strip())
            yield Piece(" " * (reached is not None) + "… " * bool(is_cut))
            reached = first
        yield Piece(_spaced(text[reached:start]))
        yield Piece(_spaced(text[max(start, reached) : end]), role)
        space = text.find(" ", end + _CONTEXT_CHARACTERS, closing)
        is_last = at + 1 == len(marks)
        last = min(closing if space < 0 else space, len(text) if is_last else marks[at + 1][0])
        reached = max(reached, end)
        yield Piece(_spaced(text[reached:last]) + " …" * (is_last and last < closing))
        reached = max(reached, last)


def _spaced(text: str) -> str:
    """Each run of white space becomes one space, at the edges too."""
    return " ".join(f".{text}.".split())[1:-1]
