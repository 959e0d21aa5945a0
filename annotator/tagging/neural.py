"""The tagger of a tuned encoder: a tuned network, joined with the regressions of the linear tagger."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats
from annotator.learning.network import Weights
from annotator.markers.lexicon import Lexicon
from annotator.model_cache import keeping_readings
from annotator.neural.networks import TunedNetwork, load_network
from annotator.neural.tasks import Output
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import DECISIONS, EventModel, Scores, Task, spell_out
from annotator.tagging.features import FEATURES_VERSION
from annotator.tagging.linear import SIGNALS, LinearTagger
from annotator.tagging.model import ScoredText, Selection
from annotator.tagging.signals import SignalCandidate
from annotator.tagging.words import Word
from annotator.timeml.document import Document


@dataclass(frozen=True, slots=True)
class SpanBlend:
    """These settings join the network with the regressions. `benchmarks.neural_settings` chooses them."""

    share: float = 0.7
    """The network's share in each score."""
    leaning: float = 0.4
    """This is added to the network's score for "yes". F1 is best where a span is proposed somewhat below a half."""


@dataclass(frozen=True, eq=False)
class NeuralTagger(LinearTagger):
    """A linear tagger with a tuned network, which has no say on a task that it was not taught."""

    network: TunedNetwork
    blend: SpanBlend = field(default_factory=SpanBlend)

    def score(self, document: Document, sentences: Sequence[Sentence], *, keep: bool = False) -> ScoredText:
        text = super().score(document, sentences)
        spans = [(word.head.start, word.head.end) for word in text.words]
        with keeping_readings() if keep else nullcontext():
            vectors = self.network.reader.in_document(document, spans)
        return replace(text, scores=self._joined(text.scores, vectors), vectors=vectors)

    def score_selection(self, sentences: Sequence[Sentence], word: Word) -> Selection:
        rows, scores, attributes = super().score_selection(sentences, word)
        joined = self._joined({Task.CLASSES: scores}, self.selection_vectors(word))
        return rows, joined[Task.CLASSES], attributes

    def selection_vectors(self, word: Word) -> Weights:
        text, spans = spell_out(word.sentence)
        return self.network.reader.in_text(text, [spans[word.head.index]])

    def score_signals(self, document: Document, phrases: Sequence[SignalCandidate]) -> Floats:
        vectors = self.network.reader.in_document(
            document, [(phrase.start, phrase.end) for phrase in phrases]
        )
        linear = super().score_signals(document, phrases)
        return self._with(Output.SIGNALS, linear, self.network.heads.words(vectors))

    def _joined(self, linear: Scores, vectors: Weights) -> Scores:
        hidden = self.network.heads.words(vectors)
        return {task: self._with(Output(task), scores, hidden) for task, scores in linear.items()}

    def _with(self, output: Output, linear: Floats, hidden: Weights) -> Floats:
        if output not in self.network.heads.outputs:
            return linear
        own = self.network.heads.scores(output, hidden)
        if output.labels == DECISIONS:
            own[:, 1] += self.blend.leaning
        return self.blend.share * own + (1 - self.blend.share) * linear


def load_neural_tagger(folder: ModelFolder) -> NeuralTagger:
    blend = SpanBlend(**folder.manifest(FEATURES_VERSION).settings["span_blend"])
    events = EventModel(Lexicon.load(folder), {task: folder.read_linear(task, task.labels) for task in Task})
    return NeuralTagger(events, folder.read_linear(SIGNALS, DECISIONS), load_network(folder), blend)
