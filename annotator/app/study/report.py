"""A study's report, with its switches."""

from pathlib import Path

import streamlit as st

from annotator.app.downloads import download
from annotator.app.session import access, as_text, editor, show_error
from annotator.app.study.shared import open_studies
from annotator.errors import TlinkerError
from annotator.rounds.overview import model_title
from annotator.study.analysis import COMPATIBLE
from annotator.study.exclusions import FASTEST_SECONDS, TITLES, Exclusion
from annotator.study.participants import Participant
from annotator.study.responses import read_responses, write_responses
from annotator.timeml.wording import count
from annotator.workflows.marker_prediction import marker_models
from annotator.workflows.studies.making import PAPERS_MODEL
from annotator.workflows.studies.report_page import report_html
from annotator.workflows.studies.reporting import Options, Report, make_report
from annotator.workspace.studies import Study


def show(study: Study) -> None:
    studies = open_studies()
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        st.markdown("**Exclude**")
        exclusions = frozenset(
            reason
            for reason, title in TITLES.items()
            if st.toggle(title, key=f"exclude {reason}", persist_state="session")
        )
        st.space("stretch")
        with st.popover("Options"):
            options = _options(exclusions)
            upload = st.file_uploader(
                "Report on responses collected elsewhere instead: a table of participant, item and marker",
                key=f"responses {study.id}",
            )
    try:
        uploaded = _read_upload(upload.getvalue(), upload.name, study) if upload else None

        # A download calls these when it is clicked, by which time someone may have withdrawn.
        def current_report() -> Report:
            now = studies.current(study)
            people = studies.participants(now) if uploaded is None else uploaded
            return make_report(now.name, now.design.source, now.design.items, people, options)

        def current_responses() -> bytes:
            return write_responses(studies.participants(study), studies.current(study).design.items)

        with st.spinner("Working out the report…"):
            report = current_report()
    except TlinkerError as error:
        show_error(error)
        return
    with bar:
        download("Download the report", lambda: report_html(current_report()), "report.html")
        has_none = bool(upload) or not report.answering
        download("Download the responses", current_responses, "responses.csv", disabled=has_none)
    st.html(report_html(report, standalone=False))


def _read_upload(content: bytes, name: str, study: Study) -> list[Participant]:
    found = read_responses(content, name, study.design.items)
    st.info(as_text(f"This report is on {name}, which is not stored. Remove it under Options."))
    for title, lines in (
        (f":red[{count(len(found.errors), 'row')} with a fault]", found.errors),
        (f":orange[{count(len(found.notes), 'group')} of similar ids]", found.notes),
    ):
        if lines:
            st.expander(title).text("\n".join(map(str, lines[:200])))
    return found.participants


def _options(exclusions: frozenset[Exclusion]) -> Options:
    models = marker_models(editor().workspace.settings().model)
    may_use_paths = access().may_use_paths
    model = st.selectbox(
        "Model",
        models,
        models.index(PAPERS_MODEL),
        format_func=model_title,
        help=f"{PAPERS_MODEL} is the paper's."
        + (" Type a path for a model of your own." if may_use_paths else ""),
        accept_new_options=may_use_paths,
        key="report model",
        persist_state="session",
    )
    model = model or PAPERS_MODEL
    if model not in models:
        access().server_path(Path(model))
    uniform = st.toggle(
        "It takes the markers to be equally common", key="report prior", persist_state="session"
    )
    fastest = st.number_input(
        "Too fast is a median answer under this many seconds",
        0.0,
        value=FASTEST_SECONDS,
        step=0.5,
        key="report fastest",
        persist_state="session",
    )
    compatible = st.text_area(
        "Compatible markers, for the lenient score",
        COMPATIBLE,
        key="report compatible",
        persist_state="session",
    )
    return Options(model, uniform, exclusions, fastest, compatible)
