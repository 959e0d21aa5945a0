"""Marker-choice studies, their participants and their responses."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "studies",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("design", sa.JSON, nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
        sa.Column("withdrawn", sa.Integer, nullable=False),
    )
    op.create_table(
        "participants",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("study", sa.String(32), sa.ForeignKey("studies.id"), nullable=False),
        sa.Column("key", sa.String(64), nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("platform_id", "consent", "stage")),
        sa.Column("native", sa.Boolean),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("questionnaire", "turns")),
        sa.Column("answered", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Float, nullable=False) for name in ("started_at", "active_at")),
        sa.UniqueConstraint("study", "key"),
    )
    op.create_table(
        "responses",
        sa.Column("participant", sa.String(32), sa.ForeignKey("participants.id"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("marker", sa.Text, nullable=False),
        sa.Column("milliseconds", sa.Integer, nullable=False),
        sa.Column("answered_at", sa.Float, nullable=False),
    )
