"""Keeping vectors and parses on disk, so that a round or a reopened document need not read a text again."""

import os
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

States = NDArray[np.float16]
"""A row for each piece of a window."""
MOST_BYTES = 2**30
"""This is room for about a million words with a small tuned model."""
# Listing the folder is slow, so its size is checked only after this share of the limit has been written.
_SLACK = 0.1
_CHECKSUM_BYTES = 4
_KEPT: ContextVar[dict[str, States] | None] = ContextVar("kept", default=None)


class VectorStore:
    """A store has a file for each entry, and drops those that were used longest ago. It never raises an error.

    Any number of processes may share a store, and its folder may be deleted at any time.
    """

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self.folder, self._most_bytes = folder, most_bytes
        self._room = 0.0

    def read(self, key: str, shape: tuple[int, int]) -> States | None:
        """Return the states that were written under this key, or None if they are missing or damaged."""
        values = self.read_bytes(key)
        is_whole = values is not None and len(values) == 2 * shape[0] * shape[1]
        return np.frombuffer(values or b"", "<f2").reshape(shape) if is_whole else None

    def write(self, key: str, states: States) -> None:
        self.write_bytes(key, states.astype("<f2").tobytes())

    def read_bytes(self, key: str) -> bytes | None:
        path = self.folder / key
        try:
            content = path.read_bytes()
        except OSError:
            return None
        values = content[_CHECKSUM_BYTES:]
        if content[:_CHECKSUM_BYTES] != _checksum(values):
            return None
        with suppress(OSError):
            os.utime(path)
        return values

    def write_bytes(self, key: str, values: bytes) -> None:
        """Store the values if the disk allows it. They are not flushed, since the checksum reveals a lost write."""
        draft = self.folder / f"{uuid.uuid4().hex}.part"
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._make_room(_CHECKSUM_BYTES + len(values))
            draft.write_bytes(_checksum(values) + values)
            draft.replace(self.folder / key)
        except OSError:
            with suppress(OSError):
                draft.unlink()

    def _make_room(self, size: int) -> None:
        if size > self._room:
            self._room = max(size, _SLACK * self._most_bytes)
            files = []
            for path in self.folder.iterdir():
                with suppress(OSError):
                    status = path.stat()
                    files.append((status.st_mtime_ns, status.st_size, path))
            total = self._room
            for _, length, path in sorted(files, reverse=True):
                total += length
                if total > self._most_bytes:
                    with suppress(OSError):
                        path.unlink()
        self._room -= size


def _checksum(values: bytes) -> bytes:
    return zlib.crc32(values).to_bytes(_CHECKSUM_BYTES)


@cache
def shared_store() -> VectorStore:
    """Return the store in the user's cache folder."""
    return VectorStore(user_cache_path("tlinker") / "windows")


@contextmanager
def keeping_readings() -> Iterator[None]:
    """Store whatever this thread encodes or parses in the block. Elsewhere, only vectors are looked for in the store.

    The windows also stay in memory until the outermost block ends, so none is encoded twice even if the disk is full.
    """
    outer = _KEPT.get()
    token = _KEPT.set({} if outer is None else outer)
    try:
        yield
    finally:
        _KEPT.reset(token)


def kept_windows() -> dict[str, States] | None:
    """Return the windows of the current `keeping_readings` block by their keys, or None outside such a block."""
    return _KEPT.get()
