"""Finding the tagger that goes with a link model."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from annotator.errors import ModelError
from annotator.learning.folders import MANIFEST, ModelFolder
from annotator.learning.shipped import DEFAULT_MODEL, ENCODER, LINEAR, ROUND, START, TAGGER, find_model
from annotator.nlp import encoder
from annotator.resources import MODELS
from annotator.tagging.model import Tagger
from annotator.tagging.storage import HABITS, read_habits, read_tagger

SHIPPED = MODELS / "taggers"


def load_tagger(model: str) -> Tagger:
    """The tagger of a shipped model, a model's folder or a round's. With no model, it is the linear one.

    Raises:
        ModelError: the model is missing or damaged, or needs the encoder extra.
    """
    folder = find_model(model or DEFAULT_MODEL)
    manifests = (folder.path / MANIFEST, folder.path / TAGGER / MANIFEST)
    tagger = _load(
        folder.path, tuple(manifest.stat().st_mtime_ns for manifest in manifests if manifest.is_file())
    )
    if tagger.events.networks and not encoder.is_installed():
        raise ModelError(encoder.HOW_TO_INSTALL)
    return tagger


@lru_cache(maxsize=4)
def _load(path: Path, _versions: tuple[int, ...]) -> Tagger:
    folder, own = ModelFolder(path), ModelFolder(path / TAGGER)
    kind = folder.manifest().kind
    if kind == TAGGER:
        return read_tagger(folder, path.name)
    if own.path.is_dir() and own.manifest().kind != HABITS:
        return read_tagger(own, path.name)
    if kind != ROUND:
        return _shipped(ENCODER if kind == ENCODER else LINEAR)
    with folder.reading():
        start = load_tagger(str((path / START).resolve(strict=True)))
    if own.path.is_dir():
        return replace(start, name=path.name, habits=(*start.habits, read_habits(own)))
    return replace(start, name=path.name) if start.name == START else start


@lru_cache
def _shipped(name: str) -> Tagger:
    return read_tagger(ModelFolder(SHIPPED / name), name)
