"""Saving and loading the `linear` and `encoder` models, and rounds. A folder holds all that its model needs."""

from dataclasses import asdict
from typing import Any

from annotator.learning.folders import Manifest, ModelFolder
from annotator.learning.linear import LinearModel
from annotator.learning.shipped import ENCODER, START
from annotator.markers.lexicon import Lexicon
from annotator.markers.storage import load_marker_model, save_marker_model
from annotator.relations.adjustment import Adjustment
from annotator.relations.candidates import PairKind
from annotator.relations.features import FEATURES_VERSION
from annotator.relations.head import PairHead
from annotator.relations.linear import LinearEstimator, Tuning

_MARKERS = "markers"


def save_estimator(
    model: LinearEstimator, folder: ModelFolder, marker_manifest: Manifest | None
) -> dict[str, Any]:
    """Write everything but the manifest, and return the settings that it must hold."""
    parts = _save_parts(model, folder)
    model.lexicon.save(folder)
    if model.markers and marker_manifest:
        inner = ModelFolder(folder.path / _MARKERS)
        save_marker_model(model.markers, inner)
        inner.write_manifest(marker_manifest)
    if model.head:
        model.head.save(folder)
    return {**parts, "markers": bool(model.markers), "tuning": asdict(model.tuning)}


def _save_parts(model: LinearEstimator | Adjustment, folder: ModelFolder) -> dict[str, list[PairKind]]:
    jobs = {"choose": model.choosers, "label": model.labellers}
    for job, parts in jobs.items():
        for kind, part in parts.items():
            folder.write_linear(f"{job}-{kind}", part)
    return {job: list(parts) for job, parts in jobs.items()}


def _load_parts(folder: ModelFolder, job: str, settings: dict[str, Any]) -> dict[PairKind, LinearModel]:
    return {PairKind(kind): folder.read_linear(f"{job}-{kind}") for kind in settings[job]}


def load_linear(folder: ModelFolder) -> LinearEstimator:
    manifest = folder.manifest(FEATURES_VERSION)
    with folder.reading():
        settings = manifest.settings
        return LinearEstimator(
            _load_parts(folder, "choose", settings),
            _load_parts(folder, "label", settings),
            Lexicon.load(folder),
            load_marker_model(ModelFolder(folder.path / _MARKERS)) if settings["markers"] else None,
            PairHead.load(folder) if manifest.kind == ENCODER else None,
            Tuning(**settings["tuning"]),
            name=folder.path.name,
            description=manifest.description,
        )


def save_adjustment(adjustment: Adjustment, start: ModelFolder, folder: ModelFolder) -> dict[str, Any]:
    """Write a round but for its manifest, and return the settings that it must hold."""
    start.copy_to(folder.path / START)
    signals = {"reread": adjustment.reread, "unwanted": sorted(adjustment.unwanted)}
    return {**_save_parts(adjustment, folder), **signals}


def load_adjustment(folder: ModelFolder) -> Adjustment:
    settings = folder.manifest(FEATURES_VERSION).settings
    with folder.reading():
        return Adjustment(
            _load_parts(folder, "choose", settings),
            _load_parts(folder, "label", settings),
            dict(settings["reread"]),
            frozenset(settings["unwanted"]),
        )
