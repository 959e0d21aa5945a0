"""A whole workspace in one file, from either database and to either.

A backup is a zip archive around a SQLite workspace that holds its rounds' models. So it has a checksum, and the
migrations that open an old workspace open an old backup too.
"""

import json
import os
import shutil
import tempfile
import zipfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from annotator.errors import InputError, OutputError, TlinkerError, WorkspaceError
from annotator.files import unwritable
from annotator.workspace import schema
from annotator.workspace.database import Database
from annotator.workspace.packing import ZIP_ERRORS, pack, scratch_folder
from annotator.workspace.rounds import Rounds, round_name, store_model
from annotator.workspace.schemes import holds_own_scheme, versions
from annotator.workspace.sqlite import FILE_NAME
from annotator.workspace.store import Workspace
from annotator.workspace.stored_files import without_content

FORMAT = 1
MANIFEST = "tlinker-backup.json"
_NOT_KEPT = schema.round_status, schema.corpus_versions, schema.corpus_postings
_TABLES = [table for table in schema.metadata.sorted_tables if table not in _NOT_KEPT]
_CHOICES = schema.settings, schema.schemes
_LARGE_ROWS = schema.round_models, schema.stored_files, schema.schemes
_ROWS_AT_ONCE = 500
_DAMAGED = "this backup is damaged or cut short, so nothing was restored. Copy it again, or use another."


@dataclass(frozen=True, slots=True)
class Inventory:
    documents: int
    edits: int
    people: int
    rounds: int
    responses: int
    missing_models: tuple[int, ...]
    """The rounds whose folders had been deleted."""
    missing_files: int
    """This many of the large files that rounds refer to had been deleted or altered."""
    scheme: str | None
    """The scheme's name, if one was ever stored."""


class _Copy(Database):
    """The database that becomes a backup. A fault of its disk is no fault of the workspace."""

    def __init__(self, scratch: Path, backup: Path) -> None:
        self._backup = backup
        super().__init__(scratch)

    def _failure(self, error: BaseException | None) -> TlinkerError:
        return OutputError(
            f"{self._backup}: cannot be written ({error}). Free some space or choose another disk: "
            "it needs room for an uncompressed copy. The workspace is unharmed."
        )


def back_up(workspace: Workspace, target: Path, *, replace: bool = False) -> Inventory:
    """Copy the workspace as it is at one moment, while others go on writing. The file is whole or absent."""
    try:
        _check_target(target, replace)
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(target.parent, "tlinker-unfinished-backup-") as scratch:
            with closing(_Copy(scratch, target)) as copy:
                inventory = _copy_out(workspace, copy)
            _write_archive(scratch / FILE_NAME, scratch / "archive")
            _check_target(target, replace)
            (scratch / "archive").replace(target)
    except OSError as error:
        raise unwritable(target, error) from error
    return inventory


@contextmanager
def opened_backup(path: Path) -> Iterator[Database]:
    """A temporary copy of a backup's database, checked and brought up to today's schema."""
    with scratch_folder(Path(tempfile.gettempdir()), "tlinker-unfinished-restore-") as scratch:
        _extract(path, scratch)
        try:
            database = Database(scratch)
        except WorkspaceError as error:
            raise InputError(str(path), _DAMAGED) from error
        with closing(database):
            with database.reading() as connection:
                if not _holds_work(connection):
                    raise InputError(str(path), _DAMAGED)
            yield database


def restore(backup: Database, workspace: Workspace) -> Inventory:
    """Fill an empty workspace, in one transaction."""
    with workspace.database.writing() as target:
        if _holds_work(target):
            raise WorkspaceError(
                f"{workspace.place}: there is already work here, so nothing was restored. "
                "Restore into a new folder or an empty database."
            )
        _copy(backup, target)
        for table in _TABLES:
            if table.autoincrement_column is not None:
                workspace.database.backend.continue_numbering(target, table.autoincrement_column)
        return _inventory(target)


