"""The link model of a tuned encoder: a tuned network, joined with the regressions of `linear`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, Row, softmax
from annotator.learning.network import Weights
from annotator.neural.networks import TunedNetwork, load_network
from annotator.neural.tasks import Output
from annotator.relations.analysis import Analysis, Node
from annotator.relations.candidates import NodePair, PairKind, orient
from annotator.relations.linear import LinearEstimator, load_linear
from annotator.relations.narration import IN_ORDER, IN_ORDER_ODDS, are_steps, is_narrative
from annotator.relations.pair_model import DocumentPairs, PairBatch, Parts, Policy
from annotator.relations.profiles import words_of
from annotator.text.sentences import Span
from annotator.timeml.links import Pair
from annotator.timeml.pairs import Chooser
from annotator.timeml.scheme import Layout, Scheme

# Only these features can be the reason for a relation across sentences. The forms count only between two verbs.
_ACROSS, _FORMS = ("calendar=", "same=", "1 adverb=", "2 adverb="), "forms="


@dataclass(frozen=True, slots=True)
class Blend:
    """A blend says how far each of a network's outputs is believed. `benchmarks.neural_settings` chooses one."""

    choice: float = 0.7
    """The network's share in a pair's worth. The regression has the rest."""
    powers: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each convention but the corpus's own, the powers to which outputs are raised. They also calibrate.

    Under `TIMELINE`, a kind of pair can have its own, as in "timeline event-date".
    """
    vagueness: float = 0.7
    """The power that calibrates `TIMELINE`'s probability of VAGUE. The other labels share what that leaves."""


