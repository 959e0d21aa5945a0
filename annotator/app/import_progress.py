"""An import that runs beside the page, since Streamlit stops the page's own script at every click."""

import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

import streamlit as st

from annotator.app.session import access, discreet, show_error
from annotator.errors import InputError, TlinkerError
from annotator.formats.walking import PassedOver
from annotator.timeml.wording import count

_ERRORS_SHOWN = 10
_POLL_SECONDS = 0.4

Request = TypeVar("Request")
Report = TypeVar("Report")


class ImportJob(Generic[Request, Report]):
    """It goes on to its end whatever happens to the page, and keeps its reports until they are dismissed."""

    def __init__(
        self,
        request: Request,
        find: Callable[[], Iterable[object]],
        run: Callable[[], Iterable[Report | InputError]],
    ) -> None:
        """`find` gives one item for each report that `run` will give, so that progress can be shown."""
        self.request, self._find, self._run = request, find, run
        self.total: int | None = None
        self.reports: list[Report | InputError] = []
        self.failure: str | None = None
        self.is_over = False
        """It is set between the job's end and a new run of the page, so the page shows all that was imported."""
        self.thread = threading.Thread(target=self._work, name="import", daemon=True)

    def _work(self) -> None:
        try:
            self.total = sum(1 for _ in self._find())
            for report in self._run():
                self.reports.append(report)
        except TlinkerError as error:
            self.failure = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("An import failed")
            self.failure = f"tlinker failed with an internal error ({error!r}). Please report it."


class ImportSlot(Generic[Request, Report]):
    """Holds each visitor's latest import of one kind. It is outside their session, so a reload finds it again."""

    def __init__(self) -> None:
        self._jobs: dict[str, ImportJob[Request, Report]] = {}
        self._lock = threading.Lock()

    def start(self, job: ImportJob[Request, Report]) -> None:
        """Start the job and show the page afresh, unless the visitor's last import is still running."""
        visitor = access().outbox
        with self._lock:
            is_busy = visitor in self._jobs and self._jobs[visitor].thread.is_alive()
            if not is_busy:
                self._jobs[visitor] = job
                job.thread.start()
        if is_busy:
            st.warning("Your last import is still running. Start this one when it has ended.")
        else:
            st.rerun()

    def latest(self) -> ImportJob[Request, Report] | None:
        with self._lock:
            return self._jobs.get(access().outbox)

    def dismiss(self, job: ImportJob[Request, Report]) -> None:
        with self._lock:
            self._jobs = {visitor: kept for visitor, kept in self._jobs.items() if kept is not job}


@st.fragment(run_every=_POLL_SECONDS)
def show_progress(job: ImportJob[Any, Any]) -> None:
    """Show how far the job has got, and the whole page afresh when it ends."""
    if not job.thread.is_alive():
        job.is_over = True
        st.rerun()
    done, total = len(job.reports), job.total
    words = f"Importing… {done:,} of {total:,}" if total else "Reading…"
    st.progress(min(1.0, done / total) if total else 0.0, words)


def show_failure(job: ImportJob[Any, Any]) -> None:
    if job.failure:
        progress = f" after {len(job.reports):,} of {job.total:,}" if job.total else ""
        show_error(
            f"The import stopped{progress}. {job.failure}\nImport the same files again to get the rest."
        )


def split_problems(reports: Iterable[object]) -> tuple[list[InputError], list[PassedOver]]:
    """Return the files that were refused, and those that were passed over."""
    problems = [report for report in reports if isinstance(report, InputError)]
    passed_over = [problem for problem in problems if isinstance(problem, PassedOver)]
    return [problem for problem in problems if not isinstance(problem, PassedOver)], passed_over


def show_problems(errors: Sequence[InputError], passed_over: Sequence[PassedOver]) -> None:
    for error in errors[:_ERRORS_SHOWN]:
        show_error(error)
    show_lines(count(len(errors) - _ERRORS_SHOWN, "more error"), errors[_ERRORS_SHOWN:])
    show_lines(f"{count(len(passed_over), 'file')} passed over", passed_over)


def show_lines(title: str, lines: Sequence[object]) -> None:
    """A short list is open from the start. A long one is folded, and scrolls."""
    if lines:
        is_short = len(lines) <= _ERRORS_SHOWN
        with st.expander(title, is_short), st.container(height="content" if is_short else 220, border=False):
            st.text(discreet("\n".join(map(str, lines))))
