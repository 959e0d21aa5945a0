"""A team's people, their personal links and their sign-ins. Only hashes of the tokens are stored."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from annotator.errors import AccessError, TeamError
from annotator.workspace.columns import ByCodePoint
from annotator.workspace.database import Database
from annotator.workspace.records import SOLE_ANNOTATOR
from annotator.workspace.schema import people, sign_ins

SIGN_IN_SECONDS = 90 * 86_400
_ANYONE_INVITED = sa.select(sa.exists().where(people.c.invited))
MOST_NAME_CHARACTERS = 60
UNNAMED_LEAD = "Own work"
"""Stands for someone who works alone, when their work is set beside other people's imported files."""
_UNNAMED = (UNNAMED_LEAD, "Lead")
"""Older workspaces have the second."""


class Role(StrEnum):
    LEAD = "lead"
    ADJUDICATOR = "adjudicator"
    ANNOTATOR = "annotator"


@dataclass(frozen=True, slots=True)
class Person:
    """A person is a member of a team. Their id is the owner of the logs that they make."""

    id: str
    name: str
    role: Role
    invited: bool = False
    """It is False for someone who is only a name on imported files."""
    has_link: bool = False


class People:
    """This reads and changes a workspace's people. It does not check who is asking."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Person]:
        """List everyone in the order in which they joined."""
        with self._database.reading() as connection:
            return _everyone(connection)

    def named(self, name: str) -> Person:
        everyone = self.all()
        if found := _by_name(everyone, name):
            return found
        names = ", ".join(person.name for person in everyone)
        known = f"Choose among {names}." if everyone else "It has no team."
        raise TeamError(f"There is nobody called “{name}” in this workspace. {known}")

    def admit(self, cookie: str | None, *, local: bool) -> Person | None:
        """Return who has this cookie, or None for someone who works alone at this machine.

        Raises:
            AccessError: a sign-in is needed, and the cookie is missing, expired or revoked.
        """
        if cookie and (person := self.signed_in(cookie)):
            return person
        if local and not self.demand_sign_in():
            return None
        raise AccessError("You are not signed in. Open your personal link, or ask your lead for a new one.")

    def demand_sign_in(self) -> bool:
        """A sign-in is demanded from the first invitation on, whatever is revoked later."""
        with self._database.reading() as connection:
            return bool(connection.scalar(_ANYONE_INVITED))

    def add(self, name: str, role: Role, *, exist_ok: bool = False) -> Person:
        """The first lead takes over the work that was done alone."""
        name = " ".join(name.split())
        if not name or not name.isprintable() or len(name) > MOST_NAME_CHARACTERS:
            raise TeamError(f"Give a name of 1 to {MOST_NAME_CHARACTERS} visible characters.")
        with self._database.writing() as connection:
            everyone = _everyone(connection)
            if known := _by_name(everyone, name):
                if exist_ok:
                    return known
                raise TeamError(f"There is already someone called “{known.name}”. Choose another name.")
            is_unnamed = any(person.id == SOLE_ANNOTATOR and person.name in _UNNAMED for person in everyone)
            if role is Role.LEAD and is_unnamed and not any(person.invited for person in everyone):
                connection.execute(people.update().where(people.c.id == SOLE_ANNOTATOR), {"name": name})
                return Person(SOLE_ANNOTATOR, name, role)
            is_first_lead = role is Role.LEAD and all(person.id != SOLE_ANNOTATOR for person in everyone)
            person = Person(SOLE_ANNOTATOR if is_first_lead else secrets.token_hex(8), name, role)
            row = {"id": person.id, "name": name, "role": role.value, "invited": False}
            connection.execute(people.insert(), {**row, "created_at": time.time()})
        return person

    def set_role(self, person: Person, role: Role) -> None:
        if person.id == SOLE_ANNOTATOR and role is not Role.LEAD:
            raise TeamError(
                f"{person.name} holds the workspace's own work, and so stays a lead. Revoke the link instead."
            )
        with self._database.writing() as connection:
            connection.execute(people.update().where(people.c.id == person.id), {"role": role.value})

    def new_link(self, person: Person) -> str:
        """Make a token for them to sign in with. Any earlier one stops working, with the sign-ins that it made."""
        token = secrets.token_urlsafe(32)
        self._set_link(person, {"link": _hashed(token), "invited": True})
        return token

    def revoke(self, person: Person) -> None:
        """Stop their link from working. Their work stays."""
        self._set_link(person, {"link": None})

    def sign_in(self, token: str) -> str | None:
        """Exchange a link's token for a cookie's. None if the link is unknown or revoked."""
        cookie = secrets.token_urlsafe(32)
        holder = sa.select(people.c.id).where(people.c.link == _hashed(token))
        # Guessing at links must not make those at work wait for the write lock.
        with self._database.reading() as connection:
            if connection.scalar(holder) is None:
                return None
        with self._database.writing() as connection:
            if (person := connection.scalar(holder)) is None:
                return None
            connection.execute(sign_ins.delete().where(sign_ins.c.made_at < time.time() - SIGN_IN_SECONDS))
            connection.execute(
                sign_ins.insert(), {"cookie": _hashed(cookie), "person": person, "made_at": time.time()}
            )
        return cookie

    def signed_in(self, cookie: str) -> Person | None:
        fresh = sign_ins.c.made_at >= time.time() - SIGN_IN_SECONDS
        query = sa.select(people).join(sign_ins).where(sign_ins.c.cookie == _hashed(cookie), fresh)
        with self._database.reading() as connection:
            row = connection.execute(query).first()
        return _person(row) if row else None

    def sign_out(self, cookie: str) -> None:
        with self._database.writing() as connection:
            connection.execute(sign_ins.delete().where(sign_ins.c.cookie == _hashed(cookie)))

    def _set_link(self, person: Person, values: dict[str, object]) -> None:
        with self._database.writing() as connection:
            connection.execute(people.update().where(people.c.id == person.id), values)
            connection.execute(sign_ins.delete().where(sign_ins.c.person == person.id))


def _everyone(connection: sa.Connection) -> list[Person]:
    query = people.select().order_by(people.c.created_at, ByCodePoint(people.c.name))
    return [_person(row) for row in connection.execute(query)]


def _by_name(everyone: list[Person], name: str) -> Person | None:
    wanted = " ".join(name.split()).casefold()
    return next((member for member in everyone if member.name.casefold() == wanted), None)


def _person(row: sa.Row[Any]) -> Person:
    return Person(row.id, row.name, Role(row.role), row.invited, row.link is not None)


def _hashed(token: str) -> str:
    """A token is 256 random bits, so a fast hash without salt is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
