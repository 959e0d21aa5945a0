"""Which stretches of a document's text can be tagged, so that its XML stays well-formed and valid."""

import unicodedata
from collections.abc import Collection
from functools import lru_cache

from annotator.text.sentences import Span, trim
from annotator.timeml.document import Document
from annotator.timeml.markup import Element

_JOINER = "\u200d"
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_PARTS = frozenset({"TEXT", "S", "P", "DCT", "TITLE", "HEADLINE", "DOCID", "EXTRAINFO"})
_IDENTIFIERS = frozenset({"DOCID", "DOCNO", "FILEID"})
_MARKABLES = frozenset({"EVENT", "TIMEX3", "SIGNAL"})


def whole_characters(text: str, start: int, end: int) -> Span:
    """Trim white space from a span, and widen it so that no letter loses its accent and no emoji is cut."""

    def is_inside(at: int) -> bool:
        if not 0 < at < len(text) or text[at - 1].isspace() or text[at].isspace():
            return False
        continues = unicodedata.category(text[at]).startswith("M") or ord(text[at]) in _SKIN_TONES
        return continues or _JOINER in text[at - 1 : at + 1]

    start, end = trim(text, start, end)
    while start < end and is_inside(start):
        start -= 1
    while start < end and is_inside(end):
        end += 1
    return start, end


def extent_problem(document: Document, start: int, end: int, own: Collection[str] = ()) -> str | None:
    """Say why this text cannot be tagged, if it cannot. The markables in `own` are those that would move to it."""
    if start >= end:
        return "Select some words first."
    for key, other in document.markables.items():
        if key not in own and other.overlaps(start, end):
            words = " ".join(document.text[other.start : other.end].split()) or key
            return f"That would overlap the {other.kind} “{words}”. Shorten or delete that one first."
    return markup_problem(document, start, end)


def markup_problem(document: Document, start: int, end: int) -> str | None:
    """Do as `extent_problem` does, for all that is in the file besides its markables."""
    root = document.markup.root
    if not root.start <= start < end <= root.end:
        return "That text is outside the file's TimeML element."
    for element in _other_elements(document.source):
        touches = element.start < end and start < element.end
        holds = element.start <= start and end <= element.end
        is_held = start <= element.start and element.end <= end
        if holds and element.name in _IDENTIFIERS:
            return "That is the document's id, which is no part of its story. Select words of the story."
        if touches and (
            element.name in _MARKABLES or not (holds or (is_held and element.name not in _PARTS))
        ):
            return f"That would cross the file's {element.name} tag on line {element.line}. Select less."
    if not document.markup.inside_entities.isdisjoint((start, end)):
        return "That would cut through an XML entity. Select all of it, or none."
    return None


@lru_cache(maxsize=8)
def _other_elements(source: Document) -> list[Element]:
    known = set(source.tags.values())
    return [
        element for element in source.markup.elements if element.start < element.end and element not in known
    ]
