"""The Team screen, which only a lead has."""

import streamlit as st

from annotator.app import rows
from annotator.app.session import editor, page_width
from annotator.app.team import assigning, import_work, people, progress


def _agreement() -> None:
    # Imported here so that the other tabs do not wait for the charting libraries.
    from annotator.app.team import agreement

    agreement.show()


def agreement_alone() -> None:
    """An adjudicator has this one tab, as a screen of its own."""
    page_width(1500)
    st.subheader("Agreement", anchor=False)
    _agreement()


_TABS = {
    "People": people.show,
    "Assign": assigning.show,
    "Progress": progress.show,
    "Comments": progress.comments,
    "Agreement": _agreement,
    "Import work": import_work.show,
}


def show() -> None:
    editor()
    rows.style_page()
    # The address holds the tab, so that closing a document or reloading comes back to it.
    tabs = st.tabs(list(_TABS), key="tab", on_change="rerun", bind="query-params")
    for tab, draw in zip(tabs, _TABS.values(), strict=True):
        if tab.open:
            with tab:
                draw()
