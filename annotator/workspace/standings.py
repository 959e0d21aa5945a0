"""How far a team has got with all its documents, counted and paged by the database."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from annotator.workspace.assignments import Stage
from annotator.workspace.columns import ByCodePoint, holds
from annotator.workspace.database import Database
from annotator.workspace.records import ADJUDICATION
from annotator.workspace.schema import ASSIGNEES_PROGRESS, assignments, documents, people, progress
from annotator.workspace.store import holding_words


@dataclass(frozen=True, slots=True)
class Tally:
    """A tally adds up one person's work over all their documents."""

    name: str
    assigned: int = 0
    begun: int = 0
    """This many are begun and not finished."""
    finished: int = 0
    without_proposals: int = 0
    links: int = 0
    conflicts: int = 0
    """Links and conflicts are counted in the documents that they have begun or finished."""
    comments: int = 0
    edited_at: float | None = None


class Standings:
    """These are the documents that hold each word of `search`, in the order of their names, each at its stage.

    The stages are those of `TeamStatus.stage`, worked out in SQL. A test holds the two together.
    """

    def __init__(self, database: Database, search: str = "", *, to_adjudicate: bool = False) -> None:
        self._database = database
        self._wanted = [~documents.c.removed, *holding_words(search)]
        self._to_adjudicate = to_adjudicate

    def counts(self) -> Counter[Stage]:
        rows = self._staged()
        query = sa.select(rows.c.stage, sa.func.count()).group_by(rows.c.stage)
        with self._database.reading() as connection:
            return Counter({Stage[stage]: number for stage, number in connection.execute(query) if stage})

    def numbers(self, stages: Collection[Stage], part: slice | None = None) -> list[int]:
        rows = self._staged()
        query = sa.select(rows.c.id).where(rows.c.stage.in_([stage.name for stage in stages]))
        query = query.order_by(ByCodePoint(rows.c.name))
        with self._database.reading() as connection:
            return list(connection.scalars(query.slice(part.start, part.stop) if part else query))

    def with_people(self, fewest: int, most: int | None) -> list[int]:
        given = sa.select(sa.func.count()).where(assignments.c.document == documents.c.id).scalar_subquery()
        return self._numbers(
            *([given >= fewest] if fewest else []), *([] if most is None else [given <= most])
        )

    def with_comments(self) -> list[int]:
        return self._numbers(
            documents.c.id.in_(sa.select(progress.c.document).where(progress.c.comments > 0))
        )

    def with_finished_work(self) -> list[int]:
        finished = (
            sa.select(progress.c.document).join(assignments, ASSIGNEES_PROGRESS).where(progress.c.finished)
        )
        return self._numbers(documents.c.id.in_(finished))

    def _numbers(self, *conditions: sa.ColumnElement[bool]) -> list[int]:
        query = (
            sa.select(documents.c.id)
            .where(*self._wanted, *conditions)
            .order_by(ByCodePoint(documents.c.name))
        )
        with self._database.reading() as connection:
            return list(connection.scalars(query))

    def _staged(self) -> sa.Subquery:
        merged = progress.alias()
        # An adjudication's basis is one of these for each person, with spaces between.
        part = progress.c.person + ":" + progress.c.basis
        given = sa.func.count(assignments.c.person)
        finished = sa.func.count().filter(progress.c.finished)
        unchanged = sa.func.count().filter(holds(" " + merged.c.basis + " ", " " + part + " "))
        is_whole = sa.func.sum(sa.func.length(part) + 1) - 1 == sa.func.max(sa.func.length(merged.c.basis))
        is_merged = sa.func.count(merged.c.document) > 0
        cases = [
            (is_merged & (given > 0) & ~((unchanged == given) & is_whole), Stage.STALE),
            (sa.func.count().filter(merged.c.finished) > 0, Stage.ADJUDICATED),
            (is_merged, Stage.ADJUDICATING),
            ((finished == given) & (given > 1), Stage.READY),
        ]
        if not self._to_adjudicate:
            cases += [
                (given == 0, Stage.UNASSIGNED),
                (finished == given, Stage.FINISHED),
                (given > 0, Stage.ANNOTATING),
            ]
        stage = sa.case(*((condition, sa.literal_column(f"'{stage.name}'")) for condition, stage in cases))
        tables = (
            documents.outerjoin(assignments)
            .outerjoin(progress, ASSIGNEES_PROGRESS)
            .outerjoin(merged, (merged.c.document == documents.c.id) & (merged.c.person == ADJUDICATION))
        )
        query = sa.select(documents.c.id, documents.c.name, stage.label("stage")).select_from(tables)
        return query.where(*self._wanted).group_by(documents.c.id).subquery()


def tallies_by_person(database: Database) -> dict[str, Tally]:
    """Return the tally of each person who has any document, by their id."""
    has_begun = progress.c.edited_at.is_not(None)
    counted = has_begun & ~progress.c.finished, has_begun & progress.c.finished, ~assignments.c.proposals
    summed = progress.c.links, progress.c.conflicts, progress.c.comments
    query = (
        sa.select(
            people.c.id,
            people.c.name,
            sa.func.count(),
            *(sa.func.count().filter(condition) for condition in counted),
            *(sa.func.coalesce(sa.func.sum(column).filter(has_begun), 0) for column in summed),
            sa.func.max(progress.c.edited_at),
        )
        .select_from(assignments.join(people).join(documents).join(progress, ASSIGNEES_PROGRESS))
        .where(~documents.c.removed)
        .group_by(people.c.id)
    )
    with database.reading() as connection:
        rows: Iterable[Sequence[Any]] = connection.execute(query)
        return {person: Tally(*figures) for person, *figures in rows}
