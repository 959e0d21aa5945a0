"""Who has done what, and what they have said about it."""

from collections.abc import Sequence

import streamlit as st

from annotator.app import rows
from annotator.app.export import export_options, offer_exports
from annotator.app.session import access, as_text, go_to_document, local_time, show_error, table_height
from annotator.errors import OutputError
from annotator.formats.names import safe_name
from annotator.team import progress
from annotator.team.progress import TALLY_COLUMNS
from annotator.timeml.wording import count
from annotator.workspace.assignments import Assignment, Stage
from annotator.workspace.overviews import Overview
from annotator.workspace.standings import Tally

_FILTERS = {
    "All": set(Stage) - {Stage.UNASSIGNED},
    "Annotating": {Stage.ANNOTATING},
    "To adjudicate": {Stage.READY, Stage.ADJUDICATING},
    "Changed": {Stage.STALE},
    "Done": {Stage.FINISHED, Stage.ADJUDICATED},
}


def show() -> None:
    lead = access()
    stages = lead.standings().counts()
    _people(progress.tallies(lead, lead.people()))
    with st.container(horizontal=True, vertical_alignment="center"):
        counts = (f"{name}: {sum(stages[stage] for stage in _FILTERS[name]):,}" for name in [*_FILTERS][1:])
        st.markdown(" · ".join([f"Not assigned: {stages[Stage.UNASSIGNED]:,}", *counts]), width="stretch")
        export_button()
    search, shown = rows.search_bar(list(_FILTERS), "progress ")
    found = lead.standings(search)
    stages = found.counts() if search else stages
    columns = {"Document": 4, "Whose work to read": 4.5, "State": 2.4}
    for document, (name, people, state) in rows.fetched_table(
        sum(stages[stage] for stage in _FILTERS[shown]),
        lambda part: lead.overviews(among=found.numbers(_FILTERS[shown], part)),
        columns,
        f"progress {shown} {search}",
        8,
    ):
        rows.name_cell(name, document.listing, document.owner_to_open(lead.id), room=54)
        with people, st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            for assignment in document.status.assignments:
                _work_button(document, assignment)
        rows.stage_cell(state, document.status)


def _people(tallies: Sequence[Tally]) -> None:
    table = {title: [getattr(tally, name) for tally in tallies] for name, title in TALLY_COLUMNS.items()}
    table["Last edit"] = [local_time(tally.edited_at) if tally.edited_at else "" for tally in tallies]
    counts = [title for name, title in TALLY_COLUMNS.items() if name != "name"]
    formats = dict.fromkeys(counts, st.column_config.NumberColumn(format="%,d"))
    st.dataframe(table, hide_index=True, height=table_height(len(tallies), 400), column_config=formats)


def _work_button(document: Overview, assignment: Assignment) -> None:
    if assignment.progress.finished:
        state = ":green[✓ finished]"
    else:
        state = (
            f":gray[{f'{assignment.progress.answered:,} answered' if assignment.edited_at else 'not begun'}]"
        )
    st.button(
        f"{as_text(assignment.name)} {state}"
        + (" :red[✕ conflict]" if assignment.edited_at and assignment.progress.conflicts else ""),
        key=f"work {document.listing.id} {assignment.owner}",
        type="tertiary",
        on_click=go_to_document,
        args=(document.listing.id, assignment.owner),
    )


def comments() -> None:
    lead = access()
    versions = list(progress.commented(lead, lead.overviews(among=lead.standings().with_comments())))
    if not versions:
        st.info("There are no comments to show. Others' are hidden on documents that you have yet to finish.")
        return
    for version, (name, author, said) in rows.table(
        versions, {"Document": 3, "By": 1.5, "Comments": 6}, "comments"
    ):
        rows.name_cell(name, version.listing, version.owner, room=40)
        author.markdown(as_text(version.author))
        lines = (
            f":gray[{as_text(' and '.join(f'“{word}”' for word in words) or 'The document')}:] {as_text(text)}"
            for words, text in progress.read_comments(lead, version)
        )
        said.markdown("  \n".join(lines))


def export_button() -> None:
    if st.button("Export one person's work"):
        _export_dialog()


@st.dialog("Export one person's work")
def _export_dialog() -> None:
    everyone = {person.name: person for person in access().people()}
    name = st.selectbox("Whose", everyone, None, placeholder="Choose someone")
    if name is None:
        return
    options = export_options()
    try:
        with st.spinner("Checking…"):
            exports, withheld = progress.work_of(access(), everyone[name], **options)
    except OutputError as error:
        show_error(error)
        return
    if withheld:
        st.warning(f"Left out: {count(withheld, 'document')} that you have yet to finish yourself.")
    offer_exports(exports, f"{safe_name(name)}.zip")
