"""Giving documents to people, and taking people off them."""

from collections.abc import Callable, Collection, Sequence

import streamlit as st

from annotator.app import rows
from annotator.app.session import access, as_text, show_error, table_height
from annotator.errors import TlinkerError
from annotator.team import assigning
from annotator.team.progress import holdings_in_words
from annotator.timeml.wording import count
from annotator.workspace.overviews import Overview
from annotator.workspace.people import Person

_NOTES = "assignment notes"
_FILTERS: dict[str, tuple[int, int | None]] = {
    "All": (0, None),
    "With nobody": (0, 0),
    "With one": (1, 1),
    "With several": (2, None),
}
"""Each filter gives the fewest and the most people that a document may have."""
_MOST_LISTED = 200
_EVENLY, _BY_HAND, _PROPOSALS, _TAKE_OFF = "Evenly", "By hand", "Proposals", "Take off"
_PROPOSAL_CHOICES = {"As they are": None, "On": True, "Off": False}


def show() -> None:
    left, right = st.columns((7, 4), gap="large")
    with left:
        numbers = _choose_documents()
    with right:
        way = st.segmented_control(
            "What to do",
            (_EVENLY, _BY_HAND, _PROPOSALS, _TAKE_OFF),
            default=_EVENLY,
            required=True,
            label_visibility="collapsed",
        )
        if way == _PROPOSALS:
            _proposals(
                [document.listing.id for document in _overviews(numbers) if document.status.assignments]
            )
        elif way == _TAKE_OFF:
            _take_off(_overviews(numbers), _choose_people())
        else:
            (_evenly if way == _EVENLY else _by_hand)(numbers, _choose_people())
        for note in st.session_state.pop(_NOTES, ()):
            st.success(as_text(note))


def _overviews(numbers: Sequence[int]) -> list[Overview]:
    return access().overviews(among=numbers)


def _choose_documents() -> list[int]:
    search, shown = rows.search_bar(list(_FILTERS), "assigning ")
    numbers = access().standings(search).with_people(*_FILTERS[shown])
    if not numbers:
        st.info(
            "No document matches."
            if access().everything().totals().documents
            else "Import some documents first."
        )
        return []
    is_all = st.checkbox(f"All in this list ({len(numbers):,})", key=f"to assign {hash(tuple(numbers))} all")
    place = st.container()
    matching = _overviews(
        numbers[rows.choose_page(len(numbers), f"assigning {shown} {search}", _MOST_LISTED)]
    )
    table = {
        "Document": [document.listing.name for document in matching],
        "Events": [document.listing.events for document in matching],
        "Given to": [
            ", ".join(assignment.name for assignment in document.status.assignments) for document in matching
        ],
        "Proposals": list(map(_proposals_in_words, matching)),
    }
    # Ticks must not outlive the list that they were made in.
    key = f"to assign {hash(tuple(document.listing.id for document in matching))}"
    height = table_height(len(matching), 560)
    if is_all:
        place.dataframe(table, hide_index=True, height=height)
        return numbers
    ticked = place.dataframe(table, hide_index=True, height=height, on_select="rerun", key=key).selection.rows
    place.caption(f"{len(ticked):,} ticked." if ticked else "Tick the documents that you mean.")
    return [matching[at].listing.id for at in ticked]


def _button(label: str, numbers: Collection[int], people: Sequence[Person]) -> bool:
    """Its key names the documents and the people, so a click counts only for those that were shown with it."""
    key = f"{label} {hash((*sorted(numbers), *(person.id for person in people)))}"
    return st.button(label, key=key, type="primary", disabled=not (numbers and people))


def _proposals_in_words(document: Overview) -> str:
    given = document.status.assignments
    unaided = [assignment.name for assignment in given if not assignment.proposals]
    if not unaided:
        return "on" if given else ""
    return "off" if len(unaided) == len(given) else f"off for {', '.join(unaided)}"


def _choose_people() -> list[Person]:
    everyone = {person.name: person for person in access().people()}
    names = st.multiselect(
        "People", everyone, placeholder="Choose people", key="assignees", persist_state="session"
    )
    return [everyone[name] for name in names]


def _evenly(numbers: Sequence[int], people: Sequence[Person]) -> None:
    per_document = st.number_input(
        "People for each document", 1, 20, 2, help="Those who have it already count."
    )
    share = st.slider(
        "Without proposals",
        0,
        100,
        0,
        5,
        "%d%%",
        help="A random share of the documents that nobody has yet, to see what proposals save and how they sway.",
    )
    if _button(f"Share out {count(len(numbers), 'document')}", numbers, people):
        _carry_out(
            lambda: assigning.assign_evenly(
                access(), numbers, people, per_document=per_document, without_proposals=share / 100
            ),
            people,
        )


def _by_hand(numbers: Sequence[int], people: Sequence[Person]) -> None:
    choice = st.radio(
        "The model's proposals",
        _PROPOSAL_CHOICES,
        horizontal=True,
        help="As they are: on for someone who is new to a document, and unchanged for someone who has it.",
    )
    proposals = _PROPOSAL_CHOICES[choice]
    label = f"Give {count(len(numbers), 'document')} to {'each of ' if len(people) > 1 else ''}them"
    if _button(label, numbers, people):
        _carry_out(lambda: assigning.assign(access(), numbers, people, proposals=proposals), people)


def _proposals(numbers: Sequence[int]) -> None:
    st.markdown(
        f"For everyone who has {'this' if len(numbers) == 1 else 'these'} {count(len(numbers), 'assigned document')}. "
        "Answers already given stay, so decide before people begin."
    )
    with st.container(horizontal=True):
        off, on = (
            st.button(
                f"Switch proposals {state}", key=f"{state} {hash(tuple(numbers))}", disabled=not numbers
            )
            for state in ("off", "on")
        )
    if off or on:
        _carry_out(lambda: assigning.set_proposals(access(), numbers, on), [])


def _take_off(chosen: Sequence[Overview], people: Sequence[Person]) -> None:
    held = [
        (document.listing.id, own)
        for document in chosen
        for person in people
        if (own := document.status.of(person.id))
    ]
    numbers, begun = {number for number, _ in held}, {number for number, own in held if own.edited_at}
    st.markdown(
        "Their work is kept, but no longer counts in agreement, new merges, export or retraining. "
        "It comes back if you give them the document again."
    )
    if begun:
        st.warning(f"They have worked on {len(begun):,} of these.")
    if _button(f"Take them off {count(len(numbers), 'document')}", numbers, people):
        _carry_out(lambda: assigning.unassign(access(), numbers, people), people)


def _carry_out(operation: Callable[[], list[str] | None], people: Sequence[Person]) -> None:
    try:
        with st.spinner("Saving…"):
            notes = operation() or []
    except TlinkerError as error:
        show_error(error)
        return
    st.session_state[_NOTES] = [holdings_in_words(access(), people), *notes] if people else notes
    st.rerun()
