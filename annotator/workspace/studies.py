"""A workspace's studies."""

import random
import time
import uuid
from collections import defaultdict
from dataclasses import asdict, dataclass, replace

import sqlalchemy as sa

from annotator.errors import StudyError
from annotator.study.design import Design
from annotator.study.participants import Participant, Response, Stage, Turn, draw_turns
from annotator.timeml.wording import count
from annotator.workspace.database import Database
from annotator.workspace.schema import participants, responses, studies


@dataclass(frozen=True, slots=True)
class Study:
    id: str
    name: str
    design: Design


@dataclass(frozen=True, slots=True)
class Turnout:
    consented: int
    answering: int
    """This many have given at least one answer."""
    finished: int
    withdrawn: int


def new_turns(design: Design) -> list[list[str]]:
    """A participant's order of items and markers, as it is stored."""
    return [
        [turn.item, " ".join(turn.markers), turn.expected]
        for turn in draw_turns(design, random.SystemRandom())
    ]


def stored_turn(record: list[str]) -> Turn:
    return Turn(record[0], record[1].split(), record[2])


def read_study(connection: sa.Connection, study: str) -> Study:
    """Raises: StudyError, if the study has been deleted."""
    row = connection.execute(studies.select().where(studies.c.id == study)).first()
    if row is None:
        raise StudyError("This study has been deleted.")
    return Study(row.id, row.name, Design.from_json(row.design))


def delete_participants(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> int:
    """Delete the matching participants with their answers, and return how many there were."""
    matching = sa.select(participants.c.id).where(*conditions)
    connection.execute(responses.delete().where(responses.c.participant.in_(matching)))
    return connection.execute(participants.delete().where(*conditions)).rowcount


def _free_name(connection: sa.Connection, name: str, study: str) -> str:
    if not (name := " ".join(name.split())):
        raise StudyError("A study needs a name.")
    if connection.scalar(sa.select(studies.c.id).where(studies.c.name == name, studies.c.id != study)):
        raise StudyError(f"There is already a study called “{name}”. Choose another name.")
    return name


class Studies:
    """This reads and changes a workspace's studies. Each change is one transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Study]:
        """List the studies, the oldest first."""
        with self._database.reading() as connection:
            rows = connection.execute(studies.select().order_by(studies.c.created_at))
            return [Study(row.id, row.name, Design.from_json(row.design)) for row in rows]

    def current(self, study: Study) -> Study:
        """Read the study again, with whatever has been changed since."""
        with self._database.reading() as connection:
            return read_study(connection, study.id)

    def add(self, name: str, design: Design) -> Study:
        design.check()
        study_id = uuid.uuid4().hex
        with self._database.writing() as connection:
            study = Study(study_id, _free_name(connection, name, study_id), design)
            connection.execute(studies.insert(), {**asdict(study), "created_at": time.time(), "withdrawn": 0})
        return study

    def rename(self, study: Study, name: str) -> Study:
        with self._database.writing() as connection:
            renamed = replace(read_study(connection, study.id), name=_free_name(connection, name, study.id))
            connection.execute(studies.update().where(studies.c.id == study.id), {"name": renamed.name})
        return renamed

    def change(self, study: Study, **changed: object) -> Study:
        """Change some fields of the design. `study` holds the values that the researcher saw.

        Raises:
            StudyError: one of these fields has been changed since, the design would be unsound, or the
                sentences or checks would change although someone has answered.
        """
        theirs = participants.c.study == study.id
        with self._database.writing() as connection:
            stored = read_study(connection, study.id)
            for field, value in changed.items():
                if getattr(stored.design, field) not in (getattr(study.design, field), value):
                    raise StudyError(
                        f"Nothing was saved, because the {field.replace('_', ' ')} changed elsewhere in the meantime."
                    )
            design = replace(stored.design, **changed)  # type: ignore[arg-type]
            design.check()
            if design.task != stored.design.task:
                if connection.scalar(
                    sa.select(participants.c.id).where(theirs, participants.c.answered > 0).limit(1)
                ):
                    raise StudyError(
                        f"Someone has answered in “{stored.name}”, so its sentences and checks are frozen. "
                        "Make a new study, or remove those who have answered."
                    )
                for waiting in connection.scalars(sa.select(participants.c.id).where(theirs)).all():
                    connection.execute(
                        participants.update().where(participants.c.id == waiting),
                        {"turns": new_turns(design)},
                    )
            connection.execute(studies.update().where(studies.c.id == study.id), {"design": asdict(design)})
        return replace(stored, design=design)

    def delete(self, study: Study, participant_count: int) -> None:
        """Delete a study with its participants, unless there are more of them than the researcher was told."""
        with self._database.writing() as connection:
            found = delete_participants(connection, participants.c.study == study.id)
            if found > participant_count:
                raise StudyError(
                    f"Nothing was deleted, because “{study.name}” now has {count(found, 'participant')}."
                )
            connection.execute(studies.delete().where(studies.c.id == study.id))
        self._database.purge_deleted(participants, responses, studies)

    def remove_participant(self, study: Study, name: str) -> None:
        """Delete all that is held about the participant with this id, which is ours or their platform's."""
        named = sa.or_(participants.c.id == name, participants.c.platform_id == name)
        with self._database.writing() as connection:
            if not (name and delete_participants(connection, participants.c.study == study.id, named)):
                raise StudyError(f"“{study.name}” has no participant “{name}”. They may have withdrawn.")
        self._database.purge_deleted(participants, responses)

    def turnout(self, study: Study) -> Turnout:
        query = sa.select(
            sa.func.count(),
            sa.func.count().filter(participants.c.answered > 0),
            sa.func.count().filter(participants.c.stage == Stage.FINISHED),
        ).where(participants.c.study == study.id)
        with self._database.reading() as connection:
            withdrawn = connection.scalar(sa.select(studies.c.withdrawn).where(studies.c.id == study.id))
            consented, answering, finished = connection.execute(query).one()
        return Turnout(consented, answering, finished, withdrawn or 0)

    def participants(self, study: Study) -> list[Participant]:
        """List those who have answered, in the order in which they began."""
        return [person for person in self.consenting(study) if person.responses]

    def consenting(self, study: Study) -> list[Participant]:
        """List everyone who has agreed to take part, with or without an answer, in the order in which they began."""
        theirs = participants.c.study == study.id
        answers = defaultdict(list)
        with self._database.reading() as connection:
            people = connection.execute(
                participants.select().where(theirs).order_by(participants.c.started_at)
            ).all()
            for row in connection.execute(
                sa.select(responses).join(participants).where(theirs).order_by(responses.c.position)
            ):
                answers[row.participant].append(row[2:])
        return [
            Participant(
                person.id,
                [
                    Response(stored_turn(turn), *answer)
                    for turn, answer in zip(person.turns, answers[person.id], strict=False)
                ],
                person.stage == Stage.FINISHED,
                person.native,
                person.platform_id,
                person.questionnaire,
                person.consent,
                person.started_at,
            )
            for person in people
        ]
