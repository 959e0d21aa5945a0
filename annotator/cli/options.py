"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

WORKSPACE_VARIABLE = "TLINKER_WORKSPACE"

Paths = Annotated[
    list[Path], typer.Argument(help="Files, folders, or .zip or .tar.gz archives.", readable=False)
]
OutFolder = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write to.")]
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
Lexicons = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Build the word classes from these lists instead of using the shipped ones."
    ),
]
Seed = Annotated[int, typer.Option(help="The seed of every random choice.", min=0)]
LinksFolder = Annotated[
    Path | None,
    typer.Option(
        "--links",
        metavar="DIR",
        help="The folder of stand-off links and splits (see the manual's models page).",
    ),
]
