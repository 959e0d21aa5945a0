"""The Study screen: choosing a study, and how to run it."""

import streamlit as st

from annotator.app.downloads import download, renew_downloads_on_reconnect
from annotator.app.session import access, as_text, editor, page_width, show_error
from annotator.app.study import items, participants, report, wording
from annotator.app.study.shared import changing, open_studies
from annotator.errors import TlinkerError
from annotator.resources import PACKAGE
from annotator.study.design import PROLIFIC_RULE
from annotator.study_site.serving import Previews
from annotator.text.commands import command_line
from annotator.timeml.wording import count
from annotator.workflows.studies.managing import StudyManager
from annotator.workspace.studies import Study, Turnout


@st.cache_resource(show_spinner=False)
def _previews() -> Previews:
    return Previews()


def show() -> None:
    page_width(1400)
    studies = open_studies()
    by_name = {study.name: study for study in studies.all()}
    if not by_name:
        st.subheader("A study of marker choice", anchor=False)
        st.markdown(
            "Participants read 40 sentences and choose the missing word among *after*, *while* and six others, as "
            "in Lapata & Lascarides (2006). The report says how far they agree with each other, the text and a model."
        )
        with st.container(border=True, width=760):
            items.new_study_form()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Study", anchor=False, width="content")
        names, wanted = list(by_name), st.query_params.get("study", "")
        name = st.selectbox(
            "Study",
            names,
            names.index(wanted) if wanted in names else 0,
            label_visibility="collapsed",
            width=240,
            key=f"study among {names}",
        )
        st.query_params["study"] = name
        study = by_name[name]
        turnout = studies.turnout(study)
        st.caption(_in_words(turnout, study), width="stretch")
        if access().may_use_paths:
            st.link_button(
                "Preview", _previews().address(study.design), help="Go through it. Nothing is kept."
            )
        else:
            st.button("Preview", disabled=True, help="It opens only on the machine that runs tlinker.")
        if st.button("Rename", key=f"rename {study.id}"):
            _rename_dialog(study)
        if st.button("Delete", key=f"delete {study.id}"):
            _delete_dialog(study, turnout.consented)
        if st.button("New study"):
            items.new_study_dialog()
    tabs = st.tabs(["Run", "Items", "Wording", "Participants", "Report"], key="study tab", on_change="rerun")
    with tabs[0]:
        _run(study)
    with tabs[1]:
        items.show(study, frozen=turnout.answering > 0)
    with tabs[2]:
        wording.show(study, frozen=turnout.answering > 0)
    for tab, show_tab in zip(tabs[3:], (participants.show, report.show), strict=True):
        if tab.open:
            with tab:
                show_tab(study)
    renew_downloads_on_reconnect()


@st.dialog("Rename the study")
def _rename_dialog(study: Study) -> None:
    with st.form(f"name of {study.id}", border=False):
        name = st.text_input("Name", study.name, help="Participants do not see it.")
        renaming = st.form_submit_button("Rename it", type="primary")
    if renaming:
        with changing() as manager:
            st.query_params["study"] = manager.rename(study, name).name


@st.dialog("Delete the study")
def _delete_dialog(study: Study, consented: int) -> None:
    people = f", with the answers and consent of {count(consented, 'participant')}" if consented else ""
    st.markdown(as_text(f"“{study.name}” will be deleted{people}. This cannot be undone."))
    is_sure = not consented or st.checkbox("Delete the participants' data too")
    if st.button("Delete it", type="primary", disabled=not is_sure):
        with changing() as manager:
            manager.delete(study, consented)
            wording.unsaved_edits(study).clear()


def _in_words(turnout: Turnout, study: Study) -> str:
    parts = [f"{turnout.finished:,} finished", f"{turnout.consented - turnout.finished:,} part-way"]
    parts += [count(turnout.withdrawn, "withdrawal")] if turnout.withdrawn else []
    return ", ".join(parts) + ("" if study.design.is_open else ". Closed")


def _run(study: Study) -> None:
    design, workspace = study.design, editor().workspace
    for caution in design.cautions():
        st.warning(as_text(caution))
    st.markdown(
        "Participants use a server of their own, which shows them this study and nothing else. Start it with:"
    )
    folder = str(workspace.folder) if access().may_use_paths else "THE-WORKSPACE"
    st.code(command_line(["tlinker", "study", "serve", "--name", study.name, "--workspace", folder]), "shell")
    if workspace.database.url:
        st.markdown("Set `TLINKER_DATABASE` for it as you did for this app.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "To put it online, write your domain name into this file for the Caddy proxy, and run it:"
        )
        download("Download the Caddyfile", (PACKAGE / "Caddyfile").read_bytes(), "Caddyfile")
    st.code("caddy run --config Caddyfile", "shell")
    st.markdown("Send that address to a mailing list as it is. On Prolific, give it as:")
    st.code(f"https://study.example.org/?{design.id_parameter}={{{{%PROLIFIC_PID%}}}}", None)
    st.caption(f"{PROLIFIC_RULE} Someone who withdraws is asked to return their submission.")
    key = f"open {study.id} {design.is_open}"
    st.toggle(
        "Open to new participants",
        design.is_open,
        help="When it is closed, those who have begun can still finish or withdraw.",
        key=key,
        on_change=_open_or_close,
        args=(study, key),
    )


def _open_or_close(study: Study, key: str) -> None:
    """Streamlit can call this without a click, when a run is interrupted, so it reads the switch."""
    if (is_open := st.session_state[key]) != study.design.is_open:
        try:
            StudyManager(editor().workspace).set_open(study, is_open)
        except TlinkerError as error:
            show_error(error)
