"""The schemes that a workspace has had, the large files that its rounds refer to, and converted files' originals.

With no row in `schemes`, its scheme is the preset `timeml`.
"""

import sqlalchemy as sa
from alembic import op

from annotator.workspace.columns import Text

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "schemes",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("record", Text, nullable=False),
        sa.Column("made_at", sa.Float, nullable=False),
    )
    op.create_table(
        "stored_files",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("content", sa.LargeBinary),
    )
    op.create_table(
        "originals",
        sa.Column("document", sa.Integer, sa.ForeignKey("documents.id"), primary_key=True),
        sa.Column("person", Text, primary_key=True),
        sa.Column("name", Text, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
