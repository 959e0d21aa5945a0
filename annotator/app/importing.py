"""The forms that import documents or paste a story, and the progress and report of an import."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from annotator.app.other_tools import OTHER_TOOLS, ask_names, show_conversions
from annotator.app.session import access, as_text, discreet, editor, go_to_document, show_error, typed_path
from annotator.errors import InputError
from annotator.formats.inputs import Dating, Tagging, from_text
from annotator.formats.sources import find_files
from annotator.formats.stories import AmbiguousDatesError
from annotator.formats.timeml.plain import undated_caution, unsought_caution
from annotator.formats.timeml.reader import read_document
from annotator.formats.walking import TIMEML_SUFFIXES, PassedOver
from annotator.resources import SAMPLE_CORPUS
from annotator.text.dates import in_words, read_date
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count
from annotator.workflows.import_jobs import (
    ImportJob,
    ImportRequest,
    LatestImports,
    Report,
    Request,
    documents_job,
)
from annotator.workflows.importing import Imported, Outcome, import_documents, twins_caution

_ERRORS_SHOWN = 10
_POLL_SECONDS = 0.4
_PASTES = "stories pasted"
_SET_DATE = "You can set the date on the document's screen."
_TAGGING = {
    Tagging.RAW_TEXT: "In raw text",
    Tagging.ALL_MISSING: "Also in TimeML that has no events or no times",
    Tagging.NOTHING: "Nowhere",
}
FIRST_STORY, CONTRADICTORY_STORY = "ferry-strike.tml", "bridge-closure.tml"


_IMPORTS: LatestImports[ImportRequest, Imported] = LatestImports()


def open_sample(name: str | None) -> None:
    """Import the sample corpus, and go to one of its stories if one is named."""
    reports = import_documents(editor().workspace, find_files([SAMPLE_CORPUS]))
    stories = {Path(report.name).name: report.id for report in reports if isinstance(report, Imported)}
    go_to_document(stories.get(name or ""))


def sample_contradicts_itself(scheme: Scheme) -> bool:
    """A project's own scheme can widen the meanings of the sample's labels until its conflict is gone."""
    if not scheme.has_own_labels:
        return True
    path = next(SAMPLE_CORPUS.rglob(CONTRADICTORY_STORY))
    return bool(TemporalGraph(read_document(path.read_bytes(), path.name), scheme).conflicts)


def paste_form() -> None:
    # A story that fails stays in its fields. Only a stored story moves the fields on to new keys.
    turn = st.session_state.setdefault(_PASTES, 0)
    with st.form("paste", border=False, enter_to_submit=False):
        text = st.text_area("Story", height=190, key=f"story {turn}", persist_state="session")
        left, right = st.columns((3, 2))
        title = left.text_input("Title", placeholder="Optional", key=f"title {turn}", persist_state="session")
        typed_date = right.text_input(
            "Date", placeholder="YYYY-MM-DD", key=f"date {turn}", persist_state="session"
        )
        st.caption("Without a date, times such as “yesterday” stay unresolved.")
        submitted = st.form_submit_button("Tag and open", type="primary")
    if not submitted:
        return
    if not text.strip():
        st.warning("Paste or type a story first.")
        return
    try:
        day = _day(typed_date)
    except ValueError as error:
        show_error(error)
        return
    with st.spinner("Finding events and times…"):
        (report,) = import_documents(editor().workspace, [from_text(text, day=day, title=title)], day)
    if isinstance(report, InputError):
        show_error(f"{report}\nYour text is still here.")
        return
    known = (
        [] if report.outcome is Outcome.ADDED else ["You had this story already. Its corrections are kept."]
    )
    for note in (*known, *report.warnings):
        st.toast(as_text(str(note)), duration="long")
    st.session_state[_PASTES] += 1
    go_to_document(report.id)
    st.rerun()


@st.dialog("Paste a story", width="medium")
def paste_dialog() -> None:
    paste_form()


def path_field() -> list[Path]:
    """Someone who may not use the server's files is not offered it."""
    label = "Or the path of a file, folder or archive on this computer"
    typed = st.text_input(label).strip() if access().may_use_paths else ""
    return [typed_path(typed)] if typed else []


