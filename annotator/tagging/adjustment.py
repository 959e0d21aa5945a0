"""The tagger of a round: any tagger as its start, and what the corrections add to that."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from annotator.learning.folders import Manifest, ModelFolder
from annotator.learning.linear import Floats, LinearModel, Row
from annotator.learning.network import Weights
from annotator.learning.vector_heads import WITH_HEADS, VectorHead, load_heads, save_heads
from annotator.markers.lexicon import Lexicon
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import CLASSES, Task
from annotator.tagging.features import FEATURES_VERSION, word_features
from annotator.tagging.grammar import grammar_of
from annotator.tagging.model import ScoredText, ScoringTagger, Selection, Tagger
from annotator.tagging.phrases import Phrases
from annotator.tagging.times import resolve_times
from annotator.tagging.words import Word, candidates, covered, head_of
from annotator.timeml.dates import day_of
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable

ADJUSTMENT = "tagger-habits"
"""The kind in the manifest of a span adjustment."""
_PHRASES = "phrases.json"
# An adopted tagger gives no scores, so each of its decisions leads the other labels by this much.
_MARGIN = 2.0
# A round must not depend on a lexicon that its folder lacks.
_NO_CLASSES = Lexicon({}, {}, {})


@dataclass(frozen=True, eq=False)
class SpanAdjustment:
    """A span adjustment is what one round has learned about events, times and signals."""

    shifts: Mapping[Task, LinearModel]
    """Their scores are added to the starting tagger's."""
    times: Phrases
    signals: Phrases
    heads: Mapping[str, VectorHead] = field(default_factory=dict)
    """If the start gives vectors, a task can have a head on them beside its shift."""

    def apply(self, text: ScoredText) -> ScoredText:
        """Adjust the times and the scores. Signals are found only once the events are decided."""
        scores = {task: self.rescore(task, own, text.rows, text.vectors) for task, own in text.scores.items()}
        return replace(text, times=self._times(text), scores=scores)

    def rescore(self, task: Task, scores: Floats, rows: Sequence[Row], vectors: Weights | None) -> Floats:
        """Return the starting tagger's scores for some words, as the round adjusts them."""
        if head := self.heads.get(task):
            scores = head.rescore(scores, vectors)
        return scores + self.shifts[task].scores(rows) if task in self.shifts else scores

    def _times(self, text: ScoredText) -> Sequence[Markable]:
        """An added phrase takes its value from the rules if they can read it."""
        document, sentences = text.document, text.sentences
        times = self.times.apply(Kind.TIME, text.times, sentences)
        if times == text.times:
            return times
        extents = [(time.start, time.end) for time in times]
        values = resolve_times(
            document.text, sentences, extents, day_of(document), anchoring=document.anchoring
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
        settings: dict[str, list[str]] = {"shifts": list(self.shifts)}
        if self.heads:
            settings["heads"] = save_heads(self.heads, folder)
        version = WITH_HEADS if self.heads else FEATURES_VERSION
        folder.write_manifest(Manifest(ADJUSTMENT, version, description, [], "tlinker retrain", 0, settings))

    @classmethod
    def load(cls, folder: ModelFolder) -> "SpanAdjustment":
        settings = folder.manifest(max(FEATURES_VERSION, WITH_HEADS)).settings
        with folder.reading():
            phrases = folder.read_json(_PHRASES)
            shifts = {task: folder.read_linear(task, task.labels) for task in map(Task, settings["shifts"])}
            times, signals = (Phrases.from_json(phrases[kind]) for kind in ("times", "signals"))
            return cls(shifts, times, signals, load_heads(settings.get("heads", ()), folder))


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
        return (
            rows,
            self.adjustment.rescore(Task.CLASSES, scores, rows, self.selection_vectors(word)),
            attributes,
        )

    def selection_vectors(self, word: Word) -> Weights | None:
        return self.start.selection_vectors(word)


def as_start(tagger: Tagger) -> ScoringTagger:
    """Return a tagger that a round can adjust. One that does not score words is adopted."""
    return tagger if isinstance(tagger, ScoringTagger) else AdoptedTagger(tagger)


@dataclass(frozen=True, eq=False)
class AdoptedTagger(ScoringTagger):
    """Any tagger, known only by its spans. It finds the same spans until a round adjusts it."""

    tagger: Tagger

    def score(self, document: Document, sentences: Sequence[Sentence], *, keep: bool = False) -> ScoredText:
        spans = self.tagger.tag(document, sentences)
        times = [span for span in spans if span.kind is Kind.TIME]
        found = [span for span in spans if span.kind is not Kind.TIME]
        words = [word for sentence in sentences for word in candidates(sentence)]
        events = _events_by_word(sentences, words, found)
        scores = {
            Task.EXTENTS: _MARGIN * np.eye(2)[[int(word in events) for word in words]],
            Task.CLASSES: _class_scores(
                [events[word].attributes if word in events else {} for word in words]
            ),
        }
        return ScoredText(document, sentences, times, words, word_features(words, _NO_CLASSES), scores, found)

    def decide(self, text: ScoredText) -> list[Markable]:
        events = _events_by_word(text.sentences, text.words, text.found)
        kept, added = [], []
        for word, best in text.events():
            if event := events.get(word):
                kept.append(replace(event, attributes={**event.attributes, "class": best}))
            else:
                attributes = {"class": best, **grammar_of(word.head)}
                added.append(Markable(Kind.EVENT, word.start, word.end, attributes, Origin.PROPOSED))
        scored = {event.start for event in events.values()}
        kept += (span for span in text.found if span.kind is Kind.EVENT and span.start not in scored)
        signals = (span for span in text.found if span.kind is Kind.SIGNAL)
        spans: list[Markable] = []
        for span in (*text.times, *kept, *added, *signals):
            at = bisect(spans, span.start, key=lambda placed: placed.start)
            if not any(other.overlaps(span.start, span.end) for other in spans[max(0, at - 1) : at + 1]):
                spans.insert(at, span)
        return spans

    def score_selection(self, sentences: Sequence[Sentence], word: Word) -> Selection:
        attributes = self.tagger.describe_event(sentences, word.start, word.end)
        others = {name: value for name, value in attributes.items() if name != "class"}
        return word_features([word], _NO_CLASSES), _class_scores([attributes]), others


def _events_by_word(
    sentences: Sequence[Sentence], words: Sequence[Word], spans: Sequence[Markable]
) -> dict[Word, Markable]:
    """Return each event under the word that heads it. An event that none of the words heads is left out."""
    owners = {token: word for word in words for token in word.tokens}
    heads = ((head_of(tokens), span) for span, tokens in covered(sentences, spans) if tokens)
    return {owners[head]: span for head, span in heads if span.kind is Kind.EVENT and head in owners}


def _class_scores(events: Sequence[Mapping[str, str]]) -> Floats:
    """Return a row for each event's attributes. With no class, it counts as the commonest."""
    classes = [CLASSES.index(attributes.get("class", "OCCURRENCE")) for attributes in events]
    return _MARGIN * np.eye(len(CLASSES))[classes]
