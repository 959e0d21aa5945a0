"""The team's people: inviting them, their links and their roles."""

from collections.abc import Callable

import streamlit as st

from annotator.addresses import host_of, is_loopback, link_address
from annotator.app import rows
from annotator.app.session import (
    access,
    as_text,
    leave_for,
    public_address,
    show_error,
    start_team_button,
)
from annotator.app.visitors import OWN_LINK
from annotator.errors import TlinkerError
from annotator.team import inviting
from annotator.workspace.people import MOST_NAME_CHARACTERS, Person, Role

_LINKS, _PROBLEM, _TURN = "new links", "people problem", "people changed"
_ROLES = (Role.ANNOTATOR, Role.ADJUDICATOR, Role.LEAD)
_COLUMNS = {"Name": 3, "Role": 2, "Link": 1.5, "": 2.5}
_ROLES_IN_WORDS = (
    "An annotator sees only their own work. An adjudicator also merges finished work, and sees agreement. "
    "A lead can do everything."
)


def show() -> None:
    lead = access()
    turn = st.session_state.setdefault(_TURN, 0)
    if lead.person:
        _invitation(turn)
    else:
        st.markdown("Nobody has to sign in to this workspace. To invite people, first become its lead.")
        start_team_button()
    if problem := st.session_state.pop(_PROBLEM, ""):
        show_error(problem)
    for person, token in reversed(_new_links().values()):
        _link(person, token)
    with st.container(key="rows"):
        rows.titles(_COLUMNS)
        for person in lead.people():
            _row(person, turn, is_self=person == lead.person, may_change=lead.person is not None)


def _new_links() -> dict[str, tuple[Person, str]]:
    """By person's id, the links that were made in this tab. Each is shown until the lead has done with it."""
    links: dict[str, tuple[Person, str]] = st.session_state.setdefault(_LINKS, {})
    return links


def _forget_link(person: Person) -> None:
    _new_links().pop(person.id, None)


def _change(operation: Callable[[], object]) -> None:
    """The widgets move on to new keys, which closes a question and resets a role that was refused."""
    st.session_state[_TURN] += 1
    try:
        operation()
    except TlinkerError as error:
        st.session_state[_PROBLEM] = str(error)


def _invitation(turn: int) -> None:
    def invite() -> None:
        name, role = st.session_state[f"invitee {turn}"], st.session_state["invitee's role"]
        person, token = inviting.invite(access(), name, role)
        _new_links()[person.id] = person, token

    with st.form("invite", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Name", max_chars=MOST_NAME_CHARACTERS, width=340, key=f"invitee {turn}")
        st.selectbox(
            "Role", _ROLES, format_func=str.title, help=_ROLES_IN_WORDS, width=200, key="invitee's role"
        )
        st.form_submit_button("Invite", type="primary", on_click=_change, args=(invite,))


def _link(person: Person, token: str) -> None:
    address = public_address(st.context.headers)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"Send this link to **{as_text(person.name)}** alone: whoever has it can sign in as them. "
                "It is shown only now.",
                width="stretch",
            )
            st.button("Done", key=f"done {person.id}", on_click=_forget_link, args=(person,))
        st.code(link_address(address, token), None, wrap_lines=True)
        if is_loopback(host_of(address)):
            st.caption(
                "This address works only on this computer. To let others in, start `tlinker app` with `--host`, "
                "or behind a proxy, and give its address with `--url`."
            )


def _row(person: Person, turn: int, *, is_self: bool, may_change: bool) -> None:
    name, role, link, actions = rows.cells(_COLUMNS)
    key = f"{person.id} {person.role} {turn}"

    def renew() -> None:
        _new_links()[person.id] = person, inviting.new_link(access(), person)

    def revoke() -> None:
        inviting.revoke(access(), person)
        _forget_link(person)

    name.markdown(f"**{as_text(person.name)}**" + (" :gray[(you)]" if is_self else ""))
    role.selectbox(
        f"Role of {as_text(person.name)}",
        _ROLES,
        _ROLES.index(person.role),
        format_func=str.title,
        label_visibility="collapsed",
        width=200,
        key=f"role {key}",
        disabled=not may_change,
        on_change=_change,
        args=(lambda: inviting.change_role(access(), person, st.session_state[f"role {key}"]),),
    )
    link.markdown(":green[✓ works]" if person.has_link else f":gray[{inviting.link_state(person)}]")
    if not may_change:
        return
    with actions, st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if is_self:
            if st.button("New link", type="tertiary", key=f"renew {key}"):
                leave_for(OWN_LINK)
        elif person.has_link:
            consequence = "Their old link stops working, and they are signed out."
            _ask("New link", consequence, "Replace the link", key, renew)
        else:
            st.button("Make a link", type="tertiary", key=f"renew {key}", on_click=_change, args=(renew,))
        if person.has_link:
            consequence = "They are signed out at once. Their work and documents stay."
            _ask("Revoke", consequence, "Revoke the link", key, revoke)


def _ask(title: str, consequence: str, answer: str, key: str, operation: Callable[[], None]) -> None:
    with st.popover(title, type="tertiary", key=f"{title} {key}"):
        st.markdown(consequence)
        st.button(answer, type="primary", key=f"{answer} {key}", on_click=_change, args=(operation,))
