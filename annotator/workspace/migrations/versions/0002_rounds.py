"""Retraining rounds, and how much the model doubts each document."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "rounds",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("record", sa.JSON, nullable=False),
    )
    op.create_table(
        "doubts",
        sa.Column("document", sa.Integer, sa.ForeignKey("documents.id"), primary_key=True),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("proposals", sa.Integer, nullable=False),
        sa.Column("mistakes", sa.Float, nullable=False),
    )
