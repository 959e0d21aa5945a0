"""A document's text, cut at its mentions so that the browser never has to count characters."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any

from annotator.algebra.algebras import ALGEBRAS
from annotator.app.palette import palette
from annotator.timeml.document import Document, Kind, Mention
from annotator.timeml.wording import mention_name

_NEW_PARAGRAPH = re.compile(r"\n\s*\n|\n[ \t]{2}|\n\t")
_SPACE = re.compile(r"\s+")
_DETAILS = {
    Kind.EVENT: ("class", "tense", "aspect", "polarity", "modality"),
    Kind.TIME: ("type", "value", "mod"),
}

Piece = tuple[str, str | None]
"""Some text, and the mention that a click on it means."""


def document_view(document: Document) -> dict[str, Any]:
    """All that the correction screen shows and that no edit changes."""
    mentions = list(document.mentions.values())
    homes = {each.id: document.sentence_at(_first_letter(document, each)) for each in mentions}
    by_sentence = defaultdict(list)
    for mention in mentions:
        by_sentence[homes[mention.id]].append(mention)
    sentences = []
    previous_end = 0
    for number, (start, end) in enumerate(document.sentences or [(0, 0)]):
        sentences.append(
            {
                "pieces": _pieces(document, start, end, by_sentence[number]),
                "header": not document.body[0] <= start < document.body[1],
                "opens": bool(_NEW_PARAGRAPH.search(document.text, previous_end, start)),
            }
        )
        previous_end = end
    return {
        "name": document.name,
        "sentences": sentences,
        "mentions": [
            {
                "id": each.id,
                "kind": each.kind,
                "name": mention_name(document, each.id),
                "sentence": homes[each.id],
                "details": _details(each),
            }
            for each in mentions
        ],
        "date": document.creation_time.id if document.creation_time else None,
        "dateValue": document.creation_time.attributes.get("value") if document.creation_time else None,
        "warnings": [str(warning) for warning in document.warnings],
        "palettes": {name: palette(algebra, document.dialect) for name, algebra in ALGEBRAS.items()},
    }


def _first_letter(document: Document, mention: Mention) -> int:
    return (
        mention.end - len(document.text[mention.start : mention.end].lstrip())
        if mention.text
        else mention.start
    )


def _details(mention: Mention) -> str:
    values = (mention.attributes.get(name, "") for name in _DETAILS[mention.kind])
    return " · ".join([mention.id, *(value for value in values if value not in ("", "NONE", "POS"))])


def _pieces(document: Document, start: int, end: int, mentions: list[Mention]) -> list[Piece]:
    """Text goes to the innermost mention. One left with no text, such as a second instance, gets a tag."""

    def clip(offset: int) -> int:
        return min(max(offset, start), end)

    cuts = sorted({start, end, *(clip(at) for each in mentions for at in (each.start, each.end))})
    placed: list[tuple[int, Piece]] = []
    for left, right in pairwise(cuts):
        text = _SPACE.sub(" ", document.text[left:right])
        covering = [each for each in mentions if each.start <= left and right <= each.end and text != " "]
        owner = min(covering, key=lambda each: each.end - each.start).id if covering else None
        placed.append((left, (text, owner)))
    shown = {owner for _, (_, owner) in placed}
    tags = [(clip(each.end), ("", each.id)) for each in mentions if each.id not in shown]
    return [piece for _, piece in sorted([*tags, *placed], key=lambda item: item[0])]
