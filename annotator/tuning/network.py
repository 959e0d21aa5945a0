"""An encoder and its heads in PyTorch, for training. `neural.heads` computes the same heads in NumPy."""

import random
from collections.abc import Iterable

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from annotator.learning.linear import LinearModel
from annotator.learning.network import Weights
from annotator.neural.heads import MENTION, PAIR, WORD, Heads
from annotator.neural.pieces import WINDOW, Splitter, by_window
from annotator.neural.tasks import Output
from annotator.tuning.samples import Sample, Vocabulary

_WORD_UNITS, _PROJECTED, _CUE_UNITS, _PAIR_UNITS = 128, 192, 64, 256
_DROPOUT, _CUE_DROPOUT = 0.15, 0.15
_WEIGHTS = {
    Output.FILES: 1.0,
    Output.MATRES: 0.6,
    Output.DENSE: 0.3,
    Output.TIMELINE: 0.4,
    Output.FOLLOWS: 0.1,
    Output.CHOICE: 0.15,
    Output.SAME: 0.3,
    Output.EXTENTS: 0.6,
    Output.CLASSES: 0.3,
    Output.SIGNALS: 0.5,
}


class Network(nn.Module):  # type: ignore[misc]
    """A network is an encoder, of which some weights are to be tuned, with a head for every output."""

    def __init__(self, encoder: nn.Module, splitter: Splitter, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.encoder, self.splitter, self.vocabulary = encoder, splitter, vocabulary
        width = encoder.config.hidden_size
        sizes = {
            WORD: (width, _WORD_UNITS),
            MENTION: (width, _PROJECTED),
            PAIR: (4 * _PROJECTED + _CUE_UNITS, _PAIR_UNITS),
        } | {
            output.value: (_WORD_UNITS if output.is_about_words else _PAIR_UNITS, len(output.labels))
            for output in Output
        }
        self.layers = nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})
        self.mention_cues = nn.EmbeddingBag(len(vocabulary.mentions) + 1, _PROJECTED, mode="sum")
        self.pair_cues = nn.EmbeddingBag(len(vocabulary.pairs) + 1, _CUE_UNITS, mode="sum")
        for table in (self.mention_cues, self.pair_cues):
            nn.init.zeros_(table.weight)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.register_buffer("taught", torch.zeros(len(Output)))

    def standardise_for(self, samples: Iterable[Sample]) -> None:
        """Scale each of the encoder's units as these samples need. A few units are far larger than the rest."""
        with torch.no_grad():
            vectors = torch.cat([self.eval().vectors(sample) for sample in samples])
        self.mean.copy_(vectors.mean(0))
        self.spread.copy_(vectors.std(0, correction=0) + 0.1 * vectors.std())

    def vectors(self, sample: Sample, chance: random.Random | None = None) -> torch.Tensor:
        """Return a row for each word and then for each mention. With `chance`, the windows are cut at random."""
        pieces = self.splitter.split(sample.text, sample.sentences.tolist(), sample.breaks.tolist())
        spans = np.vstack([sample.words, sample.mentions])
        worded = np.flatnonzero(spans[:, 0] >= 0)
        cuts = (
            pieces.cuts(chance.randint(3 * WINDOW // 4, 5 * WINDOW // 4), lambda: chance.uniform(-0.35, 0.35))
            if chance
            else pieces.cuts()
        )
        vectors = self.mean.new_zeros(len(spans), len(self.mean))
        for window, held, means in by_window(cuts, pieces.locate(spans[worded].tolist())):
            states = self.encoder(self._tensor(self.splitter.framed(pieces.ids[window]))[None])[0][0, 1:-1]
            vectors = vectors.index_add(0, self._tensor(worded[held]), (self._tensor(means) @ states).float())
        return vectors

    def forward(self, sample: Sample, chance: random.Random | None = None) -> dict[Output, torch.Tensor]:
        """Return the scores of the outputs for which the sample has targets."""
        vectors = self._drop((self.vectors(sample, chance) - self.mean) / self.spread)
        words, mentions = vectors[: len(sample.words)], vectors[len(sample.words) :]
        words = self._drop(torch.relu(self.layers[WORD](words)))
        cues = self._cues(self.mention_cues, sample.mention_cues, sample.mention_starts)
        mentions = self._drop(torch.tanh(self.layers[MENTION](mentions) + cues))
        # Plain indexing would sum its gradient in the order that threads finish, and no seed would repeat.
        a, b = functional.embedding(self._tensor(sample.ends.T), mentions)
        cues = self._cues(self.pair_cues, sample.pair_cues, sample.pair_starts)
        pairs = self._drop(torch.relu(self.layers[PAIR](torch.cat([a, b, a * b, (a - b).abs(), cues], 1))))
        return {
            output: self.layers[output](words if output.is_about_words else pairs)
            for output in sample.targets
        }

    def loss(self, sample: Sample, chance: random.Random) -> torch.Tensor:
        """Return the cross-entropy, summed over the sample's words and pairs and weighted by task."""
        losses = []
        for output, scores in self(sample, chance).items():
            self.taught[list(Output).index(output)] = 1
            logs = functional.log_softmax(scores.float(), 1)
            losses.append(-_WEIGHTS[output] * (self._tensor(sample.targets[output]) * logs).sum())
        return torch.stack(losses).sum()

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.tensor(array, device=self.mean.device)

    def _drop(self, values: torch.Tensor) -> torch.Tensor:
        return functional.dropout(values, _DROPOUT, self.training)

    def _cues(self, table: nn.Module, cues: np.ndarray, starts: np.ndarray) -> torch.Tensor:
        if not len(starts):
            return self.mean.new_zeros(0, table.embedding_dim)
        kept = functional.dropout(self.mean.new_ones(len(cues)), _CUE_DROPOUT, self.training)
        return table(self._tensor(cues).long(), self._tensor(starts).long(), kept)

    def to_heads(self) -> Heads:
        """Return the heads for the outputs that have been taught."""
        taught = (output.value for output, flag in zip(Output, self.taught.tolist(), strict=True) if flag)
        layers = {
            name: np.vstack([_array(self.layers[name].weight).T, _array(self.layers[name].bias)])
            for name in (WORD, MENTION, PAIR, *taught)
        }
        # Fold the standardisation into the first layers, so that they take the encoder's vectors as they come.
        for name in (WORD, MENTION):
            scaled = layers[name][:-1] / _array(self.spread)[:, None]
            layers[name] = np.vstack([scaled, layers[name][-1] - _array(self.mean) @ scaled])
        return Heads(
            layers,
            _cue_table(self.mention_cues, self.vocabulary.mentions),
            _cue_table(self.pair_cues, self.vocabulary.pairs),
        )


def _array(values: torch.Tensor) -> Weights:
    return np.array(values.detach().cpu().numpy())


def _cue_table(table: nn.Module, cues: tuple[str, ...]) -> LinearModel:
    units = table.embedding_dim
    return LinearModel(
        tuple(map(str, range(units))), cues, _array(table.weight)[:-1], np.zeros(units, np.float32)
    )
