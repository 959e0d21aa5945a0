"""Reading doccano's JSON lines, of a project with relations or with spans only."""

from annotator.formats.standoff.fields import Fields, objects_of, offset_of, story_in, text_of
from annotator.formats.standoff.record import Counting, Relation, Span, Standoff

TOOL = "doccano"
_SPANS = ("entities", "label", "labels", "annotations")
_READ = frozenset({*_SPANS, "relations", "meta", "metadata", "cats", "Comments", "comments"})


def _is_span(value: object) -> bool:
    if isinstance(value, list):
        return len(value) == 3 and all(str(offset).isdigit() for offset in value[:2])
    return isinstance(value, dict) and not value.keys().isdisjoint({"start_offset", "start"})


def _in_todays_layout(fields: Fields) -> Fields:
    """Some versions call the text `data`, and put the entities and relations under `label`."""
    if "text" not in fields and isinstance(fields.get("data"), str):
        fields = {**fields, "text": fields["data"], "data": None}
    if isinstance(label := fields.get("label"), dict) and "entities" in label:
        fields = {**fields, "label": None, **label}
    return fields


def is_doccano(fields: Fields) -> bool:
    if isinstance(fields.get("data"), str) and fields.get("label") == []:
        return True
    fields = _in_todays_layout(fields)
    lists = (fields.get(name) for name in _SPANS)
    has_spans = any(isinstance(spans, list) and spans and _is_span(spans[0]) for spans in lists)
    return has_spans or (fields.get("entities") == [] and fields.get("relations") == [])


def read_example(fields: Fields) -> Standoff:
    """Read one example. Its offsets come from a browser, so they count UTF-16 units."""
    fields = _in_todays_layout(fields)
    meta: Fields = next(
        (fields[name] for name in ("meta", "metadata") if isinstance(fields.get(name), dict)), {}
    )
    record = story_in(TOOL, _READ, fields, meta)
    record.counting = Counting.UTF16
    for name in _SPANS:
        for span in fields[name] if isinstance(fields.get(name), list) else ():
            if not _is_span(span):
                record.leave_out("labels of whole documents")
                continue
            if isinstance(span, list):
                span = dict(zip(("start_offset", "end_offset", "label"), span, strict=True))
            extent = offset_of(span, "start_offset", "start"), offset_of(span, "end_offset", "end")
            key = text_of(span, "id") or f"number {len(record.spans) + 1}"
            quote = text_of(span, "text") or None
            record.spans.append(Span(key, text_of(span, "label", "type"), [extent], quote=quote))
    for link in objects_of(fields, "relations"):
        source, target = text_of(link, "from_id", "source"), text_of(link, "to_id", "target")
        record.relations.append(
            Relation(source, text_of(link, "type", "label"), target, key=text_of(link, "id"))
        )
    for name, loss in (
        ("cats", "labels of whole documents"),
        ("Comments", "comments"),
        ("comments", "comments"),
    ):
        record.leave_out(loss, len(fields[name]) if isinstance(fields.get(name), list) else 0)
    return record
