"""Choosing a study's items, for a new study or in place of the old ones."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import streamlit as st

from annotator.app.session import access, as_text, desk, show_error, table_height, typed_path
from annotator.errors import StudyError, TlinkerError
from annotator.files import write_atomically
from annotator.markers.mining import Summary
from annotator.study.design import Design
from annotator.study.responses import write_items
from annotator.timeml.names import safe_name
from annotator.workflows.studies import making
from annotator.workspace.studies import Studies, Study

_DEFAULT, _TABLE, _TEXT, _PAIRS = "The default 40", "A table", "My own text", "A model's held-out pairs"


def new_study_form() -> None:
    studies = Studies(desk().workspace.database)
    name = st.text_input(
        "Name", "" if studies.all() else making.DEFAULT_NAME, help="Participants do not see it."
    )
    design = _source("new")
    if st.button("Create the study", type="primary"):
        try:
            st.query_params["study"] = studies.add(name, design()).name
        except TlinkerError as error:
            show_error(error)
        else:
            st.rerun()


@st.dialog("New study", width="medium")
def new_study_dialog() -> None:
    new_study_form()


@st.dialog("Replace the items", width="medium")
def _replace_dialog(study: Study) -> None:
    design = _source("replace")
    if st.button("Replace them", type="primary"):
        try:
            made = design()
            Studies(desk().workspace.database).change(study, items=made.items, source=made.source)
        except TlinkerError as error:
            show_error(error)
        else:
            st.rerun()


def show(study: Study, *, frozen: bool) -> None:
    items = study.design.items
    with st.container(horizontal=True, vertical_alignment="center"):
        state = " They are frozen, because someone has answered." if frozen else ""
        st.markdown(f"From {as_text(study.design.source)}.{state}", width="stretch")
        st.download_button("Download as CSV", write_items(items), "items.csv", "text/csv", on_click="ignore")
        if st.button("Replace", disabled=frozen):
            _replace_dialog(study)
    rows = [{"Item": each.id, "Gold": each.gold, "Sentence": each.text} for each in items]
    st.dataframe(pd.DataFrame(rows), hide_index=True, height=table_height(len(rows), 600))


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
        return lambda: (
            _from_table(upload.name, upload.getvalue())
            if upload
            else _from_table("the pasted table", pasted.encode())
        )
    if not may_use_paths:
        uploads = st.file_uploader(
            "Text files, JSON lines or trees, or an archive of them",
            accept_multiple_files=True,
            key=f"{key} texts",
        )
        seed = _seed(key)
        return lambda: _from_uploads([(each.name, each.getvalue()) for each in uploads], seed)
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

        def report(summary: Summary) -> None:
            status.caption(f"{summary.counts['words']:,} words read")

        return making.from_text(paths, seed, jobs=1, report=report)
