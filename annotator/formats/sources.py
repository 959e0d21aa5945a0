"""Finding the annotated documents in files, folders, archives and uploads, and choosing the reader of each."""

import io
import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from annotator.errors import InputError
from annotator.formats.pair_tables import is_pair_table
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.scheme_types import read_in_scheme
from annotator.formats.timeml.writer import write_document
from annotator.formats.walking import (
    TIMEML_SUFFIXES,
    UNREADABLE,
    Entry,
    Given,
    PassedOver,
    unreadable,
    walk_files,
    walk_uploads,
)
from annotator.timeml.document import Document
from annotator.timeml.scheme import LINKS_ONLY, Scheme

MAX_FILE_BYTES = 50 * 2**20
HEAD_BYTES = 4096
"""A file's format is recognised from this many of its first bytes."""
PAIR_TABLE = (
    "it is a table of pairs, not a document. To use its labels, give it to `import`, `check` or `score` with "
    "--links, and name its scheme with --scheme."
)

_LOOKS_LIKE_TIMEML = re.compile(rb"\W*<(?:[^<]*<)*?(?:\w+:)?(?:TimeML|TempEval)[\s>]")
_NEVER_TIMEML = (".dtd", ".xsd", ".md", ".html", ".htm")


@dataclass(frozen=True, slots=True)
class SourceFile:
    """One document that was found. Its content is TimeML, whatever format it came in."""

    path: str
    """Messages call it by this path."""
    name: str
    """This is its relative path in the folder or archive that was given, with forward slashes."""
    content: bytes
    folder: str = ""
    """The name of the folder or archive that was given tells it from another file of the same name."""
    location: Path | None = None
    """The file on disk, or the archive that holds it."""
    identity: bytes | None = None
    """For plain text, whose `content` tlinker wrote, these bytes identify the story when it is imported again."""
    notes: tuple[str, ...] = ()
    """These tell the user how it was read."""
    among_annotated: bool = False
    """Whether its batch has TimeML with events or times. A file that has none is then no raw text."""

    def read(self, scheme: Scheme = LINKS_ONLY) -> Document:
        """Read it, with its relTypes as the scheme's labels if it is written in those."""
        return read_in_scheme(read_document(self.content, self.name, path=self.path), scheme)

    def to_store(self, scheme: Scheme) -> "SourceFile":
        """Spell out the relTypes that are the scheme's labels, so that they say the same under any other."""
        if not scheme.has_own_labels:
            return self
        document = self.read()
        links = read_in_scheme(document, scheme).links
        if links == document.links:
            return self
        note = f"Its relTypes are read as the labels of {scheme.name}, and are exported like other answers."
        return replace(self, content=write_document(document, links), notes=(*self.notes, note))


Found = SourceFile | InputError


def find_files(paths: Iterable[Path], tables: Container[str] = ()) -> Iterator[Found]:
    """Yield each annotated document under `paths`, or the error that stands in its place.

    In a folder or an archive, a file counts if its extension or its first lines say that it is TimeML.
    `tables` holds the paths of the files that the caller has read as tables of pairs, which are left out.
    """
    for given in walk_files(paths):
        yield from _documents_in(given, tables)


def find_uploads(uploads: Iterable[tuple[str, bytes]]) -> Iterator[Found]:
    """Do as `find_files` does, for (name, bytes) from a browser."""
    for given in walk_uploads(uploads):
        yield from _documents_in(given)


def read_all(
    found: Iterable[Found], scheme: Scheme = LINKS_ONLY
) -> Iterator[tuple[SourceFile, Document] | InputError]:
    for source in found:
        try:
            yield source if isinstance(source, InputError) else (source, source.read(scheme))
        except InputError as error:
            yield error.kept()


def _documents_in(given: Given, tables: Container[str] = ()) -> Iterator[Found]:
    def documents() -> Iterator[Found | None]:
        for entry in given.entries:
            if entry.path in tables:
                yield None  # A folder that holds only tables was not given in vain.
            else:
                yield from [entry] if isinstance(entry, InputError) else read_annotated(entry)

    return filter(None, given.or_complain(documents(), "TimeML files (such as .tml or .xml)"))


@dataclass(frozen=True, slots=True)
class Format:
    """A format of annotated documents."""

    recognises: Callable[[str, bytes], bool]
    """It is given a file's name in lower case, and the file's first bytes."""
    convert: Callable[[Entry, IO[bytes]], Iterable[tuple[str, bytes] | InputError]]
    """It yields the name and the TimeML of each document in the open file, or an error in a document's place."""


def _is_timeml(name: str, head: bytes) -> bool:
    opens_as_timeml = _LOOKS_LIKE_TIMEML.match(head.replace(b"\0", b""))
    return name.endswith(TIMEML_SUFFIXES) or bool(opens_as_timeml and not name.endswith(_NEVER_TIMEML))


def _unconverted(entry: Entry, stream: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(entry.path, f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
    yield entry.name, content


TIMEML = Format(_is_timeml, _unconverted)
FORMATS = [TIMEML]
"""The first format that recognises a file reads it. TimeML stays last, because it takes every .xml file."""


def read_annotated(entry: Entry) -> Iterator[Found]:
    """Read a file of any of `FORMATS`. Another is passed over, unless it was chosen: it is then tried as TimeML."""
    name = entry.name.lower()
    found = TIMEML if entry.chosen or name.endswith(TIMEML_SUFFIXES) else None
    try:
        with entry.open() as raw, io.BufferedReader(raw) as stream:  # type: ignore[type-var]
            head = stream.peek()[:HEAD_BYTES]
            if not name.endswith(TIMEML_SUFFIXES) and is_pair_table(head):
                raise (InputError if entry.chosen else PassedOver)(entry.path, PAIR_TABLE)
            found = next((known for known in FORMATS if known.recognises(name, head)), found)
            if found is None:
                raise PassedOver(entry.path, "it is not TimeML.")
            for document in found.convert(entry, stream):
                if isinstance(document, InputError):
                    yield document
                else:
                    yield SourceFile(entry.path, *document, entry.folder, entry.location)
    except InputError as error:
        yield error.kept()
    except UNREADABLE as error:
        yield unreadable(entry.path, error, is_wanted=found is not None)
