"""What any model says about a pair, before its proposals are made to agree."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from annotator.algebra.relations import Relation
from annotator.relations.analysis import Analysis
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Pair

USUAL = "the usual relation for such a pair"
"""The reason where no better one can be given."""


@dataclass(frozen=True, slots=True)
class Estimate:
    source: str
    target: str
    probabilities: Mapping[str, float]
    """For each label, how likely it is to be the pair's relation."""
    reason: str
    """Why the `likeliest` label is the likeliest."""
    chosen: bool
    """Whether the model thinks the pair worth a link, rather than having been asked about it."""


def likeliest(probabilities: Mapping[str, float]) -> str:
    """The label that decoding tries first. Labels that mean the same count together.

    >>> likeliest({"BEFORE": 0.4, "SIMULTANEOUS": 0.35, "IDENTITY": 0.25})
    'SIMULTANEOUS'
    """
    totals: dict[Relation, float] = defaultdict(float)
    for label, probability in probabilities.items():
        totals[MEANINGS[label]] += probability
    return max(probabilities, key=lambda label: (totals[MEANINGS[label]], probabilities[label]))


class Estimator(Protocol):
    name: str
    description: str

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        """Estimates for the `asked` pairs and, with `choose`, for the pairs that the model would link."""
        ...
