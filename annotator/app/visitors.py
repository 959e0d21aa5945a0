"""Who is asking, and where the app is served. This loads no screen, so the server can answer while those load."""

import threading
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import streamlit as st

from annotator.addresses import is_local
from annotator.workspace.location import open_workspace, workspace_folder
from annotator.workspace.people import People
from annotator.workspace.store import Workspace

OWN_LINK = "own-link"
MESSAGES = "messages"
"""These two are paths that the server answers without Streamlit."""
_OPENING = threading.Lock()


@cache
def _workspace(folder: Path) -> Workspace:
    return open_workspace(folder)


def shared_workspace() -> Workspace:
    """This does not check who is asking, so it is only for signing in and out."""
    with _OPENING:
        return _workspace(workspace_folder())


def is_at_this_machine(headers: Mapping[str, str], peer: str | None) -> bool:
    return is_local(st.get_option("server.address"), headers, peer)


def cookie_name() -> str:
    """A host's ports share their cookies, so each workspace has a name of its own."""
    return f"tlinker-team-{shared_workspace().id[:12]}"


def check_visitor(cookies: Mapping[str, str], *, local: bool) -> None:
    """Raise `AccessError` unless the visitor may use the workspace."""
    People(shared_workspace().database).admit(cookies.get(cookie_name()), local=local)


def home() -> str:
    """The path of the first screen, which ends in a slash."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")
