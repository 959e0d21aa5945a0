"""Training the pair head on cached vectors, with each source of links as a task of its own. Needs PyTorch."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from annotator.learning.fitting import vectorise
from annotator.learning.linear import LinearModel
from annotator.nlp.encoder import WIDTH, shared_encoder
from annotator.relations.encoder import CHOICE, PairHead, mention_vectors
from annotator.relations.examples import Lesson, Source
from annotator.relations.features import PairFeatures

PROJECTED, HIDDEN = 160, 192
EPOCHS = 9
_AVERAGED_EPOCHS = 5
_LEAST_CUE_COUNT = 40
_DOCUMENTS_IN_BATCH = 2
_LEARNING_RATE, _DECAY = 1.5e-3, 0.05
_INPUT_DROPOUT, _DROPOUT = 0.35, 0.25
_WEIGHTS = {Source.FILES: 1.0, Source.DENSE: 0.4, Source.MATRES: 0.6, CHOICE: 0.3}


@dataclass(frozen=True, slots=True)
class _Document:
    vectors: torch.Tensor
    ends: torch.Tensor
    """The ranks of each pair's two mentions."""
    cues: torch.Tensor
    cue_starts: torch.Tensor
    targets: dict[str, torch.Tensor]
    """For each task, each pair's label, or -1."""


class _Network(nn.Module):  # type: ignore[misc]
    def __init__(self, cues: int, tasks: dict[str, list[str]]) -> None:
        super().__init__()
        sizes = {"project": (WIDTH, PROJECTED), "hidden": (4 * PROJECTED, HIDDEN)}
        sizes |= {task: (HIDDEN, len(labels)) for task, labels in tasks.items()}
        self.layers = nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})
        self.cues = nn.EmbeddingBag(max(1, cues), HIDDEN, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.02)

    def forward(self, document: _Document) -> torch.Tensor:
        """The document's loss, summed over its pairs and tasks."""
        projected = torch.tanh(self.layers["project"](functional.dropout(document.vectors, _INPUT_DROPOUT)))
        # Plain indexing would sum its gradient in the order that threads finish, and no seed would repeat.
        a, b = functional.embedding(document.ends, functional.dropout(projected, _DROPOUT))
        hidden = self.layers["hidden"](torch.cat([a, b, a * b, (a - b).abs()], 1))
        hidden = functional.dropout(
            torch.relu(hidden + self.cues(document.cues, document.cue_starts)), _DROPOUT
        )
        loss = partial(functional.cross_entropy, ignore_index=-1, reduction="sum")
        targets = document.targets.items()
        losses = [_WEIGHTS[task] * loss(self.layers[task](hidden), target) for task, target in targets]
        return torch.stack(losses).sum()


def train_head(
    lessons: Sequence[Lesson], features: Sequence[PairFeatures], seed: int, *, choose: bool
) -> PairHead:
    taught = [
        {
            **{str(source): labels for source, labels in lesson.labels.items()},
            CHOICE: lesson.choices if choose else {},
        }
        for lesson in lessons
    ]
    known: dict[str, set[str]] = defaultdict(set)
    for task, labels in (item for by_task in taught for item in by_task.items() if item[1]):
        known[task].update(labels.values())
    tasks = {task: sorted(labels) for task, labels in known.items()}
    pairs = [
        list(dict.fromkeys(pair for labels in by_task.values() for pair in labels)) for by_task in taught
    ]
    names, cues = vectorise(
        [own.for_choice(*pair) for own, own_pairs in zip(features, pairs, strict=True) for pair in own_pairs],
        min_count=_LEAST_CUE_COUNT,
    )
    vectors = [mention_vectors(lesson.analysis, shared_encoder()).astype(np.float32) for lesson in lessons]
    mean, spread = np.vstack(vectors).mean(axis=0), np.vstack(vectors).std(axis=0) + 1e-6
    documents, at = [], 0
    for own, own_pairs, labelled in zip(vectors, pairs, taught, strict=True):
        rows, at = cues[at : at + len(own_pairs)], at + len(own_pairs)
        targets = {
            task: torch.tensor(
                [tasks[task].index(labels[pair]) if pair in labels else -1 for pair in own_pairs]
            )
            for task, labels in labelled.items()
            if labels
        }
        if targets:
            ends = torch.tensor([[pair[side].rank for pair in own_pairs] for side in (0, 1)])
            indices, starts = (
                torch.tensor(part, dtype=torch.long) for part in (rows.indices, rows.indptr[:-1])
            )
            documents.append(_Document(torch.tensor((own - mean) / spread), ends, indices, starts, targets))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        weights = _fit(_Network(len(names), tasks), documents)
    layers = {
        name: np.vstack([weights[f"layers.{name}.weight"].T, weights[f"layers.{name}.bias"]])
        for name in ("project", "hidden", *tasks)
    }
    # Fold the standardisation into the first layer, so that it takes the encoder's vectors as they come.
    project = layers["project"][:-1] / spread[:, None]
    layers["project"] = np.vstack([project, layers["project"][-1] - mean @ project])
    units, bias = tuple(map(str, range(HIDDEN))), np.zeros(HIDDEN, np.float32)
    table = LinearModel(units, names, weights["cues.weight"][: len(names)], bias)
    return PairHead(table, tasks, layers)


def _fit(network: _Network, documents: list[_Document]) -> dict[str, np.ndarray]:
    """The weights averaged over the last epochs, which steadies a model that learns from so few documents."""
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=_DECAY, fused=True)
    average = torch.optim.swa_utils.AveragedModel(network)
    for epoch in range(EPOCHS):
        for batch in torch.randperm(len(documents)).split(_DOCUMENTS_IN_BATCH):
            optimiser.zero_grad()
            torch.stack([network(documents[at]) for at in batch]).sum().backward()
            optimiser.step()
            if epoch >= EPOCHS - _AVERAGED_EPOCHS:
                average.update_parameters(network)
    return {name: value.numpy() for name, value in average.module.state_dict().items()}
