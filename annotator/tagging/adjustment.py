"""The tagger of a round: the tagger that it starts from, and what the corrections add to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from annotator.learning.folders import Manifest, ModelFolder
from annotator.learning.linear import LinearModel
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import Task
from annotator.tagging.features import FEATURES_VERSION
from annotator.tagging.model import ScoredText, ScoringTagger, Selection
from annotator.tagging.phrases import Phrases
from annotator.tagging.times import resolve_times
from annotator.tagging.words import Word, covered
from annotator.timeml.dates import day_of
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind, Markable

ADJUSTMENT = "tagger-habits"
"""The kind in the manifest of a span adjustment."""
_PHRASES = "phrases.json"


@dataclass(frozen=True, eq=False)
class SpanAdjustment:
    """A span adjustment is what one round has learned about events, times and signals."""

    shifts: Mapping[Task, LinearModel]
    """Their scores are added to the starting tagger's."""
    times: Phrases
    signals: Phrases

    def apply(self, text: ScoredText) -> ScoredText:
        """Adjust the times and the scores. Signals are found only once the events are decided."""
        shifted = {task: text.scores[task] + shift.scores(text.rows) for task, shift in self.shifts.items()}
        return replace(text, times=self._times(text), scores={**text.scores, **shifted})

    def _times(self, text: ScoredText) -> Sequence[Markable]:
        """An added phrase takes its value from the rules if they can read it."""
        document, sentences = text.document, text.sentences
        times = self.times.apply(Kind.TIME, text.times, sentences)
        if times == text.times:
            return times
        values = resolve_times(
            document.text, sentences, [(time.start, time.end) for time in times], day_of(document)
        )
        return [
            replace(time, attributes=read, computed=True) if read else time
            for time, read in zip(times, values, strict=True)
        ]

    def save(self, folder: ModelFolder) -> None:
        for task, shift in self.shifts.items():
            folder.write_linear(task, shift)
        folder.write_json(_PHRASES, {"times": self.times.to_json(), "signals": self.signals.to_json()})
        description = "What this round learned about events, times and signals."
        settings = {"shifts": list(self.shifts)}
        folder.write_manifest(
            Manifest(ADJUSTMENT, FEATURES_VERSION, description, [], "tlinker retrain", 0, settings)
        )

    @classmethod
    def load(cls, folder: ModelFolder) -> "SpanAdjustment":
        settings = folder.manifest(FEATURES_VERSION).settings
        with folder.reading():
            phrases = folder.read_json(_PHRASES)
            shifts = {task: folder.read_linear(task, task.labels) for task in map(Task, settings["shifts"])}
            return cls(shifts, Phrases.from_json(phrases["times"]), Phrases.from_json(phrases["signals"]))


@dataclass(frozen=True, eq=False)
class RoundTagger(ScoringTagger):
    """A tagger with one adjustment. Its start can be an earlier round's tagger."""

    start: ScoringTagger
    adjustment: SpanAdjustment

    def score(self, document: Document, sentences: Sequence[Sentence], *, keep: bool = False) -> ScoredText:
        return self.adjustment.apply(self.start.score(document, sentences, keep=keep))

    def decide(self, text: ScoredText) -> list[Markable]:
        found = self.start.decide(text)
        if not self.adjustment.signals:
            return found
        others = [span for span in found if span.kind is not Kind.SIGNAL]
        taken = {token for _, tokens in covered(text.sentences, others) for token in tokens}
        signals = [span for span in found if span.kind is Kind.SIGNAL]
        signals = self.adjustment.signals.apply(Kind.SIGNAL, signals, text.sentences, taken)
        return sorted([*others, *signals], key=lambda span: span.start)

    def score_selection(self, sentences: Sequence[Sentence], word: Word) -> Selection:
        rows, scores, attributes = self.start.score_selection(sentences, word)
        shift = self.adjustment.shifts.get(Task.CLASSES)
        return rows, scores + shift.scores(rows) if shift else scores, attributes
