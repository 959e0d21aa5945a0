"""`tlinker import`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.cli.options import Paths, WorkspaceFolder
from annotator.cli.output import Failures, with_progress
from annotator.timeml.sources import find_files
from annotator.timeml.wording import count

if TYPE_CHECKING:
    from annotator.workspace.store import Workspace


def import_(paths: Paths, workspace: WorkspaceFolder = None) -> None:
    """Add documents to a workspace. Importing a file again never discards its corrections."""
    from annotator.workflows.opening import open_workspace

    import_and_report(open_workspace(workspace), paths).exit_if_any()


def import_and_report(workspace: "Workspace", paths: Sequence[Path]) -> Failures:
    from annotator.workflows.importing import Outcome, import_documents

    failures = Failures()
    added = known = 0
    for each in failures.sift(with_progress(import_documents(workspace, find_files(paths)), "Importing")):
        conflicts = f", {count(each.conflicts, 'conflict')}" if each.conflicts else ""
        print(f"{each.path}: {each.outcome} as {each.name}{conflicts}")
        for warning in each.warnings:
            print(f"    {warning}")
        added += each.outcome is not Outcome.PRESENT
        known += each.outcome is Outcome.PRESENT
    print(
        f"{count(added, 'document')} added to {workspace.folder}; "
        f"{known} already there, {len(failures.errors)} unusable."
    )
    return failures
