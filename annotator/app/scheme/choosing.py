"""Choosing a preset or uploading a project's own scheme, on the first screen and once there is work."""

from collections.abc import Callable, Sequence

import streamlit as st

from annotator.app.scheme.address import go_to_scheme
from annotator.app.session import access, as_text, show_error
from annotator.errors import InputError
from annotator.formats.scheme_bundles import read_bundle
from annotator.formats.schemes import preset
from annotator.timeml.scheme import PRESETS, Scheme
from annotator.workflows.changing_scheme import SchemeChange

_OWN = "own"
_CONFIRMED, _OUTCOME, _CHANGES = "scheme confirmed", "scheme outcome", "schemes changed"
_LONGEST_NAME = 20
_MOST_MEGABYTES = 20


def short_name(scheme: Scheme) -> str:
    """Return the scheme's name as Markdown that fits on a button."""
    name = scheme.name
    return as_text(name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…")


def first_chooser(current: Scheme) -> None:
    """Offer the schemes to a workspace that has no documents, where a choice needs no confirming."""
    with st.popover(f"Scheme: {short_name(current)}", type="tertiary", key="first-scheme"):
        st.caption("A scheme decides which pairs are asked, and with which labels. You can change it later.")
        # Only a click may change the scheme, and not a choice that another tab has overtaken.
        key = _choice_key(current)
        # On a low screen, the descriptions would push an upload's error or button out of sight.
        brief = st.session_state.get(key) == _OWN
        chosen = _choose(current, key, lambda: _take_preset(st.session_state[key]), brief=brief)
        if chosen and st.session_state[key] == _OWN:
            st.button(f"Use “{short_name(chosen)}”", type="primary", on_click=_take_at_once, args=(chosen,))
        st.button("See its labels and guidelines", type="tertiary", on_click=go_to_scheme)


def _take_preset(name: str) -> None:
    if name != _OWN:
        _take_at_once(preset(name))


def _take_at_once(scheme: Scheme) -> None:
    if access().has_documents():
        st.toast("The workspace has documents now. See what a change does to them first.", duration="long")
        go_to_scheme("change")
    else:
        if len(lines := _change(scheme).lines()) > 1:
            st.toast(as_text(" ".join(lines)), duration="long")


def show(current: Scheme) -> None:
    """Offer the schemes, and say what the chosen one would do before it is taken."""
    choices, effects = st.columns(2, gap="large")
    with choices:
        chosen = _choose(current, _choice_key(current))
    with effects:
        if confirmed := st.session_state.pop(_CONFIRMED, None):
            if chosen and confirmed == _stamp(current, chosen):
                with st.spinner("Counting each document again…", show_time=True):
                    st.session_state[_OUTCOME] = _change(chosen).lines()
                st.rerun()
            st.warning("Nothing was changed, because someone else has just changed the scheme.")
        if outcome := st.session_state.pop(_OUTCOME, None):
            st.success(f"The scheme is now “{short_name(current)}”.")
            _show_lines(outcome)
        elif not (chosen and _offer(current, chosen)):
            st.caption("Choose another scheme to see what would happen to the existing answers.")


def _offer(current: Scheme, chosen: Scheme) -> bool:
    """Show the preview with its button, and return whether there is anything to change."""
    with st.spinner("Counting the existing answers…", show_time=True):
        lines = access().preview_scheme(chosen).lines()
    if lines:
        st.markdown("**If you change it**")
        _show_lines(lines)
        st.button(
            f"Change to “{short_name(chosen)}”",
            type="primary",
            on_click=st.session_state.update,
            args=({_CONFIRMED: _stamp(current, chosen)},),
        )
    return bool(lines)


def _stamp(*schemes: Scheme) -> int:
    return hash(tuple((scheme.name, scheme.definition, scheme.guidelines) for scheme in schemes))


def _choice_key(current: Scheme) -> str:
    """The choice starts afresh whenever the scheme has changed."""
    return f"scheme choice {hash((current.name, current.definition))} {st.session_state.get(_CHANGES, 0)}"


def _choose(
    current: Scheme, key: str, on_change: Callable[[], None] | None = None, *, brief: bool = False
) -> Scheme | None:
    """Return the scheme that is chosen, or None while no sound one has been uploaded."""
    options = [*PRESETS, _OWN]
    is_preset = current.name in PRESETS and current.definition == preset(current.name).definition
    own = "A TOML file that extends one of these." if is_preset else f"Now “{short_name(current)}”."
    name = st.radio(
        "Scheme",
        options,
        options.index(current.name if is_preset else _OWN),
        format_func=lambda name: "Your project's own" if name == _OWN else name,
        captions=None if brief else [*(as_text(preset(name).description) for name in PRESETS), own],
        key=key,
        on_change=on_change,
        horizontal=brief,
        label_visibility="collapsed",
    )
    if name != _OWN:
        return preset(name)
    uploads = st.file_uploader(
        "The TOML file, with the guidelines and the table of pairs that it names",
        accept_multiple_files=True,
        max_upload_size=_MOST_MEGABYTES,
        key=f"{key} files",
    )
    try:
        return read_bundle([(upload.name, upload.getvalue()) for upload in uploads]) if uploads else None
    except InputError as error:
        show_error(error)
        return None


def _change(scheme: Scheme) -> SchemeChange:
    change = access().change_scheme(scheme)
    st.session_state[_CHANGES] = st.session_state.get(_CHANGES, 0) + 1
    return change


def _show_lines(lines: Sequence[str]) -> None:
    st.markdown("\n".join(f"- {as_text(line)}" for line in lines))
