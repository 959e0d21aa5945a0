"""The models that installed packages register by name, and the folders that stand for them."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from urllib.parse import quote

from platformdirs import user_cache_path

from annotator.learning.folders import Manifest, ModelFolder

GROUP = "tlinker.models"
INSTALLED = "installed"
"""This is the kind of a folder that holds no model, and only names one that is registered in `GROUP`."""


@cache
def installed_models() -> dict[str, EntryPoint]:
    """Return the entry points by name. The app lists them after each key press, so they are looked for only once."""
    return {entry.name: entry for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name)}


def installed_folder(name: str) -> ModelFolder:
    """Return a folder that names an installed model, so that taggers and rounds can treat it like any other.

    Raises:
        OutputError: the user's cache folder cannot be written.
    """
    folder = ModelFolder(user_cache_path("tlinker") / "installed-models" / quote(name, safe=" +"))
    if folder.written_at() is None:
        description = f"The model that an installed package registers as {name}."
        folder.write_manifest(Manifest(INSTALLED, 1, description, [], "", 0, {"name": name}))
    return folder
