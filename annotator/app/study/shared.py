"""What the Study screen's tabs and dialogs share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from jinja2 import Template

from annotator.app.session import editor, show_error
from annotator.errors import TlinkerError
from annotator.workflows.studies.managing import StudyManager
from annotator.workspace.studies import Studies

_TABLE = Template(Path(__file__).with_name("table.html").read_text(encoding="utf-8"), autoescape=True)


def open_studies() -> Studies:
    """Only a lead gets the workspace's studies. The screens read them here, and change them through `changing`."""
    return Studies(editor().workspace.database)


@contextmanager
def changing() -> Iterator[StudyManager]:
    """After the block, the screen is drawn again and its dialog closes. A refusal is shown in place instead."""
    try:
        yield StudyManager(editor().workspace)
    except TlinkerError as error:
        show_error(error)
    else:
        st.rerun()


def show_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Show plain text in cells that wrap. A data frame would cut a long sentence off."""
    st.html(_TABLE.render(columns=columns, rows=rows))
