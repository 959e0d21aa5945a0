"""The contract of taggers, and prediction for those that score words, which are the ones that a round can adjust."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from annotator.learning.linear import Floats, Row
from annotator.learning.network import Weights
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import CLASSES, Scores, Task
from annotator.tagging.words import Word, candidates, head_of
from annotator.timeml.attributes import DEFAULTS
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind, Markable


class Tagger(Protocol):
    """A model that finds spans. This is all that import, the app, `annotate` and the rounds need of one."""

    def tag(self, document: Document, sentences: Sequence[Sentence]) -> list[Markable]:
        """Return events, times and signals in text order, unreviewed and without ids. None overlaps another."""
        ...

    def describe_event(self, sentences: Sequence[Sentence], start: int, end: int) -> dict[str, str]:
        """Return the attributes for words that a person has selected as an event."""
        ...


@dataclass(frozen=True, eq=False)
class ScoredText:
    """A text with its times found and its words scored, before any word is taken for an event."""

    document: Document
    sentences: Sequence[Sentence]
    times: Sequence[Markable]
    words: Sequence[Word]
    rows: Sequence[Row]
    scores: Scores
    found: Sequence[Markable] = ()
    """The events and signals of a tagger that gives spans, and no scores of its own."""
    vectors: Weights | None = None
    """A tagger with a tuned encoder gives a row for each word, on which a round fits heads."""

    def events(self) -> Iterator[tuple[Word, str]]:
        """Yield each word that scores as an event, with its best class."""
        chosen, classes = (self.scores[task].argmax(axis=1).tolist() for task in Task)
        for word, is_event, best in zip(self.words, chosen, classes, strict=True):
            if is_event:
                yield word, CLASSES[best]


Selection = tuple[Sequence[Row], Floats, dict[str, str]]
"""One word's features, its scores for each class, and its attributes other than the class."""


class ScoringTagger(ABC):
    """A tagger that scores words and then decides. A round changes the scores between those two steps."""

    @abstractmethod
    def score(self, document: Document, sentences: Sequence[Sentence], *, keep: bool = False) -> ScoredText:
        """Score every word that could be an event. `keep` lets an encoder cache its vectors for another time."""

    @abstractmethod
    def decide(self, text: ScoredText) -> list[Markable]:
        """Return the spans as `tag` does. Times have the first claim on a word, and then events."""

    @abstractmethod
    def score_selection(self, sentences: Sequence[Sentence], word: Word) -> Selection: ...

    def selection_vectors(self, word: Word) -> Weights | None:
        """Return a selected word's row of `ScoredText.vectors`, if the tagger gives vectors."""
        return None

    def tag(self, document: Document, sentences: Sequence[Sentence]) -> list[Markable]:
        return self.decide(self.score(document, sentences))

    def describe_event(self, sentences: Sequence[Sentence], start: int, end: int) -> dict[str, str]:
        for sentence in sentences:
            if tokens := [token for token in sentence if token.start < end and start < token.end]:
                own = (word for word in candidates(sentence) if word.tokens == tokens)
                word = next(own, Word(tokens, head_of(tokens), sentence))
                _, scores, attributes = self.score_selection(sentences, word)
                return {"class": CLASSES[scores.argmax()], **attributes}
        return dict(DEFAULTS[Kind.EVENT])
