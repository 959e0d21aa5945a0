"""Arguments and options that several commands share."""

import os
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from annotator.formats.inputs import Dating, Tagging
from annotator.formats.standoff.naming import Naming
from annotator.resources import DATABASE_VARIABLE
from annotator.text.dates import Order, read_date
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.scheme import PRESETS, Scheme

WORKSPACE_VARIABLE = "TLINKER_WORKSPACE"

Paths = Annotated[
    list[Path], typer.Argument(help="Files, folders, or .zip or .tar.gz archives.", readable=False)
]
OutFolder = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write to.")]
ModelName = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="compact (the default), encoder, another model's name, or a folder."),
]
AnchoringChoice = Annotated[
    Anchoring | None,
    typer.Option(
        help="What the times that are found count from: whichever the text suggests, which is the default; "
        "the document's date, as in news; or the story's current time, as in a history."
    ),
]
WorkspaceFolder = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        metavar="DIR",
        envvar=WORKSPACE_VARIABLE,
        help="The workspace, which is made if it is missing. By default, one in your user data folder.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
DuringAsInclusion = Annotated[
    bool, typer.Option("--during-as-inclusion", help="Read DURING as IS_INCLUDED, not as SIMULTANEOUS.")
]
Dates = Annotated[
    bool,
    typer.Option("--dates", help="Let the values of time expressions constrain the graph, as in the app."),
]
SchemeName = Annotated[
    str | None,
    typer.Option(
        "--scheme",
        metavar="NAME|FILE",
        help=f"The annotation scheme: {', '.join(PRESETS)}, or a project's own TOML file.",
    ),
]
NameMap = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="FROM=TO",
        help="Read a name in another tool's files as one of ours, like Trigger=EVENT. Give it once for each name.",
    ),
]
Lexicons = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Build the word classes from these lists instead of using the shipped ones."
    ),
]
Jobs = Annotated[int | None, typer.Option(min=1, help="How many cores to use. By default, all.")]
Seed = Annotated[int, typer.Option(help="The seed of every random choice.", min=0)]
LinksFolder = Annotated[
    Path | None,
    typer.Option(
        "--links",
        metavar="DIR",
        help="The folder of stand-off links and splits (see the manual's models page).",
    ),
]


def _use_database(context: typer.Context, url: str | None) -> None:
    if url is None:
        return
    before = os.environ.get(DATABASE_VARIABLE, "")
    os.environ[DATABASE_VARIABLE] = url
    context.call_on_close(lambda: os.environ.update({DATABASE_VARIABLE: before}))


def _takes_database(
    database: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar=DATABASE_VARIABLE,
            callback=_use_database,
            expose_value=False,
            help="Keep the workspace in this PostgreSQL database instead of its folder.",
        ),
    ] = None,
) -> None:
    """Only its option is used."""


class WithDatabase(TyperGroup):
    """Puts `--database` beside `--workspace` on every command below it. `open_workspace` finds the value."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        lender = typer.Typer(add_completion=False)
        lender.command()(_takes_database)
        (option,) = typer.main.get_command(lender).params
        waiting = list(self.commands.values())
        for command in waiting:
            waiting += getattr(command, "commands", {}).values()
            names = [parameter.name for parameter in command.params]
            if "workspace" in names:
                command.params.insert(names.index("workspace") + 1, option)


def _date(written: str) -> date:
    try:
        return read_date(written)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


StoryDate = Annotated[
    date | None,
    typer.Option(
        "--date",
        metavar="YYYY-MM-DD",
        parser=_date,
        help="The date of stories that have none of their own. Without one, relative times stay unresolved.",
    ),
]
DayFirst = Annotated[
    bool | None,
    typer.Option(
        "--day-first/--month-first",
        show_default=False,
        help="How to read 05/03/2024 in a table whose date column does not settle it.",
    ),
]
Tag = Annotated[
    bool | None,
    typer.Option(
        "--tag/--no-tag",
        show_default=False,
        help="Also find the events or times of TimeML that has none; or find none at all, even in plain text.",
    ),
]
AnyLanguage = Annotated[
    bool, typer.Option("--any-language", help="Use the English models even on a text that is not English.")
]


def chosen_scheme(name: str | None, *, dates: bool, during_as_inclusion: bool = False) -> Scheme:
    """Return the scheme that `--scheme` names, by default `timeml`, read as the other flags say."""
    if name is None:
        return Scheme(dates=dates, during_as_inclusion=during_as_inclusion)
    from annotator.formats.schemes import load_scheme

    return replace(load_scheme(name), dates=dates, during_as_inclusion=during_as_inclusion)


def naming(scheme: Scheme, names: list[str] | None) -> Naming:
    """Return how other tools' files are read under this scheme and `--map`."""
    try:
        return Naming.of(scheme, names or ())
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--map") from None


def tagging(tag: bool | None) -> Tagging:
    return Tagging.RAW_TEXT if tag is None else Tagging.ALL_MISSING if tag else Tagging.NOTHING


def dating(day: date | None, day_first: bool | None) -> Dating:
    return Dating(day, None if day_first is None else Order.DAY_FIRST if day_first else Order.MONTH_FIRST)
