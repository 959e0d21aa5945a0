"""Finding the TimeML files in files, folders, archives and uploads."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.archives import UNREADABLE
from annotator.formats.timeml.reader import read_document
from annotator.formats.walking import (
    TIMEML_SUFFIXES,
    Entry,
    Given,
    PassedOver,
    unreadable,
    walk_files,
    walk_uploads,
)
from annotator.timeml.document import Document

MAX_FILE_BYTES = 50 * 2**20

_LOOKS_LIKE_TIMEML = re.compile(rb"\W*<(?:[^<]*<)*?(?:\w+:)?(?:TimeML|TempEval)[\s>]")
_NEVER_TIMEML = (".dtd", ".xsd", ".md", ".html", ".htm")


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str
    """Where it is, for messages."""
    name: str
    """Its relative path in the folder or archive that was given, with forward slashes."""
    content: bytes
    folder: str = ""
    """The name of what was given, to tell it from a namesake."""
    location: Path | None = None
    """The file on disk, or the archive that holds it."""
    identity: bytes | None = None
    """Only for plain text, whose `content` tlinker wrote: what makes it the same story another time."""
    notes: tuple[str, ...] = ()
    """What the user should be told about how it was read."""
    among_annotated: bool = False
    """Whether its batch has TimeML with events or times. A file that has none is then no raw text."""

    def read(self) -> Document:
        return read_document(self.content, self.name, path=self.path)


Found = SourceFile | InputError


def find_files(paths: Iterable[Path]) -> Iterator[Found]:
    """Each TimeML file under `paths`, or the error that stands in its place.

    In a folder or an archive, a file counts if its extension or its first lines say that it is TimeML.
    """
    for given in walk_files(paths):
        yield from _timeml_in(given)


def find_uploads(uploads: Iterable[tuple[str, bytes]]) -> Iterator[Found]:
    """As `find_files`, for (name, bytes) from a browser."""
    for given in walk_uploads(uploads):
        yield from _timeml_in(given)


def read_all(found: Iterable[Found]) -> Iterator[tuple[SourceFile, Document] | InputError]:
    for each in found:
        try:
            yield each if isinstance(each, InputError) else (each, each.read())
        except InputError as error:
            yield error.kept()


def _timeml_in(given: Given) -> Iterator[Found]:
    found = (each if isinstance(each, InputError) else read_timeml(each) for each in given.entries)
    return given.or_complain(found, "TimeML files (such as .tml or .xml)")


def read_timeml(entry: Entry) -> Found:
    """The file is passed over unless it was chosen, or its name or its opening says that it is TimeML."""
    name = entry.name.lower()
    wanted = entry.chosen or name.endswith(TIMEML_SUFFIXES)
    try:
        with entry.open() as stream:
            head = stream.read(4096)
            sniffed = _LOOKS_LIKE_TIMEML.match(head.replace(b"\0", b""))
            if not wanted and (name.endswith(_NEVER_TIMEML) or not sniffed):
                return PassedOver(entry.path, "it is not TimeML.")
            content = head + stream.read(MAX_FILE_BYTES)
    except UNREADABLE as error:
        return unreadable(entry.path, error, is_wanted=wanted)
    if len(content) > MAX_FILE_BYTES:
        return InputError(entry.path, f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
    return SourceFile(entry.path, entry.name, content, entry.folder, entry.location)
