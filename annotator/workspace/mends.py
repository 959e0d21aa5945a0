"""The record of each change to many documents, by which it can be undone as one."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from annotator.workspace.corpus_index import LogName
from annotator.workspace.database import Database
from annotator.workspace.schema import mends


@dataclass(frozen=True, slots=True)
class MendRecord:
    """This says what someone asked for, and what came of it."""

    id: str
    made_at: float
    description: str
    outcome: str
    """It is empty while the change is being made, and if that was cut short."""
    undone: bool


class Mends:
    """These are one person's changes in bulk."""

    def __init__(self, database: Database, person: str) -> None:
        self._database, self._person = database, person

    def begin(self, mend: str, description: str, logs: Sequence[LogName]) -> None:
        """Record a change before any of its edits, so that it can be undone however far it gets."""
        row = {"id": mend, "person": self._person, "made_at": time.time(), "description": description}
        with self._database.writing() as connection:
            if connection.scalar(sa.select(mends.c.id).filter_by(id=mend)) is None:
                connection.execute(mends.insert(), row | {"outcome": "", "undone": False, "logs": logs})

    def end(self, mend: str, outcome: str, *, undone: bool = False) -> None:
        """The first outcome of making a change stands, and so does the first of undoing it."""
        is_open = ~mends.c.undone if undone else mends.c.outcome == ""
        own = mends.update().filter_by(id=mend, person=self._person).where(is_open)
        with self._database.writing() as connection:
            connection.execute(own, {"outcome": outcome, "undone": undone})

    def logs(self, mend: str) -> list[LogName]:
        query = sa.select(mends.c.logs).filter_by(id=mend, person=self._person, undone=False)
        with self._database.reading() as connection:
            return [(number, owner) for number, owner in connection.scalar(query) or ()]

    def latest(self, most: int) -> list[MendRecord]:
        columns = mends.c.id, mends.c.made_at, mends.c.description, mends.c.outcome, mends.c.undone
        query = sa.select(*columns).filter_by(person=self._person).order_by(mends.c.made_at.desc())
        with self._database.reading() as connection:
            return [MendRecord(*row) for row in connection.execute(query.limit(most))]
