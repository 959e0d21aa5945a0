"""Giving each document a relative path of its own, so that no export overwrites another."""

from collections.abc import Iterable
from itertools import chain, count
from pathlib import PurePosixPath


class Names:
    """Compared without case, as Windows and macOS compare them."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._files: set[str] = set()
        self._folders: set[str] = set()
        for name in taken:
            self._take(name)

    def claim(self, name: str, folder: str = "") -> str:
        """`name` if it is free; else the same under `folder`, or under a numbered folder.

        >>> Names(["a.tml"]).claim("A.tml", "spare")
        'spare/A.tml'
        """
        numbered = (f"{folder or 'copy'}-{number}/{name}" for number in count(2))
        free = next(filter(self._is_free, chain([name], [f"{folder}/{name}"] if folder else [], numbered)))
        self._take(free)
        return free

    def _is_free(self, name: str) -> bool:
        path = PurePosixPath(name.casefold())
        clashes = str(path) in self._files or str(path) in self._folders
        return not clashes and self._files.isdisjoint(map(str, path.parents))

    def _take(self, name: str) -> None:
        path = PurePosixPath(name.casefold())
        self._files.add(str(path))
        self._folders.update(map(str, path.parents))


def story_name(name: str) -> str:
    """A file's name without its folder and what differs between the editions of a corpus.

    >>> story_name("data/wsj_0006_orig.tml.xml")
    'wsj_0006'
    """
    stem = PurePosixPath(name).name
    for ending in (".te3input", ".xml", ".timeml", ".tml", ".txt", "_orig"):
        stem = stem[: -len(ending)] if stem.lower().endswith(ending) else stem
    return stem
