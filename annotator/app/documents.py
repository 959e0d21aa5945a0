"""The documents screen: what is in the workspace, how far each document has got, and what to do with them."""

from collections.abc import Sequence

import streamlit as st

from annotator.access import Access
from annotator.app import rows
from annotator.app.downloads import download
from annotator.app.export import export_dialog
from annotator.app.importing import (
    CONTRADICTORY_STORY,
    FIRST_STORY,
    import_dialog,
    import_form,
    import_report,
    open_sample,
    paste_dialog,
    paste_form,
    sample_contradicts_itself,
)
from annotator.app.scheme import guidelines
from annotator.app.scheme import screen as scheme_screen
from annotator.app.scheme.address import go_to_scheme, requested_part
from annotator.app.scheme.choosing import first_chooser, short_name
from annotator.app.session import access, as_text, editor, go_to_document, start_team_button, suggester
from annotator.timeml.scheme import DEFAULT_SCHEME, Scheme
from annotator.timeml.wording import count, some_of
from annotator.workflows.next_documents import Suggestions
from annotator.workflows.originals import originals_as_zip
from annotator.workspace.assignments import Stage
from annotator.workspace.overviews import Overview
from annotator.workspace.selections import State, Totals

_COLUMNS = {"": 0.3, "Document": 5.2, "Progress": 2.6, "Links": 1, "Conflicts": 1.5, "Warnings": 1.2}
_REMOVED = "Removed"
_POLL_SECONDS = 2
_SCHEME_SETTINGS = {
    "during_as_inclusion": (
        "Read DURING as inclusion",
        "By default it is read as SIMULTANEOUS, as the TempEval-3 scorer does.",
    ),
    "dates": (
        "Dates constrain the graph",
        "So that 1998 before 1997 is a conflict. Vague and partial values never do.",
    ),
}


def show() -> None:
    if part := requested_part():
        scheme_screen.show(part)
        return
    rows.style_page()
    lead = access()
    workspace, totals = lead.as_lead().workspace, lead.everything().totals()
    scheme = workspace.settings().scheme
    guidelines.remind(scheme)
    if totals.documents or lead.has_documents():
        _heading(lead, totals, scheme)
        import_report()
        _suggestions()
        _browse(lead, totals)
    else:
        _welcome(scheme)
    place = f", in {workspace.place}" if lead.may_use_paths else "."
    st.caption(as_text(f"Your work is saved as you go{place}"))
    lead.warm_up()


def _welcome(scheme: Scheme) -> None:
    st.title("tlinker", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "A model finds the events and times in a text, and proposes their order. "
            "You correct it, one key at a time.",
            width="stretch",
        )
        first_chooser(scheme)
    import_report()
    samples, pasted, own = st.columns((3, 4, 4), gap="medium", border=True)
    with samples:
        st.subheader("Try a sample", anchor=False)
        st.markdown("A short news story with its events and times marked, and no links yet.")
        st.button("Correct a sample story", type="primary", on_click=open_sample, args=(FIRST_STORY,))
        st.markdown("Or open a story that is already linked, and in which one link contradicts the others.")
        is_moot = not sample_contradicts_itself(scheme)
        st.button("Find a contradiction", on_click=open_sample, args=(CONTRADICTORY_STORY,), disabled=is_moot)
        if is_moot:
            st.caption(
                "Your scheme gives that story's labels other meanings, under which its links all agree."
            )
        st.caption("The samples are fictional, model-written and model-labelled.")
    with pasted:
        st.subheader("Paste a story", anchor=False)
        paste_form()
    with own:
        st.subheader("Import your own documents", anchor=False)
        st.markdown("Plain text, any inline TimeML, or the files of brat, INCEpTION and other tools.")
        import_form()


def _heading(lead: Access, totals: Totals, scheme: Scheme) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Documents", anchor=False, width="content")
        st.caption(
            f"{totals.finished:,} of {totals.documents:,} finished, {totals.conflicted:,} with conflicts",
            width="stretch",
        )
        if begun := lead.last_left(or_unassigned=True):
            rows.continue_button(begun)
        if st.button("Paste a story"):
            paste_dialog()
        if st.button("Import"):
            import_dialog()
        if st.button("Export all", disabled=not totals.documents):
            export_dialog(lead.everything().numbers())
        is_default = scheme.name == DEFAULT_SCHEME
        st.button("Scheme" if is_default else f"Scheme: {short_name(scheme)}", on_click=go_to_scheme)
        with st.popover("More"):
            for setting in _SCHEME_SETTINGS:
                _scheme_toggle(setting)
            st.button("Add the sample corpus", on_click=open_sample, args=(None,))
            if lead.person is None:
                start_team_button()
            if totals.assigned:
                from annotator.app.team.progress import export_button

                export_button()


def _scheme_toggle(setting: str) -> None:
    def change() -> None:
        with st.spinner("Counting each document's conflicts again…", show_time=True):
            editor().change_scheme(**{setting: st.session_state[setting]})

    label, meaning = _SCHEME_SETTINGS[setting]
    st.toggle(label, getattr(editor().workspace.settings(), setting), setting, meaning, on_change=change)


def _suggestions() -> None:
    found = suggester().suggestions()
    st.fragment(_suggestion_line, run_every=_POLL_SECONDS if found.pending else None)([found])


