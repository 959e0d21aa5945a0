"""Starting an import job from a screen, and showing its progress and its problems."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from annotator.app.session import access, discreet, show_error
from annotator.errors import InputError
from annotator.formats.walking import PassedOver
from annotator.timeml.wording import count
from annotator.workflows.import_jobs import ImportJob, LatestImports, Report, Request

_ERRORS_SHOWN = 10
_POLL_SECONDS = 0.4


def start(imports: LatestImports[Request, Report], job: ImportJob[Request, Report]) -> None:
    if imports.start(access().outbox, job):
        st.rerun()
    st.warning("Your last import is still running. Start this one when it has ended.")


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
