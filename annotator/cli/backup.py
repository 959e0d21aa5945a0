"""`tlinker backup` and `tlinker restore`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.options import WorkspaceFolder
from annotator.cli.output import tell
from annotator.timeml.wording import count

if TYPE_CHECKING:
    from annotator.workspace.backups import Inventory


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, such as work.zip.", readable=False)],
    workspace: WorkspaceFolder = None,
    replace: Annotated[bool, typer.Option("--replace", help="Write over an earlier backup.")] = False,
) -> None:
    """Write the whole workspace to one file, rounds' models and studies included. People can go on working."""
    from annotator.workspace.backups import back_up
    from annotator.workspace.location import open_workspace

    with closing(open_workspace(workspace)) as opened:
        _report(back_up(opened, file, replace=replace), f"from {opened.place} to {file}")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `tlinker backup` wrote.", readable=False)],
    workspace: WorkspaceFolder = None,
) -> None:
    """Restore a backup into an empty workspace, on either database. Existing work is never written over."""
    from annotator.workspace import backups
    from annotator.workspace.location import open_workspace

    with backups.opened_backup(file) as source, closing(open_workspace(workspace)) as opened:
        _report(backups.restore(source, opened), f"from {file} to {opened.place}")


def _report(inventory: "Inventory", route: str) -> None:
    for number in inventory.missing_models:
        tell(f"The model of round {number} had been deleted, so the backup holds only its record.")
    if inventory.missing_files:
        tell(
            f"The backup lacks {count(inventory.missing_files, 'large file')} of the rounds' starting models, "
            "which had been deleted or altered. `tlinker rounds use NUMBER` names any that a round needs."
        )
    parts = [
        count(inventory.documents, "document"),
        count(inventory.edits, "edit"),
        *([count(inventory.people, "team member")] if inventory.people else []),
        *([count(inventory.rounds, "round")] if inventory.rounds else []),
        *([count(inventory.responses, "study response")] if inventory.responses else []),
        *([f"the scheme “{inventory.scheme}”"] if inventory.scheme else []),
    ]
    print(f"Copied {', '.join(parts[:-1])} and {parts[-1]} {route}.")
