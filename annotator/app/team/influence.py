"""The part of the Agreement screen that compares work with proposals and without."""

import json

import pandas as pd
import streamlit as st

from annotator.app.session import access, as_text, show_error
from annotator.errors import TlinkerError
from annotator.team import agreement_tables as tables
from annotator.team.agreement import finished_documents
from annotator.team.influence import influence_of_proposals

_KEPT = "influence of proposals"


def show() -> None:
    """The model runs only on request. Its result is kept for as long as the finished work stays the same."""
    finished = [(each.number, each.works) for each in finished_documents(access())]
    if not finished:
        return
    st.markdown("**Proposals on against off**")
    basis, report = st.session_state.get(_KEPT, (None, None))
    if basis != finished:
        offer = st.empty()
        with offer.container(horizontal=True, vertical_alignment="center"):
            is_wanted = st.button("Compare", key="compare conditions")
            st.caption("How much time proposals save, and how far they sway people. This runs the model.")
        if not is_wanted:
            return
        offer.empty()
        try:
            with st.spinner("Running the model on the finished documents…", show_time=True):
                report = influence_of_proposals(access())
        except TlinkerError as error:
            show_error(error)
            return
        st.session_state[_KEPT] = finished, report
    if not report["on"]["documents"] + report["off"]["documents"]:
        st.info(
            "There is no timed work to compare yet. Assign some documents with proposals and some without, "
            "and come back when they are finished."
        )
        for caution in report["cautions"][1:]:
            st.caption(as_text(caution))
        return
    if report["cautions"]:
        st.warning("  \n".join(map(as_text, report["cautions"])))
    table = tables.influence_table(report)
    st.dataframe(pd.DataFrame(table.rows, columns=table.columns), hide_index=True, height="content")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(as_text(f"In brackets, 95% intervals. The model is {report['model']}."), width="stretch")
        for kind, content in (
            ("csv", tables.influence_figures(report).as_csv()),
            ("json", json.dumps(report, indent=2).encode()),
        ):
            st.download_button(f"Download {kind.upper()}", content, f"proposals.{kind}", on_click="ignore")
