"""The frame of the scheme's screen, which opens in place of the documents."""

import streamlit as st

from annotator.app.scheme import choosing, guidelines, summary
from annotator.app.scheme.address import PARTS, go_to_scheme
from annotator.app.session import as_text, editor, page_width


def show(part: str) -> None:
    page_width(1500)
    scheme = editor().workspace.settings().scheme
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("← Documents", type="tertiary", on_click=go_to_scheme, args=(None,))
        st.subheader(f"Scheme: {as_text(scheme.name)}", anchor=False, width="content")
        st.caption(as_text(scheme.description), width="stretch")
    key = f"scheme part {part}"
    st.segmented_control(
        "Show",
        PARTS,
        default=part,
        format_func=PARTS.__getitem__,
        key=key,
        on_change=lambda: go_to_scheme(st.session_state.pop(key) or part),
        required=True,
        label_visibility="collapsed",
    )
    {"summary": summary.show, "guidelines": guidelines.show, "change": choosing.show}[part](scheme)
