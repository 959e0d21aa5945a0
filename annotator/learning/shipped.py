"""Finding a model's folder by its name."""

from functools import cache
from pathlib import Path

from annotator.errors import ModelError
from annotator.learning.folders import MANIFEST, ModelFolder
from annotator.learning.installed import installed_folder, installed_models
from annotator.resources import MODELS

LINEAR, ENCODER, ROUND = "linear", "encoder", "round"
"""Kinds of link model, as their manifests give them. The second has a frozen encoder.

The first two are also the names of shipped models, though the shipped `encoder` is of the kind `NEURAL`.
"""
NEURAL = "neural"
"""The kind of a model with a tuned encoder, which is both a link model and a tagger."""
START = "start"
"""The folder, inside a round's, of the model that it adjusts."""
TUNED = "tuned"
"""The folder, inside a round's, of a copy of the start whose encoder it tuned. If it has one, it adjusts that."""
TAGGER = "tagger"
"""The kind in a tagger's manifest, and the folder, inside a link model's, that holds a tagger of its own."""
DEFAULT_MODEL = "compact"


@cache
def shipped_models() -> tuple[str, ...]:
    """The names of the models that come with tlinker, the default first."""
    names = [manifest.parent.name for manifest in MODELS.glob(f"*/{MANIFEST}")]
    return tuple(sorted(names, key=lambda name: (name != DEFAULT_MODEL, name)))


def named_models() -> list[str]:
    """List the shipped models, and then those that installed packages register."""
    return list(dict.fromkeys([*shipped_models(), *installed_models()]))


def find_model(model: str) -> ModelFolder:
    """A shipped name wins over an installed one, and both over a folder; write "./linear" for the folder."""
    if model in shipped_models():
        return ModelFolder(MODELS / model)
    if model in installed_models():
        return installed_folder(model)
    if Path(model).is_dir():
        return ModelFolder(Path(model).resolve())
    raise ModelError(
        f"There is no model or folder called {model}. Choose {', '.join(named_models())} or a folder."
    )


def adjusted_model(folder: ModelFolder) -> str:
    """Return the path of the model on which a round's adjustments sit."""
    name = TUNED if folder.manifest().settings.get(TUNED) else START
    return str((folder.path / name).resolve(strict=True))
