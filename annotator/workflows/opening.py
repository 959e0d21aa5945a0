"""Finding the workspace that a user means."""

import os
from pathlib import Path

from platformdirs import user_data_path

from annotator.workspace.store import Workspace


def workspace_folder(named: Path | None = None) -> Path:
    """The folder that was named, else `TLINKER_WORKSPACE`, else one in the user's data folder."""
    chosen = named or os.environ.get("TLINKER_WORKSPACE") or user_data_path("tlinker") / "workspace"
    return Path(chosen).expanduser().resolve()


def open_workspace(named: Path | None = None) -> Workspace:
    return Workspace(workspace_folder(named))
