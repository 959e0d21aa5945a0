"""Training each kind of marker model on a split of mined pairs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from annotator.errors import TlinkerError
from annotator.learning.fitting import fit_logistic
from annotator.learning.linear import Floats
from annotator.markers.bayes import BayesModel, Form, label_prior
from annotator.markers.features import CLASSES, WORDS
from annotator.markers.kinds import ModelKind
from annotator.markers.lexicon import Lexicon
from annotator.markers.logistic import OTHER_USE, LogisticModel, rich_features
from annotator.markers.model import MarkerModel
from annotator.markers.pairs import MARKERS, ClausePair, Example
from annotator.markers.search import Search
from annotator.markers.splits import Split

_INVERSE_PENALTY = 0.05
# Fewer non-temporal uses of a marker than this teach nothing about them.
_LEAST_OTHER_USES = 50
_LEAST_HELD_OUT = 2


def columns(
    examples: Sequence[Example], labels: Sequence[str] = MARKERS
) -> tuple[list[ClausePair], list[int]]:
    """The pairs, and the position of each one's marker among the labels."""
    return [example.pair for example in examples], [labels.index(example.marker) for example in examples]


class Trainer:
    """Shares one exhaustive search among the models of each form. Nothing here reads the test pairs."""

    def __init__(
        self,
        split: Split,
        lexicon: Lexicon,
        seed: int,
        prior: Floats | None = None,
        labels: Sequence[str] = MARKERS,
    ) -> None:
        """Models are tuned for, and by default predict under, `prior`; without one, the training pairs'."""
        self.split, self.temporal = split, split.temporal()
        self.lexicon, self.seed, self.labels = lexicon, seed, tuple(labels)
        if not self.temporal.train or len(self.temporal.development) < _LEAST_HELD_OUT:
            raise TlinkerError(
                f"There are too few pairs to train on: {len(self.temporal.train)} for training and "
                f"{len(self.temporal.development)} for development, split by document. Mine more documents."
            )
        self.prior = label_prior(columns(self.temporal.train, labels)[1], labels) if prior is None else prior
        self._searches: dict[Form, Search] = {}

    def train(self, kind: ModelKind, *, calibrated: bool = False) -> MarkerModel:
        match kind:
            case ModelKind.BEST:
                return self.logistic
            case ModelKind.ENSEMBLE:
                return self.search(Form.DISJUNCTIVE).ensemble(self.seed)
            case ModelKind.CONJUNCTIVE_ENSEMBLE:
                return self.search(Form.CONJUNCTIVE).ensemble(self.seed)
            case ModelKind.DISJUNCTIVE | ModelKind.CONJUNCTIVE:
                return self.search(Form(kind.value)).model(calibrated=calibrated)
        return self.bayes(Form.DISJUNCTIVE, [WORDS] if kind is ModelKind.WORDS else [])

    def bayes(
        self, form: Form, classes: Sequence[str], examples: Sequence[Example] | None = None
    ) -> BayesModel:
        """With no classes, this is the majority baseline."""
        pairs, truth = columns(self.temporal.train if examples is None else examples, self.labels)
        return replace(
            BayesModel.fit(pairs, truth, self.labels, self.lexicon, form, classes), prior=self.prior
        )

    def search(self, form: Form) -> Search:
        if form not in self._searches:
            development = columns(self.temporal.development, self.labels)
            self._searches[form] = Search(self.bayes(form, CLASSES), *development, self.prior)
        return self._searches[form]

    @cached_property
    def logistic(self) -> LogisticModel:
        """It has nothing left to tune, so it learns from the development pairs too."""
        examples = [*self.split.train, *self.split.development]
        others = Counter(example.marker for example in examples if not example.temporal)
        examples = [
            example for example in examples if example.temporal or others[example.marker] >= _LEAST_OTHER_USES
        ]
        uses = [example.marker + ("" if example.temporal else OTHER_USE) for example in examples]
        rows = [rich_features(example.pair, self.lexicon) for example in examples]
        fitted = fit_logistic(
            rows, uses, inverse_penalty=_INVERSE_PENALTY, min_count=5 if len(rows) > 20_000 else 2
        )
        counts = Counter(uses)
        frequencies = np.log([counts[use] / len(uses) for use in fitted.labels], dtype=np.float32)
        return LogisticModel(
            self.labels, self.prior, self.lexicon, replace(fitted, bias=fitted.bias - frequencies)
        )