@dataclass(eq=False, kw_only=True)
class NeuralEstimator(LinearEstimator):
    """A linear model with a tuned network. It has an opinion only on the kinds of pair that its corpus linked."""

    network: TunedNetwork
    blend: Blend = field(default_factory=Blend)
    convention: Output = Output.FILES
    """Whose way of labelling it follows. `for_scheme` sets this."""

    def for_scheme(self, scheme: Scheme) -> "NeuralEstimator":
        """Return the model that labels as the corpus nearest to the scheme does, if it was taught that corpus."""
        wanted = (
            Output.MATRES
            if scheme.orders_starts_only
            else Output.DENSE
            if scheme.layout is Layout.DENSE
            else Output.TIMELINE
            if scheme.pairs.chooser is Chooser.TIMELINE
            else Output.FILES
        )
        return self._variants.get(wanted) or self._variants[Output.FILES]

    @cached_property
    def _variants(self) -> dict[Output, "NeuralEstimator"]:
        taught = (Output.FILES, *self.network.heads.outputs)
        return {own: self if own is self.convention else replace(self, convention=own) for own in taught}

    @property
    def orders_any_pair(self) -> bool:
        return self.convention is Output.TIMELINE

    def sameness(self, analysis: Analysis, pairs: Sequence[Pair]) -> list[float] | None:
        """Return the probability that each pair's mentions are one event, if the network was taught that."""
        if Output.SAME not in self.network.heads.outputs:
            return None
        oriented = [orient(analysis.nodes[a], analysis.nodes[b]) for a, b in pairs]
        scores = self.scores(Output.SAME, DocumentPairs(self.features(analysis)), oriented)
        chances: list[float] = softmax(scores)[:, 1].tolist()
        return chances

    @property
    def policy(self) -> Policy:
        # A signal allows relations in TimeML's sense. The other corpora read "while" or "until" in their own ways.
        return Policy(self.tuning.threshold, obeys_signals=self.convention in (Output.FILES, Output.TIMELINE))

    @cached_property
    def labels(self) -> Mapping[PairKind, tuple[str, ...]]:
        """They are the same under every convention, so that a round outlives a change of scheme."""
        return {
            kind: tuple(dict.fromkeys((*labeller.labels, *Output.DENSE.labels)))
            for kind, labeller in self.labellers.items()
        }

    def worths(self, batch: PairBatch) -> Floats:
        linear = super().worths(batch)
        if Output.CHOICE not in self.network.heads.outputs:
            return linear
        chances = softmax(self.scores(Output.CHOICE, batch.document, batch.pairs, batch.rows))
        own = chances @ self._choice_values(Output.CHOICE.labels)
        return self.blend.choice * own + (1 - self.blend.choice) * linear

    def probabilities(self, batch: PairBatch) -> Floats:
        convention = self.convention
        if convention is Output.MATRES and batch.kind is not PairKind.EVENT_EVENT:
            convention = Output.FILES
        table = self._table(convention, batch)
        if convention is Output.TIMELINE:
            own = [at for at, pair in enumerate(batch.pairs) if keeps_timeml(batch.document, pair)]
            pairs, rows = [batch.pairs[at] for at in own], [batch.rows[at] for at in own]
            table[own] = self._table(Output.FILES, batch._replace(pairs=pairs, rows=rows))
        return table

    def _table(self, convention: Output, batch: PairBatch) -> Floats:
        labels = self.labels[batch.kind]
        if convention is Output.FILES:
            given, chances = self.labellers[batch.kind].labels, super().probabilities(batch)
        else:
            given, chances = convention.labels, self._by_convention(convention, batch)
        table = np.zeros((len(batch.pairs), len(labels)))
        table[:, [labels.index(label) for label in given]] = chances
        return table

    def labelling_convention(self) -> str:
        return self.convention.value

    def choice_vectors(self, batch: PairBatch) -> Weights:
        return self.hidden(batch.document, batch.pairs, batch.rows)

    def label_vectors(self, batch: PairBatch) -> Weights:
        """The hidden layer keeps only what news needed, so the encoder's own vectors go with it.

        Saved rounds rely on this layout.
        """
        vectors = batch.document.once(self._node_vectors)
        a, b = (vectors[[pair[side].rank for pair in batch.pairs]] for side in (0, 1))
        return np.hstack([self.hidden(batch.document, batch.pairs), a, b, np.abs(a - b)])

    def _node_vectors(self, document: DocumentPairs) -> Weights:
        return self.vectors(document.analysis)

    def _added_scores(self, batch: PairBatch) -> Floats:
        scores = self.scores(Output.FILES, batch.document, batch.pairs)
        columns = [Output.FILES.labels.index(label) for label in self.labellers[batch.kind].labels]
        return self.tuning.head_weight * scores[:, columns]

    def _by_convention(self, convention: Output, batch: PairBatch) -> Floats:
        heads, hidden = self.network.heads, self.hidden(batch.document, batch.pairs)
        powers = self.blend.powers.get(convention, {convention: 1.0})
        powers = self.blend.powers.get(f"{convention} {batch.kind}", powers)
        total = np.zeros((len(batch.pairs), len(convention.labels)))
        for output in (output for output in heads.outputs if output in powers):
            total += powers[output] * shared_scores(output, convention, heads.scores(output, hidden))
        if convention is not Output.TIMELINE:
            return softmax(total)
        in_order = [_is_told_in_order(batch.document, pair) for pair in batch.pairs]
        total[in_order, convention.labels.index("BEFORE")] += np.log(IN_ORDER_ODDS)
        vague = softmax(self.blend.vagueness * heads.scores(convention, hidden))[:, -1:]
        return np.hstack([(1 - vague) * softmax(total[:, :-1]), vague])

    def reason(
        self, document: DocumentPairs, pair: NodePair, row: Row, label: str, labellers: Sequence[Parts] = ()
    ) -> str:
        if self.orders_any_pair and label == "BEFORE" and _is_told_in_order(document, pair):
            return IN_ORDER
        if self.orders_any_pair and not pair[1].is_date and pair[0].sentence is not pair[1].sentence:
            telling = (*_ACROSS, _FORMS) if all(node.token.is_verb for node in pair) else _ACROSS
            row = [feature for feature in row if feature.startswith(telling)]
        return super().reason(document, pair, row, label, labellers)

    def scores(
        self, output: Output, document: DocumentPairs, pairs: Sequence[NodePair], rows: Sequence[Row] = ()
    ) -> Floats:
        """Return one output of the network for oriented pairs of any kinds."""
        return self.network.heads.scores(output, self.hidden(document, pairs, rows))

    def hidden(self, document: DocumentPairs, pairs: Sequence[NodePair], rows: Sequence[Row] = ()) -> Weights:
        """Return the network's hidden layer for each pair. A caller that has their `for_choice` rows passes them."""
        heads, known = self.network.heads, document.once(self._no_pairs_yet)
        told = dict(zip(pairs, rows, strict=False))
        if new := [pair for pair in pairs if pair not in known]:
            cues = [pair_cues(document, pair, told.get(pair)) for pair in new]
            ends = np.array([(source.rank, target.rank) for source, target in new])
            known.update(zip(new, heads.pairs(document.once(self._mentions), ends, cues), strict=True))
        width = len(heads.layers[Output.FILES]) - 1
        return np.array([known[pair] for pair in pairs], np.float32).reshape(-1, width)

    def _no_pairs_yet(self, _: DocumentPairs) -> dict[NodePair, Weights]:
        return {}

    def _mentions(self, document: DocumentPairs) -> Weights:
        cues = [document.features.for_mention(node) for node in document.analysis.nodes.values()]
        return self.network.heads.mentions(document.once(self._node_vectors), cues)

    def vectors(self, analysis: Analysis) -> Weights:
        """Return the encoder's vector for each node, by rank. The document's date has none, so it gets zeros."""
        worded = [node for node in analysis.nodes.values() if not node.is_date]
        vectors = np.zeros((len(analysis.nodes), self.network.reader.width), np.float32)
        spans = list(map(span_of, worded))
        vectors[[node.rank for node in worded]] = self.network.reader.in_document(analysis.document, spans)
        return vectors


