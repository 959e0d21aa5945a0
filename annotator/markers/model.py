"""What every marker model can do. A variant supplies its scores, its evidence and its files."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, softmax
from annotator.markers.lexicon import Lexicon
from annotator.markers.pairs import ClausePair


@dataclass(eq=False)
class MarkerModel(ABC):
    """A marker model says how likely each marker is to join two clauses."""

    kind: ClassVar[str]
    labels: tuple[str, ...]
    prior: Floats
    """This is each label's share of the training pairs."""
    lexicon: Lexicon

    def probabilities(
        self, pairs: Sequence[ClausePair], *, prior: Floats | None = None, any_use: bool = False
    ) -> Floats:
        """A row for each pair and a column for each label, under the training prior unless given another.

        With `any_use`, the marker might also be meant causally or by contrast, as in an arbitrary sentence.
        """
        likelihoods = self.any_use_likelihoods(pairs) if any_use else self.log_likelihoods(pairs)
        return softmax(likelihoods + np.log(self.prior if prior is None else prior))

    def any_use_likelihoods(self, pairs: Sequence[ClausePair]) -> Floats:
        """Most models have seen only temporal uses."""
        return self.log_likelihoods(pairs)

    @abstractmethod
    def log_likelihoods(self, pairs: Sequence[ClausePair]) -> Floats:
        """The log-probability of each pair given each label, up to a constant for each pair."""

    @abstractmethod
    def evidence(self, pair: ClausePair, label: str) -> list[tuple[str, float]]:
        """The pair's features with their weight for `label` against the other labels, strongest first."""

    @abstractmethod
    def save_parts(self, folder: ModelFolder) -> dict[str, Any]:
        """Write the variant's own files, and return its settings for the manifest."""

    @classmethod
    @abstractmethod
    def load_parts(cls, folder: ModelFolder, settings: dict[str, Any], *shared: Any) -> Self:
        """The inverse of `save_parts`. `shared` are this class's three fields."""
