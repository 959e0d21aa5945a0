"""What a round of corrections adds to the model that it starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annotator.learning.linear import Floats, LinearModel, Row, softmax
from annotator.relations.candidates import PairKind
from annotator.relations.examples import LINKED, UNLINKED

CHOICES = (LINKED, UNLINKED)
# Nothing is taken as impossible, or corrections could never teach a relation that the model has not seen.
_FLOOR = 2e-3


@dataclass(frozen=True, eq=False)
class Adjustment:
    """Linear models whose scores are added to the starting model's log-probabilities."""

    choosers: Mapping[PairKind, LinearModel]
    labellers: Mapping[PairKind, LinearModel]
    """Each has the starting model's labels first, then any that people have brought in."""
    reread: Mapping[str, Sequence[str]]
    """The signals that people read in their own way, each with the relations that it now allows, if any."""
    unwanted: frozenset[str]
    """The signals whose pairs people mostly reject, and which therefore no longer force a proposal."""

    def worths(self, kind: PairKind, rows: Sequence[Row], worths: Floats) -> Floats:
        if kind not in self.choosers:
            return worths
        return softmax(choice_scores(worths) + self.choosers[kind].scores(rows))[:, 0]

    def spreads(self, kind: PairKind, rows: Sequence[Row], spreads: Floats) -> Floats:
        if kind not in self.labellers:
            return spreads
        labeller = self.labellers[kind]
        return softmax(label_scores(spreads, len(labeller.labels)) + labeller.scores(rows))


def choice_scores(worths: Floats) -> Floats:
    """A column for each of `CHOICES`."""
    return label_scores(np.column_stack([worths, 1 - worths]), len(CHOICES))


def label_scores(spreads: Floats, labels: int) -> Floats:
    """Log-probabilities, widened to this many labels."""
    return np.log(np.pad(spreads, ((0, 0), (0, labels - spreads.shape[1]))) + _FLOOR)