def _suggestion_line(fresh: list[Suggestions]) -> None:
    """`fresh` is empty when only this line is drawn again."""
    found = fresh.pop() if fresh else suggester().suggestions()
    if not (found.best or found.pending):
        return
    line = st.container(
        horizontal=True, vertical_alignment="center", key="suggestions", height=42, border=False
    )
    line.markdown(
        "**Correct next**",
        help="The documents of which the model is least sure, so that your answers teach it most.",
    )
    for doubt in found.best:
        if listing := editor().workspace.listing(doubt.document):
            name = listing.name.rpartition("/")[2]
            label = f"{as_text(name[:40])} :gray[· {doubt.mistakes:.0f} of {doubt.proposals} in doubt]"
            if line.button(label, key=f"suggested {listing.id}"):
                go_to_document(listing.id)
                st.rerun()
    if found.pending:
        line.caption(f"The model has read {found.read:,} of {found.unfinished:,}…")


def _browse(lead: Access, totals: Totals) -> None:
    search, shown = rows.search_bar([*map(str, State), _REMOVED])
    removed = shown == _REMOVED
    selection, state = lead.everything(search, removed=removed), State.ANY if removed else State(shown)
    total = (selection.totals() if search or removed else totals).of(state)
    if not total:
        st.info("No document matches." if search else "There are none.")
        return
    table, footer = st.container(key="rows"), st.container(horizontal=True, vertical_alignment="center")
    ticked: set[int] = st.session_state.setdefault("ticked", set())
    with footer:
        if chosen := ticked and ticked.intersection(selection.numbers(state)):
            _actions(lead, lead.overviews(removed=removed, among=chosen), removed)
        else:
            st.button(
                f"Select all {total:,}",
                type="tertiary",
                on_click=lambda: ticked.update(selection.numbers(state)),
            )
        st.space("stretch")
        page = selection.numbers(state, rows.choose_page(total, f"{shown} {search}"))
    with table:
        rows.titles(_COLUMNS)
        lists_pairs = lead.lists_pairs
        for document in lead.overviews(removed=removed, among=page):
            _row(lead, document, ticked, lists_pairs)


def _row(lead: Access, document: Overview, ticked: set[int], lists_pairs: bool) -> None:
    tick, name, progress, links, conflicts, warnings = rows.cells(_COLUMNS)
    listing = document.listing
    tick.checkbox(
        f"Select {as_text(listing.name)}",
        listing.id in ticked,
        key=f"tick {listing.id} {listing.id in ticked}",
        label_visibility="collapsed",
        on_change=ticked.discard if listing.id in ticked else ticked.add,
        args=(listing.id,),
    )
    rows.name_cell(name, listing, document.owner_to_open(lead.id))
    if document.status.stage is Stage.UNASSIGNED:
        rows.progress_cell(progress, listing, lists_pairs)
    else:
        rows.stage_cell(progress, document.status)
    links.markdown(" / ".join(f"{version.links:,}" for version in document.versions))
    rows.conflicts_cell(conflicts, max(version.conflicts for version in document.versions))
    warnings.markdown(f"{listing.warnings:,}" if listing.warnings else ":gray[none]")


def _actions(lead: Access, chosen: Sequence[Overview], removed: bool) -> None:
    ticked: set[int] = st.session_state["ticked"]
    numbers = [document.listing.id for document in chosen]

    def move() -> None:
        editor().set_removed(numbers, not removed)
        ticked.clear()

    st.markdown(f"{len(chosen):,} selected")
    if st.button("Export"):
        export_dialog(numbers)
    if converted := editor().workspace.converted().intersection(numbers):
        workspace = editor().workspace
        download(
            "Originals",
            lambda: originals_as_zip(workspace, converted),
            "originals.zip",
            help="The files of other tools from which these documents were converted, as they were imported.",
        )
    unfinished = [document for document in chosen if document.finishable_by(lead.id) and not removed]
    if st.button("Finish…", disabled=not unfinished):
        _finish_dialog(unfinished, len(chosen) - len(unfinished))
    finished = [document for document in chosen if document.may_reopen(lead.id) and not removed]
    theirs = any(document.finished and not document.may_reopen(lead.id) for document in chosen)
    st.button(
        "Reopen",
        disabled=not finished,
        on_click=lambda: access().reopen(finished),
        help="Someone else's work stays finished until they reopen it." if theirs else None,
    )
    st.button(
        "Restore" if removed else "Remove",
        on_click=move,
        help=None if removed else "Corrections are kept; restore them under Removed.",
    )
    st.button("Clear", type="tertiary", on_click=ticked.clear)


@st.dialog("Finish documents")
def _finish_dialog(documents: Sequence[Overview], others: int) -> None:
    versions = [document.finishable_by(access().id) for document in documents]
    st.markdown(
        "Finished documents are learned from in rounds. Their machine-made spans count as confirmed, "
        "and proposals that nobody has answered are left out."
    )
    cautions = {
        "with conflicts": sum(bool(version and version.conflicts) for version in versions),
        "with open questions": sum(bool(version and version.open) for version in versions),
        "with no answer given here": sum(not (version and version.answered) for version in versions),
    }
    if words := ", ".join(f"{number:,} {what}" for what, number in cautions.items() if number):
        st.warning(f"Among these are {words}.")
    if others:
        st.caption(
            f"Left as they are: {others:,} that are finished already, or are someone else's to finish."
        )
    if st.button(f"Finish {count(len(documents), 'document')}", type="primary"):
        with st.spinner("Saving…", show_time=True):
            notes = access().finish(documents)
        if not notes:
            st.rerun()
        st.warning(as_text(f"Still unfinished: {some_of(notes, 3)}"))
