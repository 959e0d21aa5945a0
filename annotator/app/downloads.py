"""What Streamlit's download buttons need in order to keep working."""

import streamlit as st

from annotator.app.components import run_script


@st.fragment(run_every="1d")
def renew_downloads_on_reconnect() -> None:
    """Have the page drawn afresh when the browser reconnects, since a restarted server has forgotten its downloads.

    Streamlit does that only for a page that has a timer. An open dialog then closes.
    """


def keep_focus_in_dialog() -> None:
    """Let Esc close a dialog after a download from it."""
    run_script("downloads")
