"""A document's text, cut at its events, times and signals."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Any

from annotator.editing.disputes import SpanDispute
from annotator.nlp.phrases import Phrases
from annotator.protocol.link_view import Json
from annotator.protocol.scheme_view import scheme_view
from annotator.timeml.attributes import TIME_REFERENCES, stated_references, suggested_axis, time_references
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.markables import (
    AXIS,
    OWN,
    Kind,
    Markable,
    event_of,
    name_in_xml,
    own_attributes,
    xml_attributes,
)
from annotator.timeml.retagging import takes_instances
from annotator.timeml.scheme import Scheme
from annotator.timeml.segments import is_from_plain_text
from annotator.timeml.wording import mention_name

_NEW_PARAGRAPH = re.compile(r"\n\s*\n|\n[ \t]{2}|\n\t")
_NEW_LINE = re.compile(r"[\r\n]")
_DETAILS = {
    Kind.EVENT: ("class", "tense", "aspect", "polarity", "modality"),
    Kind.TIME: ("type", "value", "mod"),
    Kind.SIGNAL: (),
}
_NOT_SENT = frozenset({"eid", "eventID", "eiid", "tid", "sid"})

Piece = tuple[str, str | None]
"""Some text, and the span that a click on it means."""


def document_view(document: Document, scheme: Scheme) -> Json:
    """Return all that the correction screen starts with."""
    return text_view(document) | scheme_view(document, scheme) | {"name": document.name}


@lru_cache(maxsize=8)
def text_view(document: Document) -> Json:
    """The part that an edit to a span changes. Each sentence's gap and pieces add up to the exact text."""
    date = document.creation_time
    homes = {
        key: document.sentence_at(_first_letter(document, span)) for key, span in document.markables.items()
    }
    by_sentence: dict[int, dict[str, Markable]] = defaultdict(dict)
    for key, markable in document.markables.items():
        # A date that was set here has no place in the text.
        if markable.start < markable.end or document.tag_of(key):
            by_sentence[homes[key]][key] = markable
    new_paragraph = _NEW_LINE if is_from_plain_text(document.markup) else _NEW_PARAGRAPH
    sentences = []
    previous_end, skipped = 0, sum(start < document.body[0] for start, _ in document.sentences)
    for number, (start, end) in enumerate(document.sentences or [(0, 0)]):
        sentences.append(
            {
                "gap": document.text[previous_end:start],
                "pieces": _pieces(document, start, end, by_sentence[number]),
                "header": not document.body[0] <= start < document.body[1],
                "number": max(0, number - skipped) + 1,
                "opens": bool(new_paragraph.search(document.text, previous_end, start)),
            }
        )
        previous_end = end
    firsts = {event_of(span) or key: key for key, span in reversed([*document.markables.items()])}
    return {
        "shape": document.shape,
        "sentences": sentences,
        "mentions": [
            _span(document, key, span)
            | {"sentence": homes[key], "repeats": firsts[event_of(span) or key] != key}
            for key, span in document.markables.items()
        ],
        "date": date.id if date else None,
        "dateValue": date.attributes.get("value") if date else None,
        "warnings": [str(warning) for warning in document.warnings],
    }


def _span(document: Document, key: str, markable: Markable) -> Json:
    """All its attributes are sent, because a scheme may have one that the file holds as ordinary XML."""
    attributes = {**xml_attributes(markable), **own_attributes(markable)}
    view: Json = {
        "id": key,
        "kind": markable.kind,
        "name": mention_name(document, key)
        if key in document.mentions
        else _words(document, markable) or key,
        "start": markable.start,
        "end": markable.end,
        "details": " · ".join([key, *span_details(markable)]),
        "attributes": {name: value for name, value in attributes.items() if name not in _NOT_SENT},
    }
    if markable.kind is Kind.EVENT:
        if suggested := suggested_axis(attributes):
            view["suggested"] = suggested
        if not takes_instances(document.source, key, markable):
            view["single"] = True
    return view


