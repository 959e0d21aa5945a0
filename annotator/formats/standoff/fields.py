"""Taking typed fields out of JSON objects, with errors that name the field. Numbers come as they were written."""

import json
from collections import Counter
from collections.abc import Container, Mapping
from typing import Any

from annotator.formats.records import locate_columns
from annotator.formats.standoff.record import Extent, Loss, Lost, Provenance, Standoff
from annotator.formats.standoff.report import shown
from annotator.timeml.links import Origin

Fields = Mapping[str, Any]


class FieldError(ValueError):
    """A field is missing or has the wrong form. The message is a sentence that starts in lower case."""


def text_of(fields: Fields, *names: str) -> str:
    """Return the first of these fields that is given, or nothing."""
    for name in names:
        value = fields.get(name)
        if isinstance(value, list | dict):
            raise FieldError(f"its “{name}” is a list or an object. Make it a string.")
        if value is not None and value != "":
            return str(value)
    return ""


def offset_of(fields: Fields, *names: str) -> int:
    written = text_of(fields, *names).removesuffix(".0")
    if not (written.isascii() and written.isdigit() and len(written) < 12):
        found = f"is “{shown(written)}”" if written else "is missing"
        raise FieldError(f"the offset “{names[0]}” {found}. Make it a whole number of characters.")
    return int(written)


def extent_of(fields: Fields, name: str) -> Extent | None:
    """Return a pair of offsets, which may be missing."""
    match fields.get(name):
        case [start, end]:
            return offset_of({name: start}, name), offset_of({name: end}, name)
    return None


def objects_of(fields: Fields, name: str) -> list[Fields]:
    """Return a list of objects, which may be missing."""
    value = fields.get(name) or []
    if not isinstance(value, list) or not all(isinstance(member, dict) for member in value):
        raise FieldError(f"its “{name}” is not a list of objects. Write it like [{{…}}, {{…}}].")
    return value


def object_of(fields: Fields, name: str) -> Fields:
    value = fields.get(name) or {}
    if not isinstance(value, dict):
        raise FieldError(f'its “{name}” is not an object. Write it like {{"name": "value"}}.')
    return value


def attributes_of(fields: Fields, name: str = "attributes") -> dict[str, str]:
    """Return an object's values as strings. A table library writes null for an attribute that a span lacks."""
    return {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in object_of(fields, name).items()
        if value is not None
    }


def confidence_of(fields: Fields, *names: str) -> float | None:
    written = text_of(fields, *names)
    try:
        if not written or 0 <= float(written) <= 1:
            return float(written) if written else None
    except ValueError:
        pass
    raise FieldError(f"the {names[0]} “{shown(written)}” is not a number from 0 to 1. Give a probability.")


def provenance_of(fields: Fields, model: str = "") -> Provenance:
    """What has a confidence or a model, and no origin, is a proposal. `model` is the whole document's."""
    written, confidence = text_of(fields, "origin"), confidence_of(fields, "confidence")
    own_model = text_of(fields, "model")
    if not written:
        origin = Origin.FILE if confidence is None and not own_model and not model else Origin.PROPOSED
    elif written.lower() in tuple(Origin):
        origin = Origin(written.lower())
    else:
        raise FieldError(
            f"the origin “{shown(written)}” is not one of {', '.join(Origin)}. Choose one of those."
        )
    return Provenance(origin, own_model or (model if origin is Origin.PROPOSED else "") or None, confidence)


def story_in(tool: str, known: Container[str], fields: Fields, *others: Fields) -> Standoff:
    """Start a document from an object's text, id, date and title, under any of the names that a table may use.

    What the object lacks is looked for in `others`, such as its metadata. The remaining fields are counted as left
    out, apart from those that the caller reads, which are `known`, and a tool's own, which start with "_".
    """
    found: dict[str, str] = {}
    unread: list[str] = []
    for source in (fields, *others):
        given = [
            name for name, value in source.items() if value not in (None, [], {}) and not name.startswith("_")
        ]
        given = [name for name in given if source is not fields or name not in known]
        names = [name for name in given if not isinstance(source[name], list | dict)]
        for column, at in locate_columns(names).items():
            if column not in found and (column != "text" or source is fields) and names[at] in given:
                found[column] = str(source[names[at]])
                given.remove(names[at])
        unread += (name for name in given if source[name] != "")
    if "text" not in found:
        raise FieldError("it has no “text”. Put the text that the offsets count in a string of that name.")
    return Standoff(
        tool,
        found["text"],
        id=found.get("id", "").strip(),
        date=found.get("date", ""),
        title=found.get("title", "").strip(),
        left_out=Counter(Loss(Lost.OTHER, f"values of the field {name}") for name in unread),
    )
