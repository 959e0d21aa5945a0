"""Writing files so that an interruption leaves the old one or the new one, never half of either."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from annotator.errors import OutputError


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content`, making its folders.

    Raises:
        OutputError: the disk is full, the folder is read-only, or the like.
    """
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise OutputError(
            f"{path}: cannot be written ({error.strerror}). Free some space or choose another folder."
        ) from error
