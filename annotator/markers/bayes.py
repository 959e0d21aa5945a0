"""The paper's conjunctive and disjunctive models (its equations 5 and 7)."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

import numpy as np

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, LinearModel
from annotator.markers.features import conjunctive_features, disjunctive_features
from annotator.markers.lexicon import Lexicon
from annotator.markers.model import MarkerModel
from annotator.markers.pairs import ClausePair


class Form(StrEnum):
    """A form says whether the two clauses' features count apart or in pairs."""

    DISJUNCTIVE = "disjunctive"
    CONJUNCTIVE = "conjunctive"

    def features(self, pair: ClausePair, feature_class: str, lexicon: Lexicon) -> list[str]:
        extract = disjunctive_features if self is Form.DISJUNCTIVE else conjunctive_features
        return extract(pair, feature_class, lexicon)


def m_estimate(rows: Sequence[Sequence[str]], truth: Sequence[int], labels: Sequence[str]) -> LinearModel:
    """Log P(feature | label), smoothed by Cestnik's m-estimate with a uniform prior.

    With m the size of the feature space, that is (count + 1) / (total + m). Features that share the name
    before their "=" form one space, so the main and the subordinate clause are estimated apart.
    """
    counts: list[Counter[str]] = [Counter() for _ in labels]
    for row, label in zip(rows, truth, strict=True):
        counts[label].update(row)
    features = sorted(set().union(*counts))
    table = np.array([[own.get(feature, 0) for feature in features] for own in counts], dtype=float).T + 1
    spaces = defaultdict(list)
    for position, feature in enumerate(features):
        spaces[feature.partition("=")[0]].append(position)
    for positions in spaces.values():
        table[positions] /= table[positions].sum(axis=0)
    # Rounded as they will be stored, so that a tree grown on their sums sees the same sums after loading.
    weights = np.log(table).astype(np.float16).astype(np.float32)
    return LinearModel(tuple(labels), tuple(features), weights, np.zeros(len(labels), np.float32))


def label_prior(truth: Sequence[int], labels: Sequence[str]) -> Floats:
    counts = np.bincount(truth, minlength=len(labels)) + 1.0
    return np.asarray(counts / counts.sum())


@dataclass(eq=False)
class BayesModel(MarkerModel):
    """This is naive Bayes over some of the paper's feature classes."""

    kind = "marker-bayes"
    form: Form
    tables: Mapping[str, LinearModel]
    """The log-likelihoods of each feature class."""
    scale: float = 1.0
    """Naive Bayes counts related features as independent, which makes it too sure. This tempers it."""

    @classmethod
    def fit(
        cls,
        pairs: Sequence[ClausePair],
        truth: Sequence[int],
        labels: Sequence[str],
        lexicon: Lexicon,
        form: Form,
        classes: Sequence[str],
    ) -> Self:
        tables = {
            name: m_estimate([form.features(pair, name, lexicon) for pair in pairs], truth, labels)
            for name in classes
        }
        return cls(tuple(labels), label_prior(truth, labels), lexicon, form, tables)

    def class_likelihoods(self, pairs: Sequence[ClausePair]) -> dict[str, Floats]:
        """Any combination of classes scores the sum of its members' arrays."""
        return {
            name: table.scores(self.form.features(pair, name, self.lexicon) for pair in pairs)
            for name, table in self.tables.items()
        }

    def log_likelihoods(self, pairs: Sequence[ClausePair]) -> Floats:
        return self.scale * sum(
            self.class_likelihoods(pairs).values(), np.zeros((len(pairs), len(self.labels)))
        )

    def evidence(self, pair: ClausePair, label: str) -> list[tuple[str, float]]:
        found = [
            (feature, self.scale * weight)
            for name, table in self.tables.items()
            for feature, weight in table.evidence(self.form.features(pair, name, self.lexicon), label)
        ]
        return sorted(found, key=lambda item: -item[1])

    def save_parts(self, folder: ModelFolder) -> dict[str, Any]:
        for name, table in self.tables.items():
            folder.write_linear(f"class-{name}", table)
        return {"form": self.form, "classes": list(self.tables), "scale": self.scale}

    @classmethod
    def load_parts(cls, folder: ModelFolder, settings: dict[str, Any], *shared: Any) -> Self:
        tables = {name: folder.read_linear(f"class-{name}") for name in settings["classes"]}
        labels, prior, lexicon = shared
        return cls(labels, prior, lexicon, Form(settings["form"]), tables, settings["scale"])
