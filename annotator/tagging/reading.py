"""A tagger's view of one text before it decides, and the habits by which a round changes that view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from annotator.learning.linear import LinearModel, Row
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import Job, Scores
from annotator.tagging.phrases import Phrases
from annotator.tagging.times import resolve_times
from annotator.tagging.words import Word
from annotator.timeml.dates import day_of
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind, Markable


@dataclass(frozen=True, eq=False)
class Reading:
    document: Document
    sentences: Sequence[Sentence]
    times: Sequence[Markable]
    words: Sequence[Word]
    rows: Sequence[Row]
    scores: Scores


@dataclass(frozen=True, eq=False)
class Habits:
    """What one round has learned about spans."""

    shifts: Mapping[Job, LinearModel] = field(default_factory=dict)
    times: Phrases = field(default_factory=Phrases)
    signals: Phrases = field(default_factory=Phrases)

    def apply(self, reading: Reading) -> Reading:
        """All but the habits for signals, which are found only once the events are decided."""
        shifted = {
            job: reading.scores[job] + shift.scores(reading.rows) for job, shift in self.shifts.items()
        }
        return replace(reading, times=self._times(reading), scores={**reading.scores, **shifted})

    def _times(self, reading: Reading) -> Sequence[Markable]:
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
