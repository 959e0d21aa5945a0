"""The small network that reads a pair of the frozen encoder's vectors. Using it needs NumPy alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, LinearModel, Row, softmax
from annotator.relations.candidates import NodePair

Weights = NDArray[np.float32]
CHOICE = "choice"


@dataclass(frozen=True, eq=False)
class PairHead:
    """Both vectors are projected; they, their product and their distance feed one hidden layer."""

    cues: LinearModel
    """What a pair's commoner discrete features add to the hidden layer."""
    tasks: Mapping[str, Sequence[str]]
    """The labels of each output: one for each source of links, and `CHOICE`."""
    layers: Mapping[str, Weights]
    """"project", "hidden" and each task, with the bias as the last row."""

    def project(self, vectors: NDArray[np.float16]) -> Weights:
        return np.tanh(self._apply("project", vectors.astype(np.float32)))

    def probabilities(
        self,
        task: str,
        projected: Weights,
        pairs: Sequence[NodePair],
        cues: Sequence[Row],
        labels: Sequence[str],
    ) -> Floats:
        """A column for each of `labels`, for pairs of the document whose vectors were `projected`."""
        a, b = (projected[[pair[side].rank for pair in pairs]] for side in (0, 1))
        hidden = self._apply("hidden", np.hstack([a, b, a * b, np.abs(a - b)])) + self.cues.scores(cues)
        scores = self._apply(task, np.maximum(hidden, 0).astype(np.float32))
        return softmax(scores[:, [self.tasks[task].index(label) for label in labels]].astype(np.float64))

    def _apply(self, layer: str, inputs: Weights) -> Weights:
        return np.asarray(inputs @ self.layers[layer][:-1] + self.layers[layer][-1])

    def save(self, folder: ModelFolder) -> None:
        folder.write_linear("head-cues", self.cues)
        folder.write_json("head.json", self.tasks)
        folder.write_arrays("head.npz", self.layers)

    @classmethod
    def load(cls, folder: ModelFolder) -> "PairHead":
        return cls(
            folder.read_linear("head-cues"), folder.read_json("head.json"), folder.read_arrays("head.npz")
        )
