"""Reading and writing a workspace's documents, edits and settings."""

import hashlib
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from annotator.editing.edits import Edit
from annotator.errors import WorkspaceError
from annotator.files import as_unicode
from annotator.text.searching import APOSTROPHES, phrases_in
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import Scheme
from annotator.workspace import schemes
from annotator.workspace.columns import ByCodePoint, holds, one_of
from annotator.workspace.database import Database
from annotator.workspace.records import ADJUDICATION, SOLE_ANNOTATOR, Listing, Progress, Settings
from annotator.workspace.schema import (
    IS_ASSIGNED,
    contents,
    documents,
    doubts,
    edits,
    originals,
    progress,
    settings,
    versions,
)
from annotator.workspace.scheme_versions import SchemeVersion, Succession

# Building a statement takes longer than running it, so those that each key press needs are built once.
_NEWS = (
    sa.select(edits.c.record)
    .filter_by(document=sa.bindparam("document"), person=sa.bindparam("person"))
    .where(edits.c.position >= sa.bindparam("revision"))
    .order_by(edits.c.position)
)
_NEW_EDIT, _ALL_SETTINGS = edits.insert(), settings.select()
_NEW_PROGRESS = progress.update().filter_by(document=sa.bindparam("number"), person=sa.bindparam("owner"))
_LISTED = [documents.c[field.name] for field in fields(Listing) if field.name in documents.c]
_LISTINGS = (
    sa.select(*_LISTED, *(progress.c[field.name] for field in fields(Progress)), progress.c.edited_at)
    .join(progress)
    .where(progress.c.person == sa.bindparam("owner"))
    .order_by(ByCodePoint(documents.c.name))
)
_ONE_LISTING = _LISTINGS.where(documents.c.id == sa.bindparam("number"))


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Log:
    """This is the handle to one owner's edits to one document, inside one transaction."""

    def __init__(self, connection: sa.Connection, document: int, owner: str) -> None:
        self.connection, self.document, self.owner = connection, document, owner
        self._key = {"document": document, "person": owner}

    def since(self, revision: int) -> list[Edit]:
        records = self.connection.scalars(_NEWS, self._key | {"revision": revision})
        return [Edit.from_json(record) for record in records]

    def with_times(self) -> list[tuple[float, Edit]] | None:
        """Return each edit with the time at which it was saved, or None for imported work, which has no timing."""
        if self.connection.scalar(sa.select(versions.c.document).filter_by(**self._key)) is not None:
            return None
        query = sa.select(edits.c.made_at, edits.c.record).filter_by(**self._key).order_by(edits.c.position)
        return [(made_at, Edit.from_json(record)) for made_at, record in self.connection.execute(query)]

    def append(self, edit: Edit, position: int) -> None:
        row = {"position": position, "id": edit.id, "made_at": time.time(), "record": edit.to_json()}
        self.connection.execute(_NEW_EDIT, self._key | row)

    def note_progress(self, summary: Progress, *, edited: bool) -> None:
        values = asdict(summary) | ({"edited_at": time.time()} if edited else {})
        log = {"number": self.document, "owner": self.owner}
        if not self.connection.execute(_NEW_PROGRESS, log | values).rowcount and edited:
            self.connection.execute(progress.insert(), self._key | values)

    def note_spans(self, document: Document) -> None:
        """Count them anew for the list of documents, unless that would tell others about an annotator's work."""
        if self.owner == SOLE_ANNOTATOR:
            own = documents.update().where(documents.c.id == self.document, ~IS_ASSIGNED)
            self.connection.execute(own, _counts(document))


