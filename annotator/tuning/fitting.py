"""Tuning a network on samples, in stages that an interrupted run takes up again."""

import hashlib
import io
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from annotator.errors import ModelError
from annotator.files import write_atomically
from annotator.tuning.network import Network
from annotator.tuning.samples import Sample
from annotator.tuning.stages import Stage

_WARM_UP, _LEAST_WARM_UP, _AVERAGED_SHARE = 0.06, 8, 0.55
_DECAY, _HEAD_DECAY = 0.01, 0.08
# Short documents are gathered until a step has this many characters, so that none is steered by a few links.
_STEP_CHARACTERS = 1500
# A step's gradient is cut to this many times the usual length, which is a running mean.
_MOST_GRADIENT, _MEMORY = 2.0, 0.95
_SAVE_EVERY_SECONDS = 120

Report = Callable[[str], None]


@dataclass
class Course:
    """A course takes one network through stages. Each is saved under a digest of all that has led to it.

    So a second run does only what the first left undone, and two runs that begin alike share those stages.
    """

    network: Network
    folder: Path
    seed: int
    history: str
    """This names the starting encoder, and grows with each stage."""
    report: Report = lambda _: None
    is_begun: bool = False
    """Whether the network's heads have learned anything. If not, its vectors are standardised first."""
    progress: Callable[[int, int], None] = lambda *_: None
    """This is told how many steps of the stage are done, and how many there are."""

    def run(self, stage: Stage, samples: Sequence[Sample]) -> None:
        samples = [sample for sample in samples if sample.targets]
        if not samples or not stage.epochs:
            return
        digest = hashlib.sha256(ascii((self.history, self.seed, stage)).encode())
        for array in (array for sample in samples for array in sample.to_arrays().values()):
            digest.update(array.tobytes())
        self.history = digest.hexdigest()[:16]
        self.network.to("cuda" if torch.cuda.is_available() else "cpu")
        if not self.is_begun:
            self.network.standardise_for(samples)
        self.is_begun = True
        with torch.random.fork_rng():
            self._fit(stage, list(_steps(samples, stage.epochs, self.seed)))

    def _fit(self, stage: Stage, steps: Sequence[Sequence[Sample]]) -> None:
        path = self.folder / f"{stage.name}-{self.history}.checkpoint"
        learner = _Learner(self.network, stage, len(steps))
        if path.exists():
            learner.restore(path)
            self.report(
                f"{stage.name}: {learner.done:,} of {len(steps):,} steps were done by an earlier run."
            )
        saved, loss, characters = time.monotonic(), 0.0, 0
        for step in steps[learner.done :]:
            loss += learner.take(step, random.Random(f"{self.seed} {stage.name} {learner.done}"))
            self.progress(learner.done, len(steps))
            characters += sum(len(sample.text) for sample in step)
            if learner.done == len(steps) or time.monotonic() - saved > _SAVE_EVERY_SECONDS:
                _save(path, learner.state())
                done = f"step {learner.done:,} of {len(steps):,}"
                self.report(f"{stage.name}: {done}, loss {1000 * loss / characters:.1f}")
                saved, loss, characters = time.monotonic(), 0.0, 0
        self.network.eval()


class _Learner:
    """A learner takes the steps of one stage, and holds all that a checkpoint needs."""

    def __init__(self, network: Network, stage: Stage, steps: int) -> None:
        self.network, self.stage, self.steps = network, stage, steps
        self.tuned = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        encoder = [weight for name, weight in self.tuned.items() if name.startswith("encoder.")]
        heads = [weight for name, weight in self.tuned.items() if not name.startswith("encoder.")]
        groups = [{"params": encoder, "weight_decay": _DECAY}, {"params": heads, "weight_decay": _HEAD_DECAY}]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self.done, self.usual_gradient = 0, 0.0
        self.mean: dict[str, torch.Tensor] = {}
        self._frozen_vectors: dict[Sample, torch.Tensor] = {}

    def take(self, step: Sequence[Sample], chance: random.Random) -> float:
        """Learn from these samples, and return their loss."""
        stage, total = self.stage, 0.0
        torch.manual_seed(chance.getrandbits(32))
        self.done += 1
        falling = 1 if stage.averaged else (self.steps + 1 - self.done) / self.steps
        for group, rate in zip(self.optimiser.param_groups, (stage.rate, stage.head_rate), strict=True):
            group["lr"] = rate * min(self.done / max(_LEAST_WARM_UP, _WARM_UP * self.steps), falling)
        self.optimiser.zero_grad()
        for sample in step:
            vectors = self._vectors(sample, chance)
            loss = self.network.train().loss(sample, vectors)
            loss.backward()
            total += loss.item()
        usual = self.usual_gradient
        length = float(
            torch.nn.utils.clip_grad_norm_(self.tuned.values(), _MOST_GRADIENT * usual or torch.inf)
        )
        self.usual_gradient = _MEMORY * usual + (1 - _MEMORY) * length if usual else length
        self.optimiser.step()
        if stage.averaged:
            self._average()
        return total

    def _vectors(self, sample: Sample, chance: random.Random) -> torch.Tensor:
        if self.stage.rate:
            return self.network.train().vectors(sample, chance)
        if sample not in self._frozen_vectors:
            with torch.no_grad():
                self._frozen_vectors[sample] = self.network.eval().vectors(sample)
        return self._frozen_vectors[sample]

    def _average(self) -> None:
        """Keep the mean of the weights over the later steps, and end with it."""
        averaged = self.done - int(self.steps * (1 - _AVERAGED_SHARE))
        for name, weight in self.tuned.items() if averaged > 0 else ():
            if name not in self.mean:
                self.mean[name] = weight.detach().clone()
            self.mean[name].lerp_(weight.detach(), 1 / averaged)
        if self.done == self.steps:
            self.network.load_state_dict(self.mean, strict=False)

    def state(self) -> dict[str, Any]:
        buffers = {name: self.network.get_buffer(name) for name in ("mean", "spread", "taught")}
        state = {"done": self.done, "weights": self.tuned | buffers}
        if self.done == self.steps:
            return state
        return state | {
            "optimiser": self.optimiser.state_dict(),
            "mean": self.mean,
            "usual": self.usual_gradient,
        }

    def restore(self, path: Path) -> None:
        try:
            state = torch.load(path, map_location=self.network.mean.device, weights_only=True)
            self.network.load_state_dict(state["weights"], strict=False)
            self.done = state["done"]
            if self.done < self.steps:
                self.optimiser.load_state_dict(state["optimiser"])
                self.mean, self.usual_gradient = state["mean"], state["usual"]
        except Exception as error:  # what PyTorch raises depends on the damage
            raise ModelError(
                f"{path}: this checkpoint is damaged. Delete it, and its stage starts again."
            ) from error


def _save(path: Path, state: dict[str, Any]) -> None:
    buffer = io.BytesIO()
    torch.save(state, buffer)
    write_atomically(path, buffer.getvalue())


def _steps(samples: Sequence[Sample], epochs: int, seed: int) -> Iterator[list[Sample]]:
    chance = random.Random(seed)
    for _ in range(epochs):
        step: list[Sample] = []
        for sample in chance.sample(samples, len(samples)):
            step.append(sample)
            if sum(len(taken.text) for taken in step) >= _STEP_CHARACTERS:
                yield step
                step = []
        if step:
            yield step
