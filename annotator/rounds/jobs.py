"""One round at a time, in a process of its own, with its progress where any other process can read it."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from annotator.errors import TlinkerError, WorkspaceError
from annotator.resources import DATABASE_VARIABLE
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Workspace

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

    def __init__(self, rounds: Rounds) -> None:
        self._rounds = rounds
        self.stage, self._written = "", 0.0
        self.notes: list[str] = []

    def report(self, stage: str, done: int, total: int) -> None:
        if stage != self.stage or time.monotonic() - self._written > _REPORT_SECONDS:
            self.stage, self._written = stage, time.monotonic()
            self.write(Status(stage, done, total))

    def write(self, status: Status) -> None:
        # A round is not abandoned for want of a progress report.
        with suppress(WorkspaceError):
            self._rounds.note_status(asdict(status))


@contextmanager
def one_round_at_a_time(workspace: Workspace) -> Iterator[Job]:
    """On any host. The lock is let go when the process ends, however it ends."""
    with workspace.database.round_lock(_LOCK_WAIT_SECONDS) as held:
        if not held:
            raise WorkspaceError(f"{workspace.place}: a round is already running. Wait for it to end.")
        job = Job(Rounds(workspace))
        try:
            job.report("Loading the models", 0, 1)
            yield job
            job.write(Status(notes=job.notes))
        except TlinkerError as error:
            job.write(Status(problem=str(error)))
            raise


class Launcher:
    """Starts rounds for the app. A separate process neither slows the keys nor takes the app down with it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._rounds = workspace, Rounds(workspace)
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def launch(self, paths: Sequence[Path] = (), start: str | None = None) -> None:
        """Does nothing while a round is running."""
        with self._lock:
            if self.status().stage:
                return
            self._rounds.note_status(asdict(Status("Starting")))
            words = [
                "retrain",
                f"--workspace={self._workspace.folder}",
                *([f"--start={start}"] if start else []),
            ]
            self._process = subprocess.Popen(
                [sys.executable, "-m", "annotator", *words, "--", *paths],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env={**os.environ, DATABASE_VARIABLE: self._workspace.database.url or ""},
            )

    def status(self) -> Status:
        status = self._read()
        if status.stage and not self._is_running():
            # It may have ended properly since the first reading.
            status = self._read()
            return replace(status, stage="", problem=INTERRUPTED) if status.stage else status
        return status

    def _read(self) -> Status:
        return Status(**self._rounds.status())

    def _is_running(self) -> bool:
        if self._process and self._process.poll() is None:
            return True
        with suppress(WorkspaceError), self._workspace.database.round_lock() as held:
            return not held
        return False
