"""The shipped kind of tagger: rules for times, an event model, and a regression for signals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, LinearModel
from annotator.learning.network import Network
from annotator.markers.lexicon import Lexicon
from annotator.nlp.encoder import require_installed
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import DECISIONS, EventModel, Task
from annotator.tagging.features import FEATURES_VERSION, word_features
from annotator.tagging.grammar import grammar_of
from annotator.tagging.lessons import roles
from annotator.tagging.model import ScoredText, ScoringTagger, Selection
from annotator.tagging.signals import SignalCandidate, signal_candidates
from annotator.tagging.times import find_times
from annotator.tagging.words import Word, candidates, covered
from annotator.timeml.dates import day_of
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable

SIGNALS = "signals"


@dataclass(frozen=True, eq=False)
class LinearTagger(ScoringTagger):
    """The linear tagger. It is the encoder tagger if its event model has networks."""

    events: EventModel
    signals: LinearModel

    def score(self, document: Document, sentences: Sequence[Sentence], *, keep: bool = False) -> ScoredText:
        words = [word for sentence in sentences for word in candidates(sentence)]
        rows = word_features(words, self.events.lexicon)
        times = find_times(document.text, sentences, day_of(document), document.anchoring)
        scores = self.events.scores(sentences, words, rows, keep=keep)
        return ScoredText(document, sentences, times, words, rows, scores)

    def decide(self, text: ScoredText) -> list[Markable]:
        tagged = roles(covered(text.sentences, text.times))
        events = [
            Markable(
                Kind.EVENT, word.start, word.end, {"class": best, **grammar_of(word.head)}, Origin.PROPOSED
            )
            for word, best in text.events()
            if not any(token in tagged for token in word.tokens)
        ]
        tagged |= roles(covered(text.sentences, events))
        phrases = [phrase for sentence in text.sentences for phrase in signal_candidates(sentence, tagged)]
        decisions = self.score_signals(text.document, phrases).argmax(axis=1)
        signals = [
            Markable(Kind.SIGNAL, phrase.start, phrase.end, {}, Origin.PROPOSED)
            for phrase, is_signal in zip(phrases, decisions, strict=True)
            if is_signal
        ]
        return sorted([*text.times, *events, *signals], key=lambda span: span.start)

    def score_signals(self, document: Document, phrases: Sequence[SignalCandidate]) -> Floats:
        return self.signals.scores(phrase.row for phrase in phrases)

    def score_selection(self, sentences: Sequence[Sentence], word: Word) -> Selection:
        rows = word_features([word], self.events.lexicon)
        return rows, self.events.scores(sentences, [word], rows)[Task.CLASSES], grammar_of(word.head)

    def save(self, folder: ModelFolder) -> dict[str, Any]:
        """Write everything but the manifest, and return the settings that it must hold."""
        self.events.lexicon.save(folder)
        for part, model in (*self.events.linear.items(), (SIGNALS, self.signals)):
            folder.write_linear(part, model)
        for task, network in self.events.networks.items():
            network.save(folder, f"{task}-network")
        return {"encoder": bool(self.events.networks)}

    @classmethod
    def load(cls, folder: ModelFolder) -> "LinearTagger":
        if with_encoder := folder.manifest(FEATURES_VERSION).settings["encoder"]:
            require_installed()
        events = EventModel(
            Lexicon.load(folder),
            {task: folder.read_linear(task, task.labels) for task in Task},
            {task: Network.load(folder, f"{task}-network") for task in Task if with_encoder},
        )
        return cls(events, folder.read_linear(SIGNALS, DECISIONS))
