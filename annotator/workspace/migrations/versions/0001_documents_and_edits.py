"""Documents, their logs of edits, and settings."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _document() -> sa.Column[int]:
    return sa.Column("document", sa.Integer, sa.ForeignKey("documents.id"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("digest", sa.String(64), nullable=False, index=True),
        sa.Column("location", sa.Text),
        sa.Column("title", sa.Text, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("events", "times", "warnings")),
        sa.Column("imported_at", sa.Float, nullable=False),
        sa.Column("removed", sa.Boolean, nullable=False),
    )
    op.create_table(
        "contents",
        _document(),
        sa.Column("searchable", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "edits",
        _document(),
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("made_at", sa.Float, nullable=False),
        sa.Column("record", sa.JSON, nullable=False),
    )
    op.create_table(
        "progress",
        _document(),
        sa.Column("person", sa.Text, primary_key=True),
        *(
            sa.Column(name, sa.Integer, nullable=name == "open")
            for name in ("links", "answered", "open", "conflicts")
        ),
        sa.Column("finished", sa.Boolean, nullable=False),
        sa.Column("edited_at", sa.Float),
    )
    settings = op.create_table(
        "settings",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.JSON, nullable=False),
    )
    op.bulk_insert(settings, [{"name": "id", "value": str(uuid.uuid4())}])
