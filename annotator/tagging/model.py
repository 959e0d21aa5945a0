"""Finding the events, times and signals of a text."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.learning.linear import LinearModel
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import CLASSES, EventModel, Task
from annotator.tagging.features import word_features
from annotator.tagging.grammar import grammar_of
from annotator.tagging.lessons import roles
from annotator.tagging.reading import ScoredText, SpanAdjustment
from annotator.tagging.signals import signal_candidates
from annotator.tagging.times import find_times
from annotator.tagging.words import Word, candidates, covered, head_of
from annotator.timeml.attributes import DEFAULTS
from annotator.timeml.dates import day_of
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable


@dataclass(frozen=True, eq=False)
class Tagger:
    name: str
    events: EventModel
    signals: LinearModel
    habits: tuple[SpanAdjustment, ...] = ()
    """Of each round that it has been through."""

    def tag(self, document: Document, sentences: Sequence[Sentence]) -> list[Markable]:
        """Events, times and signals in text order, unreviewed and without ids. None overlaps another."""
        return self.decide(self.read(document, sentences))

    def read(self, document: Document, sentences: Sequence[Sentence], *, keep: bool = False) -> ScoredText:
        """`keep` lets the encoder cache its vectors, for a text that will be read again."""
        words = [word for sentence in sentences for word in candidates(sentence)]
        rows = word_features(words, self.events.lexicon)
        times = find_times(document.text, sentences, day_of(document))
        scores = self.events.scores(sentences, words, rows, keep=keep)
        reading = ScoredText(document, sentences, times, words, rows, scores)
        for adjustment in self.habits:
            reading = adjustment.apply(reading)
        return reading

    def decide(self, reading: ScoredText) -> list[Markable]:
        """Times have the first claim on a word, and then events."""
        tagged = roles(covered(reading.sentences, reading.times))
        events = []
        chosen, classes = (reading.scores[task].argmax(axis=1).tolist() for task in Task)
        for word, is_event, best in zip(reading.words, chosen, classes, strict=True):
            if is_event and not any(token in tagged for token in word.tokens):
                attributes = {"class": CLASSES[best], **grammar_of(word.head)}
                events.append(Markable(Kind.EVENT, word.start, word.end, attributes, Origin.PROPOSED))
        tagged |= roles(covered(reading.sentences, events))
        phrases = [phrase for sentence in reading.sentences for phrase in signal_candidates(sentence, tagged)]
        signals = [
            Markable(Kind.SIGNAL, phrase.start, phrase.end, {}, Origin.PROPOSED)
            for phrase, is_signal in zip(
                phrases, self.signals.scores(phrase.row for phrase in phrases).argmax(axis=1), strict=True
            )
            if is_signal
        ]
        for adjustment in self.habits:
            signals = adjustment.signals.apply(
                Kind.SIGNAL, signals, reading.sentences, lambda token: token not in tagged
            )
        return sorted([*reading.times, *events, *signals], key=lambda span: span.start)

    def describe_event(self, sentences: Sequence[Sentence], start: int, end: int) -> dict[str, str]:
        """The attributes for words that a person has selected as an event."""
        for sentence in sentences:
            if tokens := [token for token in sentence if token.start < end and start < token.end]:
                own = (word for word in candidates(sentence) if word.tokens == tokens)
                word = next(own, Word(tokens, head_of(tokens), sentence))
                rows = word_features([word], self.events.lexicon)
                shifts = (
                    adjustment.shifts[Task.CLASSES]
                    for adjustment in self.habits
                    if Task.CLASSES in adjustment.shifts
                )
                scores = self.events.scores(sentences, [word], rows)[Task.CLASSES]
                best = sum((shift.scores(rows) for shift in shifts), scores).argmax()
                return {"class": CLASSES[best], **grammar_of(word.head)}
        return dict(DEFAULTS[Kind.EVENT])
