"""Training the `linear` model on annotated documents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from annotator.learning.fitting import fit_logistic
from annotator.learning.linear import LinearModel
from annotator.markers.lexicon import Lexicon
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, PairKind, candidate_pairs, kind_of, orient
from annotator.relations.features import PairFeatures
from annotator.relations.linear import LINKED, UNLINKED, LinearEstimator
from annotator.timeml.labels import TIMEML

LABEL_PENALTY = 0.1
CHOICE_PENALTY = 0.1
THRESHOLD = 0.15


@dataclass
class _Examples:
    rows: list[list[str]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def add(self, row: list[str], label: str, weight: float = 1.0) -> None:
        self.rows.append(row)
        self.labels.append(label)
        self.weights.append(weight)

    def fit(self, inverse_penalty: float, min_count: int) -> LinearModel:
        return fit_logistic(
            self.rows, self.labels, inverse_penalty=inverse_penalty, min_count=min_count, weights=self.weights
        )


def labelled_pairs(analysis: Analysis) -> Iterator[tuple[NodePair, str]]:
    """The file's asserted TimeML links, oriented, with DURING read as SIMULTANEOUS."""
    nodes = analysis.nodes
    for link in analysis.document.links.values():
        if link.asserted and link.relation in TIMEML and analysis.document.is_sound(link) and nodes:
            pair = orient(nodes[link.source], nodes[link.target])
            label = link.seen_from(pair[0].id).relation
            yield pair, "SIMULTANEOUS" if label.startswith("DURING") else label


def train_linear(analyses: Sequence[Analysis], lexicon: Lexicon) -> LinearEstimator:
    """Each link is shown with and without the file's event attributes, so that the model needs none."""
    labelling: dict[PairKind, _Examples] = defaultdict(_Examples)
    choosing: dict[PairKind, _Examples] = defaultdict(_Examples)
    for analysis in analyses:
        tagged, bare = (PairFeatures(analysis, lexicon, use_tags=use) for use in (True, False))
        labels = dict(labelled_pairs(analysis))
        for pair, label in labels.items():
            for features in (tagged, bare):
                labelling[kind_of(*pair)].add(features.for_label(*pair), label, 0.5)
        for pair in dict.fromkeys(candidate_pairs(analysis)) if labels else ():
            choosing[kind_of(*pair)].add(tagged.for_choice(*pair), LINKED if pair in labels else UNLINKED)
    kinds = [kind for kind in PairKind if kind in labelling and kind in choosing]
    return LinearEstimator(
        {kind: choosing[kind].fit(CHOICE_PENALTY, min_count=3) for kind in kinds},
        {kind: labelling[kind].fit(LABEL_PENALTY, min_count=3) for kind in kinds},
        lexicon,
        THRESHOLD,
    )
