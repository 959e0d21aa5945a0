"""The screens of someone's own part in a team: their documents, those to adjudicate, and signing out."""

from functools import partial

import streamlit as st

from annotator.app import rows
from annotator.app.session import (
    access,
    as_text,
    go_to_document,
    leave_for,
    page_width,
)
from annotator.app.visitors import cookie_name, shared_workspace
from annotator.team.inviting import sign_out
from annotator.workspace.assignments import Stage
from annotator.workspace.records import ADJUDICATION
from annotator.workspace.selections import State

_ADJUDICATIONS = {
    "All": set(Stage),
    "Waiting": set(Stage) - {Stage.ADJUDICATED},
    "Adjudicated": {Stage.ADJUDICATED},
}


def documents() -> None:
    rows.style_page()
    visitor = access()
    totals = visitor.own().totals()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("My documents", anchor=False, width="content")
        name = f"{as_text(visitor.person.name)}: " if visitor.person else ""
        st.caption(f"{name}{totals.finished:,} of {totals.documents:,} finished", width="stretch")
        if begun := visitor.last_left():
            rows.continue_button(begun)
        elif waiting := visitor.own().numbers(State.UNFINISHED, slice(0, 1)):
            st.button("Start the next", type="primary", on_click=go_to_document, args=(waiting[0],))
    if not totals.documents:
        st.info("Nothing has been given to you yet. Your documents will be here once a lead assigns them.")
        return
    search, shown = rows.search_bar([*map(str, State)], "own ")
    total = (visitor.own(search).totals() if search else totals).of(State(shown))
    lists_pairs = visitor.lists_pairs
    columns = {"Document": 5.5, "Progress": 2.6, "Links": 1, "Conflicts": 1.5}
    for listing, (title, progress, links, conflicts) in rows.fetched_table(
        total, partial(visitor.assigned, search, State(shown)), columns, f"own {shown} {search}"
    ):
        rows.name_cell(title, listing)
        rows.progress_cell(progress, listing, lists_pairs)
        links.markdown(f"{listing.progress.links:,}")
        rows.conflicts_cell(conflicts, listing.progress.conflicts)
    st.caption("Your work is saved as you go.")
    visitor.warm_up()


def to_adjudicate() -> None:
    rows.style_page()
    visitor = access()
    found = visitor.adjudications()
    stages = found.counts()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("To adjudicate", anchor=False, width="content")
        st.caption(f"{stages[Stage.ADJUDICATED]:,} of {stages.total():,} adjudicated", width="stretch")
        if stages.total() > stages[Stage.ADJUDICATED]:
            st.button("Adjudicate the next", type="primary", on_click=_adjudicate_next)
    if not stages:
        st.info("Nothing is ready yet. A document comes here once two people or more have all finished it.")
        return
    search, shown = rows.search_bar(list(_ADJUDICATIONS), "adjudicating ")
    stages = visitor.adjudications(search).counts() if search else stages
    columns = {"Document": 5.5, "Annotated by": 2.2, "State": 2.4, "Conflicts": 1.3}
    for (listing, status), cells in rows.fetched_table(
        sum(stages[stage] for stage in _ADJUDICATIONS[shown]),
        partial(visitor.to_adjudicate, search, _ADJUDICATIONS[shown]),
        columns,
        f"adjudicating {shown} {search}",
    ):
        rows.name_cell(cells[0], listing, ADJUDICATION, room=70)
        cells[1].markdown(as_text(", ".join(assignment.name for assignment in status.assignments)))
        rows.stage_cell(cells[2], status)
        if status.adjudication:
            rows.conflicts_cell(cells[3], status.adjudication.conflicts)
    visitor.warm_up()


def _adjudicate_next() -> None:
    for number in access().adjudications().numbers(_ADJUDICATIONS["Waiting"], slice(0, 1)):
        go_to_document(number, ADJUDICATION)


def signing_out() -> None:
    page_width(800)
    if (person := access().person) is None:
        return
    st.subheader("Sign out", anchor=False)
    st.markdown(f"You are signed in as **{as_text(person.name)}** ({person.role}).")
    st.markdown("To sign in again you will need your personal link.")
    if st.button("Sign out", type="primary"):
        sign_out(shared_workspace(), st.context.cookies.get(cookie_name(), ""))
        leave_for("")