def _check_target(target: Path, replace: bool) -> None:
    if not target.exists():
        return
    if not _is_backup(target):
        raise OutputError(f"{target}: this exists and is not a backup, so it is left alone. Name a new file.")
    if not replace:
        raise OutputError(f"{target}: there is already a backup here. Name a new file, or give --replace.")


def _is_backup(path: Path) -> bool:
    """By the name of its first member, which even a truncated one has."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        start = stream.read(100)
    return start.startswith(b"PK") and MANIFEST.encode() in start


def _copy_out(workspace: Workspace, copy: Database) -> Inventory:
    with copy.writing() as target:
        _copy(workspace.database, target)
        if not _holds_work(target):
            raise WorkspaceError(
                f"{workspace.place}: this workspace is empty, so no backup was made. "
                "Name another with --workspace or --database."
            )
        # A round's folder is complete before the round is recorded, and never changes.
        rounds = Rounds(workspace)
        for number in _without_models(target):
            if (folder := rounds.folder / round_name(number)).is_dir():
                store_model(target, number, pack(folder))
        rounds.store.copy_into(target)
        return _inventory(target)


def _write_archive(database: Path, path: Path) -> None:
    made_at = datetime.now(UTC).isoformat(timespec="seconds")
    # It holds participants' answers, so only its owner may read it.
    path.touch(0o600)
    with path.open("wb") as stream:
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(
                MANIFEST, json.dumps({"format": FORMAT, "schema": schema.REVISION, "made_at": made_at})
            )
            archive.write(database, FILE_NAME)
        stream.flush()
        os.fsync(stream.fileno())


def _extract(path: Path, folder: Path) -> None:
    try:
        path.stat()
        if not _is_backup(path):
            raise InputError(str(path), "this is not a backup. Give a file that `tlinker backup` wrote.")
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT or manifest["schema"] > schema.REVISION:
                raise InputError(
                    str(path), "a newer tlinker made this backup. Upgrade tlinker to restore it."
                )
            with archive.open(FILE_NAME) as packed, (folder / FILE_NAME).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
    except (*ZIP_ERRORS, KeyError, TypeError) as error:
        raise InputError(str(path), _DAMAGED) from error
    except OSError as error:
        raise InputError(
            str(path),
            f"it cannot be unpacked ({error.strerror}). Check the file, and that {folder.parent} has space.",
        ) from error


def _holds_work(connection: sa.Connection) -> bool:
    """The choice of a preset is no more work than a setting is, but a project's own scheme or guidelines are."""
    tables = (table for table in _TABLES if table not in _CHOICES)
    has_rows = any(connection.scalar(sa.select(sa.exists(table.select()))) for table in tables)
    return has_rows or holds_own_scheme(connection)


def _copy(source: Database, target: sa.Connection) -> None:
    for choices in _CHOICES:
        target.execute(choices.delete())
    with closing(_batches(source)) as batches:
        for table, rows in batches:
            target.execute(table.insert(), rows)


def _batches(source: Database) -> Generator[tuple[sa.Table, list[dict[str, Any]]], None, None]:
    """Every row at one moment. As this is a generator, the source is never blamed for the target's errors."""
    with source.snapshot() as connection:
        for table in _TABLES:
            size = 1 if table in _LARGE_ROWS else _ROWS_AT_ONCE
            with connection.execute(table.select().execution_options(yield_per=size)) as result:
                for rows in result.mappings().partitions():
                    yield table, [dict(row) for row in rows]


def _without_models(connection: sa.Connection) -> tuple[int, ...]:
    number = schema.rounds.c.number
    stored = sa.select(schema.round_models.c.round)
    return tuple(connection.scalars(sa.select(number).where(number.not_in(stored)).order_by(number)))


def _inventory(connection: sa.Connection) -> Inventory:
    tables = schema.documents, schema.edits, schema.people, schema.rounds, schema.responses
    counts = {
        table.name: connection.execute(sa.select(sa.func.count()).select_from(table)).scalar_one()
        for table in tables
    }
    scheme = next((version.name for _, version in versions(connection)), None)
    missing_files = len(without_content(connection))
    return Inventory(
        **counts, missing_models=_without_models(connection), missing_files=missing_files, scheme=scheme
    )
