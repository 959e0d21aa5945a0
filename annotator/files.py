"""Files on disk: their names as text, and writing them whole or not at all."""

import errno
import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from annotator.errors import InputError, OutputError

_REMEDIES = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Free some space or choose another disk."),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), "Make the folder writable, or choose another."),
}


def as_unicode(name: str | Path) -> str:
    """A file's name as text that can be stored. One that is not UTF-8, as in old archives, is read as Latin-1."""
    raw = str(name).encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(str(path), f"it cannot be read ({error.strerror}).") from error


def write_atomically(path: Path, content: bytes | Iterable[bytes], *, durable: bool = True) -> None:
    """Replace `path` with `content`, making its folders. An interruption leaves the old file or the new.

    Unless it is to be `durable`, a file that replaces none is not forced onto the disk, which is much quicker.

    Raises:
        OutputError: the disk is full, the folder is read-only, or the like.
    """
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            stream.writelines([content] if isinstance(content, bytes) else content)
            if durable or path.exists():
                stream.flush()
                os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise unwritable(path, error) from error


def unwritable(path: Path, error: OSError) -> OutputError:
    remedy = _REMEDIES.get(error.errno or 0, "Choose another name or folder.")
    return OutputError(f"{path}: cannot be written ({error.strerror}). {remedy}")
