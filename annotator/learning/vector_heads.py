"""The heads that a round fits on an encoder's vectors. Using them needs NumPy alone."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from annotator.errors import ModelError
from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats
from annotator.learning.network import Weights

WITH_HEADS = 2
"""A round with heads gives this as its features' version, so that an older tlinker refuses it.

The next change to the features of taggers or of pairs must therefore take the number 3.
"""


@dataclass(frozen=True, eq=False)
class VectorHead:
    """A head adds a linear function of an example's vector to another model's scores, which it may also scale."""

    weights: Weights
    """A row for each of the vector's units and a column for each label."""
    scale: float

    def rescore(self, scores: Floats, vectors: Weights | None) -> Floats:
        if vectors is None or vectors.shape[1] != len(self.weights):
            raise ModelError(
                "This round was fitted on another encoder than the one in its `start` folder. Retrain it."
            )
        return self.scale * scores + vectors @ self.weights


def save_heads(heads: Mapping[str, VectorHead], folder: ModelFolder) -> list[str]:
    """Write each head under its name, and return the names, which the manifest must hold."""
    for name, head in heads.items():
        folder.write_arrays(f"{name}-head.npz", {"weights": head.weights, "scale": np.array(head.scale)})
    return list(heads)


def load_heads(names: Iterable[str], folder: ModelFolder) -> dict[str, VectorHead]:
    stored = {name: folder.read_arrays(f"{name}-head.npz") for name in names}
    return {name: VectorHead(arrays["weights"], float(arrays["scale"])) for name, arrays in stored.items()}
