"""Who has been given which document, and how far each of them has got."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

import sqlalchemy as sa

from annotator.files import as_unicode
from annotator.workspace.columns import ByCodePoint, one_of
from annotator.workspace.database import Database
from annotator.workspace.records import ADJUDICATION, SOLE_ANNOTATOR, Progress, joint_basis
from annotator.workspace.schema import ASSIGNEES_PROGRESS, assignments, people, progress, versions


class Stage(StrEnum):
    """A stage says how far a team has got with a document. Its value is what the screens show."""

    UNASSIGNED = "Not assigned"
    ANNOTATING = "Being annotated"
    FINISHED = "Finished"
    """The only person who has the document has finished it."""
    READY = "Ready to adjudicate"
    ADJUDICATING = "Being adjudicated"
    ADJUDICATED = "Adjudicated"
    STALE = "Changed since merged"


@dataclass(frozen=True, slots=True)
class Assignment:
    """An assignment is one person's part in one document. It differs after any edit of theirs."""

    owner: str
    name: str
    proposals: bool
    progress: Progress
    edited_at: float | None
    """It is None until they have begun."""


@dataclass(frozen=True, slots=True)
class TeamStatus:
    """A team status says who has one document, and how far they and its adjudication have got.

    With no assignments the document has only the workspace's own log, as when someone works alone.
    """

    assignments: tuple[Assignment, ...] = ()
    adjudication: Progress | None = None

    def of(self, owner: str) -> Assignment | None:
        return next((assignment for assignment in self.assignments if assignment.owner == owner), None)

    def awaits(self, owner: str) -> bool:
        """Whether they have yet to finish their own annotation, and so may see nobody else's."""
        own = self.of(owner)
        return own is not None and not own.progress.finished

    @property
    def is_ready(self) -> bool:
        """Whether the work can be merged. That takes two people, but one is enough for merging again."""
        fewest = 1 if self.adjudication else 2
        return len(self.assignments) >= fewest and self.finished == self.assignments

    @property
    def is_adjudicated(self) -> bool:
        return bool(self.adjudication and self.adjudication.finished)

    @property
    def is_stale(self) -> bool:
        """Whether the people, or their links or spans, have changed since their work was merged.

        With nobody left on the document there is nothing to merge, and the adjudication stands.
        """
        now = joint_basis({assignment.owner: assignment.progress.basis for assignment in self.assignments})
        return bool(self.assignments and self.adjudication and self.adjudication.basis != now)

    @property
    def stage(self) -> Stage:
        if self.adjudication:
            if self.is_stale:
                return Stage.STALE
            return Stage.ADJUDICATED if self.is_adjudicated else Stage.ADJUDICATING
        if not self.assignments:
            return Stage.UNASSIGNED
        if self.finished == self.assignments:
            return Stage.READY if self.is_ready else Stage.FINISHED
        return Stage.ANNOTATING

    @property
    def owners(self) -> list[str]:
        return [assignment.owner for assignment in self.assignments]

    @property
    def finished(self) -> tuple[Assignment, ...]:
        return tuple(assignment for assignment in self.assignments if assignment.progress.finished)

    @property
    def begun(self) -> list[Assignment]:
        return [assignment for assignment in self.assignments if assignment.edited_at]

    @property
    def final(self) -> str | None:
        """Export and retraining use this owner's log. It is None if that would mean choosing between versions."""
        if self.is_adjudicated:
            return ADJUDICATION
        if self.adjudication or len(self.begun) > 1:
            return None
        # If nobody has begun, an assignee's empty log gives the imported file without anyone else's edits.
        return next((assignment.owner for assignment in (*self.begun, *self.assignments)), SOLE_ANNOTATOR)


_COUNTS = [progress.c[field.name] for field in fields(Progress)]
_ASSIGNED = (
    sa.select(
        progress.c.document,
        people.c.id,
        people.c.name,
        assignments.c.proposals,
        progress.c.edited_at,
        *_COUNTS,
    )
    .select_from(assignments.join(people).join(progress, ASSIGNEES_PROGRESS))
    .order_by(people.c.created_at, ByCodePoint(people.c.name))
)
_MERGED = sa.select(progress.c.document, *_COUNTS).where(progress.c.person == ADJUDICATION)


def team_statuses(database: Database, among: Collection[int] | None = None) -> dict[int, TeamStatus]:
    """Give the status of each document that is assigned or adjudicated, by its number."""
    wanted = one_of(progress.c.document, among)
    return _statuses(database, _ASSIGNED.where(*wanted), _MERGED.where(*wanted))


def _statuses(database: Database, assigned: sa.Executable, merged: sa.Executable) -> dict[int, TeamStatus]:
    given = defaultdict(list)
    with database.reading() as connection:
        for number, owner, name, proposals, edited_at, *row in connection.execute(assigned):
            given[number].append(Assignment(owner, name, proposals, Progress(*row), edited_at))
        adjudications = {number: Progress(*row) for number, *row in connection.execute(merged)}
    return {
        number: TeamStatus(tuple(given.get(number, ())), adjudications.get(number))
        for number in sorted({*given, *adjudications})
    }


def team_status(database: Database, document: int) -> TeamStatus:
    return _statuses(database, *_about(document)).get(document, TeamStatus())


@lru_cache(maxsize=64)
def _about(document: int) -> tuple[sa.Executable, sa.Executable]:
    """Each key press needs these, and building them takes longer than running them."""
    return _ASSIGNED.where(progress.c.document == document), _MERGED.where(progress.c.document == document)


class Roster:
    """A roster changes the assignments, inside one transaction."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection

    def assign(
        self, document: int, owner: str, untouched: Progress, *, proposals: bool | None = None
    ) -> None:
        """`untouched` is the document's progress before any edit. Work that they did on it earlier comes back.

        Unless `proposals` says otherwise, they are on for someone new to the document and unchanged for others.
        """
        key = {"document": document, "person": owner}
        if proposals is None:
            proposals = (
                self.connection.scalar(sa.select(assignments.c.proposals).filter_by(**key)) is not False
            )
        self.unassign([document], owner)
        self.connection.execute(assignments.insert(), {**key, "proposals": proposals})
        known = sa.select(progress.c.document).filter_by(**key)
        if self.connection.scalar(known) is None:
            self.connection.execute(progress.insert(), {**key, **asdict(untouched)})

    def unassign(self, documents: Iterable[int], owner: str) -> None:
        """Their log is kept, but no longer counts."""
        for document in documents:
            self.connection.execute(assignments.delete().filter_by(document=document, person=owner))

    def version(self, document: int, owner: str) -> bytes | None:
        query = sa.select(versions.c.content).filter_by(document=document, person=owner)
        content: bytes | None = self.connection.scalar(query)
        return content

    def add_version(self, document: int, owner: str, content: bytes, location: Path | None) -> None:
        """Their log starts from these bytes instead of the document's, so it must still be empty."""
        place = as_unicode(location) if location else None
        row = {"document": document, "person": owner, "location": place, "content": content}
        self.connection.execute(versions.insert(), row)
