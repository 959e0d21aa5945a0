"""Reading tlinker's own JSON lines, as it writes them and as a lab's model may."""

from pathlib import PurePosixPath

from annotator.formats.standoff.fields import (
    FieldError,
    Fields,
    attributes_of,
    extent_of,
    objects_of,
    offset_of,
    provenance_of,
    story_in,
    text_of,
)
from annotator.formats.standoff.naming import element_named
from annotator.formats.standoff.record import Relation, Span, Standoff
from annotator.timeml.answers import Aside
from annotator.timeml.labels import ALLEN_NAMES, MEANINGS, label_name, own_label
from annotator.timeml.scheme import PRESETS

TOOL = "JSON lines"
_LINK_LISTS = ("links", "other_links", "relations")
_OF_DOCUMENT = frozenset(
    [
        "spans",
        *_LINK_LISTS,
        *"model scheme sentences file docid finished date_id date_text date_attributes".split(),
    ]
)
_OF_SPAN = frozenset("id type label start end text attributes origin model confidence eid computed".split())
_OF_LINK = frozenset(
    "id type source relation target origin model confidence signal label attributes translated_from means reason "
    "source_text target_text".split()
)


def read_row(fields: Fields) -> Standoff:
    """Read one document. Only `text` is required.

    Raises:
        FieldError: a field has the wrong form.
    """
    body = extent_of(fields, "body")  # In a table of stories, this name holds the text.
    record = story_in(TOOL, _OF_DOCUMENT | {"body"} if body else _OF_DOCUMENT, fields)
    record.body, model = body, text_of(fields, "model")
    record.verbatim, record.scheme = True, text_of(fields, "scheme")
    record.date_key, record.date_attributes = (
        text_of(fields, "date_id"),
        attributes_of(fields, "date_attributes"),
    )
    record.date_text, record.docid = text_of(fields, "date_text"), text_of(fields, "docid")
    record.finished = fields.get("finished") is True
    if PurePosixPath(name := text_of(fields, "file")).name.startswith(record.id):
        record.name = name.removesuffix(".txt")
    record.wrapped = _is_wrapped(record.text, fields.get("sentences"))
    for number, span in enumerate(objects_of(fields, "spans"), 1):
        record.spans.append(_span(span, number, model))
        for unread in span.keys() - _OF_SPAN:
            record.leave_out(f"values of the spans' field {unread}", span[unread] is not None)
    for link in (link for name in _LINK_LISTS for link in objects_of(fields, name)):
        record.relations.append(read_link(link, model))
        for unread in link.keys() - _OF_LINK:
            record.leave_out(f"values of the links' field {unread}", link[unread] is not None)
    return record


def _span(fields: Fields, number: int, model: str) -> Span:
    identifier = text_of(fields, "id")
    return Span(
        identifier or f"number {number}",
        text_of(fields, "type", "label"),
        [(offset_of(fields, "start"), offset_of(fields, "end"))],
        attributes_of(fields),
        text_of(fields, "text") or None,
        provenance_of(fields, model),
        identifier,
        text_of(fields, "eid"),
        fields.get("computed") is True,
    )


def read_link(fields: Fields, model: str = "") -> Relation:
    """Read one link. Its `relation` may be under `label`, or under `type` if that names no element."""
    source, target, kind = (text_of(fields, name) for name in ("source", "target", "type"))
    is_defective = fields.get("reason") == Aside.DEFECTIVE
    if not is_defective and not (source and target):
        raise FieldError("a link has no “source” or no “target”. Give each the id of a span, or DCT.")
    name, element = text_of(fields, "relation"), element_named(kind)
    return Relation(
        source,
        name or text_of(fields, "label") or ("" if is_defective else kind),
        target,
        element,
        provenance_of(fields, model),
        text_of(fields, "id"),
        text_of(fields, "signal"),
        (text_of(fields, "label") if name else "") or _label_meaning(name, fields.get("means")),
        attributes_of(fields),
        is_defective,
    )


def _label_meaning(name: str, means: object) -> str:
    """Find the label of a link that stands outside its document's scheme, from its name and its meaning."""
    from annotator.formats.schemes import preset

    if not isinstance(means, list) or not means:
        return ""
    meaning = sum(base for member, base in ALLEN_NAMES.items() if member in means)
    if MEANINGS.get(name) == meaning:
        return name
    labels = (choice.label for scheme in PRESETS for choice in preset(scheme).choices)
    alike = (label for label in labels if label_name(label) == name and MEANINGS[label] == meaning)
    return next(alike, name if name in MEANINGS else own_label(name, f"{name}-INV", meaning))


def _is_wrapped(text: str, sentences: object) -> bool:
    """Whether the file has a sentence that runs over a line break. Sentences are found anew in any case."""
    try:
        return isinstance(sentences, list) and any(
            "\n" in text[int(start) : int(end)] for start, end in sentences
        )
    except (TypeError, ValueError):
        return False
