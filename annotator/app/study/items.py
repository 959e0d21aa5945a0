"""Choosing a study's items, reading them and editing them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from annotator.app.downloads import download
from annotator.app.session import access, as_text, typed_path
from annotator.app.study.shared import changing, open_studies, show_table
from annotator.errors import StudyError
from annotator.files import write_atomically
from annotator.formats.names import safe_name
from annotator.markers.mining import Summary
from annotator.markers.pairs import MARKERS
from annotator.study.design import Design
from annotator.study.responses import write_items
from annotator.timeml.wording import some_of
from annotator.workflows.studies import making
from annotator.workspace.studies import Study

_DEFAULT, _TABLE, _TEXT, _PAIRS = "The default 40", "A table", "My own text", "A model's held-out pairs"


def new_study_form() -> None:
    name = st.text_input(
        "Name", "" if open_studies().all() else making.DEFAULT_NAME, help="Participants do not see it."
    )
    design = _source("new")
    if st.button("Create the study", type="primary"):
        with changing() as manager:
            st.query_params["study"] = manager.create(name, design()).name


@st.dialog("New study", width="medium")
def new_study_dialog() -> None:
    new_study_form()


@st.dialog("Replace the items", width="medium")
def _replace_dialog(study: Study) -> None:
    design = _source("replace")
    if st.button("Replace them", type="primary"):
        with changing() as manager:
            manager.replace_items(study, design())


@st.dialog("Edit or drop an item", width="medium")
def _edit_dialog(study: Study, frozen: bool) -> None:
    item = st.selectbox(
        "Item",
        study.design.items,
        None,
        format_func=lambda item: f"{item.id}: {item.text}",
        placeholder="Type its id or some of its words",
        filter_mode="contains",
    )
    if item is None:
        return
    text = st.text_area("Sentence", item.text, key=f"sentence of {item}", disabled=frozen)
    golds = [*MARKERS, ""]
    gold = st.radio(
        "Gold marker",
        golds,
        golds.index(item.gold or ""),
        format_func=lambda marker: marker or "none",
        key=f"gold of {item}",
        horizontal=True,
    )
    if frozen:
        st.caption("Someone has answered, so only the gold marker can change.")
    buttons = st.container(horizontal=True)
    if buttons.button("Save the item", type="primary", key=f"save {item}"):
        with changing() as manager:
            manager.edit_item(study, item.id, text, gold)
    if buttons.button("Drop the item", key=f"drop {item}", disabled=frozen):
        with changing() as manager:
            manager.drop_item(study, item.id)


def show(study: Study, *, frozen: bool) -> None:
    items = study.design.items
    with st.container(horizontal=True, vertical_alignment="center"):
        state = " They are frozen, because someone has answered." if frozen else ""
        st.markdown(f"From {as_text(study.design.source)}.{state}", width="stretch")
        download("Download as CSV", write_items(items), "items.csv")
        if st.button("Edit or drop an item", key=f"edit an item of {study.id}"):
            _edit_dialog(study, frozen)
        if st.button("Replace", key=f"replace the items of {study.id}", disabled=frozen):
            _replace_dialog(study)
    show_table(["Item", "Gold", "Sentence"], [(item.id, item.gold or "", item.text) for item in items])


def _source(key: str) -> Callable[[], Design]:
    """Shows the choices, and returns what carries out the one that is made."""
    may_use_paths = access().may_use_paths
    kinds = [_DEFAULT, _TABLE, _TEXT, *([_PAIRS] if may_use_paths else [])]
    kind = st.radio("Items", kinds, horizontal=True, key=f"{key} source")
    if kind == _DEFAULT:
        st.caption("Five for each marker, model-written in the manner of financial news.")
        return making.from_defaults
    if kind == _TABLE:
        upload = st.file_uploader("A TSV or CSV with the columns id, text and gold", key=f"{key} table")
        pasted = st.text_area("Or paste a table. Write each gap as underscores.", key=f"{key} pasted")
        table = (upload.name, upload.getvalue()) if upload else ("the pasted table", pasted.encode())
        return lambda: _from_table(*table)
    if not may_use_paths:
        uploads = st.file_uploader(
            "Text files, JSON lines or trees, or an archive of them",
            accept_multiple_files=True,
            key=f"{key} texts",
        )
        seed = _seed(key)
        return lambda: _from_uploads([(upload.name, upload.getvalue()) for upload in uploads], seed)
    question = (
        "text files, JSON lines or trees" if kind == _TEXT else "the folder that `tlinker markers mine` wrote"
    )
    typed = st.text_input(f"The path of {question}, on this computer", key=f"{key} path")
    model = making.PAPERS_MODEL
    if kind == _PAIRS:
        model = st.text_input(
            "The model that was trained on them: its name or folder", model, key=f"{key} model"
        )
    seed = _seed(key)
    return lambda: _drawn(
        [typed_path(typed)] if typed.strip() else [], model if kind == _PAIRS else None, seed
    )


def _seed(key: str) -> int:
    return st.number_input("Seed", 0, key=f"{key} seed", width=160)


def _from_uploads(uploads: Sequence[tuple[str, bytes]], seed: int) -> Design:
    if not uploads:
        raise StudyError("Choose a file first.")
    with TemporaryDirectory() as folder:
        paths = [Path(folder, str(at), safe_name(name)) for at, (name, _) in enumerate(uploads)]
        for path, (_, content) in zip(paths, uploads, strict=True):
            write_atomically(path, content)
        return _drawn(paths, None, seed)


def _from_table(name: str, content: bytes) -> Design:
    if not content.strip():
        raise StudyError("The table is empty. Choose a file or paste one first.")
    return making.from_table(content, name)


def _drawn(paths: Sequence[Path], model: str | None, seed: int) -> Design:
    if not paths:
        raise StudyError("Type a path first.")
    with st.spinner("Looking for sentences…"):
        if model is not None:
            return making.from_held_out_pairs(paths[0], model.strip(), seed)
        status = st.empty()
        passed_over: list[str] = []

        def report(summary: Summary) -> None:
            status.caption(f"{summary.counts['words']:,} words read")
            passed_over[:] = summary.passed_over

        design = making.from_text(paths, seed, jobs=1, report=report)
    if passed_over:
        st.toast(as_text(some_of(passed_over)), duration="infinite")
    return design
