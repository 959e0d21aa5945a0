"""What the commands that write documents share: `--to`, and `--scheme` for a workspace that keeps its own."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.output import tell
from annotator.formats.output.choice import OutputFormat, comments_remark
from annotator.timeml.scheme import Scheme

if TYPE_CHECKING:
    from annotator.workspace.records import Settings

To = Annotated[
    OutputFormat,
    typer.Option(
        "--to",
        case_sensitive=False,
        help="TimeML files, documents.jsonl, or one table with a pair in each row.",
    ),
]


def scheme_in(settings: "Settings", chosen: Scheme) -> Scheme:
    """Read a scheme as the workspace would. If it is the workspace's own, it keeps the pairs that were imported."""
    own = settings.base
    if (chosen.name, chosen.definition) == (own.name, own.definition):
        chosen = replace(chosen, pairs=replace(chosen.pairs, table={**own.pairs.table, **chosen.pairs.table}))
    return replace(settings, base=chosen).scheme


def tell_of_comments(number: int, scheme: Scheme) -> None:
    if number and not scheme.tlinks:
        tell(f"{comments_remark(number, scheme)} For other tools, use --to jsonl or --to table.")
