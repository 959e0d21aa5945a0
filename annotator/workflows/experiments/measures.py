"""How good a proposer is on documents whose links are known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotator.proposals.decoding import Ranked, decode, rank
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.scoring.graphs import Score, awareness, micro
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link
from annotator.workflows.scoring import reading

BINS = 10


def estimates_for(estimator: Estimator, analysis: Analysis, *, given: bool) -> list[Ranked]:
    """For the pairs that the file links, or for those that the model chooses. It sees no relation of the file's."""
    document = analysis.document
    asked = [link.pair for link in document.links.values() if document.is_sound(link)] if given else []
    return rank(estimator.estimate(analysis, asked, choose=not given))


def decoded_links(document: Document, ranked: Sequence[Ranked], *, given: bool) -> list[Link]:
    return [each.link for each in decode(TemporalGraph(document, {}), ranked, "", force=given).proposals]


def awareness_of(documents: Sequence[Document], links: Sequence[Sequence[Link]]) -> Score:
    return micro(
        awareness(reading(each), reading(each, own)) for each, own in zip(documents, links, strict=True)
    )


@dataclass(frozen=True, slots=True)
class Calibration:
    error: float
    """Expected calibration error: the gap between confidence and accuracy, averaged over ten equal bins."""
    bins: list[tuple[int, float, float]]
    """The count, mean confidence and accuracy of each bin that has proposals."""
    judged: float
    """The share of the proposals whose pair's relation the reference settles. Only those can be marked."""


def calibration(documents: Sequence[Document], links: Sequence[Sequence[Link]]) -> Calibration:
    marks = []
    for document, own in zip(documents, links, strict=True):
        closure = reading(document).closure
        for link in own:
            if (relation := closure.relation(link.source, link.target)).bit_count() == 1:
                marks.append((link.confidence or 0.0, relation == MEANINGS[link.relation]))
    confidence, right = np.array(marks, dtype=float).reshape(-1, 2).T
    numbers = np.minimum(confidence * BINS, BINS - 1).astype(int)
    groups = (numbers == number for number in np.unique(numbers))
    bins = [(int(each.sum()), float(confidence[each].mean()), float(right[each].mean())) for each in groups]
    error = sum(size * abs(mean - accuracy) for size, mean, accuracy in bins) / max(1, len(marks))
    return Calibration(error, bins, len(marks) / max(1, sum(map(len, links))))
