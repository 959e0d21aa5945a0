"""Running one round at a time, with its progress where any other process can read it.

`Launcher` runs this module as a program, so that the app's rounds have a process of their own.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.errors import TlinkerError, WorkspaceError
from annotator.resources import DATABASE_VARIABLE
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Workspace

if TYPE_CHECKING:
    from annotator.rounds.retraining import Retrained

_REPORT_SECONDS = 0.3
# Whoever looks to see if a round is running holds the lock for an instant.
_LOCK_WAIT_SECONDS = 1
INTERRUPTED = "The last round was interrupted. The current model is as it was; you can retrain again."


@dataclass(frozen=True, slots=True)
class Status:
    """The status says how far the latest round has come, or how it ended."""

    stage: str = ""
    """This is empty once the round has ended."""
    done: int = 0
    total: int = 0
    problem: str = ""
    notes: Sequence[str] = ()


class Job:
    """A job is the running round, which writes its status."""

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
    """Refuse a second round, on any host. The lock is let go when the process ends, however it ends."""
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


def run_round(
    workspace: Workspace,
    paths: Sequence[Path] = (),
    start: str | None = None,
    *,
    promote: bool = False,
    tune: bool = False,
    names: Mapping[str, str] | None = None,
    announce: Callable[[str], None] = lambda _: None,
) -> "Retrained":
    """Run `retrain` as the workspace's one round. `announce` is told each stage as it begins."""
    with one_round_at_a_time(workspace) as job:
        # This import takes seconds, during which the round must already show as running.
        from annotator.rounds.retraining import retrain

        def report(stage: str, done: int, total: int) -> None:
            if stage != job.stage:
                announce(stage)
            job.report(stage, done, total)

        result = retrain(
            workspace, paths, start=start, promote=promote, tune=tune, names=names, report=report
        )
        job.notes = [*map(str, result.errors), *result.notes]
    return result


class Launcher:
    """The launcher starts the app's rounds. A separate process neither slows the keys nor takes the app down."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._rounds = workspace, Rounds(workspace)
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def launch(self, paths: Sequence[Path] = (), start: str | None = None) -> None:
        """Start a round. This does nothing while a round is running."""
        with self._lock:
            if self.status().stage:
                return
            self._rounds.note_status(asdict(Status("Starting")))
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__, self._workspace.folder, start or "", *paths],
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


def _run_launched(folder: str, start: str, *paths: str) -> None:
    try:
        # The database's URL comes by the environment, because others can read a command line.
        workspace = Workspace(Path(folder), os.environ[DATABASE_VARIABLE] or None)
        run_round(workspace, list(map(Path, paths)), start or None)
    except (TlinkerError, OSError, MemoryError, KeyboardInterrupt) as error:
        sys.exit(f"The round stopped. {error}")


if __name__ == "__main__":
    _run_launched(*sys.argv[1:])
