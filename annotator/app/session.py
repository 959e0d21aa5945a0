"""What every screen shares: the workspace, the address bar, and a way to show users' text as text."""

import json
import os
import re
import threading
import time
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import streamlit as st

from annotator.access import Access, admit
from annotator.addresses import URL_VARIABLE
from annotator.app.visitors import OWN_LINK, cookie_name, home, is_at_this_machine, shared_workspace
from annotator.correction.editor import Editor
from annotator.rounds.jobs import Launcher
from annotator.text.direction import with_quotes_isolated
from annotator.workflows.next_documents import Suggester
from annotator.workspace.location import workspace_folder

HIT = "hit"
"""This part of the address says which hit of a search a document was opened on."""
_FOLDERS = re.compile(r"""(?<![^\s("'“])(?:[A-Za-z]:\\|/)(?:[^\s/\\]+[/\\])+""")
_OPENING = threading.Lock()
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


@cache
def _editor(_folder: Path) -> Editor:
    return Editor(shared_workspace())


def admitted(cookies: Mapping[str, str], *, local: bool) -> Access:
    with _OPENING:
        shared = _editor(workspace_folder())
    return admit(shared, cookies.get(cookie_name()), local=local)


def is_remote() -> bool:
    return not is_at_this_machine(st.context.headers, st.context.ip_address)


def access() -> Access:
    """What this visitor may do, as of now."""
    return admitted(st.context.cookies, local=not is_remote())


def public_address(headers: Mapping[str, str]) -> str:
    """Where others reach the app: where this visitor did, unless the server was told otherwise."""
    return os.environ.get(URL_VARIABLE) or headers.get("origin", f"http://{headers.get('host')}") + home()


def leave_for(path: str) -> None:
    """Load one of the server's pages afresh, in this tab."""
    st.html(f"<script>location.assign({json.dumps(home() + path)})</script>", unsafe_allow_javascript=True)


def start_team_button() -> None:
    if st.button("Work as a team…"):
        leave_for(OWN_LINK)


def editor() -> Editor:
    """Return the editor of the whole workspace, which only a lead gets."""
    return access().as_lead()


@st.cache_resource(show_spinner=False)
def _background(folder: Path) -> tuple[Launcher, Suggester]:
    return Launcher(_editor(folder).workspace), Suggester(_editor(folder))


def launcher() -> Launcher:
    return _background(editor().workspace.folder)[0]


def suggester() -> Suggester:
    return _background(editor().workspace.folder)[1]


def requested_document() -> int | None:
    """The document named in the address, which is what lets a reload come back to it."""
    value = st.query_params.get("document", "")
    return int(value) if re.fullmatch(r"[0-9]{1,9}", value) else None


def go_to_document(number: int | None, owner: str | None = None) -> None:
    """`owner` is whose work to open, if not the visitor's own: a person's id, or `ADJUDICATION`."""
    st.query_params.pop(HIT, None)
    if number is None or owner is None:
        st.query_params.pop("work", None)
    else:
        st.query_params["work"] = owner
    if number is None:
        st.query_params.pop("document", None)
    else:
        st.query_params["document"] = str(number)


def as_text(text: str) -> str:
    """Escape text for anything that Streamlit reads as Markdown."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", with_quotes_isolated(" ".join(text.split())))
    # Streamlit finds icons, emoji and addresses in the unescaped result; a word joiner breaks them up unseen.
    return re.sub(r"(?<=\\[:@])(?=\S)|(?<=www)(?=\\\.)", "\u2060", escaped)


def without_paths(message: str, workspace: Path) -> str:
    """Cut the server's paths down to their last names.

    >>> without_paths("/srv/our work/rounds/1: gone, like /home/ada/a.tml and news/b.tml", Path("/srv/our work"))
    'workspace/rounds/1: gone, like a.tml and news/b.tml'
    """
    return _FOLDERS.sub("", message.replace(str(workspace), "workspace"))


def discreet(message: object) -> str:
    """Hide the server's paths in a message, unless the visitor is at this machine."""
    return without_paths(str(message), workspace_folder()) if is_remote() else str(message)


def show_error(error: object) -> None:
    st.error("  \n".join(map(as_text, discreet(error).splitlines())))


def typed_path(typed: str) -> Path:
    """Windows puts quotation marks around a path that is copied."""
    return access().server_path(Path(typed.strip().strip("\"'"))).expanduser()


def page_width(pixels: int) -> None:
    selector = "[data-testid='stMainBlockContainer']"
    st.html(f"<style>{selector} {{ padding: 4rem 3rem 1rem; max-width: {pixels}px; }}</style>")


def table_height(rows: int, most: int) -> int:
    """Return a height in pixels at which a short table has no empty rows."""
    return min(most, 35 * rows + 38)


def local_time(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