def import_form() -> None:
    with st.form("import", border=False):
        uploads = st.file_uploader(
            "TimeML, another tool's files, .txt, CSV or JSON lines, or a .zip or .tar.gz of them",
            accept_multiple_files=True,
            help=f"{OTHER_TOOLS} A table has a column called text, and may have others called id and date. "
            "A table of labelled pairs, like MATRES's, adds links to its documents: choose its scheme first.",
        )
        paths = path_field()
        typed_date = st.text_input(
            "The date of stories that have none of their own", placeholder="YYYY-MM-DD"
        )
        tagging = st.selectbox(
            "Find events and times",
            _TAGGING,
            format_func=_TAGGING.__getitem__,
            help="Raw text is plain text, and TimeML without events or times unless other files have some.",
        )
        submitted = st.form_submit_button("Import", type="primary")
    if submitted and not uploads and not paths:
        st.warning(
            "Choose a file or type a path first." if access().may_use_paths else "Choose a file first."
        )
    elif submitted:
        try:
            dating = Dating(_day(typed_date))
        except ValueError as error:
            show_error(error)
            return
        files = [(upload.name, upload.getvalue()) for upload in uploads]
        _import(ImportRequest(files, paths, dating, tagging))


@st.dialog("Import documents")
def import_dialog() -> None:
    import_form()


def _day(typed: str) -> datetime.date | None:
    return read_date(typed.strip()) if typed.strip() else None


def _import(request: ImportRequest, earlier: Iterable[Imported] = ()) -> None:
    start_job(_IMPORTS, documents_job(editor().workspace, request, earlier))


def import_report() -> None:
    """Show how far the last import has got and then what it did, until it is dismissed."""
    job = _IMPORTS.latest(access().outbox)
    if job is None:
        return
    if not job.is_over:
        show_progress(job)
        return
    if job.is_waiting:
        names = ask_names(job, editor().workspace.settings().scheme, partial(_IMPORTS.dismiss, job))
        if names is not None:
            _import(replace(job.request, names=names))
        return
    imported = [report for report in job.reports if isinstance(report, Imported)]
    refused, passed_over = job.problems()
    ambiguous = [error for error in refused if isinstance(error, AmbiguousDatesError)]
    errors = [error for error in refused if error not in ambiguous]
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_outcome(imported, errors, has_tables=bool(job.tables)), width="stretch")
            st.button("Dismiss", on_click=_IMPORTS.dismiss, args=(job,), type="tertiary")
        show_failure(job)
        if job.tables and (summary := job.tables.summary()):
            st.info("  \n".join(as_text(discreet(line)) for line in summary))
        show_conversions(job)
        if ambiguous:
            _ask_order(job.request, ambiguous, imported)
        if unsought := sum(report.unsought for report in imported):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.info(unsought_caution(unsought))
                is_wanted = st.button("Find and add them")
            if is_wanted:
                _import(replace(job.request, tagging=Tagging.ALL_MISSING), imported)
        if twins := sum(report.twin is not None for report in imported):
            st.warning(twins_caution(twins))
        if undated := sum(report.undated for report in imported):
            st.info(f"{undated_caution(undated)} {_SET_DATE}")
        show_problems(errors, passed_over)
        notes = [warning.in_file(report.name) for report in imported for warning in report.warnings]
        notes = [*(job.tables.notes() if job.tables else ()), *notes]
        show_lines(count(len(notes), "note"), notes)


def _outcome(imported: Sequence[Imported], errors: Sequence[InputError], *, has_tables: bool) -> str:
    present = sum(report.outcome is Outcome.PRESENT for report in imported)
    finished, spans = (
        sum(report.finished for report in imported),
        sum(report.spans_added for report in imported),
    )
    are_files = all(error.line is None or error.path.endswith(TIMEML_SUFFIXES) for error in errors)
    remarks = [
        (finished, f"{finished:,} marked as finished."),
        (present, f"{present:,} already there, with any corrections kept."),
        (spans, f"{count(spans, 'span')} added."),
        (len(errors), f"{count(len(errors), 'file' if are_files else 'item')} could not be used."),
    ]
    heading = f"**{count(len(imported) - present, 'document')} imported.**"
    if has_tables and not imported:
        heading = "**Tables of pairs**"
    return " ".join([heading, *(remark for number, remark in remarks if number)])


def _ask_order(
    request: ImportRequest, ambiguous: Sequence[AmbiguousDatesError], imported: Sequence[Imported]
) -> None:
    example, tables = ambiguous[0], ", ".join(dict.fromkeys(error.path for error in ambiguous))
    st.warning(as_text(f"Rows of {tables} are waiting for your answer. Which day is “{example.written}”?"))
    with st.container(horizontal=True):
        chosen = [order for order, day in example.readings.items() if st.button(f"{in_words(day)} ({order})")]
    if chosen:
        _import(replace(request, dating=replace(request.dating, order=chosen[0])), imported)


def start_job(imports: LatestImports[Request, Report], job: ImportJob[Request, Report]) -> None:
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
