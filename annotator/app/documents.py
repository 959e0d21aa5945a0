"""The documents screen: what is in the workspace, how far each document has got, and what to do with them."""

from collections.abc import Callable, Sequence

import streamlit as st

from annotator.app import suggestions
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
)
from annotator.app.session import as_text, desk, go_to_document
from annotator.timeml.wording import count
from annotator.workspace.records import Listing

_PAGE = 11
_COLUMNS = (0.3, 5.2, 2.6, 1, 1.5, 1.2)
_FILTERS: dict[str, Callable[[Listing], bool]] = {
    "All": lambda _: True,
    "Unfinished": lambda each: not each.progress.finished,
    "With conflicts": lambda each: each.progress.conflicts > 0,
    "Finished": lambda each: each.progress.finished,
    "Removed": lambda _: True,
}
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4rem 3rem 1rem; max-width: 1500px; }
.st-key-rows { gap: 0; }
.st-key-rows [data-testid="stHorizontalBlock"] { border-top: 1px solid #8883; min-height: 44px; }
.st-key-rows button { justify-content: start; }
.st-key-rows button p { text-align: left; }
.st-key-rows [data-testid="stProgress"] { display: flex; align-items: center; gap: 10px; white-space: nowrap; }
.st-key-rows [data-testid="stProgress"] > :first-child { flex: 0 0 135px; padding: 0; }
.st-key-rows [data-testid="stProgress"] > :last-child { flex: 1; }
</style>"""


def show() -> None:
    st.html(_STYLE)
    workspace = desk().workspace
    listings = workspace.listings()
    if listings or workspace.listings(removed=True):
        _heading(listings)
        import_report()
        suggestions.show()
        _browse(listings)
    else:
        _welcome()
    st.caption(as_text(f"Your work is saved as you go, in {workspace.folder}"))
    if workspace.settings().model:
        desk().estimates.warm_up()


def _welcome() -> None:
    st.title("tlinker", anchor=False)
    st.markdown(
        "A model finds the events and times in a text, and proposes their order. You correct it, one key at a time."
    )
    import_report()
    samples, pasted, own = st.columns((3, 4, 4), gap="medium", border=True)
    with samples:
        st.subheader("Try a sample", anchor=False)
        st.markdown("A short news story with its events and times marked, and no links yet.")
        st.button("Correct a sample story", type="primary", on_click=open_sample, args=(FIRST_STORY,))
        st.markdown("Or open a story that is already linked, and in which one link contradicts the others.")
        st.button("Find a contradiction", on_click=open_sample, args=(CONTRADICTORY_STORY,))
        st.caption("The samples are fictional, model-written and model-labelled.")
    with pasted:
        st.subheader("Paste a story", anchor=False)
        paste_form()
    with own:
        st.subheader("Import your own documents", anchor=False)
        st.markdown("Plain text, or TimeBank, AQUAINT and any other inline TimeML.")
        import_form()


def _heading(listings: Sequence[Listing]) -> None:
    finished = sum(each.progress.finished for each in listings)
    conflicted = sum(each.progress.conflicts > 0 for each in listings)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Documents", anchor=False, width="content")
        st.caption(
            f"{finished:,} of {len(listings):,} finished, {conflicted:,} with conflicts", width="stretch"
        )
        begun = [each for each in listings if each.edited_at and not each.progress.finished]
        if begun:
            latest = max(begun, key=lambda each: each.edited_at or 0)
            label = f"Continue {as_text(latest.name.rpartition('/')[2])}"
            st.button(label, type="primary", on_click=go_to_document, args=(latest.id,))
        if st.button("Paste a story"):
            paste_dialog()
        if st.button("Import"):
            import_dialog()
        if st.button("Export all", disabled=not listings):
            export_dialog([each.id for each in listings])
        with st.popover("More"):
            st.toggle(
                "Read DURING as inclusion",
                desk().workspace.settings().during_as_inclusion,
                key="during",
                help="By default it is read as SIMULTANEOUS, as the TempEval-3 scorer does.",
                on_change=lambda: desk().read_during_as_inclusion(st.session_state["during"]),
            )
            st.toggle(
                "Dates constrain the graph",
                desk().workspace.settings().dates,
                key="dates",
                help="So that 1998 before 1997 is a conflict. Vague and partial values never do.",
                on_change=lambda: desk().count_dates(st.session_state["dates"]),
            )
            st.button("Add the sample corpus", on_click=open_sample, args=(None,))


def _browse(listings: list[Listing]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.text_input(
            "Search",
            placeholder="Search names and text",
            label_visibility="collapsed",
            key="search",
            persist_state="session",
        )
        shown = (
            st.segmented_control(
                "Show",
                list(_FILTERS),
                default="All",
                label_visibility="collapsed",
                key="filter",
                persist_state="session",
            )
            or "All"
        )
    removed = shown == "Removed"
    if search or removed:
        listings = desk().workspace.listings(search=search, removed=removed)
    matching = list(filter(_FILTERS[shown], listings))
    if not matching:
        st.info("No document matches." if search else "There are none.")
        return
    rows, footer = st.container(key="rows"), st.container(horizontal=True, vertical_alignment="center")
    ticked: set[int] = st.session_state.setdefault("ticked", set())
    with footer:
        _actions([each for each in matching if each.id in ticked], matching, removed)
        st.space("stretch")
        pages = -(-len(matching) // _PAGE)
        page = st.pagination(pages, width=340, key=f"page {shown} {search} {pages}") if pages > 1 else 1
    with rows:
        for column, title in zip(
            st.columns(_COLUMNS, vertical_alignment="center"),
            ("", "Document", "Progress", "Links", "Conflicts", "Warnings"),
            strict=True,
        ):
            column.caption(title)
        for listing in matching[(page - 1) * _PAGE : page * _PAGE]:
            _row(listing, ticked)


def _row(listing: Listing, ticked: set[int]) -> None:
    tick, name, progress, links, conflicts, warnings = st.columns(_COLUMNS, vertical_alignment="center")
    state = listing.progress
    tick.checkbox(
        f"Select {as_text(listing.name)}",
        listing.id in ticked,
        key=f"tick {listing.id} {listing.id in ticked}",
        label_visibility="collapsed",
        on_change=ticked.symmetric_difference_update,
        args=({listing.id},),
    )
    title = (
        listing.title
        if len(listing.name + listing.title) < 76
        else listing.title[: max(0, 73 - len(listing.name))] + "…"
    )
    label = f"**{as_text(listing.name)}** &nbsp; {as_text(title)}"
    name.button(
        label,
        key=f"open {listing.id}",
        type="tertiary",
        disabled=listing.removed,
        on_click=go_to_document,
        args=(listing.id,),
    )
    if state.finished:
        progress.markdown(":green[✓ Finished]")
    elif state.open is None or not state.answered + state.open:
        progress.caption(
            f"{state.answered} answered"
            if state.answered
            else f"Not started, {count(listing.events, 'event')}"
        )
    else:
        total = state.answered + state.open
        progress.progress(state.answered / total, f"{state.answered} of {total} answered", width=230)
    links.markdown(f"{state.links:,}")
    conflicts.markdown(
        f":red[**✕ {count(state.conflicts, 'conflict')}**]" if state.conflicts else ":gray[none]"
    )
    warnings.markdown(f"{listing.warnings:,}" if listing.warnings else ":gray[none]")


def _actions(chosen: Sequence[Listing], matching: Sequence[Listing], removed: bool) -> None:
    ticked: set[int] = st.session_state["ticked"]
    numbers = [each.id for each in chosen]
    if not chosen:
        st.button(
            f"Select all {len(matching):,}",
            type="tertiary",
            on_click=ticked.update,
            args=([each.id for each in matching],),
        )
        return

    def move() -> None:
        desk().set_removed(numbers, not removed)
        ticked.clear()

    st.markdown(f"{len(chosen):,} selected")
    if st.button("Export"):
        export_dialog(numbers)
    finished = [each.id for each in chosen if each.progress.finished and not removed]
    st.button("Reopen", disabled=not finished, on_click=desk().reopen, args=(finished,))
    st.button(
        "Restore" if removed else "Remove",
        on_click=move,
        help=None if removed else "Corrections are kept; restore them under Removed.",
    )
    st.button("Clear", type="tertiary", on_click=ticked.clear)
