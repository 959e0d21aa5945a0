"""Finding the TimeML files in files, folders, archives and uploads. One bad file never hides the others."""

import gzip
import io
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from annotator.archives import ARCHIVE_SUFFIXES, TAR_SUFFIXES, UNREADABLE, cause_of
from annotator.errors import InputError
from annotator.files import as_unicode
from annotator.timeml.document import Document
from annotator.timeml.reader import read_document

MAX_FILE_BYTES = 50 * 2**20
MAX_ARCHIVE_BYTES = 2 * 2**30
MAX_ARCHIVE_MEMBERS = 100_000

_TIMEML_SUFFIXES = (".tml", ".xml", ".timeml", ".ttk")
_LOOKS_LIKE_TIMEML = re.compile(rb"\W*<(?:[^<]*<)*?(?:\w+:)?(?:TimeML|TempEval)[\s>]")
_NEVER_TIMEML = (".dtd", ".xsd", ".md", ".html", ".htm")

Opener = Callable[[], IO[bytes]]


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

    def read(self) -> Document:
        return read_document(self.content, self.name, path=self.path)


Found = SourceFile | InputError


def find_files(paths: Iterable[Path]) -> Iterator[Found]:
    """Each TimeML file under `paths`, or the error that stands in its place.

    In a folder or an archive, a file counts if its extension or its first lines say that it is TimeML.
    """
    for path in paths:
        try:
            is_folder = stat.S_ISDIR(path.stat().st_mode)
        except (FileNotFoundError, NotADirectoryError):
            yield InputError(str(path), "there is no such file or folder. Check the path.")
        except OSError as error:
            yield _unreadable(str(path), error)
        else:
            if is_folder:
                yield from _or_complain(_folder(path, path), str(path), "folder")
            else:
                yield from _on_disk(path, path.name, path.resolve().parent.name, chosen=True)


def find_uploads(uploads: Iterable[tuple[str, bytes]]) -> Iterator[Found]:
    """As `find_files`, for (name, bytes) from a browser."""
    for name, content in uploads:
        safe = "/".join(part for part in re.split(r"[/\\:]", name) if part.strip(". ")) or "upload.tml"
        yield from _file(SourceFile(name, safe, b""), partial(io.BytesIO, content), chosen=True)


def read_all(found: Iterable[Found]) -> Iterator[tuple[SourceFile, Document] | InputError]:
    for each in found:
        try:
            yield each if isinstance(each, InputError) else (each, each.read())
        except InputError as error:
            yield error


def _or_complain(found: Iterator[Found], path: str, kind: str) -> Iterator[Found]:
    yield next(found, InputError(path, f"this {kind} holds no TimeML files (such as .tml or .xml)."))
    yield from found


def _is_clutter(name: str) -> bool:
    return any(part == "__MACOSX" or part.startswith(".") for part in PurePosixPath(name).parts)


def _folder(top: Path, folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Found]:
    """`rglob` would pass over linked and unreadable folders without a word."""
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_clutter(path.name))
    except OSError as error:
        yield _unreadable(str(folder), error)
        return
    above = (*above, folder.resolve())
    for path in paths:
        try:
            mode = path.stat().st_mode
        except OSError as error:
            if path.name.lower().endswith(_TIMEML_SUFFIXES + ARCHIVE_SUFFIXES):
                yield _unreadable(str(path), error)
            continue
        if stat.S_ISREG(mode):
            yield from _on_disk(path, path.relative_to(top).as_posix(), above[0].name, chosen=False)
        elif stat.S_ISDIR(mode) and not any(each.is_relative_to(path.resolve()) for each in above):
            yield from _folder(top, path, above)


def _on_disk(path: Path, name: str, folder: str, *, chosen: bool) -> Iterator[Found]:
    place = SourceFile(str(path), as_unicode(name), b"", as_unicode(folder), path.resolve())
    return _file(place, lambda: path.open("rb"), chosen=chosen)


def _file(place: SourceFile, opener: Opener, *, chosen: bool) -> Iterator[Found]:
    if not place.name.lower().endswith(ARCHIVE_SUFFIXES):
        return _plain(place, opener, chosen=chosen)
    members = _archive(place, opener)
    return _or_complain(members, place.path, "archive") if chosen else members


def _plain(place: SourceFile, opener: Opener, *, chosen: bool) -> Iterator[Found]:
    zipped = place.name.lower().endswith(".gz")
    name = place.name[:-3] if zipped else place.name
    wanted = chosen or name.lower().endswith(_TIMEML_SUFFIXES)
    try:
        with opener() as raw:
            stream = gzip.GzipFile(fileobj=raw) if zipped else raw
            head = stream.read(4096)
            sniffed = _LOOKS_LIKE_TIMEML.match(head.replace(b"\0", b""))
            if not wanted and (name.lower().endswith(_NEVER_TIMEML) or not sniffed):
                return
            content = head + stream.read(MAX_FILE_BYTES)
    except UNREADABLE as error:
        if wanted:
            yield _unreadable(place.path, error)
        return
    if len(content) > MAX_FILE_BYTES:
        yield InputError(place.path, f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
    else:
        yield SourceFile(place.path, name, content, place.folder, place.location)


def _archive(place: SourceFile, opener: Opener) -> Iterator[Found]:
    outer = PurePosixPath(place.name)
    total = 0
    try:
        with opener() as stream:
            members = (
                _tar_members(stream) if place.name.lower().endswith(TAR_SUFFIXES) else _zip_members(stream)
            )
            for number, (written, size, open_member) in enumerate(members, 1):
                total += size
                if total > MAX_ARCHIVE_BYTES or number > MAX_ARCHIVE_MEMBERS:
                    yield InputError(
                        place.path,
                        f"the archive unpacks to more than {MAX_ARCHIVE_BYTES >> 30} GB or "
                        f"{MAX_ARCHIVE_MEMBERS:,} files. Unpack it and give the folder that you need.",
                    )
                    return
                inner = PurePosixPath(written.replace("\\", "/"))
                path = f"{place.path}/{written}"
                if inner.is_absolute() or ".." in inner.parts or re.match(r"\w:", written):
                    yield InputError(path, "its path leads outside the archive. Pack the files again.")
                elif not _is_clutter(str(inner)):
                    member = SourceFile(
                        path, str(outer.parent / inner), b"", outer.name.split(".")[0], place.location
                    )
                    yield from _plain(member, open_member, chosen=False)
    except UNREADABLE as error:
        yield InputError(
            place.path, f"the archive cannot be read ({cause_of(error)}). Copy or download it again."
        )


def _zip_members(stream: IO[bytes]) -> Iterator[tuple[str, int, Opener]]:
    with zipfile.ZipFile(stream) as archive:
        for info in archive.infolist():
            if not info.is_dir():
                yield info.filename, info.file_size, partial(archive.open, info)


def _tar_members(stream: IO[bytes]) -> Iterator[tuple[str, int, Opener]]:
    with tarfile.open(fileobj=stream) as archive:
        for info in archive:
            if info.isfile() and (member := archive.extractfile(info)):
                yield as_unicode(info.name), info.size, lambda member=member: member  # type: ignore[misc]


def _unreadable(path: str, error: Exception) -> InputError:
    return InputError(
        path, f"it cannot be read ({cause_of(error)}). Check its permissions, or copy it again."
    )
