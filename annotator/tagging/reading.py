"""A tagger's view of one text before it decides, and the habits by which a round changes that view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from annotator.learning.linear import LinearModel, Row
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import Scores, Task
from annotator.tagging.phrases import Phrases
from annotator.tagging.times import resolve_times
from annotator.tagging.words import Word
from annotator.timeml.dates import day_of
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind, Markable


@dataclass(frozen=True, eq=False)
class ScoredText:
    document: Document
    sentences: Sequence[Sentence]
    times: Sequence[Markable]
    words: Sequence[Word]
    rows: Sequence[Row]
    scores: Scores


@dataclass(frozen=True, eq=False)
class SpanAdjustment:
    """What one round has learned about spans."""

    shifts: Mapping[Task, LinearModel] = field(default_factory=dict)
    times: Phrases = field(default_factory=Phrases)
    signals: Phrases = field(default_factory=Phrases)

    def apply(self, reading: ScoredText) -> ScoredText:
        """All but the habits for signals, which are found only once the events are decided."""
        shifted = {
            task: reading.scores[task] + shift.scores(reading.rows) for task, shift in self.shifts.items()
        }
        return replace(reading, times=self._times(reading), scores={**reading.scores, **shifted})

    def _times(self, reading: ScoredText) -> Sequence[Markable]:
        """An added phrase takes its value from the rules if they can read it."""
        document, sentences = reading.document, reading.sentences
        times = self.times.apply(Kind.TIME, reading.times, sentences)
        if times == reading.times:
            return times
        values = resolve_times(
            document.text, sentences, [(time.start, time.end) for time in times], day_of(document)
        )
        return [
            replace(time, attributes=read, computed=True) if read else time
            for time, read in zip(times, values, strict=True)
        ]
