"""A workspace's retraining rounds: the record of each, and where its model is."""

import os
import re
import shutil
from collections.abc import Collection
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from annotator.errors import WorkspaceError
from annotator.learning.folders import STORE
from annotator.scoring.evaluation import Evaluation
from annotator.workspace.packing import pack, unpack
from annotator.workspace.schema import round_models, round_status, rounds, settings
from annotator.workspace.store import Workspace, digest_of, read_settings, write_settings
from annotator.workspace.stored_files import FileStore

ENOUGH_DOCUMENTS = 20
"""With fewer documents than this, it is too early to tell whether a round is any better."""
_NAME = re.compile(r"round-([1-9][0-9]{0,8})")
_ADDED_MODELS = "added_models"
_STORED_NAMES = {"evaluation": "marks", "rival_evaluation": "rival_marks"}


class Verdict(StrEnum):
    """The verdict says how a round's model compares with the one that was current."""

    NO_WORSE = "no-worse"
    WORSE = "worse"
    TOO_EARLY = "too-early"


@dataclass(frozen=True, slots=True)
class RoundDocument:
    """This counts what one document gave to a round."""

    name: str
    held_out: bool
    links: int
    """The links accepted in bulk are counted here too."""
    in_bulk: int
    rejections: int
    in_conflict: int
    """These pairs were left out."""
    from_file: bool
    """Whether it was given by path, rather than finished in the workspace."""
    spans: int = 0
    """The reviewed events, times and signals, outside sentences that hold an unreviewed one."""


@dataclass(frozen=True, slots=True)
class ProposalCount:
    """This counts the links, or the spans, that two models propose on the held-out documents."""

    new: int
    rival: int

    @property
    def is_halved(self) -> bool:
        """Whether the round's model proposes half as many as the model that was current, or fewer."""
        return self.rival > 0 and 2 * self.new <= self.rival


@dataclass(frozen=True, slots=True)
class SpanOutcome:
    """This records how adjusting the tagger went."""

    learned_from: int
    f1: float | None
    start_f1: float | None
    """These are the scores with and without the adjustment, on the held-out documents' spans and event classes."""
    kept: bool


@dataclass(frozen=True, slots=True)
class Round:
    """The record of one round: what it learned from, and how its model fared against the current one."""

    number: int
    made_at: float
    start: str
    """The name of the model that it adjusts."""
    rival: str
    """The model that was current when it began, as the settings name it."""
    evaluation: Evaluation
    rival_evaluation: Evaluation
    """Both models were evaluated on this round's held-out documents."""
    verdict: Verdict
    documents: tuple[RoundDocument, ...]
    paths: tuple[str, ...]
    spans: SpanOutcome | None = None
    """This is None if the round did not learn from spans."""
    proposed_links: ProposalCount | None = None
    """This is None if no document was held out, or if the scheme lists the pairs, so that no model chooses them."""
    proposed_spans: ProposalCount | None = None
    """This is None if the taggers were not compared."""

    @property
    def halves_proposals(self) -> bool:
        """Such a round becomes current only when a person chooses it."""
        return any(counted and counted.is_halved for counted in (self.proposed_links, self.proposed_spans))

    @property
    def name(self) -> str:
        return round_name(self.number)

    @property
    def taught(self) -> list[RoundDocument]:
        """The documents that it learned from."""
        return [document for document in self.documents if not document.held_out]

    def to_json(self) -> dict[str, Any]:
        return {_STORED_NAMES.get(name, name): value for name, value in asdict(self).items()}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Round":
        parts: dict[str, Any] = {
            **{name: Evaluation(**record[stored]) for name, stored in _STORED_NAMES.items()},
            "verdict": Verdict(record["verdict"]),
            "documents": tuple(RoundDocument(**document) for document in record["documents"]),
            "paths": tuple(record["paths"]),
            "spans": SpanOutcome(**record["spans"]) if record.get("spans") else None,
            **{
                name: ProposalCount(**record[name])
                for name in ("proposed_links", "proposed_spans")
                if record.get(name)
            },
        }
        return cls(**{name: record[name] for name in ("number", "made_at", "start", "rival")}, **parts)


def round_name(number: int) -> str:
    return f"round-{number}"


def round_number(model: str) -> int | None:
    """The number of the round that a model's name stands for, if it is a round's."""
    found = _NAME.fullmatch(model)
    return int(found[1]) if found else None


_ADDED = sa.select(settings.c.value).where(settings.c.name == _ADDED_MODELS)
_NUMBERS = sa.select(rounds.c.number).order_by(rounds.c.number)


