"""Finding a model by its name or its folder."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from annotator.errors import ModelError
from annotator.learning.folders import MANIFEST, ModelFolder
from annotator.learning.shipped import (
    ENCODER,
    LINEAR,
    ROUND,
    START,
    TAGGER,
    find_model,
)
from annotator.markers.storage import load_marker_model
from annotator.nlp import encoder
from annotator.relations.estimates import Estimator
from annotator.relations.linear import LinearEstimator, as_start
from annotator.relations.marker_estimator import MarkerEstimator
from annotator.relations.storage import load_adjustment, load_linear


def load_estimator(model: str) -> Estimator:
    return _find_and_load(model)


def load_start(model: str) -> LinearEstimator:
    """Any model, in the form that a round adjusts."""
    return as_start(_find_and_load(model))


def _find_and_load(model: str) -> LinearEstimator | MarkerEstimator:
    folder = find_model(model)
    if folder.manifest().kind == ENCODER and not encoder.is_installed():
        raise ModelError(encoder.HOW_TO_INSTALL)
    return _load(folder.path, (folder.path / MANIFEST).stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load(path: Path, _version: int) -> LinearEstimator | MarkerEstimator:
    folder = ModelFolder(path)
    manifest = folder.manifest()
    if manifest.kind in (LINEAR, ENCODER):
        return load_linear(folder)
    if manifest.kind == ROUND:
        adjustment = load_adjustment(folder)
        with folder.reading():
            start = load_start(str((path / START).resolve(strict=True)))
        adjustments = (*start.adjustments, adjustment)
        return replace(start, adjustments=adjustments, name=path.name, description=manifest.description)
    if manifest.kind == TAGGER:
        raise ModelError(
            f"{path}: this is a tagger, which proposes no links. Move it into a copy of a link model's folder, "
            f"under the name {TAGGER}, and choose that model."
        )
    return MarkerEstimator(load_marker_model(folder), path.name, manifest.description)


def model_cautions() -> dict[str, dict[str, str | bool]]:
    """For each shipped model that is not ready: what to tell someone who picks it, and whether they can go on."""
    if not encoder.is_installed():
        return {ENCODER: {"message": f"{encoder.HOW_TO_INSTALL} Then restart tlinker.", "usable": False}}
    if not encoder.is_downloaded():
        message = f"The encoder model downloads {encoder.NAME} from Hugging Face: about {encoder.DOWNLOAD_MB} MB, once."
        return {ENCODER: {"message": message, "usable": True}}
    return {}
