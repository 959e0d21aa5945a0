"""What Streamlit serves: the screens, behind the sign-in."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from annotator.addresses import own_address
from annotator.app import loading
from annotator.app.gate import Gate
from annotator.app.visitors import home
from annotator.errors import TlinkerError

# A thread that answers a key must not wait long, at each query, for the thread in which a model reads.
_SWITCH_SECONDS = 0.0005


@asynccontextmanager
async def _start(_: object) -> AsyncIterator[None]:
    sys.setswitchinterval(_SWITCH_SECONDS)
    loading.screens()
    # Streamlit opens the browser for a script, but not for an `st.App`.
    if not st.get_option("server.headless"):
        secure = bool(st.get_option("server.sslCertFile"))
        address = own_address(st.get_option("server.address"), st.get_option("server.port"), secure=secure)
        threading.Thread(target=webbrowser.open, args=(address + home(),), daemon=True).start()
    yield


def _run() -> None:
    loading.screens().result().run()


def _show_failure(error: Exception) -> bool:
    """Also hears of a callback's errors. A traceback names the server's files, so it is for this machine only."""
    from annotator.app.outage import show_failure
    from annotator.app.session import is_remote

    if isinstance(error, TlinkerError):
        show_failure(error)
    elif is_remote():
        st.error("tlinker failed to show this. What was saved is safe; the server's log has the details.")
    else:
        return False
    return True


app = st.App(_run, middleware=[Middleware(Gate)], lifespan=_start, on_script_error=_show_failure)
