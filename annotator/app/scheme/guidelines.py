"""Editing the guidelines beside their preview. Text that has not been saved is kept until its author discards it."""

import difflib
import hashlib
from typing import NamedTuple

import streamlit as st

from annotator.app.components import run_script
from annotator.app.downloads import download, renew_downloads_on_reconnect
from annotator.app.scheme.address import go_to_scheme
from annotator.app.session import access, editor, local_time, show_error
from annotator.formats.schemes import MOST_GUIDELINE_CHARACTERS
from annotator.protocol.guidelines import guidelines_html
from annotator.timeml.scheme import Scheme
from annotator.workflows.guidelines import GuidelinesError, earlier_guidelines

_UNSAVED, _REFILLED, _DISCARD = "unsaved guidelines", "guidelines refilled", "discard-guidelines"
_HEIGHT = 440
_STYLE = """<style>
.st-key-guidelines-editor textarea { font-family: monospace; font-size: 14px; }
.guidelines { overflow-wrap: anywhere; }
.guidelines :is(h1, h2, h3, h4) { font-size: 1.1rem; margin: 12px 0 4px; padding: 0; }
.guidelines h1 { font-size: 1.3rem; }
.guidelines :is(ul, ol) { padding-left: 22px; }
.guidelines table { border-collapse: collapse; }
.guidelines :is(td, th) { padding: 2px 8px; border: 1px solid #8886; text-align: left; }
</style>"""


class _Unsaved(NamedTuple):
    base: str
    """The guidelines from which the author started."""
    text: str


_BY_VISITOR: dict[str, _Unsaved] = {}
"""Each lead's latest unsaved text, for when they close or reload their tab."""


def show(scheme: Scheme) -> None:
    stored = scheme.guidelines
    base, text = _unsaved(stored) or (stored, stored)
    writing, reading = st.columns(2, gap="large")
    with writing:
        with st.container(key="guidelines-editor"):
            text = _field(base, text)
        unsaved = _unsaved(stored)
        if _buttons(stored, unsaved) and unsaved:
            _save(unsaved.text, stored)
        _earlier(stored, is_busy=unsaved is not None)
    with reading:
        if base != stored:
            _show_rival(base, stored)
        st.caption("Preview. It follows when you leave the field or press Ctrl+Enter.")
        with st.container(height=_HEIGHT - 34, key="guidelines-preview"):
            st.html(f'<div class="guidelines">{guidelines_html(text[:MOST_GUIDELINE_CHARACTERS])}</div>')
    st.html(_STYLE)
    run_script("unsaved-guidelines")
    renew_downloads_on_reconnect()


def _field(base: str, text: str) -> str:
    key = _key(base)
    typed = st.text_area(
        "Guidelines, in Markdown",
        "" if st.session_state.pop(_REFILLED, False) else text,
        height=_HEIGHT,
        key=key,
        placeholder="Annotators open these beside the text.",
        on_change=lambda: _keep(base, st.session_state[key]),
    )
    # After a restart of the server, the browser sends what it holds, and no callback hears of it.
    if not _is_same(typed, text):
        _keep(base, typed)
    return typed


def _key(base: str) -> str:
    return f"guidelines {hashlib.sha256(base.encode()).hexdigest()}"


def _is_same(first: str, second: str) -> bool:
    """A browser's field ends each line with a line feed alone, whatever the scheme's file had."""
    return not (first + second).strip() or first.replace("\r\n", "\n") == second.replace("\r\n", "\n")


def remind(scheme: Scheme) -> None:
    """Tell a lead who has left the editor that their text still waits there."""
    if _unsaved(scheme.guidelines):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning("Your changes to the guidelines are not saved yet.")
            st.button("Back to the guidelines", on_click=go_to_scheme, args=("guidelines",))


def _unsaved(stored: str) -> _Unsaved | None:
    unsaved: _Unsaved | None = st.session_state.setdefault(_UNSAVED, _BY_VISITOR.get(access().outbox))
    if unsaved and unsaved.text == stored:
        _forget()
        return None
    return unsaved


def _buttons(stored: str, unsaved: _Unsaved | None) -> bool:
    """Return whether Save was clicked. It is never disabled, as the server hears of typing only afterwards."""
    with st.container(horizontal=True, vertical_alignment="center"):
        # With this key, a click cannot replace guidelines that were stored after the button was drawn.
        label = "Save mine instead" if unsaved and unsaved.base != stored else "Save"
        is_clicked = st.button(label, type="primary", key=f"save {_key(stored)}")
        with st.popover("Discard my changes", disabled=not unsaved, key=_DISCARD, on_change="rerun"):
            st.button("Yes, discard them", on_click=_refill, args=(stored, stored))
        size = f"{len(unsaved.text if unsaved else stored):,} of {MOST_GUIDELINE_CHARACTERS:,} characters"
        with st.container(key="guidelines-unsaved" if unsaved else "guidelines-saved"):
            st.caption(
                f":orange[**Not saved yet.**] {size}" if unsaved else f"Saved. {size}" if stored else size
            )
    return is_clicked


def _show_rival(base: str, stored: str) -> None:
    st.warning(
        "Someone else changed the guidelines while you were writing. Your text is still here, and is not saved. "
        "Copy in what you want of their changes, which are below. If you save, theirs become an earlier version."
    )
    changes = difflib.unified_diff(base.splitlines(), stored.splitlines(), lineterm="", n=1)
    st.code("\n".join(list(changes)[2:]), "diff", wrap_lines=True, height=200)


def _earlier(stored: str, *, is_busy: bool) -> None:
    section = st.expander("Earlier versions", on_change="rerun", key="earlier-guidelines")
    if not section.open:
        return
    with section:
        if not (versions := earlier_guidelines(editor().workspace)):
            st.caption("There are none.")
            return
        titles = [
            f"{len(versions) - at}. {local_time(version.made_at)}, in “{version.scheme}”"
            for at, version in enumerate(versions)
        ]
        text = versions[titles.index(st.selectbox("Version", titles, label_visibility="collapsed"))].text
        st.code(text, None, wrap_lines=True, height=200)
        with st.container(horizontal=True):
            st.button(
                "Put it in the editor",
                on_click=_refill,
                args=(stored, text),
                disabled=is_busy,
                help="Save or discard your changes first." if is_busy else None,
            )
            download("Download it", text, "guidelines.md", mime="text/markdown")


def _keep(base: str, text: str) -> None:
    if _is_same(text, base):
        _forget()
    else:
        st.session_state[_UNSAVED] = _BY_VISITOR[access().outbox] = _Unsaved(base, text)


def _forget() -> None:
    """Another tab of the same lead may have left other text, which stays."""
    visitor = access().outbox
    if _BY_VISITOR.get(visitor) == st.session_state.get(_UNSAVED):
        _BY_VISITOR.pop(visitor, None)
    st.session_state[_UNSAVED] = None


def _refill(stored: str, text: str) -> None:
    st.session_state[_key(stored)], st.session_state[_REFILLED] = text, True
    st.session_state[_DISCARD] = False
    _keep(stored, text)


def _save(text: str, replacing: str) -> None:
    try:
        access().save_guidelines(text, replacing)
    except GuidelinesError as error:
        show_error(error)
    else:
        _forget()
        st.rerun()