class DocumentStore:
    """A document store finds, adds and removes documents, inside one transaction."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection

    def names(self) -> list[str]:
        return list(self.connection.scalars(sa.select(documents.c.name)))

    def with_content(self, content: bytes) -> list[Listing]:
        return _listings(self.connection, documents.c.digest == digest_of(content))

    def unedited_export(self, name: str, content: bytes) -> list[Listing]:
        """The document of this name if these are its stored bytes, which for a tagged one were not imported."""
        same = sa.exists().where(contents.c.document == documents.c.id, contents.c.content == content)
        return _listings(self.connection, documents.c.name == name, same)

    def add(
        self,
        name: str,
        document: Document,
        location: Path | None,
        summary: Progress,
        untagged: bytes | None = None,
    ) -> int:
        """`with_content` will find it by `untagged`, if given, so that another tagger's draft is no new story."""
        row = {
            "name": name,
            "digest": digest_of(untagged or document.content),
            "location": as_unicode(location) if location else None,
            "title": document.title,
            **_counts(document),
            "imported_at": time.time(),
            "removed": False,
        }
        # SQLite has RETURNING only since 3.35.
        key = self.connection.execute(documents.insert(), row).inserted_primary_key
        assert key is not None
        number: int = key.id
        searchable = " ".join([name, *document.text.split()]).casefold()
        self.connection.execute(
            contents.insert(), {"document": number, "searchable": searchable, "content": document.content}
        )
        self.connection.execute(
            progress.insert(), {"document": number, "person": SOLE_ANNOTATOR, **asdict(summary)}
        )
        return number

    def keep_original(
        self, number: int, files: Iterable[tuple[str, bytes]], owner: str = SOLE_ANNOTATOR
    ) -> None:
        """Keep the files of another format from which a document, or one owner's version of it, was converted."""
        for name, content in files:
            row = {"document": number, "person": owner, "name": as_unicode(name)}
            if not self.connection.scalar(sa.select(sa.func.count()).select_from(originals).filter_by(**row)):
                self.connection.execute(originals.insert(), row | {"content": content})

    def set_removed(self, numbers: Iterable[int], removed: bool) -> None:
        """A removed document keeps its bytes and its log, so that it can be restored."""
        for number in numbers:
            self.connection.execute(documents.update().where(documents.c.id == number), {"removed": removed})

    def set_any_language(self, number: int, wanted: bool) -> None:
        """Say whether the English models are used on a document, and forget how unsure they were of it."""
        self.connection.execute(documents.update().where(documents.c.id == number), {"any_language": wanted})
        self.connection.execute(doubts.delete().where(doubts.c.document == number))


class Workspace:
    """A workspace holds people's work, in a folder or in the PostgreSQL database at `url`.

    The folder is made if it is missing. With a `url`, it holds only copies of rounds' models.
    """

    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.folder = folder
        self.database = Database(folder, url)
        self.place = self.database.place
        """Where the work is, fit to show: the folder, or the database's address without its password."""

    def close(self) -> None:
        self.database.close()

    @cached_property
    def id(self) -> str:
        """The id is random, so that a browser never sends one workspace the edits that it held for another."""
        with self.database.reading() as connection:
            return str(_stored_settings(connection)["id"])

    def settings(self, base: Scheme | None = None) -> Settings:
        """With a `base`, return the settings as they would be under that scheme."""
        with self.database.reading() as connection:
            return read_settings(connection, base)

    def change_settings(self, **changed: object) -> None:
        with self.database.writing() as connection:
            write_settings(connection, changed)

    def update_scheme(self, change: Callable[[Scheme], Scheme]) -> None:
        """Edit the scheme's guidelines or its table of pairs, in one transaction."""
        with self.database.writing() as connection:
            schemes.update_scheme(connection, change)

    def adopt_scheme(self, supplied: Scheme) -> Succession:
        """Store another scheme, which inherits edited guidelines and imported pairs. No progress is counted."""
        with self.database.writing() as connection:
            return schemes.adopt_scheme(connection, supplied)

    def plan_succession(self, supplied: Scheme) -> Succession:
        """Return what `adopt_scheme` would, and store nothing."""
        with self.database.reading() as connection:
            return schemes.plan_succession(connection, supplied)

    def scheme_versions(self) -> Iterator[tuple[float, SchemeVersion]]:
        """Yield every version of the scheme, the latest first, with the time at which it was stored."""
        with self.database.reading() as connection:
            yield from schemes.versions(connection)

    def listings(
        self,
        *,
        search: str = "",
        removed: bool = False,
        owner: str = SOLE_ANNOTATOR,
        among: Collection[int] | None = None,
    ) -> list[Listing]:
        """List the documents by name, with one owner's progress. Each must hold every word of `search`."""
        conditions = [documents.c.removed == removed, *holding_words(search), *one_of(documents.c.id, among)]
        with self.database.reading() as connection:
            return _listings(connection, *conditions, owner=owner)

    def listing(self, number: int) -> Listing | None:
        with self.database.reading() as connection:
            row = connection.execute(_ONE_LISTING, {"number": number, "owner": SOLE_ANNOTATOR}).first()
        return _listing(row) if row else None

    def allows_any_language(self, number: int) -> bool:
        """Tell whether the English models are used on a document even if it is not English."""
        with self.database.reading() as connection:
            return bool(
                connection.scalar(sa.select(documents.c.any_language).where(documents.c.id == number))
            )

    def source(self, number: int, owner: str | None = None) -> tuple[str, bytes]:
        """Return a document's name, and its imported bytes or those from which the owner's log starts."""
        theirs = sa.select(versions.c.content).filter_by(document=number, person=owner).scalar_subquery()
        content = sa.func.coalesce(theirs, contents.c.content).label("content")
        query = (
            sa.select(documents.c.name, content)
            .join_from(documents, contents)
            .where(documents.c.id == number)
        )
        with self.database.reading() as connection:
            row = connection.execute(query).first()
        if row is None:
            raise WorkspaceError(f"{self.place}: the workspace has no document number {number}.")
        return row.name, row.content

    def originals(self, number: int) -> list[tuple[str, str, bytes]]:
        """List the files that a document was converted from, each as its owner, its name and its bytes."""
        query = sa.select(originals.c.person, originals.c.name, originals.c.content).filter_by(
            document=number
        )
        with self.database.reading() as connection:
            return sorted((row.person, row.name, row.content) for row in connection.execute(query))

    def converted(self) -> set[int]:
        """Return the numbers of the documents that have originals."""
        with self.database.reading() as connection:
            return set(connection.scalars(sa.select(originals.c.document).distinct()))

    def logs(self) -> list[tuple[int, str]]:
        """List every log, as the number of its document and its owner."""
        with self.database.reading() as connection:
            rows = connection.execute(sa.select(progress.c.document, progress.c.person))
            return [(row.document, row.person) for row in rows]

    def locations(self) -> set[str]:
        """Return every path on disk from which something was imported."""
        with self.database.reading() as connection:
            found = connection.scalars(
                sa.union(sa.select(documents.c.location), sa.select(versions.c.location))
            )
            return set(filter(None, found))

    def finished_logs(self) -> Iterator[list[tuple[float, Edit]]]:
        """The log of each document that someone finished here, with the time at which each edit was saved."""
        theirs = sa.and_(progress.c.document == edits.c.document, progress.c.person == edits.c.person)
        imported = sa.exists().where(
            versions.c.document == edits.c.document, versions.c.person == edits.c.person
        )
        query = (
            sa.select(edits.c.document, edits.c.person, edits.c.made_at, edits.c.record)
            .select_from(edits.join(documents).join(progress, theirs))
            .where(progress.c.finished, ~documents.c.removed, edits.c.person != ADJUDICATION, ~imported)
            .order_by(edits.c.document, ByCodePoint(edits.c.person), edits.c.position)
        )
        with self.database.reading() as connection:
            for _, rows in groupby(connection.execute(query), key=lambda row: row[:2]):
                yield [(row.made_at, Edit.from_json(row.record)) for row in rows]

    @contextmanager
    def documents(self, *, write: bool = True) -> Iterator[DocumentStore]:
        with self.database.writing() if write else self.database.reading() as connection:
            yield DocumentStore(connection)

    @contextmanager
    def log(self, document: int, *, write: bool = False, owner: str = SOLE_ANNOTATOR) -> Iterator[Log]:
        with self.database.writing() if write else self.database.reading() as connection:
            yield Log(connection, document, owner)


