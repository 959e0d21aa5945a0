"""One round at a time, in a process of its own, with its progress where any other process can read it."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from annotator.errors import OutputError, TlinkerError, WorkspaceError
from annotator.files import write_atomically
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Workspace

_LOCK, _STATUS = "lock", "status.json"
_REPORT_SECONDS = 0.3
# Whoever looks to see if a round is running holds the lock for an instant.
_LOCK_WAIT_SECONDS = 1
INTERRUPTED = "The last round was interrupted. The current model is as it was; you can retrain again."


@dataclass(frozen=True, slots=True)
class Status:
    """Of the latest round to be started."""

    stage: str = ""
    """Empty once it has ended."""
    done: int = 0
    total: int = 0
    problem: str = ""
    notes: Sequence[str] = ()


class Job:
    """The running round's side of its status."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _STATUS
        self.stage, self._written = "", 0.0
        self.notes: list[str] = []

    def report(self, stage: str, done: int, total: int) -> None:
        if stage != self.stage or time.monotonic() - self._written > _REPORT_SECONDS:
            self.stage, self._written = stage, time.monotonic()
            self.write(Status(stage, done, total))

    def write(self, status: Status) -> None:
        # A round is not abandoned for want of a progress report.
        with suppress(OutputError):
            write_atomically(self._path, json.dumps(asdict(status)).encode())


@contextmanager
def one_round_at_a_time(workspace: Workspace) -> Iterator[Job]:
    """The operating system lets go of the lock when the process ends, however it ends."""
    folder = Rounds(workspace).folder
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(_LOCK_WAIT_SECONDS)
    except Timeout:
        raise WorkspaceError(f"{workspace.folder}: a round is already running. Wait for it to end.") from None
    except OSError as error:
        raise WorkspaceError(f"{folder}: cannot be written ({error.strerror}). Make it writable.") from error
    job = Job(folder)
    try:
        job.report("Loading the models", 0, 1)
        yield job
        job.write(Status(notes=job.notes))
    except TlinkerError as error:
        job.write(Status(problem=str(error)))
        raise
    finally:
        lock.release()


class Launcher:
    """Starts rounds for the app. A separate process neither slows the keys nor takes the app down with it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._folder = workspace, Rounds(workspace).folder
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def launch(self, paths: Sequence[Path] = (), start: str | None = None) -> None:
        """Does nothing while a round is running."""
        with self._lock:
            if self.status().stage:
                return
            write_atomically(self._folder / _STATUS, json.dumps(asdict(Status("Starting"))).encode())
            words = [
                "retrain",
                f"--workspace={self._workspace.folder}",
                *([f"--start={start}"] if start else []),
            ]
            self._process = subprocess.Popen(
                [sys.executable, "-m", "annotator", *words, "--", *paths],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
            )

    def status(self) -> Status:
        status = self._read()
        if status.stage and not self._is_running():
            # It may have ended properly since the first reading.
            status = self._read()
            return replace(status, stage="", problem=INTERRUPTED) if status.stage else status
        return status

    def _read(self) -> Status:
        try:
            return Status(**json.loads((self._folder / _STATUS).read_bytes()))
        except (OSError, ValueError, TypeError):
            return Status()

    def _is_running(self) -> bool:
        if self._process and self._process.poll() is None:
            return True
        try:
            with FileLock(self._folder / _LOCK, timeout=0):
                return False
        except Timeout:
            return True
        except OSError:
            return False
