"""Saving and loading the `linear` and `encoder` models. A folder holds all that its model needs."""

from dataclasses import asdict
from typing import Any

from annotator.learning.folders import Manifest, ModelFolder
from annotator.markers.lexicon import Lexicon
from annotator.markers.storage import load_marker_model, save_marker_model
from annotator.relations.candidates import PairKind
from annotator.relations.features import FEATURES_VERSION
from annotator.relations.head import PairHead
from annotator.relations.linear import LinearEstimator, Tuning

LINEAR, ENCODER = "linear", "encoder"
_MARKERS = "markers"


def save_estimator(
    model: LinearEstimator, folder: ModelFolder, marker_manifest: Manifest | None
) -> dict[str, Any]:
    """Write everything but the manifest, and return the settings that it must hold."""
    for job, parts in (("choose", model.choosers), ("label", model.labellers)):
        for kind, part in parts.items():
            folder.write_linear(f"{job}-{kind}", part)
    model.lexicon.save(folder)
    if model.markers and marker_manifest:
        inner = ModelFolder(folder.path / _MARKERS)
        save_marker_model(model.markers, inner)
        inner.write_manifest(marker_manifest)
    if model.head:
        model.head.save(folder)
    parts_present = {
        "choose": list(model.choosers),
        "label": list(model.labellers),
        "markers": bool(model.markers),
    }
    return {**parts_present, "tuning": asdict(model.tuning)}


def load_linear(folder: ModelFolder) -> LinearEstimator:
    manifest = folder.manifest(FEATURES_VERSION)
    with folder.reading():
        settings = manifest.settings
        choosers, labellers = (
            {PairKind(kind): folder.read_linear(f"{job}-{kind}") for kind in settings[job]}
            for job in ("choose", "label")
        )
        return LinearEstimator(
            choosers,
            labellers,
            Lexicon.load(folder),
            load_marker_model(ModelFolder(folder.path / _MARKERS)) if settings["markers"] else None,
            PairHead.load(folder) if manifest.kind == ENCODER else None,
            Tuning(**settings["tuning"]),
            name=folder.path.name,
            description=manifest.description,
        )
