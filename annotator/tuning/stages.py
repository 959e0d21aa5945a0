"""The settings of each stage of training. Importing this needs no PyTorch."""

from dataclasses import dataclass, replace

from annotator.relations.linear import Tuning
from annotator.relations.neural import Blend
from annotator.tagging.neural import SpanBlend

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
SMALL_REVISION = "a50ef00143b4d5391434df20ae11632588ac25be"
SMALL_LAYERS = 12


@dataclass(frozen=True, slots=True)
class Stage:
    """A stage is some passes over one set of samples, with learning rates that rise quickly and fall to nothing."""

    name: str
    epochs: int
    rate: float
    head_rate: float = 1e-3

    def at(self, rate: float | None) -> "Stage":
        """Return the stage with another rate for the encoder, if one is given."""
        return replace(self, rate=rate or self.rate)


PRETRAINING = Stage("pretraining", 1, 1.5e-4)
TEACHING = Stage("teaching", 2, 2e-4)
WHOLE = Stage("tuning", 5, 1.5e-4)
AFTER_TEACHING = Stage("tuning", 2, 5e-5, 3e-4)
ADAPTING = Stage("tuning", 5, 6e-4)

# `benchmarks.timeline_powers` chooses these.
TIMELINE_POWERS = {
    "timeline": {"timeline": 0.27, "follows": 0.52},
    "timeline event-date": {"timeline": 0.58, "follows": 0.3},
}
WHOLE_BLEND = (
    Tuning(threshold=0.2, implied_worth=0.3, linear_weight=0.3, head_weight=0.55),
    Blend(powers=TIMELINE_POWERS),
    SpanBlend(),
)
ADAPTED_BLEND = WHOLE_BLEND
