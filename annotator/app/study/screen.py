"""The Study screen: choosing a study, and how to run it."""

import shlex

import streamlit as st

from annotator.app.session import access, as_text, desk, page_width
from annotator.app.study import items, report, wording
from annotator.study_site.serving import Previews
from annotator.timeml.wording import count
from annotator.workspace.studies import Studies, Study, Turnout


@st.cache_resource(show_spinner=False)
def _previews() -> Previews:
    return Previews()


def show() -> None:
    page_width(1400)
    studies = Studies(desk().workspace.database)
    by_name = {each.name: each for each in studies.all()}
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
            key=f"study of {len(names)}",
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
        if st.button("New study"):
            items.new_study_dialog()
    tabs = st.tabs(["Run", "Items", "Wording", "Report"], key="study tab", on_change="rerun")
    with tabs[0]:
        _run(study)
    with tabs[1]:
        items.show(study, frozen=turnout.answering > 0)
    with tabs[2]:
        wording.show(study, frozen=turnout.answering > 0)
    if tabs[3].open:
        with tabs[3]:
            report.show(study)


def _in_words(turnout: Turnout, study: Study) -> str:
    parts = [f"{turnout.finished:,} finished", f"{turnout.consented - turnout.finished:,} part-way"]
    parts += [count(turnout.withdrawn, "withdrawal")] if turnout.withdrawn else []
    return ", ".join(parts) + ("" if study.design.is_open else ". Closed")


def _run(study: Study) -> None:
    design, workspace = study.design, desk().workspace
    for caution in design.cautions():
        st.warning(as_text(caution))
    st.markdown(
        "Participants use a server of their own, which shows them this study and nothing else. Start it with:"
    )
    folder = str(workspace.folder) if access().may_use_paths else "THE-WORKSPACE"
    st.code(shlex.join(["tlinker", "study", "serve", "--name", study.name, "--workspace", folder]), "shell")
    if workspace.database.url:
        st.markdown("Set `TLINKER_DATABASE` for it as you did for this app.")
    st.markdown(
        "To put it online, run an HTTPS proxy in front of it, on a machine that has a domain name. With Caddy:"
    )
    st.code("caddy reverse-proxy --from study.example.org --to 127.0.0.1:8600", "shell")
    st.markdown("Send that address to a mailing list as it is. On Prolific, give it as:")
    st.code(f"https://study.example.org/?{design.id_parameter}={{{{%PROLIFIC_PID%}}}}", None)
    st.toggle(
        "Open to new participants",
        design.is_open,
        help="When it is closed, those who have begun can still finish or withdraw.",
        key=f"open {study.id} {design.is_open}",
        on_change=_open_or_close,
        args=(study,),
    )


def _open_or_close(study: Study) -> None:
    Studies(desk().workspace.database).change(study, is_open=not study.design.is_open)