def _added_models(connection: sa.Connection) -> list[str]:
    return list(connection.scalar(_ADDED) or ())


def store_model(connection: sa.Connection, number: int, archive: bytes) -> None:
    connection.execute(
        round_models.insert(), {"round": number, "digest": digest_of(archive), "archive": archive}
    )


class Rounds:
    """The rounds of one workspace, and the other models that it can choose."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        on_server = bool(workspace.database.url)
        # Every round's folder lies below the folder that holds the store, which is how its model finds the store.
        home = workspace.folder / ("unpacked" if on_server else "rounds")
        self._unpacked = home if on_server else home / "restored"
        self.folder = home / "new" if on_server else home
        """Where a round writes its model. On SQLite it stays there."""
        self.store = FileStore(home / STORE)

    def locate(self, model: str) -> str:
        """Return what to load for a model of the settings. Rounds go by name, so that a workspace can be moved."""
        return str(self.folder_of(number)) if (number := round_number(model)) else model

    def added_models(self) -> list[str]:
        """Return the folders that have been added as models, less any that have since gone."""
        with self._workspace.database.reading() as connection:
            return [folder for folder in _added_models(connection) if os.access(folder, os.R_OK)]

    def add_model(self, folder: Path) -> None:
        """Make a model's folder the current model, and keep it among the choices from now on."""
        with self._workspace.database.writing() as connection:
            added = list(dict.fromkeys([*_added_models(connection), str(folder)]))
            write_settings(connection, {"model": str(folder), _ADDED_MODELS: added})

    def numbers(self) -> list[int]:
        with self._workspace.database.reading() as connection:
            return list(connection.scalars(_NUMBERS))

    def all(self) -> list[Round]:
        with self._workspace.database.reading() as connection:
            records = connection.scalars(sa.select(rounds.c.record).order_by(rounds.c.number))
            return [Round.from_json(record) for record in records]

    def get(self, number: int) -> Round:
        record = None
        # A number that no round's name could have may be too large for the database.
        if round_number(round_name(number)):
            with self._workspace.database.reading() as connection:
                record = connection.scalar(sa.select(rounds.c.record).where(rounds.c.number == number))
        if record is None:
            raise WorkspaceError(
                f"{self._workspace.place}: there is no round {number}. `tlinker rounds list` shows them."
            )
        return Round.from_json(record)

    def add(self, made: Round, *, promote: bool, stored: Collection[str] = ()) -> None:
        """Record a round whose folder is complete, and the digests of the `stored` files that it refers to.

        It is not promoted over a model that was chosen meanwhile.
        """
        archive = pack(self.folder / made.name) if self._workspace.database.url else None
        with self._workspace.database.writing() as connection:
            connection.execute(rounds.insert(), {"number": made.number, "record": made.to_json()})
            self.store.record(connection, stored)
            if archive:
                store_model(connection, made.number, archive)
                self.store.copy_into(connection)
            if promote and read_settings(connection).model == made.rival:
                write_settings(connection, {"model": made.name})
        if archive:
            shutil.rmtree(self.folder / made.name, ignore_errors=True)

    def discard_unrecorded(self, number: int) -> None:
        """Delete what a round of this number wrote without being recorded. The caller must hold the rounds' lock."""
        if number not in self.numbers():
            shutil.rmtree(self.folder / round_name(number), ignore_errors=True)
        with self._workspace.database.reading() as connection:
            self.store.sweep(connection)

    def folder_of(self, number: int) -> Path:
        """A model that the database holds is unpacked first, under its digest, so that a copy is never stale."""
        wanted = round_models.c.round == number
        with self._workspace.database.reading() as connection:
            self.store.fetch(connection)
            digest: str | None = connection.scalar(sa.select(round_models.c.digest).where(wanted))
            if digest is None:
                return self.folder / round_name(number)
            # A backup may come from anyone, so its digest is not trusted as a name.
            folder = self._unpacked / digest_of(digest.encode())[:16] / round_name(number)
            if not folder.is_dir():
                unpack(
                    connection.execute(sa.select(round_models.c.archive).where(wanted)).scalar_one(), folder
                )
        return folder

    def status(self) -> dict[str, Any]:
        """Return what the latest round last said of itself."""
        with self._workspace.database.reading() as connection:
            return connection.scalar(round_status.select()) or {}

    def note_status(self, status: dict[str, Any]) -> None:
        with self._workspace.database.writing() as connection:
            connection.execute(round_status.delete())
            connection.execute(round_status.insert(), {"record": status})
