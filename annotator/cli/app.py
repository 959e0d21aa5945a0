"""`tlinker app`."""

import os
import socket
import sys
import tomllib
from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.import_ import import_and_report
from annotator.cli.options import WORKSPACE_VARIABLE, DayFirst, StoryDate, WorkspaceFolder, dating
from annotator.cli.output import tell
from annotator.errors import TlinkerError
from annotator.resources import APP_SCRIPT, STREAMLIT_SETTINGS

_DEFAULT_PORTS = range(8501, 8521)


def app(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files, folders or archives to import first.")
    ] = None,
    workspace: WorkspaceFolder = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser, where there is a screen.")] = True,
    date: StoryDate = None,
    day_first: DayFirst = None,
) -> None:
    """Import the paths, if any, and serve the app on this machine only."""
    from annotator.workflows.opening import open_workspace

    free = next(filter(_is_free, [port] if port else _DEFAULT_PORTS), None)
    if free is None:
        raise TlinkerError(
            f"Port {port or _DEFAULT_PORTS[0]} is in use. Stop what is using it, or give another with --port."
        )
    opened = open_workspace(workspace)
    if paths:
        import_and_report(opened, paths, dating(date, day_first))
    opened.close()
    tell(f"Your work is saved in {opened.folder}")
    os.environ[WORKSPACE_VARIABLE] = str(opened.folder)
    flags = [*_setting_flags(), f"--server.port={free}", *([] if browser else ["--server.headless=true"])]
    command = [sys.executable, "-m", "streamlit", "run", str(APP_SCRIPT), *flags]
    sys.stdout.flush()
    if os.name == "posix":
        # Become the server, so that whatever stops this process stops it.
        os.execv(sys.executable, command)
    import subprocess

    raise typer.Exit(subprocess.call(command))


def _setting_flags() -> list[str]:
    """The shipped settings as flags, which hold whatever the current folder's own settings say."""
    settings = tomllib.loads(STREAMLIT_SETTINGS.read_text(encoding="utf-8"))

    def flags(prefix: str, table: dict[str, object]) -> list[str]:
        return [
            flag
            for name, value in table.items()
            for flag in (
                flags(f"{prefix}{name}.", value) if isinstance(value, dict) else [f"--{prefix}{name}={value}"]
            )
        ]

    return flags("", settings)


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
