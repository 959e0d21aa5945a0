"""Where each participant has got to in one study. Every step is on disk when it returns, and is taken only once."""

import hashlib
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from annotator.study.design import Design
from annotator.study.participants import Stage, Turn
from annotator.workspace.database import Database
from annotator.workspace.schema import participants, responses, studies
from annotator.workspace.studies import delete_participants, new_turns, read_study, stored_turn

_DAY_MILLISECONDS = 86_400_000


@dataclass(frozen=True, slots=True)
class Place:
    """A place says which step of a study one participant has reached."""

    participant: str
    stage: Stage
    answered: int
    total: int
    turn: Turn | None
    active_at: float

    @property
    def ticket(self) -> str:
        """Names the turn on offer without saying anything of it, so that an answer cannot land on another."""
        return hashlib.sha256(f"{self.participant} {self.answered} {self.turn}".encode()).hexdigest()[:16]


class Attendance:
    """A participant is known by a `key`: a secret of their browser's, or their recruiting platform's id."""

    def __init__(self, database: Database, study: str) -> None:
        self._database, self.study = database, study

    def design(self) -> Design:
        with self._database.reading() as connection:
            return read_study(connection, self.study).design

    def place(self, key: str) -> Place | None:
        with self._database.reading() as connection:
            return self._place(connection, key)

    def holds(self, participant: str) -> bool:
        """Whether the participant with this id still has a record."""
        with self._database.reading() as connection:
            query = sa.select(participants.c.id).where(participants.c.study == self.study)
            return participant in connection.scalars(query).all()

    def consent(self, key: str, platform_id: str, read: Design | None = None) -> None:
        """`read` is the design whose consent page they read, if it may be older than the stored one."""
        with self._database.writing() as connection:
            design = read_study(connection, self.study).design
            if design.is_open and self._place(connection, key) is None:
                now = time.time()
                row = {
                    "id": f"p{secrets.token_hex(6)}",
                    "study": self.study,
                    "key": self._hashed(key),
                    "platform_id": platform_id,
                    "consent": (read or design).consent_record,
                    "stage": Stage.INSTRUCTIONS,
                    "questionnaire": {},
                    "turns": new_turns(design),
                    "answered": 0,
                }
                connection.execute(participants.insert(), {**row, "started_at": now, "active_at": now})

    def finish_practice(self, key: str) -> None:
        self._advance(key, Stage.INSTRUCTIONS, stage=Stage.QUESTIONNAIRE)

    def describe(self, key: str, native: bool, questionnaire: Mapping[str, str]) -> None:
        self._advance(key, Stage.QUESTIONNAIRE, stage=Stage.ITEMS, native=native, questionnaire=questionnaire)

    def answer(self, key: str, ticket: str, marker: str, milliseconds: int | None) -> None:
        """Without the browser's own timing, the time since the participant's last step stands in."""
        with self._database.writing() as connection:
            place = self._place(connection, key)
            if not (place and place.turn and ticket == place.ticket and marker in place.turn.markers):
                return
            now = time.time()
            taken = round(1000 * (now - place.active_at)) if milliseconds is None else milliseconds
            turn = {"participant": place.participant, "position": place.answered}
            taken = max(0, min(taken, _DAY_MILLISECONDS))
            connection.execute(
                responses.insert(), {**turn, "marker": marker, "answered_at": now, "milliseconds": taken}
            )
            stage = Stage.FINISHED if place.answered + 1 == place.total else Stage.ITEMS
            connection.execute(
                participants.update().where(participants.c.id == place.participant),
                {"answered": place.answered + 1, "stage": stage, "active_at": now},
            )

    def withdraw(self, key: str) -> None:
        """Delete all that is held about a participant. Only the number who withdrew is kept."""
        with self._database.writing() as connection:
            if not delete_participants(connection, *self._whose(key)):
                return
            connection.execute(
                studies.update().where(studies.c.id == self.study).values(withdrawn=studies.c.withdrawn + 1)
            )
        self._database.purge_deleted(participants, responses)

    def _advance(self, key: str, expected: Stage, /, **values: object) -> None:
        with self._database.writing() as connection:
            connection.execute(
                participants.update().where(*self._whose(key), participants.c.stage == expected),
                {**values, "active_at": time.time()},
            )

    def _hashed(self, key: str) -> str:
        return hashlib.sha256(f"{self.study} {key}".encode()).hexdigest()

    def _whose(self, key: str) -> tuple[sa.ColumnElement[bool], ...]:
        return participants.c.study == self.study, participants.c.key == self._hashed(key)

    def _place(self, connection: sa.Connection, key: str) -> Place | None:
        row = connection.execute(participants.select().where(*self._whose(key))).first()
        if row is None:
            return None
        turn = stored_turn(row.turns[row.answered]) if row.stage == Stage.ITEMS else None
        return Place(row.id, Stage(row.stage), row.answered, len(row.turns), turn, row.active_at)
