"""The kinds of link model, and loading one by its name or its folder."""

from functools import lru_cache
from pathlib import Path

from annotator.errors import ModelError
from annotator.learning.folders import ModelFolder
from annotator.learning.installed import INSTALLED
from annotator.learning.registry import Registry
from annotator.learning.shipped import ENCODER, LINEAR, NEURAL, ROUND, TAGGER, adjusted_model, find_model
from annotator.markers.storage import KINDS as MARKER_KINDS
from annotator.markers.storage import load_marker_model
from annotator.nlp import encoder
from annotator.proposals.own_models import load_installed
from annotator.relations.adjustment import Adjustment, RoundEstimator, as_start
from annotator.relations.encoder import load_encoder
from annotator.relations.estimates import Estimator
from annotator.relations.linear import load_linear
from annotator.relations.marker_estimator import MarkerEstimator
from annotator.relations.neural import load_neural


def load_estimator(model: str) -> Estimator:
    """Return the link model of this name or folder. Raise `ModelError` if it is missing, damaged or unknown."""
    folder = find_model(model)
    return _load(folder.path, folder.written_at())


@lru_cache(maxsize=4)
def _load(path: Path, _written_at: int | None) -> Estimator:
    return LINK_MODELS.load(ModelFolder(path))


def _load_round(folder: ModelFolder) -> Estimator:
    adjustment = Adjustment.load(folder)
    start = load_estimator(adjusted_model(folder))
    return RoundEstimator(as_start(start), adjustment, folder.path.name)


def _load_markers(folder: ModelFolder) -> Estimator:
    return MarkerEstimator(load_marker_model(folder), folder.path.name)


def _refuse_tagger(folder: ModelFolder) -> Estimator:
    raise ModelError(
        f"{folder.path}: this is a tagger, which proposes no links. Move it into a copy of a link model's folder, "
        f"under the name {TAGGER}, and choose that model."
    )


LINK_MODELS: Registry[Estimator] = Registry(
    "link model",
    "tlinker.link_models",
    {
        LINEAR: load_linear,
        ENCODER: load_encoder,
        NEURAL: load_neural,
        ROUND: _load_round,
        INSTALLED: load_installed,
        TAGGER: _refuse_tagger,
        **dict.fromkeys(MARKER_KINDS, _load_markers),
    },
    "choose another model",
)


def model_cautions() -> dict[str, dict[str, str | bool]]:
    """Return a message for each shipped model that is not ready, and whether it can be used all the same."""
    if not encoder.is_installed():
        return {ENCODER: {"message": f"{encoder.HOW_TO_INSTALL} Then restart tlinker.", "usable": False}}
    if not encoder.is_downloaded():
        message = f"The encoder model downloads {encoder.NAME} from Hugging Face: about {encoder.DOWNLOAD_MB} MB, once."
        return {ENCODER: {"message": message, "usable": True}}
    return {}
