"""The options of the commands that write documents, and `--scheme` for a workspace that keeps its own."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.output import tell
from annotator.formats.output.choice import OutputFormat, comments_remark
from annotator.formats.output.splits import Split, read_shares
from annotator.timeml.scheme import Scheme

if TYPE_CHECKING:
    from annotator.workspace.records import Settings

To = Annotated[
    OutputFormat,
    typer.Option(
        "--to",
        case_sensitive=False,
        help="TimeML files, documents.jsonl, one table with a pair in each row, brat's files, or spaCy's DocBin.",
    ),
]
Shares = Annotated[
    str | None,
    typer.Option(
        "--split",
        metavar="80/10/10",
        help="Divide the documents at random among the folders train, dev and test, or train and test.",
    ),
]
SplitSeed = Annotated[int, typer.Option("--seed", min=0, help="The seed of --split.")]
ReviewedOnly = Annotated[
    bool,
    typer.Option("--reviewed-only", help="Leave out the links and spans that no person has confirmed."),
]


def chosen_split(shares: str | None, seed: int) -> Split | None:
    """Return the split that `--split` and `--seed` describe, if there is one."""
    try:
        return None if shares is None else Split(read_shares(shares), seed)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--split") from None


def scheme_in(settings: "Settings", chosen: Scheme) -> Scheme:
    """Read a scheme as the workspace would. If it is the workspace's own, it keeps the pairs that were imported."""
    own = settings.base
    if (chosen.name, chosen.definition) == (own.name, own.definition):
        chosen = replace(chosen, pairs=replace(chosen.pairs, table={**own.pairs.table, **chosen.pairs.table}))
    return replace(settings, base=chosen).scheme


def tell_of_comments(number: int, scheme: Scheme) -> None:
    if number and not scheme.tlinks:
        tell(f"{comments_remark(number, scheme)} For other tools, use --to jsonl or --to table.")
