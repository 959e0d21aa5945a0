"""The tables as they are now. A change here needs a migration, and a test holds the two together."""

import sqlalchemy as sa

from annotator.workspace.columns import Text

REVISION = "0007"
metadata = sa.MetaData()

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", Text, nullable=False, unique=True),
    sa.Column("digest", sa.String(64), nullable=False, index=True),
    sa.Column("location", Text),
    sa.Column("title", Text, nullable=False),
    sa.Column("events", sa.Integer, nullable=False),
    sa.Column("times", sa.Integer, nullable=False),
    sa.Column("warnings", sa.Integer, nullable=False),
    sa.Column("imported_at", sa.Float, nullable=False),
    sa.Column("removed", sa.Boolean, nullable=False),
    sa.Column("any_language", sa.Boolean, nullable=False, server_default=sa.false()),
)
# Apart from `documents`, so that listing them reads no content.
contents = sa.Table(
    "contents",
    metadata,
    sa.Column("document", sa.ForeignKey("documents.id"), primary_key=True),
    sa.Column("searchable", Text, nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
# In this and the following tables, `person` holds the owner of a log.
# These are the files of another format from which a document, or a person's version of it, was converted.
originals = sa.Table(
    "originals",
    metadata,
    sa.Column("document", sa.ForeignKey("documents.id"), primary_key=True),
    sa.Column("person", Text, primary_key=True),
    sa.Column("name", Text, primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
edits = sa.Table(
    "edits",
    metadata,
    sa.Column("document", sa.ForeignKey("documents.id"), primary_key=True),
    sa.Column("person", Text, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("id", Text, nullable=False, unique=True),
    sa.Column("made_at", sa.Float, nullable=False),
    sa.Column("record", sa.JSON, nullable=False),
)
# Derived from the log, and kept only so that the list of documents is quick.
progress = sa.Table(
    "progress",
    metadata,
    sa.Column("document", sa.ForeignKey("documents.id"), primary_key=True),
    sa.Column("person", Text, primary_key=True),
    sa.Column("links", sa.Integer, nullable=False),
    sa.Column("answered", sa.Integer, nullable=False),
    sa.Column("open", sa.Integer),
    sa.Column("conflicts", sa.Integer, nullable=False),
    sa.Column("finished", sa.Boolean, nullable=False),
    sa.Column("edited_at", sa.Float),
    sa.Column("comments", sa.Integer, nullable=False, server_default="0"),
    sa.Column("basis", Text, nullable=False, server_default=""),
)
schemes = sa.Table(
    "schemes",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("digest", sa.String(64), nullable=False),
    sa.Column("record", Text, nullable=False),
    sa.Column("made_at", sa.Float, nullable=False),
)
settings = sa.Table(
    "settings",
    metadata,
    sa.Column("name", Text, primary_key=True),
    sa.Column("value", sa.JSON, nullable=False),
)
rounds = sa.Table(
    "rounds",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("record", sa.JSON, nullable=False),
)
# A round's folder as a zip archive. On SQLite only a restored round is here; the others are folders.
round_models = sa.Table(
    "round_models",
    metadata,
    sa.Column("round", sa.ForeignKey("rounds.number"), primary_key=True),
    sa.Column("digest", sa.String(64), nullable=False),
    sa.Column("archive", sa.LargeBinary, nullable=False),
)
# The large files that rounds refer to. The content is here when a round's folder is in `round_models`.
stored_files = sa.Table(
    "stored_files",
    metadata,
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column("content", sa.LargeBinary),
)
# At most one row: how far the latest round has got.
round_status = sa.Table("round_status", metadata, sa.Column("record", sa.JSON, nullable=False))
# What the latest model to look at each document made of it. Only a cache.
doubts = sa.Table(
    "doubts",
    metadata,
    sa.Column("document", sa.ForeignKey("documents.id"), primary_key=True),
    sa.Column("model", Text, nullable=False),
    sa.Column("proposals", sa.Integer, nullable=False),
    sa.Column("mistakes", sa.Float, nullable=False),
)
# The index of the corpus: each version of a document as it was at `edited_at`. Only a cache.
corpus_versions = sa.Table(
    "corpus_versions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("document", sa.ForeignKey("documents.id"), nullable=False),
    sa.Column("person", Text, nullable=False),
    sa.Column("edited_at", sa.Float),
    # A digest of the scheme and of the index's own format.
    sa.Column("reading", sa.String(64), nullable=False),
    # The model whose opinions these are.
    sa.Column("model", Text),
    sa.Column("counts", sa.JSON, nullable=False),
    sa.Column("cases", sa.JSON, nullable=False),
    sa.Column("opinions", sa.JSON),
    sa.UniqueConstraint("document", "person"),
)
corpus_postings = sa.Table(
    "corpus_postings",
    metadata,
    sa.Column("version", sa.ForeignKey("corpus_versions.id"), primary_key=True),
    sa.Column("spans", sa.Boolean, primary_key=True),
    sa.Column("names", sa.JSON, nullable=False),
    sa.Column("terms", Text, nullable=False),
)
# Each change to many documents. Its edits are in their logs, with ids that begin with this id.
mends = sa.Table(
    "mends",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("person", Text, nullable=False),
    sa.Column("made_at", sa.Float, nullable=False),
    sa.Column("description", Text, nullable=False),
    sa.Column("outcome", Text, nullable=False),
    sa.Column("undone", sa.Boolean, nullable=False),
    sa.Column("logs", sa.JSON, nullable=False),
)
people = sa.Table(
    "people",
    metadata,
    sa.Column("id", Text, primary_key=True),
    sa.Column("name", Text, nullable=False, unique=True),
    sa.Column("role", Text, nullable=False),
    # The hash of their personal link's token.
    sa.Column("link", sa.String(64), unique=True),
    sa.Column("invited", sa.Boolean, nullable=False),
    sa.Column("created_at", sa.Float, nullable=False),
)
sign_ins = sa.Table(
    "sign_ins",
    metadata,
    sa.Column("cookie", sa.String(64), primary_key=True),
    sa.Column("person", sa.ForeignKey("people.id"), nullable=False),
    sa.Column("made_at", sa.Float, nullable=False),
)
assignments = sa.Table(
    "assignments",
    metadata,
    sa.Column("document", sa.ForeignKey("documents.id"), primary_key=True),
    sa.Column("person", sa.ForeignKey("people.id"), primary_key=True),
    sa.Column("proposals", sa.Boolean, nullable=False),
)
ASSIGNEES_PROGRESS = (progress.c.document == assignments.c.document) & (
    progress.c.person == assignments.c.person
)
IS_ASSIGNED = sa.exists().where(assignments.c.document == documents.c.id)
# A file imported as one person's work. Their log starts from it, and not from the document's own content.
versions = sa.Table(
    "versions",
    metadata,
    sa.Column("document", sa.ForeignKey("documents.id"), primary_key=True),
    sa.Column("person", sa.ForeignKey("people.id"), primary_key=True),
    sa.Column("location", Text),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
studies = sa.Table(
    "studies",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("name", Text, nullable=False, unique=True),
    sa.Column("design", sa.JSON, nullable=False),
    sa.Column("created_at", sa.Float, nullable=False),
    sa.Column("withdrawn", sa.Integer, nullable=False),
)
participants = sa.Table(
    "participants",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("study", sa.ForeignKey("studies.id"), nullable=False),
    # The hash of their cookie, or of their recruiting platform's id.
    sa.Column("key", sa.String(64), nullable=False),
    sa.Column("platform_id", Text, nullable=False),
    # The text that they agreed to, since the researcher may edit it later.
    sa.Column("consent", Text, nullable=False),
    sa.Column("stage", Text, nullable=False),
    sa.Column("native", sa.Boolean),
    sa.Column("questionnaire", sa.JSON, nullable=False),
    sa.Column("turns", sa.JSON, nullable=False),
    sa.Column("answered", sa.Integer, nullable=False),
    sa.Column("started_at", sa.Float, nullable=False),
    sa.Column("active_at", sa.Float, nullable=False),
    sa.UniqueConstraint("study", "key"),
)
responses = sa.Table(
    "responses",
    metadata,
    sa.Column("participant", sa.ForeignKey("participants.id"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("marker", Text, nullable=False),
    sa.Column("milliseconds", sa.Integer, nullable=False),
    sa.Column("answered_at", sa.Float, nullable=False),
)
