"""What a screen shows in place of itself when it fails, and how it comes back after the database has been away."""

import time
from contextlib import suppress

import streamlit as st

from annotator.app.session import access, show_error
from annotator.errors import AccessError, TlinkerError
from annotator.workspace.database import OutageError

_RETRY_SECONDS = 2
_WAITING = "waiting-for-database"


def show_failure(error: TlinkerError) -> None:
    show_error(error)
    if isinstance(error, OutageError):
        st.session_state[_WAITING] = True
        st.info("This page will come back by itself when the database does.")
        _resume_when_back(time.monotonic())


def announce_return() -> None:
    """A click that met the outage did nothing, and its error is no longer on the screen."""
    if st.session_state.pop(_WAITING, False):
        st.toast("The database is back. If your last click had no effect, repeat it.", duration="long")


@st.fragment(run_every=_RETRY_SECONDS)
def _resume_when_back(failed_at: float) -> None:
    # The first call is part of the failed run, which must end before the page can run again.
    if time.monotonic() - failed_at < _RETRY_SECONDS / 2:
        return
    with suppress(OutageError):
        with suppress(AccessError):
            access()
        st.rerun()
