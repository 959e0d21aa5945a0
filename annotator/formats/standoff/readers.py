"""The formats that are converted to TimeML, and how each is recognised."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from annotator.errors import InputError
from annotator.formats.encoding import text_file
from annotator.formats.standoff import json_files
from annotator.formats.standoff.record import Standoff
from annotator.formats.stories import JSON_SUFFIXES
from annotator.formats.walking import Entry

_OPENS_AS_JSON = re.compile(rb'[^\x21-\x7e]*(?:\[\s*)?\{\s*"')


@dataclass(frozen=True, slots=True)
class Format:
    """A format of annotated documents, other than TimeML."""

    recognises: Callable[[Entry, bytes], bool]
    """It is given a file, and the file's first bytes."""
    read: Callable[[Entry], Iterable[Standoff | InputError]]
    """It yields each document of the file, or an error in a document's place."""


def _is_json(entry: Entry, head: bytes) -> bool:
    """JSON without annotation counts only if it was chosen. Otherwise it holds stories, or nothing of ours."""
    if not entry.name.lower().endswith(JSON_SUFFIXES) and not _OPENS_AS_JSON.match(head.replace(b"\0", b"")):
        return False
    try:
        return entry.chosen or json_files.has_annotation(text_file(entry.path, entry.open))
    except InputError:
        return False


FORMATS = [
    Format(_is_json, lambda entry: json_files.read_json(text_file(entry.path, entry.open), entry.name)),
]
"""The first format that recognises a file reads it."""
