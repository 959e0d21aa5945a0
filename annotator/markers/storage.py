"""Saving and loading any marker model."""

from typing import Any

import numpy as np

from annotator.errors import ModelError
from annotator.learning.folders import ModelFolder
from annotator.markers.bayes import BayesModel
from annotator.markers.ensemble import EnsembleModel
from annotator.markers.features import FEATURES_VERSION
from annotator.markers.lexicon import Lexicon
from annotator.markers.logistic import LogisticModel
from annotator.markers.model import MarkerModel

KINDS: dict[str, type[MarkerModel]] = {
    model_type.kind: model_type for model_type in (BayesModel, EnsembleModel, LogisticModel)
}


def save_marker_model(model: MarkerModel, folder: ModelFolder) -> dict[str, Any]:
    """Write everything but the manifest, and return the settings that it must hold."""
    model.lexicon.save(folder)
    return {"labels": model.labels, "prior": model.prior.round(6).tolist(), **model.save_parts(folder)}


def load_marker_model(folder: ModelFolder) -> MarkerModel:
    manifest = folder.manifest(FEATURES_VERSION)
    if manifest.kind not in KINDS:
        raise ModelError(f"{folder.path}: this is a {manifest.kind} model, which does not choose markers.")
    with folder.reading():
        settings = manifest.settings
        shared = tuple(settings["labels"]), np.array(settings["prior"], dtype=float), Lexicon.load(folder)
        return KINDS[manifest.kind].load_parts(folder, settings, *shared)
