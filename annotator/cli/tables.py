"""What the commands that take tables of labelled pairs share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.output import tell

LinkFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--links",
        metavar="FILE",
        readable=False,
        help="A table of labelled pairs that is not recognised among the paths. Repeat it for several.",
    ),
]


def tell_warnings(warnings: Iterable[object]) -> None:
    for warning in warnings:
        tell(warning)