def keeps_timeml(document: DocumentPairs, pair: NodePair) -> bool:
    """Return whether a pair is labelled by TimeML's convention even in a whole timeline.

    These are two times, and an event with its own time. NarrativeTime often has an event SIMULTANEOUS with its year,
    from which it would follow that all the events of that year are simultaneous.
    """
    source, target = pair
    if not source.is_event:
        return True
    is_own = not target.is_event and not target.is_date and source.sentence is target.sentence
    return is_own and (document.analysis.governor(target) is source or document.signal(pair) is not None)


def _is_told_in_order(document: DocumentPairs, pair: NodePair) -> bool:
    """Return whether a narrative's order is evidence on a pair. It is not if both events have their own times."""
    profiles = document.features.profiles
    return (
        document.once(_is_narrative) and are_steps(pair) and not all(profiles[end.id].value for end in pair)
    )


def _is_narrative(document: DocumentPairs) -> bool:
    return is_narrative(document.analysis)


def shared_scores(output: Output, convention: Output, scores: Floats) -> Floats:
    """Return an output's log-probabilities for another convention's labels. A label that it lacks is neutral."""
    logs = np.log(softmax(scores) + 1e-9)
    shared = np.zeros((len(scores), len(convention.labels)))
    columns = [at for at, label in enumerate(convention.labels) if label in output.labels]
    shared[:, columns] = logs[:, [output.labels.index(convention.labels[at]) for at in columns]]
    return shared


def span_of(node: Node) -> Span:
    """Return the text that stands for a mention: all the words of a time, or the head of an event."""
    words = [node.token] if node.is_event else words_of(node)
    return words[0].start, words[-1].end


def pair_cues(document: DocumentPairs, pair: NodePair, row: Row | None = None) -> list[str]:
    return [*(row or document.choice_row(pair)), *document.features.for_network(*pair)]


def load_neural(folder: ModelFolder) -> NeuralEstimator:
    linear = load_linear(folder)
    return NeuralEstimator(
        **vars(linear), network=load_network(folder), blend=Blend(**folder.manifest().settings["blend"])
    )
