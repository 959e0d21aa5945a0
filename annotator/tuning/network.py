"""An encoder and its heads in PyTorch, for training. `neural.heads` computes the same heads in NumPy."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from annotator.learning.linear import LinearModel
from annotator.learning.network import Weights
from annotator.neural.heads import DIRECTIONS, MENTION, PAIR, WORD, Heads
from annotator.neural.pieces import WINDOW, Splitter, by_window
from annotator.neural.tasks import Output
from annotator.tuning.samples import Sample, Vocabulary

_WORD_UNITS, _PROJECTED, _PAIR_UNITS = 128, 192, 256
_VECTOR_DROPOUT, _DROPOUT, _CUE_DROPOUT = 0.4, 0.25, 0.25
_STANDARDISING_SAMPLES = 10
# A processor with these instructions tunes up to twice as fast in 16 bits. Any other would be slower.
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_WEIGHTS = {
    Output.FILES: 1.0,
    Output.MATRES: 0.6,
    Output.DENSE: 0.3,
    Output.TIMELINE: 0.4,
    Output.FOLLOWS: 0.15,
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
            PAIR: (4 * _PROJECTED, _PAIR_UNITS),
        } | {
            output.value: (_WORD_UNITS if output.is_about_words else _PAIR_UNITS, len(output.labels))
            for output in Output
        }
        self.layers = nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})
        self.context = nn.GRU(_PROJECTED, _PROJECTED // 2, bidirectional=True)
        self.mention_cues = nn.EmbeddingBag(len(vocabulary.mentions) + 1, _PROJECTED, mode="sum")
        self.pair_cues = nn.EmbeddingBag(len(vocabulary.pairs) + 1, _PAIR_UNITS, mode="sum")
        for table in (self.mention_cues, self.pair_cues):
            nn.init.zeros_(table.weight)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.register_buffer("taught", torch.zeros(len(Output)))

    def standardise_for(self, samples: Sequence[Sample]) -> None:
        """Scale each of the encoder's units as these samples need. A few units are far larger than the rest."""
        with torch.no_grad():
            vectors = torch.cat(
                [
                    self.eval().vectors(sample)
                    for sample in samples[:: max(1, len(samples) // _STANDARDISING_SAMPLES)]
                ]
            )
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
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training and _HAS_BFLOAT16):
            for window, held, means in by_window(cuts, pieces.locate(spans[worded].tolist())):
                ids = self._tensor(self.splitter.framed(pieces.ids[window]))
                pooled = self._tensor(means) @ self.encoder(ids[None])[0][0, 1:-1]
                vectors = vectors.index_add(0, self._tensor(worded[held]), pooled.float())
        return vectors

    def forward(self, sample: Sample, vectors: torch.Tensor) -> dict[Output, torch.Tensor]:
        """Return the scores of the outputs for which the sample has targets, given its `vectors`."""
        is_worded = vectors[len(sample.words) :].any(1, keepdim=True)
        vectors = functional.dropout((vectors - self.mean) / self.spread, _VECTOR_DROPOUT, self.training)
        words, mentions = vectors[: len(sample.words)], vectors[len(sample.words) :]
        words = self._drop(torch.relu(self.layers[WORD](words)))
        cues = self._cues(self.mention_cues, sample.mention_cues, sample.mention_starts)
        mentions = torch.tanh(self.layers[MENTION](mentions) * is_worded + cues)
        if len(mentions):
            mentions = self._drop(mentions + self.context(self._drop(mentions))[0])
        # Plain indexing would sum its gradient in the order that threads finish, and no seed would repeat.
        a, b = functional.embedding(self._tensor(sample.ends.T), mentions)
        cues = self._cues(self.pair_cues, sample.pair_cues, sample.pair_starts)
        pairs = self._drop(torch.relu(self.layers[PAIR](torch.cat([a, b, a * b, (a - b).abs()], 1)) + cues))
        return {
            output: self.layers[output](words if output.is_about_words else pairs)
            for output in sample.targets
        }

    def loss(self, sample: Sample, vectors: torch.Tensor) -> torch.Tensor:
        """Return the cross-entropy, summed over the sample's words and pairs and weighted by task."""
        losses = []
        for output, scores in self(sample, vectors).items():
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

    def _matrices(self) -> dict[str, tuple[torch.Tensor, torch.Tensor]]:
        """Return each layer's matrix and bias, under the name that it has in `Heads`."""
        matrices = {name: (layer.weight, layer.bias) for name, layer in self.layers.items()}
        for direction, suffix in zip(DIRECTIONS, ("l0", "l0_reverse"), strict=True):
            for name, part in (("input", f"ih_{suffix}"), ("state", f"hh_{suffix}")):
                own = getattr(self.context, f"weight_{part}"), getattr(self.context, f"bias_{part}")
                matrices[f"{direction}-{name}"] = own
        return matrices

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def take_up(self, heads: Heads) -> None:
        """Become a saved model's heads, which have this network's vocabulary. Standardise before this."""
        matrices = self._matrices()
        for name, layer in heads.layers.items():
            matrix, bias = self._tensor(layer[:-1].T), self._tensor(layer[-1])
            if name in (WORD, MENTION):
                matrix, bias = matrix * self.spread, bias + matrix @ self.mean
            matrices[name][0].copy_(matrix)
            matrices[name][1].copy_(bias)
        self.mention_cues.weight[:-1] = self._tensor(heads.mention_cues.weights)
        self.pair_cues.weight[:-1] = self._tensor(heads.pair_cues.weights)
        self.taught.copy_(torch.tensor([output in heads.outputs for output in Output]))

    def to_heads(self) -> Heads:
        """Return the heads for the outputs that have been taught."""
        untaught = {output for output, flag in zip(Output, self.taught.tolist(), strict=True) if not flag}
        layers = {
            name: np.vstack([_array(matrix).T, _array(bias)])
            for name, (matrix, bias) in self._matrices().items()
            if name not in untaught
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
