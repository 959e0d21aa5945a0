"""`tlinker app`."""

import errno
import gc
import os
import re
import runpy
import socket
import sys
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from annotator.addresses import EVERY_INTERFACE, URL_VARIABLE, host_of, is_loopback, own_address
from annotator.cli.import_ import import_and_report
from annotator.cli.options import (
    WORKSPACE_VARIABLE,
    AnyLanguage,
    DayFirst,
    NameMap,
    SchemeName,
    StoryDate,
    Tag,
    WorkspaceFolder,
    chosen_scheme,
    dating,
    tagging,
)
from annotator.cli.output import tell
from annotator.cli.workspace_scheme import apply_scheme
from annotator.errors import TlinkerError
from annotator.resources import APP_SCRIPT, STREAMLIT_SETTINGS
from annotator.text.commands import command_line
from annotator.timeml.scheme import DEFAULT_SCHEME

if TYPE_CHECKING:
    from annotator.workspace.store import Workspace

_DEFAULT_PORTS = range(8501, 8521)
_LOOPBACK = "127.0.0.1"
DEFAULT_ADDRESS = own_address(_LOOPBACK, _DEFAULT_PORTS[0])


def _url(written: str) -> str:
    if not (written.startswith(("http://", "https://")) and host_of(written)):
        raise typer.BadParameter("give it whole, like https://corpus.example.org.")
    if not re.fullmatch(r"https?://[^/?#]+(/[\w~-][\w.~-]*)*/?", written, re.ASCII):
        raise typer.BadParameter(
            "after the host it can have only a plain path, like https://example.org/corpus."
        )
    return written


PublicAddress = Annotated[
    str | None,
    typer.Option(
        "--url",
        metavar="URL",
        envvar=URL_VARIABLE,
        parser=_url,
        help="The address at which a team reaches the app, for their personal links.",
    ),
]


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
    tag: Tag = None,
    any_language: AnyLanguage = False,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="Listen here; 0.0.0.0 is every interface. Beyond loopback, everyone must sign in.",
        ),
    ] = _LOOPBACK,
    url: PublicAddress = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER",
            help="Propose with this model, by folder or name. A folder stays among the choices.",
        ),
    ] = None,
    scheme: SchemeName = None,
    names: NameMap = None,
) -> None:
    """Import the paths, if any, and serve the app: on this machine only, unless you give `--host`."""
    # With the default, loading the libraries would pause hundreds of times to look for garbage among their objects.
    gc.set_threshold(50_000)
    from annotator.workspace.location import open_workspace

    wanted = None if scheme is None else chosen_scheme(scheme, dates=True)
    free = next(
        (candidate for candidate in ([port] if port else _DEFAULT_PORTS) if _is_free(host, candidate)), None
    )
    if free is None:
        raise TlinkerError(
            f"Port {port or _DEFAULT_PORTS[0]} is in use. Stop what is using it, or give another with --port."
        )
    opened = open_workspace(workspace)
    if wanted:
        apply_scheme(opened, wanted)
    # Reading the scheme here reports a damaged one before the server starts.
    if (name := opened.settings().base.name) != DEFAULT_SCHEME:
        tell(f"The workspace's scheme is “{name}”.")
    if model:
        from annotator.rounds.overview import use_model

        use_model(opened, model)
    if paths:
        import_and_report(
            opened, paths, dating(date, day_first), tagging(tag), names=names, any_language=any_language
        )
    public = url or own_address(socket.gethostname() if host in EVERY_INTERFACE else host, free)
    if url or not is_loopback(host):
        _advise(opened, public)
    opened.close()
    tell(f"Your work is saved in {opened.place}")
    os.environ[WORKSPACE_VARIABLE] = str(opened.folder)
    flags = [*_setting_flags(), f"--server.port={free}", *([] if browser else ["--server.headless=true"])]
    flags += [f"--server.address={host}"]
    if host in EVERY_INTERFACE:
        # Without a name to print, Streamlit asks a site on the internet for this machine's address.
        flags += [f"--browser.serverAddress={host_of(public)}"]
    if url:
        os.environ[URL_VARIABLE] = url
        if path := urlsplit(url).path.strip("/"):
            flags += [f"--server.baseUrlPath={path}"]
    sys.stdout.flush()
    serve(flags)


def serve(flags: list[str]) -> None:
    """Run Streamlit's own command in this process, which has already imported much of what the app needs."""
    sys.argv = ["streamlit", "run", str(APP_SCRIPT), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _advise(workspace: "Workspace", public: str) -> None:
    from annotator.workspace.people import People, Role

    if not any(person.role is Role.LEAD and person.has_link for person in People(workspace.database).all()):
        place = command_line(["--workspace", str(workspace.folder), "--url", public])
        tell(
            "Served to others, the app demands a sign-in, and no lead has a link yet. Make yourself one, "
            f"adding --database if you gave it here:\n    tlinker team invite YOUR-NAME --role lead {place}"
        )
    if public.startswith("http://"):
        tell("Over plain HTTP, anyone on the network can read links and work. Put an HTTPS proxy in front.")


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


def _is_free(host: str, port: int) -> bool:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            return False
        raise TlinkerError(
            f"This machine cannot listen on {host}. Give --host one of its own addresses, or 0.0.0.0 for all."
        ) from error
    return True
