"""Reading the JSON lines that Prodigy's `db-out` writes."""

from annotator.formats.standoff.fields import (
    FieldError,
    Fields,
    object_of,
    objects_of,
    offset_of,
    story_in,
    text_of,
)
from annotator.formats.standoff.record import Relation, Span, Standoff

TOOL = "Prodigy"
_READ = frozenset({"spans", "relations", "tokens", "meta", "answer"})
_ONLY_OURS = frozenset({"id", "attributes", "confidence", "origin", "model"})


def is_prodigy(fields: Fields) -> bool:
    if not fields.keys().isdisjoint({"_input_hash", "_task_hash", "_view_id"}):
        return True
    relations, spans = fields.get("relations"), fields.get("spans")
    if isinstance(relations, list) and any(isinstance(link, dict) and "head" in link for link in relations):
        return True
    # Spans that have a label and no type are also what spaCy's users write by hand.
    is_labelled = isinstance(spans, list) and all(
        isinstance(span, dict) and "label" in span and _ONLY_OURS.isdisjoint(span) for span in spans
    )
    return is_labelled and fields.keys().isdisjoint({"links", "model"}) and bool(spans or "answer" in fields)


def refusal(fields: Fields) -> str | None:
    """Say why a task is not read, if its annotator did not accept it. One without an answer is read."""
    answer = text_of(fields, "answer")
    return None if answer in ("", "accept") else f"its answer in Prodigy is “{answer[:20]}”."


def read_task(fields: Fields) -> Standoff:
    """Read one task. A relation may end on a bare token, which is then a span without a name."""
    record = story_in(TOOL, _READ, fields, object_of(fields, "meta"))
    # The hash is the text's, so several people's work on one text gets one name.
    record.id = record.id or text_of(fields, "_input_hash").removeprefix("-")
    keys: dict[tuple[int, int], str] = {}
    by_start: dict[int, str] = {}
    by_end: dict[int, str] = {}
    tokens = objects_of(fields, "tokens")

    def key_of(span: Fields, *, is_listed: bool = False) -> str:
        extent = offset_of(span, "start"), offset_of(span, "end")
        if is_listed or extent not in keys:
            key = str(len(record.spans) + 1)
            quote = text_of(span, "text") or None
            record.spans.append(Span(key, text_of(span, "label"), [extent], quote=quote))
            keys.setdefault(extent, key)
            by_start.setdefault(extent[0], key)
            by_end.setdefault(extent[1], key)
        return keys[extent]

    def end_of(relation: Fields, side: str) -> str:
        if span := object_of(relation, f"{side}_span"):
            return key_of(span)
        number = offset_of(relation, side)
        if number >= len(tokens):
            raise FieldError(f"a relation has no “{side}_span”, and its token is missing. Export it again.")
        start, end = offset_of(tokens[number], "start"), offset_of(tokens[number], "end")
        return by_end.get(end) or by_start.get(start) or key_of(tokens[number])

    for span in objects_of(fields, "spans"):
        if text_of(span, "answer") in ("", "accept"):
            key_of(span, is_listed=True)
        else:
            record.leave_out("spans that were not accepted")
    for relation in objects_of(fields, "relations"):
        head, child = end_of(relation, "head"), end_of(relation, "child")
        record.relations.append(Relation(head, text_of(relation, "label") or "TLINK", child))
    return record
