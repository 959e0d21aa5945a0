"""Lists of documents that the database counts and pages, so that a long one is as prompt as a short one."""

from dataclasses import dataclass
from enum import StrEnum

import sqlalchemy as sa

from annotator.workspace.columns import ByCodePoint
from annotator.workspace.database import Database
from annotator.workspace.records import ADJUDICATION, SOLE_ANNOTATOR
from annotator.workspace.schema import ASSIGNEES_PROGRESS, IS_ASSIGNED, assignments, documents, progress
from annotator.workspace.store import holding_words


class State(StrEnum):
    ANY = "All"
    UNFINISHED = "Unfinished"
    CONFLICTED = "With conflicts"
    FINISHED = "Finished"


@dataclass(frozen=True, slots=True)
class Totals:
    documents: int
    finished: int
    conflicted: int
    assigned: int

    def of(self, state: State) -> int:
        return {
            State.ANY: self.documents,
            State.UNFINISHED: self.documents - self.finished,
            State.CONFLICTED: self.conflicted,
            State.FINISHED: self.finished,
        }[state]


class Selection:
    """A selection is the documents that hold each word of `search`, in the order of their names.

    With an `owner`, they are that person's, in the state of that person's work. Otherwise each is in the state of
    the version that counts: its adjudication, else its annotators', else the workspace's own.
    """

    def __init__(
        self, database: Database, *, search: str = "", removed: bool = False, owner: str | None = None
    ) -> None:
        self._database = database
        query = _as_a_whole() if owner is None else _assigned_to(owner)
        self._rows = query.where(documents.c.removed == removed, *holding_words(search)).subquery()

    def totals(self) -> Totals:
        rows = self._rows.c
        counts = (
            sa.func.count().filter(condition)
            for condition in (rows.finished, rows.conflicts > 0, rows.assigned)
        )
        with self._database.reading() as connection:
            row = connection.execute(sa.select(sa.func.count(), *counts).select_from(self._rows)).one()
        return Totals(*map(int, row))

    def numbers(self, state: State = State.ANY, part: slice | None = None) -> list[int]:
        rows = self._rows.c
        wanted = {
            State.ANY: sa.true(),
            State.UNFINISHED: ~rows.finished,
            State.CONFLICTED: rows.conflicts > 0,
            State.FINISHED: rows.finished,
        }[state]
        query = sa.select(rows.id).where(wanted).order_by(ByCodePoint(rows.name))
        with self._database.reading() as connection:
            return list(connection.scalars(query.slice(part.start, part.stop) if part else query))


def document_names(database: Database, search: str = "") -> list[tuple[int, str]]:
    """List the number and the name of each document that is not removed, by name."""
    query = sa.select(documents.c.id, documents.c.name).where(~documents.c.removed, *holding_words(search))
    with database.reading() as connection:
        return [
            (row.id, row.name) for row in connection.execute(query.order_by(ByCodePoint(documents.c.name)))
        ]


def last_left(database: Database, owner: str, *, or_unassigned: bool = False) -> int | None:
    """The unfinished document that someone edited last: one of their own, or perhaps one that nobody was given."""
    is_theirs = sa.and_(progress.c.person == owner, sa.exists().where(ASSIGNEES_PROGRESS))
    is_nobodys = sa.and_(progress.c.person == SOLE_ANNOTATOR, ~IS_ASSIGNED)
    query = (
        sa.select(progress.c.document)
        .join(documents)
        .where(progress.c.edited_at.is_not(None), ~progress.c.finished, ~documents.c.removed)
        .where(is_theirs | is_nobodys if or_unassigned else is_theirs)
        .order_by(progress.c.edited_at.desc())
        .limit(1)
    )
    with database.reading() as connection:
        number: int | None = connection.scalar(query)
    return number


def _assigned_to(owner: str) -> sa.Select[int, str, bool, int, bool]:
    columns = progress.c.finished, progress.c.conflicts, sa.true().label("assigned")
    return (
        sa.select(documents.c.id, documents.c.name, *columns)
        .select_from(documents.join(assignments).join(progress, ASSIGNEES_PROGRESS))
        .where(assignments.c.person == owner)
    )


def _as_a_whole() -> sa.Select[int, str, bool, int, bool]:
    own, merged = progress.alias(), progress.alias()
    team = (
        sa.select(
            assignments.c.document,
            sa.func.count().label("people"),
            sa.func.count().filter(progress.c.finished).label("finished"),
            sa.func.sum(progress.c.conflicts).label("conflicts"),
        )
        .join(progress, ASSIGNEES_PROGRESS)
        .group_by(assignments.c.document)
        .subquery()
    )
    is_assigned = team.c.people.is_not(None)
    is_merged = merged.c.document.is_not(None)
    is_done_alone = (team.c.people == 1) & (team.c.finished == 1)
    finished = sa.case((is_merged, merged.c.finished), (is_assigned, is_done_alone), else_=own.c.finished)
    conflicts = sa.case(
        (is_merged, merged.c.conflicts), (is_assigned, team.c.conflicts), else_=own.c.conflicts
    )
    columns = finished.label("finished"), conflicts.label("conflicts"), is_assigned.label("assigned")
    return sa.select(documents.c.id, documents.c.name, *columns).select_from(
        documents.join(own, (own.c.document == documents.c.id) & (own.c.person == SOLE_ANNOTATOR))
        .outerjoin(merged, (merged.c.document == documents.c.id) & (merged.c.person == ADJUDICATION))
        .outerjoin(team, team.c.document == documents.c.id)
    )
