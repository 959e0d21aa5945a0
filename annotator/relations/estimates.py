"""What any model says about a pair, before its proposals are made to agree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from annotator.relations.analysis import Analysis
from annotator.timeml.links import Pair


@dataclass(frozen=True, slots=True)
class Estimate:
    source: str
    target: str
    probabilities: Mapping[str, float]
    """For each label, how likely it is to be the pair's relation."""
    reason: str
    """Why the likeliest label is the likeliest."""
    chosen: bool
    """Whether the model thinks the pair worth a link, rather than having been asked about it."""


class Estimator(Protocol):
    name: str
    description: str

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        """Estimates for the `asked` pairs and, with `choose`, for the pairs that the model would link."""
        ...
