"""Giving each document a relative path of its own, so that no export overwrites another."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import PurePosixPath

_UNSAFE = re.compile(r"[^\w.,+=@()-]+")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)
_MOST_BYTES = 120


class Names:
    """This keeps track of the paths that are taken. It ignores case, as Windows and macOS do."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._files: set[str] = set()
        self._folders: set[str] = set()
        self._numbers: dict[tuple[str, str], Iterator[int]] = {}
        for name in taken:
            self._take(name)

    def claim(self, name: str, folder: str = "") -> str:
        """`name` if it is free; else the same under `folder`, or under a numbered folder.

        >>> Names(["a.tml"]).claim("A.tml", "spare")
        'spare/A.tml'
        """
        free = next(filter(self._is_free, [name, f"{folder}/{name}"] if folder else [name]), None)
        if free is None:
            # Counting on from the last, as a table may give thousands of rows one id.
            numbers = self._numbers.setdefault((name, folder), count(2))
            free = next(filter(self._is_free, (f"{folder or 'copy'}-{number}/{name}" for number in numbers)))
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


def safe_name(label: str) -> str:
    """An id or a title as a file's name, without an extension, that any system accepts and does not hide.

    >>> safe_name("../news/2024: what next?")
    'news-2024-what-next'
    """
    name = _UNSAFE.sub("-", label).strip("-.").encode()[:_MOST_BYTES].decode(errors="ignore").rstrip("-.,")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name or "story"


def story_name(name: str) -> str:
    """A file's name without its folder and what differs between the editions of a corpus.

    >>> story_name("data/wsj_0006_orig.tml.xml")
    'wsj_0006'
    """
    stem = PurePosixPath(name).name
    for ending in (".te3input", ".xml", ".timeml", ".tml", ".txt", "_orig"):
        stem = stem[: -len(ending)] if stem.lower().endswith(ending) else stem
    return stem
