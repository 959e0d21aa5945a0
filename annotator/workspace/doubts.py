"""How unsure a model is of each unfinished document."""

from dataclasses import asdict, dataclass

import sqlalchemy as sa

from annotator.workspace.schema import assignments, documents, doubts, progress
from annotator.workspace.store import SOLE_ANNOTATOR, Workspace

_ASSIGNED = sa.exists().where(assignments.c.document == documents.c.id)
_UNFINISHED = ~documents.c.removed, ~progress.c.finished, progress.c.person == SOLE_ANNOTATOR, ~_ASSIGNED


@dataclass(frozen=True, slots=True)
class Outlook:
    document: int
    proposals: int
    mistakes: float
    """How many of the proposals the model expects to be wrong."""


def note_outlook(workspace: Workspace, model: str, outlook: Outlook) -> None:
    with workspace.database.writing() as connection:
        connection.execute(doubts.delete().where(doubts.c.document == outlook.document))
        connection.execute(doubts.insert(), {"model": model, **asdict(outlook)})


def outlooks(workspace: Workspace, model: str) -> dict[int, Outlook | None]:
    """For each unfinished document that is not assigned; None where this model has not looked at it."""
    by_model = sa.and_(doubts.c.document == documents.c.id, doubts.c.model == model)
    query = (
        sa.select(documents.c.id, doubts.c.proposals, doubts.c.mistakes)
        .select_from(documents.join(progress).outerjoin(doubts, by_model))
        .where(*_UNFINISHED)
        .order_by(documents.c.digest)
    )
    with workspace.database.reading() as connection:
        rows = connection.execute(query).all()
    return {row.id: None if row.proposals is None else Outlook(*row) for row in rows}
