"""Every file in the folders, archives and uploads that a user gives. One bad file never hides the others."""

import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar, cast

from annotator.errors import InputError
from annotator.files import as_unicode
from annotator.formats.encoding import Opener
from annotator.formats.neighbours import ArchiveFolders, Neighbours, on_disk

HEAD_BYTES = 4096
"""A file's format is recognised from this many of its first bytes."""
MAX_FILE_BYTES = 50 * 2**20
MAX_ARCHIVE_BYTES = 2 * 2**30
MAX_ARCHIVE_MEMBERS = 100_000
TIMEML_SUFFIXES = (".tml", ".xml", ".timeml", ".ttk")
_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
ARCHIVE_SUFFIXES = (".zip", *_TAR_SUFFIXES)
UNREADABLE = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
)

_PERSONS_WORK = re.compile(r"(?i)(?:^|/)(?:annotation|curation)/[^/]+/[^/]+\.zip$")
"""A project of INCEpTION or WebAnno packs each person's work on each document in an archive of its own."""
_HIDDEN = "it is hidden."
_NO_FILE = "it is a link, a pipe or a device rather than a file."

T = TypeVar("T")
_Member = tuple[str, int, Opener | None]
"""A member of an archive has a name and a size. It can be opened if it is a file."""


class PassedOver(InputError):
    """A file in a folder or an archive is not used. The user is told why, but it does not count as a failure."""

    def __str__(self) -> str:
        return f"{self.path}: passed over, as {self.problem}"


@dataclass(frozen=True, slots=True)
class Entry:
    """A file that has not been read. Its names are as in `SourceFile`."""

    path: str
    name: str
    open: Opener
    """In an archive, it works only until the next entry is asked for."""
    folder: str = ""
    location: Path | None = None
    chosen: bool = False
    """Whether the user gave this very file, rather than a folder or an archive that holds it."""
    beside: Neighbours = field(default_factory=Neighbours)
    """These are the files of its folder, itself among them."""


Entries = Iterator[Entry | InputError]


@dataclass(frozen=True, slots=True)
class Given:
    """A path or an upload that the user gave, with the files under it."""

    path: str
    kind: str
    entries: Entries

    def or_complain(self, found: Iterator[T], wanted: str) -> Iterator[T | InputError]:
        """Pass on all that was found, and add an error if every file was passed over."""
        holds_any = False
        for result in found:
            holds_any |= not isinstance(result, PassedOver)
            yield result
        if not holds_any:
            yield InputError(self.path, f"this {self.kind} holds no {wanted}.")


def walk_files(paths: Iterable[Path]) -> Iterator[Given]:
    """Yield the files under each path, with archives opened and gzip undone."""
    paths, names = list(paths), defaultdict[Path, set[str]](set)
    for path in paths:
        names[path.parent].add(path.name)
    folders = {folder: on_disk(folder, given) for folder, given in names.items()}
    for path in paths:
        given = list_files(path, folders[path.parent])
        yield replace(given, entries=_unpack_all(given.entries))


def list_files(path: Path, beside: Neighbours | None = None) -> Given:
    """List the files under a path as they are on disk, in a fixed order. None of them is opened."""
    try:
        is_folder = stat.S_ISDIR(path.stat().st_mode)
    except OSError as error:
        missing = InputError(str(path), "there is no such file or folder. Check the path.")
        is_missing = isinstance(error, FileNotFoundError | NotADirectoryError)
        return Given(str(path), "file", iter([missing if is_missing else unreadable(str(path), error)]))
    if is_folder:
        return Given(str(path), "folder", _folder(path, path))
    return _chosen(_on_disk(path, path.name, path.resolve().parent.name, beside or Neighbours()))


def walk_uploads(uploads: Iterable[tuple[str, bytes]]) -> Iterator[Given]:
    """Do as `walk_files` does, for (name, bytes) from a browser."""
    entries, files = [], defaultdict[PurePosixPath, dict[str, Opener]](dict)
    for name, content in uploads:
        safe = "/".join(part for part in re.split(r"[/\\:]", name) if part.strip(". ")) or "upload.tml"
        entries.append(Entry(name, safe, partial(io.BytesIO, content)))
        files[PurePosixPath(safe).parent][PurePosixPath(safe).name] = entries[-1].open
    folders = {folder: Neighbours(own.copy) for folder, own in files.items()}
    for entry in entries:
        given = _chosen(replace(entry, beside=folders[PurePosixPath(entry.name).parent]))
        yield replace(given, entries=_unpack_all(given.entries))


def _chosen(entry: Entry) -> Given:
    kind = "archive" if entry.name.lower().endswith(ARCHIVE_SUFFIXES) else "file"
    return Given(entry.path, kind, iter([replace(entry, chosen=True)]))


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or name.startswith(".")


