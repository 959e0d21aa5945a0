"""`tlinker retrain` and `tlinker rounds`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import AnyLanguage, Json, NameMap, OutFolder, WorkspaceFolder, naming
from annotator.cli.output import Failures, print_json, tell

commands = typer.Typer(no_args_is_help=True, help="List, restore and export a workspace's retraining rounds.")


def retrain(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Corrected files to learn from too: TimeML, or another tool's.", readable=False),
    ] = None,
    workspace: WorkspaceFolder = None,
    promote: Annotated[
        bool, typer.Option("--promote", help="Use the new model even if it is too early to judge it.")
    ] = False,
    start: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A shipped model's name, or a folder. By default, what the current model started from.",
        ),
    ] = None,
    tune: Annotated[
        bool,
        typer.Option(
            "--tune", help="Also tune the starting model's encoder. This takes minutes, and needs the extra."
        ),
    ] = False,
    json: Json = False,
    names: NameMap = None,
    any_language: AnyLanguage = False,
) -> None:
    """Run a round on the workspace's finished documents and any files given.

    From 20 documents on, the new model becomes current if it is no worse on those that are held out.
    One that halves the proposals there waits for `tlinker rounds use`.
    """
    from annotator.rounds.jobs import run_round
    from annotator.workspace.location import open_workspace

    opened = open_workspace(workspace)
    result = run_round(
        opened,
        paths or (),
        start,
        promote=promote,
        tune=tune,
        names=naming(opened.settings().scheme, names).names,
        any_language=any_language,
        announce=lambda stage: tell(f"{stage} ..."),
    )
    from annotator.rounds import overview

    failures = Failures()
    for note in failures.sift([*result.errors, *result.notes]):
        tell(note)
    made, current = result.round, opened.settings().model
    if json:
        print_json(overview.round_as_json(made, current))
    else:
        print(overview.account_of(made))
        unchanged = (
            f"The current model is unchanged. `tlinker rounds use {made.number}` would switch to this one."
        )
        print("It is now the current model." if current == made.name else unchanged)
    failures.exit_if_any()


@commands.command("list")
def list_(workspace: WorkspaceFolder = None, json: Json = False) -> None:
    """Say what each round learned from, and how it fared."""
    from annotator.rounds.overview import account_of, model_title, round_as_json
    from annotator.workspace.location import open_workspace
    from annotator.workspace.rounds import Rounds

    opened = open_workspace(workspace)
    rounds, current = Rounds(opened).all(), opened.settings().model
    if json:
        print_json({"current": current, "rounds": [round_as_json(made, current) for made in rounds]})
    else:
        print("\n".join(map(account_of, rounds)) or "There has been no round yet.")
        print(f"The current model is {model_title(current)}." if current else "Proposals are switched off.")


@commands.command()
def use(
    number: Annotated[int, typer.Argument(min=0, help="0 is the model from before the first round.")],
    workspace: WorkspaceFolder = None,
) -> None:
    """Make a round's model the current one."""
    from annotator.rounds.overview import model_title, use_round
    from annotator.workspace.location import open_workspace

    print(f"The current model is {model_title(use_round(open_workspace(workspace), number))}.")


@commands.command()
def export(
    number: Annotated[int, typer.Argument(min=1)], out: OutFolder, workspace: WorkspaceFolder = None
) -> None:
    """Copy a round's model to a folder, which `--model` takes anywhere."""
    from annotator.rounds.overview import export_round
    from annotator.workspace.location import open_workspace

    export_round(open_workspace(workspace), number, out)
    print(f"Round {number} written to {out}.")
