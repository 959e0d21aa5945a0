"""When each edit of one person's work was saved."""

import sqlalchemy as sa

from annotator.editing.edits import Edit
from annotator.workspace.database import Database
from annotator.workspace.schema import edits, versions


def timed_log(database: Database, document: int, owner: str) -> list[tuple[float, Edit]] | None:
    """None for work that was imported, which was done elsewhere and has no timing."""
    mine = {"document": document, "person": owner}
    query = sa.select(edits.c.made_at, edits.c.record).filter_by(**mine).order_by(edits.c.position)
    with database.reading() as connection:
        if connection.scalar(sa.select(versions.c.document).filter_by(**mine)) is not None:
            return None
        return [(made_at, Edit.from_json(record)) for made_at, record in connection.execute(query)]
