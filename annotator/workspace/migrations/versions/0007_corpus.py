"""The index of the corpus, which starts empty and is filled on first use, and the record of changes in bulk."""

import sqlalchemy as sa
from alembic import op

from annotator.workspace.columns import Text

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "corpus_versions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("document", sa.Integer, sa.ForeignKey("documents.id"), nullable=False),
        sa.Column("person", Text, nullable=False),
        sa.Column("edited_at", sa.Float),
        sa.Column("reading", sa.String(64), nullable=False),
        sa.Column("model", Text),
        sa.Column("counts", sa.JSON, nullable=False),
        sa.Column("cases", sa.JSON, nullable=False),
        sa.Column("opinions", sa.JSON),
        sa.UniqueConstraint("document", "person"),
    )
    op.create_table(
        "corpus_postings",
        sa.Column("version", sa.Integer, sa.ForeignKey("corpus_versions.id"), primary_key=True),
        sa.Column("spans", sa.Boolean, primary_key=True),
        sa.Column("names", sa.JSON, nullable=False),
        sa.Column("terms", Text, nullable=False),
    )
    op.create_table(
        "mends",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("person", Text, nullable=False),
        sa.Column("made_at", sa.Float, nullable=False),
        sa.Column("description", Text, nullable=False),
        sa.Column("outcome", Text, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("logs", sa.JSON, nullable=False),
    )
