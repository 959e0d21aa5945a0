"""A network with one hidden layer over dense vectors. Using one needs NumPy alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats

Weights = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer has its bias as its last row."""

    hidden: Weights
    output: Weights

    def __post_init__(self) -> None:
        if len(self.output) != self.hidden.shape[1] + 1:
            raise ValueError("the layers of a network do not fit each other")

    def scores(self, vectors: Weights) -> Floats:
        hidden = np.maximum(vectors @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(hidden @ self.output[:-1] + self.output[-1], dtype=np.float64)

    def save(self, folder: ModelFolder, part: str) -> None:
        folder.write_arrays(f"{part}.npz", {"hidden": self.hidden.astype(np.float16), "output": self.output})

    @classmethod
    def load(cls, folder: ModelFolder, part: str) -> "Network":
        arrays = folder.read_arrays(f"{part}.npz")
        return cls(arrays["hidden"].astype(np.float32), arrays["output"])
