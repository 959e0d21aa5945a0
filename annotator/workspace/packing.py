"""A model's folder as bytes that a database can hold and back, and the scratch folders for unfinished copies."""

import io
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotator.errors import ModelError, OutputError
from annotator.learning.folders import ModelFolder

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)
"""What reading a damaged archive can raise."""
# Its input ends when the process that started it closes the pipe or dies.
_CLEANER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """Make a temporary folder that only its user can read, since a copy of a workspace holds participants' answers.

    A killed process cannot delete the folder, so a second one waits to do that.
    """
    with (
        tempfile.TemporaryDirectory(prefix=prefix, dir=parent) as folder,
        subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _CLEANER, folder],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ),
    ):
        yield Path(folder)


def pack(folder: Path) -> bytes:
    """Return a zip archive of a round's folder, without the links to files that the workspace stores."""
    buffer = io.BytesIO()
    try:
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in sorted(folder.rglob("*")):
                if not _is_stored(path):
                    archive.write(path, path.relative_to(folder))
    except OSError as error:
        raise ModelError(
            f"{folder}: this model cannot be read ({error.strerror}). Check its permissions."
        ) from error
    return buffer.getvalue()


def _is_stored(path: Path) -> bool:
    try:
        return path.name in ModelFolder(path.parent).references().digests
    except ModelError:
        # A damaged model is packed as it is, so that it does not stop a backup.
        return False


def unpack(packed: bytes, target: Path) -> None:
    """The folder appears whole or not at all, however many processes unpack it at once."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with (
            scratch_folder(target.parent, "unfinished-") as scratch,
            zipfile.ZipFile(io.BytesIO(packed)) as archive,
        ):
            archive.extractall(draft := scratch / target.name)
            draft.rename(target)
    except ZIP_ERRORS as error:
        raise ModelError(
            f"The stored model of {target.name} is damaged ({error}). Use another round."
        ) from error
    except OSError as error:
        if not target.is_dir():
            raise OutputError(
                f"{target}: the model cannot be unpacked here ({error.strerror}). "
                "Free some space, or name a writable folder with --workspace."
            ) from error
