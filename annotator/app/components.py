"""The app's code that runs in the browser."""

import json
from functools import cache
from pathlib import Path

import pyvis
import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

_FRONTEND = Path(__file__).parent / "frontend"
_VIS = Path(pyvis.__file__).parent / "lib" / "vis-9.1.2" / "vis-network.min.js"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@cache
def drawing_library() -> ComponentRenderer:
    """pyvis's own copy of vis-network, so that nothing comes from a CDN."""
    script = _read(_VIS).partition("//# sourceMappingURL")[0]
    return st.components.v2.component("tlinker_vis", js=f"{script}\n{_read(_FRONTEND / 'library.js')}")


@cache
def screen() -> ComponentRenderer:
    modules = {path.name: _read(path) for path in sorted((_FRONTEND / "screen").glob("*.js"))}
    return st.components.v2.component(
        "tlinker_screen",
        html=_read(_FRONTEND / "screen.html"),
        css="\n".join(_read(path) for path in sorted((_FRONTEND / "styles").glob("*.css"))),
        js=f"const SOURCES = {json.dumps(modules)};\n{_read(_FRONTEND / 'loader.js')}",
    )


def run_script(name: str) -> None:
    """Run one of the frontend's plain scripts on the page, where it takes no room."""
    st.html(f"<style>:has(> .st-key-script-{name}) {{ display: none; }}</style>")
    script = _read(_FRONTEND / f"{name}.js")
    st.container(key=f"script-{name}").html(f"<script>{script}</script>", unsafe_allow_javascript=True)
