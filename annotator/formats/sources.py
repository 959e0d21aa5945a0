"""Finding the annotated documents in files, folders, archives and uploads, and choosing the reader of each."""

import io
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.pair_tables import is_pair_table
from annotator.formats.standoff.conversion import convert
from annotator.formats.standoff.naming import NO_NAMING, Naming
from annotator.formats.standoff.readers import FORMATS, JSON, Format, is_json
from annotator.formats.standoff.record import Original
from annotator.formats.standoff.report import Conversion, Tally
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.scheme_types import read_in_scheme
from annotator.formats.timeml.writer import write_document
from annotator.formats.walking import (
    HEAD_BYTES,
    TIMEML_SUFFIXES,
    UNREADABLE,
    Entry,
    Given,
    PassedOver,
    unreadable,
    walk_files,
    walk_uploads,
    whole,
)
from annotator.timeml.document import Document
from annotator.timeml.scheme import LINKS_ONLY, Scheme

PAIR_TABLE = (
    "it is a table of pairs, not a document. To use its labels, give it to `import`, `check` or `score` with "
    "--links, and name its scheme with --scheme."
)

_LOOKS_LIKE_TIMEML = re.compile(rb"\W*<(?:[^<]*<)*?(?:\w+:)?(?:TimeML|TempEval)[\s>]")
_NEVER_TIMEML = (".dtd", ".xsd", ".md", ".html", ".htm")


class NotAnnotated(PassedOver):
    """A file is in no format of annotated documents. It may still hold stories."""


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
    conversion: Conversion | None = None
    """This is set if it came in another format, and says what was not carried over."""

    def read(self, scheme: Scheme = LINKS_ONLY) -> Document:
        """Read it, with its relTypes as the scheme's labels if it is written in those."""
        document = read_in_scheme(read_document(self.content, self.name, path=self.path), scheme)
        if self.conversion:  # The user's file does not have the lines of its TimeML.
            return replace(
                document, warnings=tuple(replace(defect, line=None) for defect in document.warnings)
            )
        return document

    @property
    def original(self) -> Original:
        """These are the files that it was converted from, if any."""
        return self.conversion.original if self.conversion else ()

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


def find_files(
    paths: Iterable[Path], tables: Container[str] = (), naming: Naming = NO_NAMING
) -> Iterator[Found]:
    """Yield each annotated document under `paths`, or the error that stands in its place.

    In a folder or an archive, a file counts if its extension or its first lines say that it is in a format that
    tlinker reads. `naming` says how to read other tools' names.
    `tables` holds the paths of the files that the caller has read as tables of pairs, which are left out.
    """
    for given in walk_files(paths):
        yield from _documents_in(given, tables, naming)


def find_uploads(uploads: Iterable[tuple[str, bytes]], naming: Naming = NO_NAMING) -> Iterator[Found]:
    """Do as `find_files` does, for (name, bytes) from a browser."""
    for given in walk_uploads(uploads):
        yield from _documents_in(given, (), naming)


def watched(found: Iterable[Found], tally: Tally) -> Iterator[Found]:
    """Pass on what was found, and add each conversion to the tally."""
    for source in found:
        if isinstance(source, SourceFile):
            tally.add(source.conversion)
        yield source


def find_tallied(paths: Iterable[Path], tally: Tally, tables: Container[str] = ()) -> Iterator[Found]:
    """Do as `find_files` does under the tally's naming. The tally also gets the notes on each converted document."""
    for source in watched(find_files(paths, tables, tally.naming), tally):
        if isinstance(source, SourceFile):
            tally.notes += (f"{source.path}: {note}" for note in source.notes)
        yield source


def read_all(
    found: Iterable[Found], scheme: Scheme = LINKS_ONLY
) -> Iterator[tuple[SourceFile, Document] | InputError]:
    for source in found:
        try:
            yield source if isinstance(source, InputError) else (source, source.read(scheme))
        except InputError as error:
            yield error.kept()


def _documents_in(given: Given, tables: Container[str], naming: Naming) -> Iterator[Found]:
    def documents() -> Iterator[Found | None]:
        for entry in given.entries:
            if entry.path in tables:
                yield None  # A folder that holds only tables was not given in vain.
            elif isinstance(entry, InputError):
                yield entry
            else:
                yield from or_nothing(read_annotated(entry, naming))

    return filter(
        None,
        given.or_complain(documents(), "TimeML files (such as .tml or .xml) and no other tool's annotation"),
    )


def or_nothing(found: Iterator[Found]) -> Iterator[Found | None]:
    """A file that is read with another, as brat's text is, gives None. It was not given in vain."""
    yield next(found, None)
    yield from found


def _is_timeml(name: str, head: bytes) -> bool:
    opens_as_timeml = _LOOKS_LIKE_TIMEML.match(head.replace(b"\0", b""))
    return name.endswith(TIMEML_SUFFIXES) or bool(opens_as_timeml and not name.endswith(_NEVER_TIMEML))


def read_annotated(entry: Entry, naming: Naming = NO_NAMING, *, or_stories: bool = False) -> Iterator[Found]:
    """Read TimeML or a file of any of `FORMATS`. Another is passed over, or tried as TimeML if it was chosen.

    With `or_stories`, the caller reads plain text too, so a chosen file of no such format is `NotAnnotated`.
    """
    name = entry.name.lower()
    is_tried = entry.chosen and not or_stories
    is_wanted = is_tried or name.endswith(TIMEML_SUFFIXES)
    try:
        with entry.open() as raw, io.BufferedReader(raw) as stream:  # type: ignore[type-var]
            head = stream.peek()[:HEAD_BYTES]
            if is_tried and not stream.seekable():  # A pipe can be read only once.
                entry = replace(entry, open=partial(io.BytesIO, whole(entry.path, stream)))
                yield from read_annotated(entry, naming)
            elif known := next((known for known in FORMATS if known.recognises(entry, head)), None):
                is_wanted = True
                yield from _converted(entry, known, naming)
            elif is_tried and is_json(entry, head):
                yield from _converted(entry, JSON, naming)
            elif not name.endswith(TIMEML_SUFFIXES) and is_pair_table(head):
                raise (InputError if entry.chosen else PassedOver)(entry.path, PAIR_TABLE)
            elif is_wanted := is_wanted or _is_timeml(name, head):
                yield SourceFile(
                    entry.path, entry.name, whole(entry.path, stream), entry.folder, entry.location
                )
            else:
                raise NotAnnotated(entry.path, "it is not TimeML.")
    except InputError as error:
        yield error.kept()
    except UnicodeDecodeError as error:
        yield InputError(entry.path, f"it is not valid {error.encoding.upper()}. Save it again as UTF-8.")
    except UNREADABLE as error:
        failure = unreadable(entry.path, error)
        yield failure if is_wanted else NotAnnotated(entry.path, failure.problem)


def _converted(entry: Entry, known: Format, naming: Naming) -> Iterator[Found]:
    for record in known.read(entry):
        if isinstance(record, InputError):
            yield record
            continue
        try:
            content, conversion = convert(record, naming, entry.path)
        except InputError as error:
            yield error.kept()
            continue
        yield SourceFile(
            entry.path if record.line is None else f"{entry.path}, line {record.line}",
            record.name,
            content,
            entry.folder,
            entry.location,
            notes=tuple(record.notes),
            among_annotated=conversion.annotated,
            conversion=conversion,
        )