def span_details(markable: Markable) -> list[str]:
    values = (markable.attributes.get(name, "") for name in _DETAILS[markable.kind])
    own = (_own_detail(name, value) for name, value in own_attributes(markable).items())
    return [*(value for value in values if value not in ("", "NONE", "POS")), *own]


def differing_details(document: Document, markable: Markable, dispute: SpanDispute) -> list[str]:
    """List the attributes that `span_details` leaves out, where it is on them that people differ."""
    rivals = [
        span for side in dispute.sides for span in side.markables.values() if span.kind is markable.kind
    ]
    attributes = xml_attributes(markable)
    in_xml = {name_in_xml(name, rival.attributes) for rival in rivals for name in rival.attributes}
    details = [
        f"{name} {attributes.get(name, 'none')}"
        for name in ("pos", "quant", "freq", *sorted(filter(None, in_xml)))
        if len({xml_attributes(rival).get(name) for rival in rivals}) > 1
    ]
    if AXIS not in markable.attributes and any(AXIS in rival.attributes for rival in rivals):
        details.append("on the timeline")
    for name in TIME_REFERENCES:
        if len({stated_references(rival).get(name) for rival in rivals}) > 1:
            details.append(f"{name} {_time_in_words(document, time_references(markable).get(name))}")
    return details


def _own_detail(name: str, value: str) -> str:
    return f"off the timeline: {value}" if name == AXIS else f"{name.removeprefix(OWN)} {value}"


def _time_in_words(document: Document, key: str | None) -> str:
    if key is None:
        return "none"
    return (
        f"“{mention_name(document, key)}” ({key})" if key in document.mentions else f"{key} (not tagged now)"
    )


def _words(document: Document, markable: Markable) -> str:
    return " ".join(document.text[markable.start : markable.end].split())


def _first_letter(document: Document, markable: Markable) -> int:
    words = document.text[markable.start : markable.end].lstrip()
    return markable.end - len(words) if words else markable.start


def _pieces(document: Document, start: int, end: int, spans: Mapping[str, Markable]) -> list[Piece]:
    """Text goes to the innermost span. One left with no text, such as a second instance, gets a tag."""

    def clip(offset: int) -> int:
        return min(max(offset, start), end)

    cuts = sorted({start, end, *(clip(at) for span in spans.values() for at in (span.start, span.end))})
    placed: list[tuple[int, Piece]] = []
    for left, right in pairwise(cuts):
        text = document.text[left:right]
        covering = [
            key for key, span in spans.items() if span.start <= left and right <= span.end and text.strip()
        ]
        innermost = min(covering, key=lambda key: spans[key].end - spans[key].start) if covering else None
        placed.append((left, (text, innermost)))
    shown = {key for _, (_, key) in placed}
    tags = [(clip(span.end), ("", key)) for key, span in spans.items() if key not in shown]
    return [piece for _, piece in sorted([*tags, *placed], key=itemgetter(0))]


def text_news(document: Document, held: Mapping[str, Any]) -> Json:
    """Send the text and the spans' origins, but each only if the browser holds another version of it."""
    origins, stamp = _span_origins(document)
    return {
        "shape": document.shape,
        "stamp": stamp,
        "anchoring": document.anchoring,
        "text": text_view(document) if held.get("shape") not in (None, document.shape) else None,
        "standing": origins if held.get("stamp") != stamp else None,
    }


def phrase_news(phrases: Phrases, held: Mapping[str, Any]) -> Json:
    """Send the events' phrases only if the browser holds another version of them."""
    stamp = str(hash(tuple(phrases.items())))
    return {"stamp": stamp, "table": None if held.get("phrases") == stamp else dict(phrases)}


@lru_cache(maxsize=8)
def _span_origins(document: Document) -> tuple[dict[str, tuple[str | bool, ...]], str]:
    """Give the origin of each span that is not simply the file's, and whether its value is computed.

    A third item marks a computed time whose anchor a person chose.
    """
    origins: dict[str, tuple[str | bool, ...]] = {
        key: (str(span.origin), span.computed, *([True] if span.anchor_chosen else []))
        for key, span in document.markables.items()
        if span.origin is not Origin.FILE or span.computed
    }
    return origins, str(hash(tuple(origins.items())))
