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
    """Those with an answer or more."""
    finished: int
    withdrawn: int


def new_turns(design: Design) -> list[list[str]]:
    """A participant's order of items and markers, as it is stored."""
    return [
        [each.item, " ".join(each.markers), each.expected]
        for each in draw_turns(design, random.SystemRandom())
    ]


def stored_turn(record: list[str]) -> Turn:
    return Turn(record[0], record[1].split(), record[2])


def read_design(connection: sa.Connection, study: str) -> Design:
    return Design.from_json(
        connection.execute(sa.select(studies.c.design).where(studies.c.id == study)).scalar_one()
    )


class Studies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Study]:
        """The oldest first."""
        with self._database.reading() as connection:
            rows = connection.execute(studies.select().order_by(studies.c.created_at))
            return [Study(row.id, row.name, Design.from_json(row.design)) for row in rows]

    def add(self, name: str, design: Design) -> Study:
        design.check()
        study = Study(uuid.uuid4().hex, " ".join(name.split()), design)
        if not study.name:
            raise StudyError("A study needs a name.")
        with self._database.writing() as connection:
            if connection.scalar(sa.select(studies.c.id).where(studies.c.name == study.name)):
                raise StudyError(f"There is already a study called “{study.name}”. Choose another name.")
            connection.execute(studies.insert(), {**asdict(study), "created_at": time.time(), "withdrawn": 0})
        return study

    def change(self, study: Study, **changed: object) -> Study:
        """Change some fields of the design. Its items and checks are frozen once someone has answered."""
        theirs = participants.c.study == study.id
        with self._database.writing() as connection:
            before = read_design(connection, study.id)
            design = replace(before, **changed)  # type: ignore[arg-type]
            design.check()
            if (design.items, design.checks) != (before.items, before.checks):
                if connection.scalar(
                    sa.select(participants.c.id).where(theirs, participants.c.answered > 0).limit(1)
                ):
                    raise StudyError(
                        f"Someone has answered in “{study.name}”, so its items and checks are frozen. Make a new study."
                    )
                for waiting in connection.scalars(sa.select(participants.c.id).where(theirs)).all():
                    connection.execute(
                        participants.update().where(participants.c.id == waiting),
                        {"turns": new_turns(design)},
                    )
            connection.execute(studies.update().where(studies.c.id == study.id), {"design": asdict(design)})
        return Study(study.id, study.name, design)

    def turnout(self, study: Study) -> Turnout:
        count = sa.func.count
        query = sa.select(
            count(),
            count().filter(participants.c.answered > 0),
            count().filter(participants.c.stage == Stage.FINISHED),
        ).where(participants.c.study == study.id)
        with self._database.reading() as connection:
            withdrawn = connection.execute(
                sa.select(studies.c.withdrawn).where(studies.c.id == study.id)
            ).scalar_one()
            consented, answering, finished = connection.execute(query).one()
        return Turnout(consented, answering, finished, withdrawn)

    def participants(self, study: Study) -> list[Participant]:
        """Those who have answered, in the order in which they began."""
        theirs = participants.c.study == study.id
        answers = defaultdict(list)
        with self._database.reading() as connection:
            people = connection.execute(
                participants.select()
                .where(theirs, participants.c.answered > 0)
                .order_by(participants.c.started_at)
            ).all()
            for row in connection.execute(
                sa.select(responses).join(participants).where(theirs).order_by(responses.c.position)
            ):
                answers[row.participant].append(row[2:])
        return [
            Participant(
                each.id,
                [
                    Response(stored_turn(turn), *answer)
                    for turn, answer in zip(each.turns, answers[each.id], strict=False)
                ],
                each.stage == Stage.FINISHED,
                each.native,
                each.platform_id,
                each.questionnaire,
            )
            for each in people
            if answers[each.id]
        ]
