"""People, their sign-ins, and the documents that they are given."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "people",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("link", sa.String(64), unique=True),
        sa.Column("invited", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
    )
    op.create_table(
        "sign_ins",
        sa.Column("cookie", sa.String(64), primary_key=True),
        sa.Column("person", sa.Text, sa.ForeignKey("people.id"), nullable=False),
        sa.Column("made_at", sa.Float, nullable=False),
    )
    op.create_table(
        "assignments",
        sa.Column("document", sa.Integer, sa.ForeignKey("documents.id"), primary_key=True),
        sa.Column("person", sa.Text, sa.ForeignKey("people.id"), primary_key=True),
        sa.Column("proposals", sa.Boolean, nullable=False),
    )
    op.create_table(
        "versions",
        sa.Column("document", sa.Integer, sa.ForeignKey("documents.id"), primary_key=True),
        sa.Column("person", sa.Text, sa.ForeignKey("people.id"), primary_key=True),
        sa.Column("location", sa.Text),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.add_column("progress", sa.Column("comments", sa.Integer, nullable=False, server_default="0"))
    op.add_column("progress", sa.Column("basis", sa.Text, nullable=False, server_default=""))
