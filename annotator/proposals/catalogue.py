"""Finding a model by its name or its folder."""

from functools import lru_cache
from pathlib import Path

from annotator.errors import ModelError
from annotator.learning.folders import MANIFEST, ModelFolder
from annotator.markers.storage import load_marker_model
from annotator.relations import linear
from annotator.relations.estimates import Estimator
from annotator.relations.marker_estimator import MarkerEstimator
from annotator.resources import MODELS

DEFAULT_MODEL = "linear"


def shipped_models() -> list[str]:
    """The names of the models that come with tlinker, the default first."""
    names = [manifest.parent.name for manifest in MODELS.glob(f"*/{MANIFEST}")]
    return sorted(names, key=lambda name: (name != DEFAULT_MODEL, name))


def find_model(model: str) -> ModelFolder:
    """A shipped name wins over a folder of that name; write "./linear" for the folder."""
    if model in shipped_models():
        return ModelFolder(MODELS / model)
    if Path(model).is_dir():
        return ModelFolder(Path(model).resolve())
    raise ModelError(
        f"There is no model or folder called {model}. Choose {', '.join(shipped_models())} or a folder."
    )


def load_estimator(model: str) -> Estimator:
    folder = find_model(model)
    folder.manifest()
    return _load(folder.path, (folder.path / MANIFEST).stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load(path: Path, _version: int) -> Estimator:
    folder = ModelFolder(path)
    manifest = folder.manifest()
    if manifest.kind == linear.KIND:
        return linear.LinearEstimator.load(folder, path.name)
    return MarkerEstimator(load_marker_model(folder), path.name, manifest.description)
