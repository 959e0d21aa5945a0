"""Writing each document as one line of JSON. Offsets count the code points of its `text`."""

import json
from collections import Counter
from pathlib import PurePosixPath
from typing import Any

from annotator.formats.output.parts import Part, Writer, count_aside
from annotator.text.sentences import Span
from annotator.timeml.answers import Answers, Aside
from annotator.timeml.attributes import date_attributes, type_of
from annotator.timeml.dialect import SOURCE_ATTRIBUTES, TARGET_ATTRIBUTES
from annotator.timeml.document import Document
from annotator.timeml.labels import ALLEN_NAMES, label_name
from annotator.timeml.links import Link, Origin, OtherLink
from annotator.timeml.markables import Kind, Markable, plain_attributes
from annotator.timeml.markup import COMMENT, Element
from annotator.timeml.pairs import DCT
from annotator.timeml.signals import signal_of
from annotator.timeml.subordination import SOURCES, TARGETS, other_elements, other_links

_TYPES = {Kind.EVENT: "EVENT", Kind.TIME: "TIMEX3", Kind.SIGNAL: "SIGNAL"}
_ID_ATTRIBUTES = frozenset({"eid", "eiid", "eventID", "tid", "sid"})
_LINK_FIELDS = frozenset({"lid", "relType", *SOURCE_ATTRIBUTES, *TARGET_ATTRIBUTES, *SOURCES, *TARGETS})
# JSON allows these in a string, but many readers take them for the end of a line.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)

Record = dict[str, Any]


def as_record(answers: Answers, *, with_sentences: bool = True) -> Record:
    """Return a document with its spans and links. What is not an answer of the scheme is under `other_links`."""
    document, date = answers.document, answers.document.creation_time
    start, end = _extent(document)
    spans = {key: span for key, span in document.markables.items() if start <= span.start <= span.end <= end}
    if date and date.start == date.end:
        spans.pop(date.id, None)
    titles = (title for title in document.markup.named("TITLE") if title.end <= start)
    sound, defective = _subordinations(document)
    aside = (_set_aside(answers, key) for key in answers.stored if key in answers.aside)
    record = {
        "id": document_id(document.name),
        "text": document.text[start:end],
        "date": date and date.attributes.get("value"),
        "scheme": answers.scheme.name,
        "sentences": [
            [max(first, start) - start, min(last, end) - start]
            for first, last in (document.sentences if with_sentences else ())
            if first < end and start < last
        ],
        "spans": [_span(key, span, start) for key, span in spans.items()],
        "links": [*(_answer(answers, key) for key in answers.rows), *sound],
    }
    docids = (document.text[docid.start : docid.end].strip() for docid in document.markup.named("DOCID"))
    return record | _present(
        other_links=[*aside, *defective],
        title=next((document.text[title.start : title.end].strip() for title in titles), None),
        body=(start, end) != document.body and [edge - start for edge in document.body],
        date_id=date and date.id,
        **(_date_outside(document, date.id) if date and date.id not in spans else {}),
        docid=next((docid for docid in docids if docid != record["id"]), None),
        finished=answers.finished,
        file=document.name,
    )


def on_one_line(value: object) -> str:
    """Write a value as JSON in which no reader finds a line's end."""
    written = _ENCODER.encode(value)
    return written if written.isascii() else written.translate(_LINE_ENDS)


def document_id(name: str) -> str:
    """Return a file's name without its folder and its extension. Digits are no extension.

    >>> document_id("news/ferry.tml"), document_id("APW19980227.0476")
    ('ferry', 'APW19980227.0476')
    """
    path = PurePosixPath(name)
    return path.name if path.suffix[1:].isdigit() else path.stem


def _extent(document: Document) -> Span:
    """Return the story, widened to the sentences of any spans outside it. The document's date does not widen it."""
    (start, end), date = document.body, document.creation_time and document.creation_time.id
    for key, span in document.markables.items():
        if key != date and not start <= span.start <= span.end <= end:
            start, end = min(start, span.start), max(end, span.end)
    for first, last in document.sentences if (start, end) != document.body else ():
        if first < start < last or first < end < last:
            start, end = min(start, first), max(end, last)
    return start, end