def holding_words(search: str) -> Iterator[sa.ColumnElement[bool]]:
    """Yield a condition for each word or quoted phrase of a search."""
    for phrase in phrases_in(search):
        text: sa.ColumnElement[str] = contents.c.searchable
        for apostrophe in APOSTROPHES if "'" in phrase else ():
            text = sa.func.replace(text, apostrophe, "'")
        yield documents.c.id.in_(sa.select(contents.c.document).where(holds(text, phrase)))


def _counts(document: Document) -> dict[str, int]:
    kinds = [mention.kind for mention in document.mentions.values()]
    return {
        "events": kinds.count(Kind.EVENT),
        "times": kinds.count(Kind.TIME),
        "warnings": len(document.warnings),
    }


def _stored_settings(connection: sa.Connection) -> dict[str, Any]:
    return {name: value for name, value in connection.execute(_ALL_SETTINGS)}  # noqa: C416


def read_settings(connection: sa.Connection, base: Scheme | None = None) -> Settings:
    stored = _stored_settings(connection)
    chosen = {field.name: stored[field.name] for field in fields(Settings) if field.name in stored}
    return Settings(**chosen, base=base or schemes.stored_scheme(connection))


def write_settings(connection: sa.Connection, changed: Mapping[str, object]) -> None:
    connection.execute(settings.delete().where(settings.c.name.in_(changed)))
    connection.execute(settings.insert(), [{"name": name, "value": value} for name, value in changed.items()])


def _listings(
    connection: sa.Connection, *conditions: sa.ColumnElement[bool], owner: str = SOLE_ANNOTATOR
) -> list[Listing]:
    return [_listing(row) for row in connection.execute(_LISTINGS.where(*conditions), {"owner": owner})]


def _listing(row: Sequence[Any]) -> Listing:
    return Listing(*row[: len(_LISTED)], Progress(*row[len(_LISTED) : -1]), row[-1])  # type: ignore[call-arg]
