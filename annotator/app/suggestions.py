"""The line on the documents screen that says what to correct next."""

import streamlit as st

from annotator.app.session import as_text, editor, go_to_document, suggester
from annotator.workflows.next_documents import Suggestions

_POLL_SECONDS = 2


def show() -> None:
    found = suggester().suggestions()
    st.fragment(_line, run_every=_POLL_SECONDS if found.pending else None)([found])


def _line(fresh: list[Suggestions]) -> None:
    """`fresh` is empty when only this line is drawn again."""
    found = fresh.pop() if fresh else suggester().suggestions()
    if found.best or found.pending:
        with st.container(
            horizontal=True, vertical_alignment="center", key="suggestions", height=42, border=False
        ):
            _buttons(found)


def _buttons(found: Suggestions) -> None:
    st.markdown(
        "**Correct next**",
        help="The documents of which the model is least sure, so that your answers teach it most.",
    )
    for doubt in found.best:
        if listing := editor().workspace.listing(doubt.document):
            name = listing.name.rpartition("/")[2]
            label = f"{as_text(name[:40])} :gray[· {doubt.mistakes:.0f} of {doubt.proposals} in doubt]"
            if st.button(label, key=f"suggested {listing.id}"):
                go_to_document(listing.id)
                st.rerun()
    if found.pending:
        st.caption(f"The model has read {found.read:,} of {found.unfinished:,}…")
