"""The small networks that read an encoder's vectors. Using them needs NumPy alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, LinearModel, Row
from annotator.learning.network import Weights
from annotator.neural.pieces import Places
from annotator.neural.tasks import Output

WORD, MENTION, PAIR = "word", "mention", "pair"
DIRECTIONS = ("onward", "backward")
"""Each direction of the recurrent layer has two layers, NAME-input and NAME-state."""


@dataclass(frozen=True, eq=False)
class Heads:
    """The heads are one hidden layer for words and one for pairs, with an output for each task that was taught.

    A mention is its vector, projected, plus its cues, plus what a recurrent layer makes of the document's other
    mentions. A pair is its two mentions, their product, their distance and its own cues.
    Cues are discrete features, which say what the words do not: the parse, and how dates compare.
    """

    layers: Mapping[str, Weights]
    """`WORD`, `MENTION`, `PAIR` and each output, with the bias as the last row."""
    mention_cues: LinearModel
    pair_cues: LinearModel

    def __post_init__(self) -> None:
        projected = self.layers[MENTION].shape[1]
        inputs = {PAIR: 4 * projected, WORD: len(self.layers[MENTION]) - 1}
        inputs |= {f"{direction}-input": projected for direction in DIRECTIONS}
        inputs |= {f"{direction}-state": projected // 2 for direction in DIRECTIONS}
        inputs |= {
            output: self.layers[WORD if output.is_about_words else PAIR].shape[1] for output in self.outputs
        }
        if any(len(self.layers[name]) != size + 1 for name, size in inputs.items()):
            raise ValueError("the layers of a network do not fit each other")

    @property
    def outputs(self) -> list[Output]:
        return [output for output in Output if output in self.layers]

    def words(self, vectors: Weights) -> Weights:
        """Return the hidden layer for each word."""
        return np.maximum(self._apply(WORD, vectors), 0)

    def mentions(self, vectors: Weights, cues: Sequence[Row]) -> Weights:
        """Return a row for each of a document's mentions, which must all be given, in text order."""
        # The document's date has no vector, and is known by its cue alone.
        projected = self._apply(MENTION, vectors) * vectors.any(axis=1, keepdims=True)
        alone = np.tanh(projected + self.mention_cues.scores(cues).astype(np.float32))
        onward, backward = DIRECTIONS
        context = np.hstack([self._recur(onward, alone), self._recur(backward, alone[::-1])[::-1]])
        return np.asarray(alone + context)

    def _recur(self, direction: str, mentions: Weights) -> Weights:
        """This is a gated recurrent unit, with its gates in PyTorch's order: reset, update, new."""
        units = mentions.shape[1] // 2
        states = np.zeros((len(mentions) + 1, units), np.float32)
        for at, given in enumerate(self._apply(f"{direction}-input", mentions)):
            kept = self._apply(f"{direction}-state", states[at])
            gates = (1 + np.tanh((given[:-units] + kept[:-units]) / 2)) / 2
            new = np.tanh(given[-units:] + gates[:units] * kept[-units:])
            states[at + 1] = new + gates[units:] * (states[at] - new)
        return states[1:]

    def pairs(self, mentions: Weights, ends: Places, cues: Sequence[Row]) -> Weights:
        """Return the hidden layer for each pair. `ends` has a row for each, with the places of its two mentions."""
        a, b = mentions[ends[:, 0]], mentions[ends[:, 1]]
        told = self.pair_cues.scores(cues).astype(np.float32)
        hidden = self._apply(PAIR, np.hstack([a, b, a * b, np.abs(a - b)])) + told
        return np.asarray(np.maximum(hidden, 0))

    def scores(self, output: Output, hidden: Weights) -> Floats:
        """Return a column for each of the output's labels."""
        return self._apply(output, hidden).astype(np.float64)

    def _apply(self, layer: str, inputs: Weights) -> Weights:
        return np.asarray(inputs @ self.layers[layer][:-1] + self.layers[layer][-1])

    def save(self, folder: ModelFolder) -> None:
        folder.write_arrays("heads.npz", self.layers)
        folder.write_linear("mention-cues", self.mention_cues)
        folder.write_linear("pair-cues", self.pair_cues)

    @classmethod
    def load(cls, folder: ModelFolder) -> "Heads":
        return cls(
            folder.read_arrays("heads.npz"),
            folder.read_linear("mention-cues"),
            folder.read_linear("pair-cues"),
        )
