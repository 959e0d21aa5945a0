"""A temporary folder that does not outlast its process. A copy of a workspace holds participants' answers."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Its input ends when the process that started it closes the pipe or dies.
_CLEANER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """Only its owner can read it. A killed process cannot delete it, so a second one waits to do that."""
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
