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

_WARM_UP, _DECAY = 0.06, 0.01
# Short documents are gathered until a step has this many characters, so that none is steered by a few links.
_STEP_CHARACTERS = 1500
# A step's gradient is cut to this many times the usual length, which is a running mean.
_MOST_GRADIENT, _MEMORY = 2.0, 0.95
_SAVE_EVERY_SECONDS = 120
_STANDARDISING_SAMPLES = 10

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
            self.network.standardise_for(samples[:: max(1, len(samples) // _STANDARDISING_SAMPLES)])
        self.is_begun = True
        with torch.random.fork_rng():
            self._fit(stage, list(_steps(samples, stage.epochs, self.seed)))

    def _fit(self, stage: Stage, steps: Sequence[Sequence[Sample]]) -> None:
        network, path = self.network, self.folder / f"{stage.name}-{self.history}.checkpoint"
        tuned = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        groups = [
            {
                "params": [
                    weight for name, weight in tuned.items() if name.startswith("encoder.") is is_encoder
                ]
            }
            for is_encoder in (True, False)
        ]
        optimiser = torch.optim.AdamW(groups, weight_decay=_DECAY, betas=(0.9, 0.98), fused=True)
        done, usual = self._restore(path, optimiser)
        if done:
            self.report(f"{stage.name}: {done:,} of {len(steps):,} steps were done by an earlier run.")
        saved, losses = time.monotonic(), []
        network.train()
        for number, step in enumerate(steps[done:], done + 1):
            chance = random.Random(f"{self.seed} {stage.name} {number}")
            torch.manual_seed(chance.getrandbits(32))
            share = min(number / (_WARM_UP * len(steps)), (len(steps) + 1 - number) / len(steps))
            for group, rate in zip(optimiser.param_groups, (stage.rate, stage.head_rate), strict=True):
                group["lr"] = rate * share
            optimiser.zero_grad()
            for sample in step:
                loss = network.loss(sample, chance)
                loss.backward()
                losses.append((loss.item(), len(sample.text)))
            length = float(
                torch.nn.utils.clip_grad_norm_(tuned.values(), _MOST_GRADIENT * usual or torch.inf)
            )
            usual = _MEMORY * usual + (1 - _MEMORY) * length if usual else length
            optimiser.step()
            is_last = number == len(steps)
            if is_last or time.monotonic() - saved > _SAVE_EVERY_SECONDS:
                weights = tuned | {name: network.get_buffer(name) for name in ("mean", "spread", "taught")}
                state = {"weights": weights, "optimiser": None if is_last else optimiser.state_dict()}
                _save(path, state | {"done": number, "usual": usual})
                total, characters = map(sum, zip(*losses, strict=True))
                self.report(
                    f"{stage.name}: step {number:,} of {len(steps):,}, loss {1000 * total / characters:.1f}"
                )
                saved, losses = time.monotonic(), []
        network.eval()

    def _restore(self, path: Path, optimiser: torch.optim.Optimizer) -> tuple[int, float]:
        """Return the number of steps that were done, and the usual length of their gradients."""
        if not path.exists():
            return 0, 0.0
        try:
            state = torch.load(path, map_location="cpu", weights_only=True)
            self.network.load_state_dict(state["weights"], strict=False)
            if state["optimiser"]:
                optimiser.load_state_dict(state["optimiser"])
        except Exception as error:  # what PyTorch raises depends on the damage
            raise ModelError(
                f"{path}: this checkpoint is damaged. Delete it, and its stage starts again."
            ) from error
        return state["done"], state["usual"]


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
