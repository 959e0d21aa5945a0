"""The Corpus screen's tabs."""

import streamlit as st

from annotator.app import rows
from annotator.app.corpus import mistakes, search
from annotator.app.corpus.scope import indexed
from annotator.app.session import access
from annotator.workflows.corpus.stored import StoredCorpus
from annotator.workspace.people import Role


def _statistics(corpus: StoredCorpus) -> None:
    # Imported here so that the other tabs do not wait for the charting libraries.
    from annotator.app.corpus import statistics

    statistics.show(indexed(corpus))


def _release(corpus: StoredCorpus) -> None:
    from annotator.app.corpus import release

    release.show(corpus)


def show() -> None:
    rows.style_page()
    visitor = access()
    corpus = visitor.corpus()
    if not corpus.versions:
        st.subheader("Corpus", anchor=False)
        st.info(
            "There are no documents yet. Once there are, you can search, count and mend them all from here."
        )
        return
    parts = {"Search": search.show, "Likely mistakes": mistakes.show, "Statistics": _statistics}
    parts |= {"Release": _release} if visitor.role is Role.LEAD else {}
    # The address holds the tab, so that closing a document or reloading comes back to it.
    tabs = st.tabs(list(parts), key="part", on_change="rerun", bind="query-params")
    for tab, draw in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab:
                draw(corpus)
