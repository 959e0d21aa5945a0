"""What Streamlit's download buttons need in order to keep working."""

from pathlib import Path

import streamlit as st


@st.fragment(run_every="1d")
def renew_downloads_on_reconnect() -> None:
    """Have the page drawn afresh when the browser reconnects, since a restarted server has forgotten its downloads.

    Streamlit does that only for a page that has a timer. An open dialog then closes.
    """


def keep_focus_in_dialog() -> None:
    """Let Esc close a dialog after a download from it."""
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    st.html("<style>:has(> .st-key-dialog-focus) { display: none; }</style>")
    st.container(key="dialog-focus").html(f"<script>{script}</script>", unsafe_allow_javascript=True)
