"""Scoring words as events, and as each class of event."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.learning.linear import Floats, LinearModel, Row
from annotator.markers.lexicon import Lexicon
from annotator.nlp.tokens import Sentence, Token

DECISIONS = ("no", "yes")
CLASSES = ("ASPECTUAL", "I_ACTION", "I_STATE", "OCCURRENCE", "PERCEPTION", "REPORTING", "STATE")


@dataclass(frozen=True, eq=False)
class EventModel:
    lexicon: Lexicon
    extents: LinearModel
    classes: LinearModel

    def scores(
        self, sentences: Sequence[Sentence], words: Sequence[Token], rows: Sequence[Row]
    ) -> tuple[Floats, Floats]:
        """For each word, a score for each of DECISIONS and for each of CLASSES."""
        return self.extents.scores(rows), self.classes.scores(rows)
