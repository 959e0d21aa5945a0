"""Reading Label Studio's JSON: a task's annotations, or else its predictions as a model's proposals."""

from collections.abc import Iterator
from dataclasses import replace

from annotator.formats.standoff.fields import (
    FieldError,
    Fields,
    object_of,
    objects_of,
    offset_of,
    story_in,
    text_of,
)
from annotator.formats.standoff.record import Provenance, Relation, Span, Standoff
from annotator.timeml.links import Origin

TOOL = "Label Studio"
_WORK = ("annotations", "completions", "predictions")
_LABELS = ("labels", "hypertextlabels", "paragraphlabels", "taxonomy")
_OF_REGION = ("choices", "text", "number", "rating", "datetime")


def is_label_studio(fields: Fields) -> bool:
    """A task has its text under `data`. A file that cloud storage got holds one annotation, with its task."""
    task = fields.get("task") if "result" in fields else _with_data(fields)
    return isinstance(task, dict) and isinstance(task.get("data"), dict)


def _with_data(task: Fields) -> Fields:
    """A script that writes predictions may put the text beside them."""
    works = (work for name in _WORK if isinstance(task.get(name), list) for work in task[name])
    if "data" in task or not any(isinstance(work, dict) and "result" in work for work in works):
        return task
    return {**task, "data": {name: value for name, value in task.items() if name not in _WORK}}


def is_annotated(fields: Fields) -> bool:
    """A task that nobody has worked on counts too, since no reader of stories would find its text."""
    return not fields.keys().isdisjoint({"result", *_WORK}) or "text" in fields["data"]


def read_task(fields: Fields) -> Iterator[Standoff]:
    """Yield a document for each person's annotation of a task. If it has none, yield one of its last prediction."""
    if "result" in fields:
        fields = {**object_of(fields, "task"), "annotations": [fields]}
    fields = _with_data(fields)
    given = [*objects_of(fields, "annotations"), *objects_of(fields, "completions")]
    annotations = [work for work in given if not (work.get("was_cancelled") or work.get("skipped"))]
    # An export lists only the ids of predictions, unless it is asked for more.
    listed = fields.get("predictions") if isinstance(fields.get("predictions"), list) else []
    predictions = [work for work in listed or () if isinstance(work, dict)]
    for number, work in enumerate(annotations or predictions[-1:] or [{}]):
        record = _story(fields, work)
        made = Provenance()
        if not annotations and work:
            made = Provenance(Origin.PROPOSED, text_of(work, "model_version") or None)
        _read_results(record, work, made)
        if annotations[1:]:
            record.name = f"annotator-{_annotator(work) or number + 1}/"
        if number == 0:
            record.leave_out("cancelled annotations", len(given) - len(annotations))
            record.leave_out("drafts", len(drafts) if isinstance(drafts := fields.get("drafts"), list) else 0)
            unread = len(listed or ()) - (not annotations and bool(predictions))
            record.leave_out("predictions of tasks that have an annotation or a later prediction", unread)
        yield record


def _annotator(work: Fields) -> str:
    person = work.get("completed_by")
    return text_of(person, "id") if isinstance(person, dict) else text_of(work, "completed_by")


def _story(task: Fields, work: Fields) -> Standoff:
    """The project's configuration names the field that holds the text, and an export does not say which it is."""
    data = object_of(task, "data")
    texts = {name: value for name, value in data.items() if isinstance(value, str)}
    regions = [result for result in objects_of(work, "result") if "start" in object_of(result, "value")]
    quotes = [quote for region in regions if isinstance(quote := region["value"].get("text"), str)]
    named = [text_of(region, "to_name") for region in regions[:1]]

    def likelihood(name: str) -> tuple[int, bool, bool, int]:
        return (
            sum(quote in texts[name] for quote in quotes[:20]),
            name in named,
            name == "text",
            len(texts[name]),
        )

    if not texts:
        raise FieldError("its “data” holds no text. Export the project as JSON, with the text in each task.")
    chosen = max(texts, key=likelihood)
    text = texts[chosen]
    if text.startswith(("/data/", "http://", "https://", "s3://", "gs://")) and len(text.split()) == 1:
        raise FieldError(
            "its “data” holds only the address of a file, which is never fetched. Put the text there."
        )
    record = story_in(TOOL, (), {"text": text}, {**data, chosen: None})
    record.id = record.id or text_of(task, "id")
    return record


def _read_results(record: Standoff, work: Fields, made: Provenance) -> None:
    spans: dict[str, Span] = {}
    details = []
    for number, result in enumerate(objects_of(work, "result"), 1):
        kind, value = text_of(result, "type").strip().lower(), object_of(result, "value")
        if kind == "relation":
            record.relations += _relations(record, result, _scored(made, result))
        elif kind in _LABELS and "startOffset" not in value and "start" in value:
            names = _strings(value.get(kind))
            record.leave_out("further labels of spans", len(names[1:]))
            key = text_of(result, "id") or f"number {number}"
            extent = offset_of(value, "start"), offset_of(value, "end")
            quote = value["text"] if isinstance(value.get("text"), str) and value["text"] else None
            span = Span(key, "".join(names[:1]), [extent], quote=quote, made=_scored(made, result, value))
            if spans.setdefault(key, span) is not span:
                details.append((result, names))
        else:
            details.append((result, [text for name in _OF_REGION if (text := _joined(value, name, kind))]))
    for result, values in details:
        if (region := spans.get(text_of(result, "id"))) and values:
            region.attributes[text_of(result, "from_name") or "note"] = values[0]
        else:
            record.leave_out(f"results of the type {text_of(result, 'type')}")
    record.spans += spans.values()


def _joined(value: Fields, name: str, kind: str) -> str:
    """A text area's answer is under `text`, where any other result of a region quotes the region's words."""
    return ", ".join(_strings(value.get(name))) if (name == "text") == (kind == "textarea") else ""


def _strings(value: object) -> list[str]:
    """A taxonomy gives each label as its path, of which the last step counts."""
    members = value if isinstance(value, list) else [] if value is None else [value]
    return [str(member[-1] if isinstance(member, list) and member else member) for member in members]


def _scored(made: Provenance, *places: Fields) -> Provenance:
    """A score counts as a confidence only if it can be a probability."""
    for place in places if made.origin is Origin.PROPOSED else ():
        try:
            if 0 <= (score := float(text_of(place, "score"))) <= 1:
                return replace(made, confidence=score)
        except ValueError:
            continue
    return made


def _relations(record: Standoff, result: Fields, made: Provenance) -> Iterator[Relation]:
    ends, direction = [text_of(result, "from_id"), text_of(result, "to_id")], text_of(result, "direction")
    source, target = reversed(ends) if direction == "left" else ends
    for name in _strings(result.get("labels")) or ["TLINK"]:
        yield Relation(source, name, target, made=made)
        record.leave_out("the second direction of links that point both ways", direction == "bi")