def _folder(top: Path, folder: Path, above: tuple[Path, ...] = ()) -> Entries:
    """`rglob` would pass over linked and unreadable folders without a word."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield unreadable(str(folder), error)
        return
    above, beside = (*above, folder.resolve()), on_disk(folder)
    for path in paths:
        if _is_hidden(path.name):
            yield PassedOver(str(path), _HIDDEN)
            continue
        try:
            mode = path.stat().st_mode
        except OSError as error:
            is_wanted = path.name.lower().endswith((*TIMEML_SUFFIXES, *ARCHIVE_SUFFIXES))
            yield unreadable(str(path), error, is_wanted=is_wanted)
            continue
        if stat.S_ISREG(mode):
            yield _on_disk(path, path.relative_to(top).as_posix(), above[0].name, beside)
        elif not stat.S_ISDIR(mode):
            yield PassedOver(str(path), _NO_FILE)
        elif any(parent.is_relative_to(path.resolve()) for parent in above):
            yield PassedOver(str(path), "it is a link to a folder that holds it.")
        else:
            yield from _folder(top, path, above)


def _on_disk(path: Path, name: str, folder: str, beside: Neighbours) -> Entry:
    return Entry(
        str(path),
        as_unicode(name),
        lambda: path.open("rb"),
        as_unicode(folder),
        path.resolve(),
        beside=beside,
    )


def _unpack_all(entries: Entries) -> Entries:
    for entry in entries:
        yield from [entry] if isinstance(entry, InputError) else unpack(entry)


def unpack(entry: Entry) -> Entries:
    """Yield the members of an archive, or else the file itself. Gzip is undone."""
    return _archive(entry) if entry.name.lower().endswith(ARCHIVE_SUFFIXES) else iter([_unzipped(entry)])


def _unzipped(entry: Entry) -> Entry:
    if not entry.name.lower().endswith(".gz"):
        return entry
    return replace(entry, name=entry.name[:-3], open=lambda: cast(IO[bytes], _Gunzipped(entry.open())))


class _Gunzipped(gzip.GzipFile):
    """GzipFile leaves open a stream that it was handed."""

    def __init__(self, raw: IO[bytes]) -> None:
        self._raw = raw
        super().__init__(fileobj=raw, mode="rb")

    def close(self) -> None:
        super().close()
        self._raw.close()


def _archive(place: Entry) -> Entries:
    def members() -> Iterator[tuple[str, Opener]]:
        return ((entry.name, entry.open) for entry in _members(place) if isinstance(entry, Entry))

    folders = ArchiveFolders(members, MAX_FILE_BYTES + 1, MAX_ARCHIVE_BYTES)
    for entry in _members(place):
        yield (
            replace(entry, beside=folders.beside(PurePosixPath(entry.name)))
            if isinstance(entry, Entry)
            else entry
        )


def _members(place: Entry) -> Entries:
    outer = PurePosixPath(place.name)
    total = 0
    told: set[PurePosixPath] = set()
    try:
        with place.open() as stream:
            members = (
                _tar_members(stream) if place.name.lower().endswith(_TAR_SUFFIXES) else _zip_members(stream)
            )
            for number, (written, size, open_member) in enumerate(_with_work_unpacked(members), 1):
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
                hidden = next(
                    (part for part in (*reversed(inner.parents), inner) if _is_hidden(part.name)), None
                )
                if inner.is_absolute() or ".." in inner.parts or re.match(r"\w:", written):
                    yield InputError(path, "its path leads outside the archive. Pack the files again.")
                elif hidden:
                    if hidden not in told:
                        told.add(hidden)
                        yield PassedOver(f"{place.path}/{hidden}", _HIDDEN)
                elif open_member is None:
                    yield PassedOver(path, _NO_FILE)
                elif inner.name.lower().endswith(ARCHIVE_SUFFIXES):
                    yield PassedOver(path, "it is an archive inside an archive. Unpack the outer one.")
                else:
                    name, folder = str(outer.parent / inner), outer.name.split(".")[0]
                    yield _unzipped(Entry(path, name, open_member, folder, place.location))
    except UNREADABLE as error:
        yield InputError(
            place.path, f"the archive cannot be read ({cause_of(error)}). Copy or download it again."
        )


def _with_work_unpacked(members: Iterable[_Member]) -> Iterator[_Member]:
    """Put the files of each person's archive in its place. They count towards the outer archive's limits."""
    for written, size, open_member in members:
        if not (open_member and _PERSONS_WORK.search(written)) or size > MAX_FILE_BYTES:
            yield written, size, open_member
            continue
        with open_member() as stream:
            packed = io.BytesIO(stream.read(MAX_FILE_BYTES))
        if not zipfile.is_zipfile(packed):
            yield written, size, open_member
            continue
        for name, own_size, open_own in _zip_members(packed):
            yield f"{written.rpartition('/')[0]}/{name}", own_size, open_own


def _zip_members(stream: IO[bytes]) -> Iterator[_Member]:
    with zipfile.ZipFile(stream) as archive:
        for info in archive.infolist():
            if not info.is_dir():
                yield info.filename, info.file_size, partial(archive.open, info)


def _tar_members(stream: IO[bytes]) -> Iterator[_Member]:
    with tarfile.open(fileobj=stream) as archive:
        for info in archive:
            if info.isfile():
                yield as_unicode(info.name), info.size, cast(Opener, partial(archive.extractfile, info))
            elif not info.isdir():
                yield as_unicode(info.name), 0, None


def whole(path: str, stream: IO[bytes]) -> bytes:
    """Read a file that is held in memory at once.

    Raises:
        InputError: it is past the limit.
    """
    content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(path, f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
    return content


def unreadable(path: str, error: Exception, *, is_wanted: bool = True) -> InputError:
    return (InputError if is_wanted else PassedOver)(
        path, f"it cannot be read ({cause_of(error)}). Check its permissions, or copy it again."
    )


def cause_of(error: Exception) -> str:
    """Describe one of `UNREADABLE` in a few words. A zip member that ends early raises an error with no message."""
    return getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(":") or "it is cut short"
