"""How good a proposer is on documents whose links are known."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from annotator.proposals.prediction import Prediction, predict
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.scoring.graphs import Score, awareness, awareness_in_file_order, micro
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.annotating import reading_order
from annotator.workflows.scoring import scored_graph

BINS = 10


def prediction_for(estimator: Estimator, analysis: Analysis, *, given: bool) -> Prediction:
    """Predict for the pairs that the file links, or for those that the model chooses. The model sees no relation."""
    document = analysis.document
    asked = [link.pair for link in document.links.values() if document.is_sound(link)] if given else []
    return predict(estimator, analysis, LINKS_ONLY, asked, choose=not given)


def proposed_links(document: Document, prediction: Prediction) -> list[Link]:
    return [
        proposal.link for proposal in prediction.propose(TemporalGraph(document, LINKS_ONLY, {})).proposals
    ]


def proposals_of(estimator: Estimator, analysis: Analysis, *, given: bool = False) -> list[Link]:
    return proposed_links(analysis.document, prediction_for(estimator, analysis, given=given))


def awareness_of(
    documents: Sequence[Document], links: Sequence[Sequence[Link]], *, given: bool
) -> tuple[Score, Score]:
    """Return awareness fully reduced, and reduced in the order in which `annotate` would write the links."""
    sides = []
    for document, own in zip(documents, links, strict=True):
        by_pair = {link.pair: link for link in own}
        in_place = [by_pair[link.pair] for link in document.links.values() if link.pair in by_pair]
        written = in_place if given else sorted(own, key=partial(reading_order, document))
        sides.append((scored_graph(document), scored_graph(document, written)))
    return micro(awareness(*graphs) for graphs in sides), micro(
        awareness_in_file_order(*graphs) for graphs in sides
    )


@dataclass(frozen=True, slots=True)
class Calibration:
    """Calibration is how well the confidence of proposals matches their accuracy."""

    error: float
    """Expected calibration error: the gap between confidence and accuracy, averaged over ten equal bins."""
    bins: list[tuple[int, float, float]]
    """The count, mean confidence and accuracy of each bin that has proposals."""
    judged: float
    """The share of the proposals whose pair's relation the reference settles. Only those can be judged."""


def calibration(documents: Sequence[Document], links: Sequence[Sequence[Link]]) -> Calibration:
    outcomes = []
    for document, own in zip(documents, links, strict=True):
        closure = scored_graph(document).closure
        for link in own:
            if (relation := closure.relation(link.source, link.target)).bit_count() == 1:
                outcomes.append((link.confidence or 0.0, relation == MEANINGS[link.relation]))
    confidence, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
    numbers = np.minimum(confidence * BINS, BINS - 1).astype(int)
    groups = (numbers == number for number in np.unique(numbers))
    bins = [
        (int(group.sum()), float(confidence[group].mean()), float(right[group].mean())) for group in groups
    ]
    error = sum(size * abs(mean - accuracy) for size, mean, accuracy in bins) / max(1, len(outcomes))
    return Calibration(error, bins, len(outcomes) / max(1, sum(map(len, links))))
