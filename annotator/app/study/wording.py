"""Editing what a study's participants read.

An edit is kept in the session until it is saved or discarded, so it outlasts a visit to another study or screen.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from annotator.app.session import as_text
from annotator.app.study.shared import changing
from annotator.study.design import MOST_CHECKS, PROLIFIC_RULE
from annotator.workspace.studies import Study

_EDITS, _SAVED = "wording edits", "wording saved"
_LABELS = {
    "title": "Title",
    "consent": "Consent, in Markdown",
    "contact": "Contact",
    "instructions": "Instructions, in Markdown",
    "practice": "Practice sentence",
    "questionnaire": "Questionnaire",
    "checks": "Attention checks",
    "id_parameter": "The URL parameter with a recruiting platform's ID",
    "completion_code": "Completion code",
    "completion_url": "Completion link",
}


@dataclass(frozen=True, slots=True)
class _Edit:
    seen: Any
    """The value that the field had when the edit began."""
    typed: Any


def unsaved_edits(study: Study) -> dict[str, _Edit]:
    """This session's edits to the study, by the name of the design's field."""
    edits: dict[str, _Edit] = st.session_state.setdefault(_EDITS, {}).setdefault(study.id, {})
    return edits


def show(study: Study, *, frozen: bool) -> None:
    left, middle, right = st.columns((4, 3, 3), gap="medium")
    _field(study, "title", left.text_input)
    _field(study, "consent", left.text_area, height=330)
    _field(study, "contact", left.text_input, help="Who runs the study, and how to reach them.")
    _field(study, "instructions", middle.text_area, height=200)
    _field(study, "practice", middle.text_input)
    _field(
        study,
        "questionnaire",
        middle.text_area,
        height=214,
        help="A question on each line, as “Question: one | another”, or without options for a free answer. "
        "Native language is always asked first.",
    )
    limits = {"min_value": 0, "max_value": MOST_CHECKS}
    _field(study, "checks", right.number_input, **limits, disabled=frozen, help=PROLIFIC_RULE)
    for field in ("id_parameter", "completion_code", "completion_url"):
        _field(study, field, right.text_input)
    _controls(study)
    # A reload ends the session, so the browser asks first.
    warning = "() => true" if any(st.session_state[_EDITS].values()) else "null"
    st.html(f"<script>window.onbeforeunload = {warning}</script>", unsafe_allow_javascript=True)


def _field(study: Study, field: str, widget: Callable[..., object], **options: object) -> None:
    """The field shows its unsaved edit or, without one, whatever is stored now."""
    edits, stored, key = unsaved_edits(study), getattr(study.design, field), f"{field} of {study.id}"

    def keep() -> None:
        edits[field] = _Edit(edits[field].seen if field in edits else stored, st.session_state[key])

    if field in edits and edits[field].typed == stored:
        del edits[field]
    shown = edits[field].typed if field in edits else stored
    if st.session_state.get(key, shown) != shown:
        st.session_state[key] = shown
    else:
        # A value in the session is sent only once. If a click cut that run short, the field would be empty.
        options["value"] = shown
    widget(_LABELS[field], key=key, on_change=keep, **options)


def _controls(study: Study) -> None:
    edits = unsaved_edits(study)
    with st.container(horizontal=True, vertical_alignment="center"):
        saving = st.button("Save", type="primary", key=f"save {study.id}")
        if edits:
            st.button("Discard my changes", on_click=edits.clear, key=f"discard {study.id}")
            st.caption("Your changes are not saved yet.")
    if saving:
        _save(study, {field: edit.seen for field, edit in edits.items()})
    if st.session_state.pop(_SAVED, False):
        st.success("Saved. A running study shows it at once.")
    stored = {field: getattr(study.design, field) for field in edits}
    clashes = {field: value for field, value in stored.items() if value != edits[field].seen}
    for field, value in clashes.items():
        st.warning(as_text(f"“{_LABELS[field]}” was changed elsewhere while you edited it. It is now:"))
        st.code(str(value), None, wrap_lines=True)
    # The key holds what is shown, so a click cannot overwrite a still newer text.
    if clashes and st.button("Save mine in its place", key=f"overwrite {study.id} {clashes}"):
        _save(study, stored)


def _save(study: Study, seen: dict[str, Any]) -> None:
    edits = unsaved_edits(study)
    with changing() as manager:
        manager.save_wording(study, seen, {field: edit.typed for field, edit in edits.items()})
        edits.clear()
        st.session_state[_SAVED] = True
