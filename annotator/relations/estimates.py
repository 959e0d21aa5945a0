"""The contract of link models, and what any of them says about a pair."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from annotator.algebra.relations import Relation
from annotator.relations.analysis import Analysis
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Pair
from annotator.timeml.scheme import Scheme

USUAL = "the usual relation for such a pair"
"""The reason where no better one can be given."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """An estimate is what a model says about one pair, before its proposals are made to agree."""

    source: str
    target: str
    probabilities: Mapping[str, float]
    """Each label has the probability that it is the pair's relation."""
    reason: str
    """Why the `likeliest` label is the likeliest."""
    chosen: bool
    """Whether the model thinks the pair worth a link, rather than having been asked about it."""
    signal: str | None = None
    """The id of the signal that the reason cites, if it cites one that the document marks."""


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
    """A link model. This is all that the app, the batch commands and the rounds need of one."""

    @property
    def name(self) -> str:
        """The name that its proposals carry."""
        ...

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        """Return estimates for the `asked` pairs and, with `choose`, for the pairs that the model would link.

        A pair has one estimate at most, in either direction. A pair on which the model has no opinion has none.
        The app asks about one analysis many times, so a slow model should keep its work on the last few.
        """
        ...


Model = TypeVar("Model", bound=Estimator)


def suited_to(model: Model, scheme: Scheme) -> Model:
    """Return the model as it should be used under a scheme. It may offer a `for_scheme` method to say how."""
    suited: Model = model.for_scheme(scheme) if hasattr(model, "for_scheme") else model
    return suited


def orders_any_pair(model: Estimator) -> bool:
    """Return whether the model's probabilities hold for any two mentions, and not only for those that people link.

    A model says so with an attribute `orders_any_pair`.
    """
    return bool(getattr(model, "orders_any_pair", False))


def sameness(model: Estimator, analysis: Analysis, pairs: Sequence[Pair]) -> Sequence[float] | None:
    """Return the probability that each pair's mentions are one event, or None if the model has not learned that.

    A model says so with a method `sameness`.
    """
    chances: Sequence[float] | None = model.sameness(analysis, pairs) if hasattr(model, "sameness") else None
    return chances
