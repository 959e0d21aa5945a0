"""Training the `linear` model, and the `encoder` model on top of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from annotator.learning.fitting import fit_logistic
from annotator.learning.linear import LinearModel
from annotator.markers.lexicon import Lexicon
from annotator.markers.model import MarkerModel
from annotator.nlp.encoder import require_installed
from annotator.relations.candidates import PairKind, kind_of
from annotator.relations.encoder import EncoderEstimator
from annotator.relations.examples import Lesson, Source
from annotator.relations.features import PairFeatures
from annotator.relations.linear import LinearEstimator, Tuning

_LABEL_PENALTY, _CHOICE_PENALTY = 0.12, 0.1
_ITERATIONS = 120
# What a link from another source counts for, beside one from the source whose conventions are being learned.
_BORROWED = 0.25
# Repeating the feature that names a link's source lets it take up that source's label frequencies cheaply.
_SOURCE_REPEATS = 3
ENCODER_TUNING = Tuning(threshold=0.2, implied_worth=0.3, linear_weight=0.32, head_weight=0.58)


@dataclass
class _Examples:
    rows: list[list[str]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def add(self, row: list[str], label: str, weight: float = 1.0) -> None:
        self.rows.append(row)
        self.labels.append(label)
        self.weights.append(weight)

    def fit(self, inverse_penalty: float, min_count: int) -> LinearModel:
        return fit_logistic(
            self.rows,
            self.labels,
            inverse_penalty=inverse_penalty,
            min_count=min_count,
            weights=self.weights,
            iterations=_ITERATIONS,
        )


def train_linear(
    lessons: Sequence[Lesson],
    lexicon: Lexicon,
    markers: MarkerModel | None = None,
    *,
    source: Source = Source.FILES,
    choose: bool = True,
) -> LinearEstimator:
    """Learn to label pairs as `source` does, borrowing from the others, and with `choose` to pick pairs."""
    known: dict[PairKind, set[str]] = defaultdict(set)
    for pair, label in (item for lesson in lessons for item in lesson.labels.get(source, {}).items()):
        known[kind_of(*pair)].add(label)
    labelling: dict[PairKind, _Examples] = defaultdict(_Examples)
    choosing: dict[PairKind, _Examples] = defaultdict(_Examples)
    for lesson in lessons:
        features = PairFeatures(lesson.analysis, lexicon, markers)
        for origin, labels in lesson.labels.items():
            usable = [
                pair
                for pair, label in labels.items()
                if label in known[kind_of(*pair)] and (origin is source or _transfers(origin, label))
            ]
            for pair, row in zip(usable, features.for_labels(usable), strict=True):
                row += [f"source={origin}"] * _SOURCE_REPEATS
                labelling[kind_of(*pair)].add(row, labels[pair], 1.0 if origin is source else _BORROWED)
        for pair, choice in lesson.choices.items() if choose else ():
            choosing[kind_of(*pair)].add(features.for_choice(*pair), choice)
    kinds = [kind for kind in PairKind if kind in labelling]
    return LinearEstimator(
        {kind: choosing[kind].fit(_CHOICE_PENALTY, min_count=3) for kind in kinds if kind in choosing},
        {kind: _as_source(labelling[kind].fit(_LABEL_PENALTY, min_count=3), source) for kind in kinds},
        lexicon,
        markers,
    )


def _transfers(origin: Source, label: str) -> bool:
    """MATRES compares starts, so its equal events need not be simultaneous."""
    return origin is not Source.MATRES or label != "SIMULTANEOUS"


def _as_source(model: LinearModel, source: Source) -> LinearModel:
    """Move the source's own feature into the bias, so that no row needs it."""
    bias = model.scores([[f"source={source}"] * _SOURCE_REPEATS])[0]
    return replace(model, bias=bias.astype(np.float32))


def add_head(
    linear: LinearEstimator, lessons: Sequence[Lesson], source: Source, seed: int
) -> EncoderEstimator:
    require_installed()  # before the import below can fail
    from annotator.relations.head_training import train_head

    features = [PairFeatures(lesson.analysis, linear.lexicon) for lesson in lessons]
    head = train_head(lessons, features, seed, choose=bool(linear.choosers))
    tuned = replace(linear, tuning=ENCODER_TUNING, name="encoder")
    return EncoderEstimator(**vars(tuned), head=head, source=source)
