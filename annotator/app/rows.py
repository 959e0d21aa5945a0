"""The parts that every list of documents is made of."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.app.session import as_text, go_to_document, page_width
from annotator.text.direction import isolated
from annotator.timeml.wording import count
from annotator.workspace.assignments import Stage, TeamStatus
from annotator.workspace.records import Listing

T = TypeVar("T")
_PAGE = 11
_STAGE_MARKS = {
    Stage.UNASSIGNED: ":gray[{}]",
    Stage.FINISHED: ":green[✓ {}]",
    Stage.ADJUDICATED: ":green[✓ {}]",
    Stage.READY: ":blue[{}]",
    Stage.STALE: ":orange[⚠ {}]",
}
_STYLE = """<style>
.st-key-rows { gap: 0; }
.st-key-rows [data-testid="stHorizontalBlock"] { border-top: 1px solid #8883; min-height: 44px; }
.st-key-rows [data-testid="stColumn"] [data-testid="stHorizontalBlock"] { border: 0; }
.st-key-rows button { justify-content: start; }
.st-key-rows button p { text-align: left; }
.st-key-rows [data-testid="stProgress"] { display: flex; align-items: center; gap: 10px; white-space: nowrap; }
.st-key-rows [data-testid="stProgress"] > :first-child { flex: 0 0 135px; padding: 0; }
.st-key-rows [data-testid="stProgress"] > :last-child { flex: 1; }
</style>"""


def style_page() -> None:
    page_width(1500)
    st.html(_STYLE)


def search_bar(filters: Sequence[str], key: str = "") -> tuple[str, str]:
    """Return the words searched for, and the filter that is chosen."""
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.text_input(
            "Search",
            placeholder="Search names and text",
            label_visibility="collapsed",
            key=f"{key}search",
            persist_state="session",
        )
        shown = st.segmented_control(
            "Show",
            filters,
            default=filters[0],
            label_visibility="collapsed",
            key=f"{key}filter",
            persist_state="session",
        )
    return search, shown or filters[0]


def choose_page(total: int, key: str, size: int = _PAGE, *, keep: bool = False) -> slice:
    """With `keep`, the page is still chosen after a document has been opened, or the list has grown shorter."""
    pages, kept = -(-total // size), f"kept page {key}"
    first = min(st.session_state.get(kept, 1), pages) if keep else 1
    page = st.pagination(pages, default=first, width=340, key=f"page {key} {pages}") if pages > 1 else 1
    if keep:
        st.session_state[kept] = page
    return slice((page - 1) * size, page * size)


def table(
    items: Sequence[T], columns: dict[str, float], key: str, size: int = _PAGE
) -> list[tuple[T, Sequence[DeltaGenerator]]]:
    """Return one page of the items, each with its empty cells. `columns` are the titles and their widths."""
    return fetched_table(len(items), lambda part: items[part], columns, key, size)


def fetched_table(
    total: int, fetch: Callable[[slice], Sequence[T]], columns: dict[str, float], key: str, size: int = _PAGE
) -> list[tuple[T, Sequence[DeltaGenerator]]]:
    """Do as `table` does, for items that are only read a page at a time."""
    if not total:
        st.info("No document matches.")
        return []
    rows = st.container(key="rows")
    with st.container(horizontal=True, horizontal_alignment="right"):
        shown = fetch(choose_page(total, key, size))
    with rows:
        titles(columns)
        return [(entry, cells(columns)) for entry in shown]


def cells(columns: dict[str, float]) -> Sequence[DeltaGenerator]:
    return st.columns(list(columns.values()), vertical_alignment="center")


def titles(columns: dict[str, float]) -> None:
    for cell, title in zip(cells(columns), columns, strict=True):
        cell.caption(title)


def continue_button(listing: Listing) -> None:
    label = f"Continue {as_text(listing.name.rpartition('/')[2])}"
    st.button(label, type="primary", on_click=go_to_document, args=(listing.id,))


def name_cell(cell: DeltaGenerator, listing: Listing, owner: str | None = None, *, room: int = 76) -> None:
    title = listing.title
    if len(listing.name + title) >= room:
        title = title[: max(0, room - 3 - len(listing.name))] + "…"
    cell.button(
        f"**{as_text(isolated(listing.name))}** &nbsp; {as_text(isolated(title))}",
        key=f"open {listing.id}" + (f" {owner}" if owner is not None else ""),
        type="tertiary",
        disabled=listing.removed,
        on_click=go_to_document,
        args=(listing.id, owner),
    )


def progress_cell(cell: DeltaGenerator, listing: Listing, lists_pairs: bool) -> None:
    """Where the scheme lists its pairs, the count is of those that are answered or implied."""
    state = listing.progress
    if state.finished:
        left = f" :orange[· {count(state.open, 'pair')} open]" if lists_pairs and state.open else ""
        cell.markdown(f":green[✓ Finished]{left}")
    elif lists_pairs and state.open == state.answered == 0:
        cell.caption("No pairs to label")
    elif state.open is None or not state.answered + state.open:
        cell.caption(
            f"{state.answered} answered"
            if state.answered
            else f"Not started, {count(listing.events, 'event')}"
        )
    else:
        total = state.answered + state.open
        words = (
            f"{state.answered:,} of {count(total, 'pair')}"
            if lists_pairs
            else f"{state.answered} of {total} answered"
        )
        cell.progress(state.answered / total, words, width=230)


def stage_cell(cell: DeltaGenerator, status: TeamStatus) -> None:
    stage, given = status.stage, status.assignments
    words = stage.value
    if stage is Stage.ANNOTATING and len(given) > 1:
        words = f"{len(status.finished)} of {len(given)} people finished"
    elif stage is Stage.ANNOTATING:
        words = f"With {as_text(given[0].name)}"
    elif stage is Stage.FINISHED:
        words = f"Finished by {as_text(given[0].name)}"
    elif stage is Stage.ADJUDICATING and status.adjudication:
        words = f"Adjudicating, {count(status.adjudication.open or 0, 'dispute')} left"
    cell.markdown(_STAGE_MARKS.get(stage, "{}").format(words))


def conflicts_cell(cell: DeltaGenerator, conflicts: int) -> None:
    cell.markdown(f":red[**✕ {count(conflicts, 'conflict')}**]" if conflicts else ":gray[none]")
