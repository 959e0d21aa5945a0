"""Asking what the names in another tool's files mean, and showing what an import did not carry over."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from annotator.app.session import as_text, discreet
from annotator.formats.standoff.naming import ELEMENTS, link_targets
from annotator.formats.standoff.record import Lost
from annotator.formats.standoff.report import Tally, shown
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count
from annotator.workflows.import_jobs import ImportJob

OTHER_TOOLS = (
    "tlinker reads the files of brat, INCEpTION and WebAnno (XMI), Anafora, CAT, Label Studio, Prodigy and "
    "doccano. For brat and Anafora, give the texts too."
)
_LEAVE_OUT = "Leave out"
_MOST_ASKED = 30
_ROWS_IN_VIEW = 6


def ask_names(job: ImportJob[Any, Any], scheme: Scheme, cancel: Callable[[], None]) -> dict[str, str] | None:
    """Show the names that are not known. Return the user's map once they go on, and None until then."""
    found, key = job.conversions, f"names {job.id}"
    documents = f"{count(found.tools.total(), 'document')} from {' and '.join(found.tools)}"
    with st.form(key, enter_to_submit=False, width=900):
        st.markdown(f"**Found {documents}.** Nothing has been imported yet.")
        if found.in_thyme and not scheme.label_named("CONTAINS"):
            st.info(
                "The links have THYME's labels. Here they will be read as TimeML's, such as CONTAINS as INCLUDES, "
                "which allow less. To keep them, choose the scheme thyme first. Your files will wait here."
            )
        names = _choose_names(found, scheme, key)
        with st.container(horizontal=True):
            is_answered = st.form_submit_button("Import them", type="primary")
            st.form_submit_button("Cancel", on_click=cancel)
    return names if is_answered else None


def _choose_names(found: Tally, scheme: Scheme, key: str) -> dict[str, str]:
    unknown, names = found.unknown(), {}
    if not unknown:
        return {}
    st.markdown(
        f"The files have {count(len(unknown), 'name')} that tlinker does not know. Say what each is, or leave it out."
    )
    targets = {Lost.SPAN: list(ELEMENTS.values()), Lost.LINK: link_targets(scheme)}
    asked = [
        item for kind in targets for item in [item for item in unknown if item[0].kind is kind][:_MOST_ASKED]
    ]
    with st.container(height=370 if len(asked) > _ROWS_IN_VIEW else "content", border=False):
        for loss, number in asked:
            about, example, choice = st.columns((3, 3, 2), vertical_alignment="center")
            about.markdown(f"**{as_text(shown(loss.name))}** :gray[· {count(number, loss.kind)}]")
            example.caption(as_text(f"as in “{shown(words)}”") if (words := found.examples.get(loss)) else "")
            chosen = choice.selectbox(
                f"Read the {loss.kind}s called {as_text(shown(loss.name))} as",
                [_LEAVE_OUT, *targets[loss.kind]],
                key=f"{key} {loss.kind} {loss.name}",
                label_visibility="collapsed",
                persist_state="session",
            )
            if chosen != _LEAVE_OUT:
                names[loss.name] = chosen
    if rest := len(unknown) - len(asked):
        st.caption(f"{count(rest, 'rarer name')} will be left out. `tlinker import --map` can map any name.")
    return names


def show_conversions(job: ImportJob[Any, Any]) -> None:
    """Say what the import renamed in other tools' files, and what it did not carry over."""
    if lines := job.conversions.lines(flags=False):
        with st.expander(f"Converted from {' and '.join(job.conversions.tools)}", expanded=True):
            st.text(discreet("\n".join(lines)))
