"""Bringing documents in through the app, and the report on each file."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import streamlit as st

from annotator.app.session import access, as_text, desk, go_to_document, show_error, typed_path
from annotator.errors import InputError
from annotator.resources import SAMPLE_CORPUS
from annotator.text.dates import in_words, read_date
from annotator.text.stories import AmbiguousDatesError
from annotator.timeml.inputs import Dating, find_inputs, find_uploaded_inputs, from_text
from annotator.timeml.plain import undated_caution
from annotator.timeml.sources import Found, find_files
from annotator.timeml.walking import TIMEML_SUFFIXES
from annotator.timeml.wording import count
from annotator.workflows.importing import Imported, Outcome, import_documents

_REPORT, _UNSETTLED, _PASTES = "import report", "unsettled import", "stories pasted"
_ERRORS_SHOWN = 10
_SET_DATE = "You can set the date on the document's screen."
FIRST_STORY, CONTRADICTORY_STORY = "ferry-strike.tml", "bridge-closure.tml"


@dataclass(frozen=True, slots=True)
class _Request:
    uploads: Sequence[tuple[str, bytes]]
    paths: Sequence[Path]
    dating: Dating


def open_sample(name: str | None) -> None:
    """Import the sample corpus, and go to one of its stories if one is named."""
    reports = import_documents(desk().workspace, find_files([SAMPLE_CORPUS]))
    stories = {Path(each.name).name: each.id for each in reports if isinstance(each, Imported)}
    go_to_document(stories.get(name or ""))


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
        (report,) = import_documents(desk().workspace, [from_text(text, day=day, title=title)], day)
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
            "TimeML, .txt, CSV or JSON lines, or a .zip or .tar.gz of them",
            accept_multiple_files=True,
            help="A table has a column called text, and may have others called id and date.",
        )
        paths = path_field()
        typed_date = st.text_input(
            "The date of stories that have none of their own", placeholder="YYYY-MM-DD"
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
        files = [(each.name, each.getvalue()) for each in uploads]
        _import(_Request(files, paths, dating))


@st.dialog("Import documents")
def import_dialog() -> None:
    import_form()


def _day(typed: str) -> datetime.date | None:
    return read_date(typed.strip()) if typed.strip() else None


def _import(request: _Request, earlier: Iterable[Imported] = ()) -> None:
    """`earlier` is what the same request imported before it had to ask about its dates."""
    dating = request.dating

    def found() -> Iterable[Found]:
        return chain(find_uploaded_inputs(request.uploads, dating), find_inputs(request.paths, dating))

    bar = st.progress(0.0, "Reading…")
    total = sum(1 for _ in found())
    bar.progress(0.0, f"Importing {count(total, 'document')}…")
    first = {(each.path, each.id): each for each in earlier}
    # In the session from the start, so that an import which a click cuts short still says how far it got.
    reports = st.session_state[_REPORT] = []
    for done, report in enumerate(import_documents(desk().workspace, found(), dating.date), 1):
        reports.append(
            first.get((report.path, report.id), report) if isinstance(report, Imported) else report
        )
        if isinstance(report, AmbiguousDatesError):
            st.session_state[_UNSETTLED] = request
        if done % (total // 200 + 1) == 0:
            bar.progress(min(1.0, done / total), f"Importing… {done:,} of {total:,}")
    st.rerun()


def import_report() -> None:
    """What the last import did, until it is dismissed."""
    reports = st.session_state.get(_REPORT, [])
    unsettled = [each for each in reports if isinstance(each, AmbiguousDatesError)]
    if not unsettled:
        st.session_state.pop(_UNSETTLED, None)
    if not reports:
        return
    errors = [each for each in reports if isinstance(each, InputError) and each not in unsettled]
    imported = [each for each in reports if isinstance(each, Imported)]
    present = sum(each.outcome is Outcome.PRESENT for each in imported)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            kept = f" {present:,} already there, with any corrections kept." if present else ""
            unit = (
                "file"
                if all(each.line is None or each.path.endswith(TIMEML_SUFFIXES) for each in errors)
                else "item"
            )
            failed = f" {count(len(errors), unit)} could not be used." if errors else ""
            st.markdown(
                f"**{count(len(imported) - present, 'document')} imported.**{kept}{failed}", width="stretch"
            )
            st.button("Dismiss", on_click=st.session_state.pop, args=(_REPORT, None), type="tertiary")
        if unsettled:
            _ask_order(unsettled, imported)
        if undated := sum(each.undated for each in imported):
            st.info(f"{undated_caution(undated)} {_SET_DATE}")
        for error in errors[:_ERRORS_SHOWN]:
            st.error(as_text(str(error)))
        lines = [str(error) for error in errors[_ERRORS_SHOWN:]]
        lines += [warning.in_file(each.name) for each in imported for warning in each.warnings]
        if lines:
            with (
                st.expander(count(len(lines), "other message" if errors else "warning")),
                st.container(height=220, border=False),
            ):
                st.text("\n".join(lines))


def _ask_order(unsettled: Sequence[AmbiguousDatesError], imported: Sequence[Imported]) -> None:
    example, tables = unsettled[0], ", ".join(dict.fromkeys(each.path for each in unsettled))
    st.warning(as_text(f"Rows of {tables} are waiting for your answer. Which day is “{example.written}”?"))
    with st.container(horizontal=True):
        chosen = [order for order, day in example.readings.items() if st.button(f"{in_words(day)} ({order})")]
    if chosen:
        request = st.session_state[_UNSETTLED]
        _import(replace(request, dating=replace(request.dating, order=chosen[0])), imported)
