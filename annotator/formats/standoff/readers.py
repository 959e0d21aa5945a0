"""The formats that are converted to TimeML, and how each is recognised."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from annotator.errors import InputError
from annotator.formats.encoding import text_file
from annotator.formats.standoff import anafora, brat, cat, json_files, xmi
from annotator.formats.standoff.companions import file_name
from annotator.formats.standoff.record import Standoff
from annotator.formats.standoff.trees import has_element, root_name
from annotator.formats.stories import JSON_SUFFIXES
from annotator.formats.walking import HEAD_BYTES, Entry, PassedOver

_BRAT_SETTINGS = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
_SETTINGS = {"typesystemdescription": "a UIMA type system", "view": "Label Studio's labelling configuration"}
_OPENS_AS_JSON = re.compile(rb'[^\x21-\x7e]*(?:\[\s*)?\{\s*"')


@dataclass(frozen=True, slots=True)
class Format:
    """A format of annotated documents, other than TimeML."""

    recognises: Callable[[Entry, bytes], bool]
    """It is given a file, and the file's first bytes."""
    read: Callable[[Entry], Iterable[Standoff | InputError]]
    """It yields each document of the file, or an error in a document's place."""


def is_json(entry: Entry, head: bytes) -> bool:
    return entry.name.lower().endswith(JSON_SUFFIXES) or bool(_OPENS_AS_JSON.match(head.replace(b"\0", b"")))


def _is_annotated_json(entry: Entry, head: bytes) -> bool:
    try:
        return is_json(entry, head) and json_files.has_annotation(text_file(entry.path, entry.open))
    except InputError:  # It is empty or binary, which the reader of stories reports.
        return False


def _settings_of(entry: Entry, head: bytes) -> str | None:
    """Name the tool's settings that this file holds, if it holds any."""
    root = root_name(head)
    if file_name(entry).lower() in _BRAT_SETTINGS:
        return "brat's configuration"
    if root == "schema" and has_element(head, "definition", "defaultattribute"):
        return "an Anafora schema"
    return _SETTINGS.get(root)


def _pass_over_settings(entry: Entry) -> Iterator[InputError]:
    """Somebody who selects all the files of a folder need not be told of these."""
    with entry.open() as stream:
        problem = f"it is {_settings_of(entry, stream.read(HEAD_BYTES))}, which tlinker does not need."
    if not entry.chosen:
        yield PassedOver(entry.path, problem)
    elif len(entry.beside.given) < 2:
        yield InputError(entry.path, f"{problem} Give the annotated files.")


def _pass_over_spare_part(entry: Entry) -> list[InputError]:
    return [PassedOver(entry.path, f"it is {xmi.spare_part(entry)}")]


def _refused(opening: bytes, name: str) -> Format:
    pattern = re.compile(opening, re.IGNORECASE | re.DOTALL)
    problem = f"this is {name}, which tlinker does not read. Export the documents as UIMA CAS XMI instead."
    return Format(
        lambda _, head: bool(pattern.match(head.replace(b"\0", b""))),
        lambda entry: [InputError(entry.path, problem)],
    )


JSON = Format(
    _is_annotated_json, lambda entry: json_files.read_json(text_file(entry.path, entry.open), entry.name)
)
FORMATS = [
    _refused(
        rb'[^\x21-\x7e]*"?#\s*(?:FORMAT\s*=\s*WebAnno|(?:webanno\.custom|de\.tudarmstadt\.ukp)\.)',
        "WebAnno TSV",
    ),
    _refused(rb'[^\x21-\x7e]*\{\s*"(?:%TYPES|%HEADER|%FEATURE_STRUCTURES|_context|_views)"', "UIMA CAS JSON"),
    Format(lambda entry, _: xmi.spare_part(entry) is not None, _pass_over_spare_part),
    Format(brat.is_its_text, lambda _: ()),
    Format(anafora.is_read_with_another, lambda _: ()),
    Format(lambda entry, head: _settings_of(entry, head) is not None, _pass_over_settings),
    Format(brat.is_annotation, brat.read_brat),
    Format(anafora.is_annotation, anafora.read_anafora),
    Format(xmi.is_xmi, xmi.read_xmi),
    Format(cat.is_cat, cat.read_cat),
    JSON,
]
"""The first format that recognises a file reads it. A file that is read together with another yields nothing."""
