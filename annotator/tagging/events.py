"""Scoring words as events, and as each class of event."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from annotator.learning.linear import Floats, LinearModel, Row
from annotator.learning.network import Network
from annotator.markers.lexicon import Lexicon
from annotator.nlp.tokens import Sentence
from annotator.tagging.vectors import encode_words
from annotator.tagging.words import Word

NO, YES = DECISIONS = ("no", "yes")
CLASSES = ("ASPECTUAL", "I_ACTION", "I_STATE", "OCCURRENCE", "PERCEPTION", "REPORTING", "STATE")


class Task(StrEnum):
    EXTENTS = "extents"
    CLASSES = "classes"

    @property
    def labels(self) -> tuple[str, ...]:
        return DECISIONS if self is Task.EXTENTS else CLASSES


Scores = Mapping[Task, Floats]
"""A row for each word, and a column for each of the task's labels."""


@dataclass(frozen=True, eq=False)
class EventModel:
    lexicon: Lexicon
    linear: Mapping[Task, LinearModel]
    networks: Mapping[Task, Network] = field(default_factory=dict)
    """What the encoder's vectors add, in an encoder tagger."""

    def scores(
        self, sentences: Sequence[Sentence], words: Sequence[Word], rows: Sequence[Row], *, keep: bool = False
    ) -> Scores:
        """`keep` lets the encoder cache its vectors, for a text that will be read again."""
        scores = {task: model.scores(rows) for task, model in self.linear.items()}
        if self.networks:
            vectors = encode_words(sentences, [word.head for word in words], keep=keep).astype(np.float32)
            return {task: own + self.networks[task].scores(vectors) for task, own in scores.items()}
        return scores
