"""How unsure a model is of each unfinished document."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from annotator.workspace.records import SOLE_ANNOTATOR
from annotator.workspace.schema import IS_ASSIGNED, documents, doubts, progress
from annotator.workspace.store import Workspace

_UNFINISHED = ~documents.c.removed, ~progress.c.finished, progress.c.person == SOLE_ANNOTATOR, ~IS_ASSIGNED


@dataclass(frozen=True, slots=True)
class DocumentDoubt:
    """This says how unsure a model is of its proposals for one document."""

    document: int
    proposals: int
    mistakes: float
    """How many of the proposals the model expects to be wrong."""


def note_doubt(workspace: Workspace, model: str, doubt: DocumentDoubt) -> None:
    with workspace.database.writing() as connection:
        connection.execute(doubts.delete().where(doubts.c.document == doubt.document))
        connection.execute(doubts.insert(), {"model": model, **asdict(doubt)})


def count_read(workspace: Workspace, model: str) -> tuple[int, int]:
    """Count the unfinished, unassigned documents that this model has read, and all of them."""
    with workspace.database.reading() as connection:
        read, total = connection.execute(
            _unfinished(model, sa.func.count(doubts.c.document), sa.func.count())
        ).one()
    return read, total


def unread(workspace: Workspace, model: str, most: int) -> list[int]:
    """List documents that the model has not read. The order is by digest, so the first are a fair sample."""
    query = _unfinished(model, documents.c.id).where(doubts.c.document.is_(None))
    with workspace.database.reading() as connection:
        return list(connection.scalars(query.order_by(documents.c.digest).limit(most)))


def most_doubted(
    workspace: Workspace, model: str, doubt: Callable[[Any, Any], Any], most: int
) -> list[DocumentDoubt]:
    """`doubt` is arithmetic on mistakes and proposals. It is given the columns, so the database sorts."""
    query = (
        _unfinished(model, documents.c.id, doubts.c.proposals, doubts.c.mistakes)
        .where(doubts.c.proposals > 0)
        .order_by(doubt(doubts.c.mistakes, doubts.c.proposals).desc(), documents.c.digest)
    )
    with workspace.database.reading() as connection:
        return [DocumentDoubt(*row) for row in connection.execute(query.limit(most))]


def _unfinished(model: str, *columns: sa.ColumnElement[Any]) -> sa.Select[*tuple[Any, ...]]:
    by_model = sa.and_(doubts.c.document == documents.c.id, doubts.c.model == model)
    return (
        sa.select(*columns)
        .select_from(documents.join(progress).outerjoin(doubts, by_model))
        .where(*_UNFINISHED)
    )
