"""The kinds of tagger, and finding the tagger that goes with a link model."""

from functools import lru_cache
from pathlib import Path

from annotator.learning.folders import ModelFolder
from annotator.learning.registry import Registry
from annotator.learning.shipped import (
    DEFAULT_MODEL,
    ENCODER,
    LINEAR,
    NEURAL,
    ROUND,
    TAGGER,
    adjusted_model,
    find_model,
)
from annotator.resources import MODELS
from annotator.tagging.adjustment import ADJUSTMENT, RoundTagger, SpanAdjustment, as_start
from annotator.tagging.linear import LinearTagger
from annotator.tagging.model import Tagger
from annotator.tagging.neural import load_neural_tagger

SHIPPED = MODELS / "taggers"


def load_tagger(model: str) -> Tagger:
    """Return the tagger of a shipped model, a model's folder or a round's. With no model, it is the default's.

    That is the tagger in the model's `tagger` folder, else the one for the model's own kind, else the linear one.

    Raises:
        ModelError: the model is missing or damaged, or needs the encoder extra.
    """
    folder = find_model(model or DEFAULT_MODEL)
    return _load(folder.path, (folder.written_at(), ModelFolder(folder.path / TAGGER).written_at()))


@lru_cache(maxsize=4)
def _load(path: Path, _written_at: tuple[int | None, ...]) -> Tagger:
    folder, own = ModelFolder(path), ModelFolder(path / TAGGER)
    kind = folder.manifest().kind
    if kind != TAGGER and own.path.is_dir() and own.manifest().kind != ADJUSTMENT:
        return TAGGERS.load(own)
    return TAGGERS.load(folder) if TAGGERS.knows(kind) else shipped_tagger(LINEAR)


def _load_round(folder: ModelFolder) -> Tagger:
    start, own = load_tagger(adjusted_model(folder)), folder.path / TAGGER
    return RoundTagger(as_start(start), SpanAdjustment.load(ModelFolder(own))) if own.is_dir() else start


@lru_cache
def shipped_tagger(name: str) -> LinearTagger:
    with (folder := ModelFolder(SHIPPED / name)).reading():
        return LinearTagger.load(folder)


TAGGERS: Registry[Tagger] = Registry(
    "tagger",
    "tlinker.taggers",
    {
        TAGGER: LinearTagger.load,
        NEURAL: load_neural_tagger,
        ROUND: _load_round,
        ENCODER: lambda _: shipped_tagger(ENCODER),
    },
    "make a tagger with `tlinker train-tagger`",
)
