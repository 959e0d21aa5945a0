"""A participant's way through a study, and their answers."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from annotator.markers.pairs import MARKERS
from annotator.study.design import Design


class Stage(StrEnum):
    INSTRUCTIONS = "instructions"
    QUESTIONNAIRE = "questionnaire"
    ITEMS = "items"
    FINISHED = "finished"


@dataclass(frozen=True, slots=True)
class Turn:
    """A turn is one page on which a participant chooses a marker."""

    item: str
    """This is an item's id. It is empty for an attention check."""
    markers: Sequence[str]
    """They are in the order in which they are shown."""
    expected: str = ""
    """An attention check asks for this marker."""


@dataclass(frozen=True, slots=True)
class Response:
    turn: Turn
    marker: str
    milliseconds: int | None = None
    answered_at: float | None = None


@dataclass(frozen=True, slots=True)
class Participant:
    """A participant is one person with their answers. A field is None if it was not recorded."""

    name: str
    responses: Sequence[Response]
    finished: bool
    native: bool | None = None
    platform_id: str = ""
    questionnaire: Mapping[str, str] = field(default_factory=dict)
    consent: str = ""
    """The text that they agreed to."""
    consented_at: float | None = None

    @property
    def check_failures(self) -> list[bool]:
        """For each attention check that they answered, this says whether they failed it."""
        return [answer.marker != answer.turn.expected for answer in self.responses if answer.turn.expected]


def draw_turns(design: Design, chance: random.Random) -> list[Turn]:
    """The items in a random order, each with the markers in a random order, and any checks spread among them."""

    def markers() -> list[str]:
        return chance.sample(MARKERS, len(MARKERS))

    turns = [Turn(item.id, markers()) for item in chance.sample(design.items, len(design.items))]
    stretch = len(turns) / max(1, design.checks)
    for number in reversed(range(design.checks)):
        place = round(stretch * (number + chance.uniform(0.2, 1)))
        turns.insert(place, Turn("", markers(), chance.choice(MARKERS)))
    return turns
