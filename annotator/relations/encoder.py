"""The `encoder` model: `linear`, with each decision shared with a small network over a frozen encoder's vectors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotator.learning.folders import Manifest, ModelFolder
from annotator.learning.linear import Floats, LinearModel, softmax
from annotator.learning.network import Weights
from annotator.nlp.encoder import Encoder, Vectors, Window, require_installed, shared_encoder
from annotator.relations.analysis import Analysis, Node
from annotator.relations.examples import Source
from annotator.relations.linear import LinearEstimator, load_linear
from annotator.relations.pair_model import DocumentPairs, PairBatch
from annotator.relations.profiles import words_of
from annotator.text.sentences import Span

CHOICE = "choice"
_WINDOW_WORDS = 110


@dataclass(frozen=True, eq=False)
class PairHead:
    """The network that reads a pair's two vectors. Using it needs NumPy alone.

    Both vectors are projected. They, their product and their distance feed one hidden layer.
    """

    cues: LinearModel
    """What a pair's commoner discrete features add to the hidden layer."""
    tasks: Mapping[str, Sequence[str]]
    """The labels of each output: one for each source of links, and `CHOICE`."""
    layers: Mapping[str, Weights]
    """"project", "hidden" and each task, with the bias as the last row."""

    def project(self, document: DocumentPairs) -> Weights:
        vectors = mention_vectors(document.analysis, shared_encoder())
        return np.tanh(self._apply("project", vectors.astype(np.float32)))

    def probabilities(self, task: str, batch: PairBatch, labels: Sequence[str]) -> Floats:
        """Return a column for each of `labels`. The batch's rows are its cues."""
        projected = batch.document.once(self.project)
        a, b = (projected[[pair[side].rank for pair in batch.pairs]] for side in (0, 1))
        hidden = self._apply("hidden", np.hstack([a, b, a * b, np.abs(a - b)])) + self.cues.scores(batch.rows)
        scores = self._apply(task, np.maximum(hidden, 0).astype(np.float32))
        return softmax(scores[:, [self.tasks[task].index(label) for label in labels]].astype(np.float64))

    def _apply(self, layer: str, inputs: Weights) -> Weights:
        return np.asarray(inputs @ self.layers[layer][:-1] + self.layers[layer][-1])


@dataclass(eq=False, kw_only=True)
class EncoderEstimator(LinearEstimator):
    """A linear model with a head. The head has no say on a kind of pair for which the regression had no training."""

    head: PairHead
    source: Source = Source.FILES
    """The source of links whose conventions the labels follow."""

    def worths(self, batch: PairBatch) -> Floats:
        chooser = self.choosers[batch.kind]
        chances = chooser.probabilities(batch.rows)
        if chooser.features:
            chances = (chances + self.head.probabilities(CHOICE, batch, chooser.labels)) / 2
        return chances @ self._choice_values(chooser.labels)

    def _added_scores(self, batch: PairBatch) -> Floats | float:
        labeller = self.labellers[batch.kind]
        if not labeller.features:
            return 0.0
        cues = [batch.document.features.for_choice(*pair) for pair in batch.pairs]
        chances = self.head.probabilities(self.source, batch._replace(rows=cues), labeller.labels)
        return self.tuning.head_weight * np.log(chances + 1e-12)

    def save(self, folder: ModelFolder, marker_manifest: Manifest | None = None) -> dict[str, Any]:
        folder.write_linear("head-cues", self.head.cues)
        folder.write_json("head.json", self.head.tasks)
        folder.write_arrays("head.npz", self.head.layers)
        return super().save(folder, marker_manifest)


def load_encoder(folder: ModelFolder) -> EncoderEstimator:
    require_installed()
    linear = load_linear(folder)
    head = PairHead(
        folder.read_linear("head-cues"), folder.read_json("head.json"), folder.read_arrays("head.npz")
    )
    return EncoderEstimator(**vars(linear), head=head)


def mention_vectors(analysis: Analysis, encoder: Encoder) -> Vectors:
    """Return a row for each node, by rank. A time's is the mean over its words, and an event's that of its head."""
    groups = list(_windows(analysis))
    vectors = encoder.encode([window for window, _ in groups])
    return vectors.take(np.argsort([node.rank for _, nodes in groups for node in nodes]), axis=0)


def _windows(analysis: Analysis) -> Iterator[tuple[Window, list[Node]]]:
    """Yield runs of whole sentences, with their white space tidied."""
    homes: dict[int, list[Node]] = {}
    for node in analysis.nodes.values():
        homes.setdefault(node.sentence_number, []).append(node)
    text, words = "", 0
    spans: list[Span] = []
    nodes: list[Node] = []
    for number, sentence in enumerate(analysis.sentences):
        if words and words + len(sentence) > _WINDOW_WORDS:
            yield (text, spans), nodes
            text, words, spans, nodes = "", 0, [], []
        starts = []
        for at, token in enumerate(sentence):
            adjoins = (
                at
                and sentence[at - 1].end == token.start
                and not (text[-1].isalnum() and token.text[0].isalnum() and token.tag != "RB")
            )
            text += "" if adjoins or not text else " "
            starts.append(len(text))
            text += {"``": '"', "''": '"'}.get(token.text, token.text)
        words += len(sentence)
        for node in homes.get(number, ()):
            inside = [node.token] if node.is_event else words_of(node)
            first, last = inside[0], inside[-1]
            spans.append((starts[first.index], starts[last.index] + len(last.text)))
            nodes.append(node)
    if words:
        yield (text, spans), nodes
