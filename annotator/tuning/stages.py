"""The settings of each stage of training. Importing this needs no PyTorch."""

from dataclasses import dataclass

from annotator.relations.linear import Tuning
from annotator.relations.neural import Blend
from annotator.tagging.neural import SpanBlend

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
SMALL_REVISION = "a50ef00143b4d5391434df20ae11632588ac25be"
SMALL_LAYERS = 8
"""Its top four layers take a third of its time, and added nothing to the links of the validation documents."""
ADAPTED_LAYERS = 10
"""RoBERTa's top two layers serve its guessing of masked words."""


@dataclass(frozen=True, slots=True)
class Stage:
    """A stage is some passes over one set of samples."""

    name: str
    epochs: int
    rate: float
    """The encoder's learning rate. At 0 the encoder is frozen, and reads each sample only once."""
    head_rate: float = 1e-3
    averaged: bool = False
    """Whether the rates stay level and the later steps' weights are averaged. Otherwise the rates fall to nothing.

    Averaging steadies a network that learns from few documents.
    """


@dataclass(frozen=True, slots=True)
class Syllabus:
    """A syllabus gives the stages for one sort of encoder."""

    pretraining: Stage
    teaching: Stage
    tuning: Stage
    after_teaching: Stage
    """This takes the place of `PROBING` and `tuning` for a network that has had a teacher."""
    taught_weights: tuple[float, float]
    """These are the linear and the head weight for such a network. Its teacher's opinions included the regressions'."""


# New heads learn first by themselves, so that their early mistakes do not undo what the encoder knows.
PROBING = Stage("probing", 6, 0, 1.5e-3, averaged=True)
WHOLE = Syllabus(
    Stage("pretraining", 1, 1.5e-4),
    Stage("teaching", 2, 2e-4),
    Stage("tuning", 5, 1e-4, 1e-3, averaged=True),
    Stage("tuning", 4, 8e-5, 1e-3, averaged=True),
    (0.04, 0.79),
)
ADAPTING = Syllabus(
    Stage("pretraining", 1, 4e-4),
    Stage("teaching", 1, 5e-4),
    Stage("tuning", 4, 4e-4, 1e-3, averaged=True),
    Stage("tuning", 2, 3e-4, 5e-4, averaged=True),
    (0.0, 0.97),
)
WHOLE_ROUND = Stage("round", 4, 1e-4, 5e-4, averaged=True)
ADAPTING_ROUND = Stage("round", 4, 4e-4, 5e-4, averaged=True)

# `benchmarks.timeline_powers` chooses these.
TIMELINE_POWERS = {
    "timeline": {"timeline": 0.3, "follows": 0.5},
    "timeline event-time": {"timeline": 0.4, "dense": 0.2},
    "timeline event-date": {"timeline": 0.45, "follows": 0.4},
}
# `benchmarks.neural_settings` chooses the rest.
BLENDS = (
    Tuning(threshold=0.21, implied_worth=0.2, linear_weight=0.22, head_weight=0.54),
    Blend(choice=0.8, powers={"matres": {"matres": 0.9}, "dense": {"dense": 0.9}, **TIMELINE_POWERS}),
    SpanBlend(share=0.6, leaning=0.5),
)
