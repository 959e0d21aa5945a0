"""The files beside a file, for the formats that keep a text and its annotation apart."""

import os
import re
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from annotator.formats.encoding import Opener


class Neighbours:
    """These are the files of one folder, on disk, in an archive or in an upload. They are listed only on demand."""

    def __init__(
        self,
        list_files: Callable[[], Mapping[str, Opener]] = dict,
        given: Collection[str] | None = None,
        above: Callable[[], Collection[str]] = tuple,
    ) -> None:
        """`given` names the files that the user gave, if that is not all of them. `above` lists the parent's."""
        self._list, self._given, self._above = list_files, given, above

    @cached_property
    def above(self) -> Collection[str]:
        """These are the names of the files in the folder that holds this one."""
        return self._above()

    @cached_property
    def files(self) -> Mapping[str, Opener]:
        return self._list()

    @cached_property
    def given(self) -> Collection[str]:
        """These are the names of the files that the batch reads."""
        return self.files if self._given is None else self._given

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {name.casefold(): name for name in self.files}

    @cached_property
    def _by_beginning(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for name in self.given:
            for dot in re.finditer(r"\.", name):
                index[name[: dot.start()].casefold()].append(name)
        return dict(index)

    def find(self, name: str) -> str | None:
        """Return the name of the file that is called this, in any case."""
        return name if name in self.files else self._folded.get(name.casefold())

    def given_as(self, stem: str, suffix: str) -> list[str]:
        """List the files of the batch that are called `stem`, a dot and more, and end in `suffix`, in any case."""
        return [name for name in self._by_beginning.get(stem.casefold(), ()) if name.lower().endswith(suffix)]


def on_disk(folder: Path, given: Collection[str] | None = None) -> Neighbours:
    def list_files() -> dict[str, Opener]:
        with os.scandir(folder) as found:
            return {file.name: partial(_open, folder / file.name) for file in found if file.is_file()}

    return Neighbours(list_files, given, lambda: on_disk(folder.parent).files)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


class ArchiveFolders:
    """These are the folders of an archive.

    A compressed tar can be read quickly only from front to back. So once a neighbour is opened, the members are
    copied to one temporary file.
    """

    def __init__(
        self, members: Callable[[], Iterable[tuple[str, Opener]]], most_bytes: int, most_in_all: int
    ) -> None:
        """`members` walks the archive anew. The copy takes `most_bytes` of a member, and `most_in_all`."""
        self._members, self._most_bytes, self._most_in_all = members, most_bytes, most_in_all
        self._folders: dict[PurePosixPath, Neighbours] = {}

    def beside(self, path: PurePosixPath) -> Neighbours:
        folder = path.parent
        new = Neighbours(lambda: self._listing[folder], above=lambda: self._listing[folder.parent])
        return self._folders.setdefault(folder, new)

    @cached_property
    def _listing(self) -> dict[PurePosixPath, dict[str, Opener]]:
        listing: dict[PurePosixPath, dict[str, Opener]] = defaultdict(dict)
        for name, _ in self._members():
            listing[PurePosixPath(name).parent][PurePosixPath(name).name] = partial(self._open, name)
        return listing

    @cached_property
    def _copy(self) -> tuple[IO[bytes], dict[str, tuple[int, int] | Exception]]:
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, copy.close)
        places: dict[str, tuple[int, int] | Exception] = {}
        for name, open_member in self._members():
            try:
                if copy.tell() > self._most_in_all:
                    raise OSError("the archive unpacks to more than its limit")
                with open_member() as stream:
                    content = stream.read(self._most_bytes)
            except Exception as error:  # It is raised if that member is asked for.
                places[name] = error
            else:
                places[name] = copy.tell(), copy.write(content)
        return copy, places

    def _open(self, name: str) -> IO[bytes]:
        copy, places = self._copy
        if isinstance(place := places[name], Exception):
            raise place
        copy.seek(place[0])
        return BytesIO(copy.read(place[1]))