def usual_date_attributes(value: str) -> dict[str, str]:
    """Return the attributes that a document's date has where a record gives only its value."""
    return date_attributes(None) | {"type": type_of(value), "value": value}


def _date_outside(document: Document, key: str) -> Record:
    """Return what the value alone does not say about a date that is no span of the text."""
    attributes, words = _attributes(document.markables[key]), document.mentions[key].text
    value = attributes.get("value", "")
    is_usual = attributes == usual_date_attributes(value)
    return _present(date_attributes=not is_usual and attributes, date_text=words != value and words)


def _attributes(span: Markable) -> dict[str, str]:
    return {name: value for name, value in plain_attributes(span).items() if name not in _ID_ATTRIBUTES}


def _span(key: str, span: Markable, offset: int) -> Record:
    return {
        "id": key,
        "type": _TYPES[span.kind],
        "start": span.start - offset,
        "end": span.end - offset,
        "attributes": _attributes(span),
        "origin": span.origin,
    } | _present(eid=span.attributes.get("eid", "").strip(), computed=span.computed)


def _answer(answers: Answers, key: str) -> Record:
    link = answers.rows[key]
    given = answers.stored[key].seen_from(link.source).relation
    record = _tlink(answers, key, link)
    if given != link.relation:
        record["translated_from"] = label_name(given)
    return record


def _set_aside(answers: Answers, key: str) -> Record:
    """Its relation is not the scheme's, even if it has the name of one, so its meaning is given too."""
    link = answers.stored[key]
    meaning = answers.scheme.meanings.get(link.relation, 0)
    means = [name for name, base in ALLEN_NAMES.items() if base & meaning]
    return _tlink(answers, key, link) | _present(means=means, reason=answers.aside[key])


def _tlink(answers: Answers, key: str, link: Link) -> Record:
    record = _link(answers.document, "TLINK", link, answers.scheme.name_of(link.relation))
    if link.model:
        record["model"] = link.model
    if link.confidence is not None:
        record["confidence"] = round(link.confidence, 4)
    # The name is enough for one of the scheme's own labels, since the record names the scheme.
    if link.relation != record["relation"] and not (answers.scheme.has_own_labels and key in answers.rows):
        record["label"] = link.relation
    if signal := signal_of(answers.document, key, link):
        record["signal"] = signal
    further = _further_attributes(answers.document.link_elements.get(key))
    further.pop("signalID", None)
    if link.origin is not Origin.FILE:
        further.pop("origin", None)
    if further:
        record["attributes"] = further
    return record


def _further_attributes(element: Element | None) -> dict[str, str]:
    """Return the attributes of a link's element that are not its id, its ends or its relation, such as `comment`."""
    written = element.attributes if element and element.name != COMMENT else {}
    if _LINK_FIELDS.issuperset(written):
        return {}
    return {name: value for name, value in written.items() if name not in _LINK_FIELDS}


def _link(document: Document, kind: str, link: Link | OtherLink, name: str) -> Record:
    date = document.creation_time and document.creation_time.id
    source, target = (DCT if end == date else end for end in (link.source, link.target))
    record = {"type": kind, "source": source, "relation": name, "target": target, "origin": link.origin}
    if link.id:
        record["id"] = link.id
    return record


def _subordinations(document: Document) -> tuple[list[Record], list[Record]]:
    """Return the SLINKs and ALINKs that join two mentions, and those that do not."""
    sound, defective = [], []
    elements = other_elements(document)
    for link in other_links(document):
        record = _link(document, link.kind, link, link.relation)
        record |= _present(attributes=_further_attributes(elements.get(link.key)))
        if link.source in document.mentions and link.target in document.mentions:
            sound.append(record)
        else:
            defective.append(record | {"reason": Aside.DEFECTIVE})
    return sound, defective


def _present(**fields: object) -> Record:
    return {name: value for name, value in fields.items() if value}


def _write(answers: Answers) -> Part:
    record = as_record(answers)
    origins = Counter(link.origin for link in answers.rows.values())
    reasons = (link["reason"] for link in record.get("other_links", ()))
    return Part(record["id"], f"{on_one_line(record)}\n".encode(), origins, count_aside(reasons))


JSON_LINES = Writer("documents.jsonl", "application/jsonl", _write, "Kept under “other_links”")
