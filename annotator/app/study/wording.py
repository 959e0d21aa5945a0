"""Editing what a study's participants read."""

import streamlit as st

from annotator.app.session import desk, show_error
from annotator.errors import TlinkerError
from annotator.study.design import MOST_CHECKS
from annotator.workspace.studies import Studies, Study


def show(study: Study, *, frozen: bool) -> None:
    design = study.design
    with st.form(f"wording {study.id}", border=False, enter_to_submit=False):
        left, middle, right = st.columns((4, 3, 3), gap="medium")
        wanted = {
            "title": left.text_input("Title", design.title),
            "consent": left.text_area("Consent, in Markdown", design.consent, height=330),
            "contact": left.text_input(
                "Contact", design.contact, help="Who runs the study, and how to reach them."
            ),
            "instructions": middle.text_area("Instructions, in Markdown", design.instructions, height=200),
            "practice": middle.text_input("Practice sentence", design.practice),
            "questionnaire": middle.text_area(
                "Questionnaire",
                design.questionnaire,
                height=214,
                help="A question on each line, as “Question: one | another”, or without options for a free answer. "
                "Native language is always asked first.",
            ),
            "checks": right.number_input("Attention checks", 0, MOST_CHECKS, design.checks, disabled=frozen),
            "id_parameter": right.text_input(
                "The URL parameter with a recruiting platform's ID", design.id_parameter
            ).strip(),
            "completion_code": right.text_input("Completion code", design.completion_code).strip(),
            "completion_url": right.text_input("Completion link", design.completion_url).strip(),
        }
        saving = st.form_submit_button("Save", type="primary")
    if saving:
        try:
            Studies(desk().workspace.database).change(study, **wanted)
        except TlinkerError as error:
            show_error(error)
        else:
            st.session_state["wording saved"] = True
            st.rerun()
    if st.session_state.pop("wording saved", False):
        st.success("Saved. A running study shows it at once.")
