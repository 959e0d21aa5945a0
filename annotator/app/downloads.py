"""Download buttons, and what they need in order to keep working."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from annotator.app.components import run_script

_MEDIA_TYPES = {"csv": "text/csv", "html": "text/html", "json": "application/json", "zip": "application/zip"}


def download(label: str, content: bytes | str | Callable[[], bytes | str], name: str, **options: Any) -> None:
    """Offer a file. The click does not run the page again, and the name's extension gives the media type."""
    options.setdefault("mime", _MEDIA_TYPES.get(name.rpartition(".")[2]))
    st.download_button(label, content, name, on_click="ignore", **options)


@st.fragment(run_every="1d")
def renew_downloads_on_reconnect() -> None:
    """Have the page drawn afresh when the browser reconnects, since a restarted server has forgotten its downloads.

    Streamlit does that only for a page that has a timer. An open dialog then closes.
    """


def keep_focus_in_dialog() -> None:
    """Let Esc close a dialog after a download from it."""
    run_script("downloads")
