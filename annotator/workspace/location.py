"""Finding the workspace that a user means."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

from annotator.errors import WorkspaceError
from annotator.resources import DATABASE_VARIABLE
from annotator.workspace.sqlite import FILE_NAME
from annotator.workspace.store import Workspace


def database_url() -> str | None:
    """`--database` puts it in the environment, which is also how it reaches the processes that a command starts."""
    return os.environ.get(DATABASE_VARIABLE, "").strip() or None


def workspace_folder(named: Path | None = None) -> Path:
    """The folder that was named, else `TLINKER_WORKSPACE`, else one in the user's data folder."""
    chosen = named or os.environ.get("TLINKER_WORKSPACE") or _default_folder()
    if re.match(r"postgres(ql)?(\+\w+)?:[/\\]", str(chosen), re.I):
        raise WorkspaceError("--workspace takes a folder. Give a database's URL with --database.")
    return Path(chosen).expanduser().resolve()


def open_workspace(named: Path | None = None) -> Workspace:
    return Workspace(workspace_folder(named), database_url())


def _default_folder() -> Path:
    folder = user_data_path("tlinker") / "workspace"
    # Visiting a team's database must not shut someone out of their own work.
    return folder.with_name("postgresql") if database_url() and (folder / FILE_NAME).exists() else folder
