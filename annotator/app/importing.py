"""Bringing documents in through the app, and the report on each file."""

from collections.abc import Iterable
from pathlib import Path

import streamlit as st

from annotator.app.session import as_text, desk, go_to_document, typed_path
from annotator.errors import InputError
from annotator.resources import SAMPLE_CORPUS
from annotator.timeml.sources import Found, find_files, find_uploads
from annotator.timeml.wording import count
from annotator.workflows.importing import Imported, Outcome, import_documents

_REPORT = "import report"
_ERRORS_SHOWN = 10
FIRST_STORY, CONTRADICTORY_STORY = "ferry-strike.tml", "bridge-closure.tml"


def open_sample(name: str | None) -> None:
    """Import the sample corpus, and go to one of its stories if one is named."""
    reports = import_documents(desk().workspace, find_files([SAMPLE_CORPUS]))
    stories = {Path(each.name).name: each.id for each in reports if isinstance(each, Imported)}
    go_to_document(stories.get(name or ""))


def import_form() -> None:
    with st.form("import", border=False):
        uploads = st.file_uploader("TimeML files, or a .zip or .tar.gz of them", accept_multiple_files=True)
        typed = st.text_input("Or the path of a file, folder or archive on this computer").strip()
        submitted = st.form_submit_button("Import", type="primary")
    if submitted and not uploads and not typed:
        st.warning("Choose a file or type a path first.")
    elif submitted:
        status = st.empty()
        st.session_state[_REPORT] = [
            *_import(find_uploads((each.name, each.getvalue()) for each in uploads), status),
            *_import(find_files([typed_path(typed)] if typed else []), status),
        ]
        st.rerun()


@st.dialog("Import documents")
def import_dialog() -> None:
    import_form()


def _import(
    found: Iterable[Found], status: "st.delta_generator.DeltaGenerator"
) -> Iterable[Imported | InputError]:
    for number, report in enumerate(import_documents(desk().workspace, found), 1):
        if number % 25 == 1:
            status.caption(f"Importing… {count(number, 'file')} so far")
        yield report


def import_report() -> None:
    """What the last import did, until it is dismissed."""
    reports = st.session_state.get(_REPORT)
    if not reports:
        return
    errors = [each for each in reports if isinstance(each, InputError)]
    imported = [each for each in reports if isinstance(each, Imported)]
    present = sum(each.outcome is Outcome.PRESENT for each in imported)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            kept = f" {present:,} already there, with any corrections kept." if present else ""
            failed = f" {count(len(errors), 'file')} could not be used." if errors else ""
            st.markdown(
                f"**{count(len(imported) - present, 'document')} imported.**{kept}{failed}", width="stretch"
            )
            st.button("Dismiss", on_click=st.session_state.pop, args=(_REPORT, None), type="tertiary")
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
