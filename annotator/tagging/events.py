"""Scoring words as events, and as each class of event."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from annotator.learning.linear import Floats, LinearModel, Row
from annotator.learning.network import Network
from annotator.markers.lexicon import Lexicon
from annotator.neural.tasks import Output
from annotator.nlp.encoder import Vectors, shared_encoder
from annotator.nlp.tokens import Sentence, Token
from annotator.tagging.words import Word
from annotator.text.sentences import Span

NO, YES = DECISIONS = ("no", "yes")
CLASSES = Output.CLASSES.labels
# Short enough that the encoder reads a window of ordinary words in one pass.
_WINDOW_WORDS = 128


class Task(StrEnum):
    """A tagger decides two things about a word: whether it is an event, and its class."""

    EXTENTS = "extents"
    CLASSES = "classes"

    @property
    def labels(self) -> tuple[str, ...]:
        return DECISIONS if self is Task.EXTENTS else CLASSES


Scores = Mapping[Task, Floats]
"""A row for each word, and a column for each of the task's labels."""


@dataclass(frozen=True, eq=False)
class EventModel:
    """An event model scores words for both tasks."""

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


def encode_words(sentences: Sequence[Sentence], words: Sequence[Token], *, keep: bool = False) -> Vectors:
    """A row for each of `words`, which are in text order. Only the windows that hold one are encoded."""
    wanted = set(words)
    windows = []
    for tokens in _windows(sentences):
        text, spans = spell_out(tokens)
        if kept := [span for token, span in zip(tokens, spans, strict=True) if token in wanted]:
            windows.append((text, kept))
    return shared_encoder().encode(windows) if keep else shared_encoder().encode_afresh(windows)


def _windows(sentences: Sequence[Sentence]) -> Iterator[list[Token]]:
    window: list[Token] = []
    for sentence in sentences:
        for at in range(0, len(sentence), _WINDOW_WORDS):
            piece = sentence[at : at + _WINDOW_WORDS]
            if len(window) + len(piece) > _WINDOW_WORDS:
                yield window
                window = []
            window += piece
    yield window


def spell_out(tokens: Sequence[Token]) -> tuple[str, list[Span]]:
    """The tokens as a text with single spaces, and where each lies in it."""
    text, spans = "", []
    for before, token in zip([None, *tokens], tokens, strict=False):
        text += " " if before and before.end < token.start else ""
        spans.append((len(text), len(text) + len(token.text)))
        text += token.text
    return text, spans
