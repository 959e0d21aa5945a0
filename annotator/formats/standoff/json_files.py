"""Annotated documents in JSON: finding out whose each object is, and handing it to that tool's reader."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from annotator.errors import InputError
from annotator.formats.encoding import TextFile
from annotator.formats.names import safe_name
from annotator.formats.records import json_objects, locate_columns
from annotator.formats.standoff import doccano, label_studio, own_lines, prodigy
from annotator.formats.standoff.fields import FieldError, Fields
from annotator.formats.standoff.record import Standoff
from annotator.formats.walking import PassedOver

_OPENS_ANNOTATION = re.compile(r'"(?:spans|annotations|predictions)"\s*:\s*\[|"start_offset"')
_MINIMAL = "this is Label Studio's JSON-MIN, which lacks the relations and the predictions. Export the project as JSON."


def has_annotation(file: TextFile) -> bool:
    """Whether any object in the file has spans or links. A file that has none holds stories, if anything."""
    seems_to = bool(_OPENS_ANNOTATION.search(file.head()))
    rows = json_objects(file, _is_document)
    return any(seems_to if isinstance(row, InputError) else _is_annotated(row.fields) for row in rows)


def read_json(file: TextFile, name: str) -> Iterator[Standoff | InputError]:
    """Yield each document of the file whose relative path is `name`, or an error in its place."""
    folder, stem = PurePosixPath(name).parent, PurePosixPath(name).stem
    number = 0
    for number, row in enumerate(json_objects(file, _is_document), 1):
        if isinstance(row, InputError):
            yield row
            continue
        try:
            if prodigy.is_prodigy(row.fields) and (refusal := prodigy.refusal(row.fields)):
                yield PassedOver(f"{file.path}, line {row.line}", refusal)
                continue
            for record in list(_read(row.fields)):
                record.line, record.notes = row.line, [*file.notes, *record.notes]
                record.id = re.sub(r"(?i)\.(txt|tml)$", "", record.id) or f"{stem}-{number}"
                record.name = str(folder / _relative_path(record))
                own_name = f"{PurePosixPath(record.name).stem}.json"
                record.original = ((own_name, row.written.encode(errors="backslashreplace")),)
                yield record
        except FieldError as error:
            yield InputError(file.path, str(error), line=row.line)
    if not number:
        yield InputError(file.path, "it holds no documents. Export it again.")


def _relative_path(record: Standoff) -> str:
    """A record may name its folder, or its whole path. Neither can lead outside the folder that is written to."""
    *folders, file = re.split(r"[/\\]", record.name)
    steps = [*filter(lambda step: step.strip(". "), folders[-20:]), file or f"{safe_name(record.id)}.tml"]
    path = "/".join(
        step if re.fullmatch(r"\w[\w .,%+=@()'&-]{0,200}", step) else safe_name(step) for step in steps
    )
    return path if path.lower().endswith((".tml", ".xml", ".timeml")) else f"{path}.tml"


def _is_document(fields: Fields) -> bool:
    return (
        "text" in locate_columns(list(fields))
        or label_studio.is_label_studio(fields)
        or _is_annotated(fields)
    )


def _is_own(fields: Fields) -> bool:
    """A story's `links` may be addresses, which are no annotation."""
    spans, links = fields.get("spans"), fields.get("links")
    has_links = isinstance(links, list) and any(
        isinstance(link, dict) and "target" in link and "source" in link for link in links
    )
    return has_links or (isinstance(spans, list) and all(isinstance(span, dict) for span in spans))


def _is_annotated(fields: Fields) -> bool:
    if label_studio.is_label_studio(fields):
        return label_studio.is_annotated(fields)
    return (
        _is_own(fields)
        or doccano.is_doccano(fields)
        or prodigy.is_prodigy(fields)
        or {"annotation_id", "annotator"} <= fields.keys()
    )


def _read(fields: Fields) -> Iterator[Standoff]:
    if label_studio.is_label_studio(fields):
        yield from label_studio.read_task(fields)
    elif "annotation_id" in fields and "annotator" in fields:
        raise FieldError(_MINIMAL)
    elif prodigy.is_prodigy(fields):
        yield prodigy.read_task(fields)
    elif doccano.is_doccano(fields) and not fields.get("spans"):
        yield doccano.read_example(fields)
    else:
        yield own_lines.read_row(fields)
