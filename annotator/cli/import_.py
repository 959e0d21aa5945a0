"""`tlinker import`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.cli.options import DayFirst, Paths, StoryDate, Tag, WorkspaceFolder, dating, tagging
from annotator.cli.output import Failures, tell, tell_undated, tell_unsought, with_progress
from annotator.formats.inputs import Dating, Tagging, find_inputs
from annotator.timeml.wording import count

if TYPE_CHECKING:
    from annotator.workspace.store import Workspace


def import_(
    paths: Paths,
    workspace: WorkspaceFolder = None,
    date: StoryDate = None,
    day_first: DayFirst = None,
    tag: Tag = None,
) -> None:
    """Add TimeML or plain text to a workspace. Importing a file again never discards its corrections."""
    from annotator.workspace.location import open_workspace

    import_and_report(open_workspace(workspace), paths, dating(date, day_first), tagging(tag)).exit_if_any()


def import_and_report(
    workspace: "Workspace", paths: Sequence[Path], dates: Dating, wanted: Tagging
) -> Failures:
    from annotator.workflows.importing import Outcome, import_documents, twins_caution

    failures = Failures()
    added = known = undated = unsought = twins = 0
    # Counting reads every file once more, which only a progress bar is worth. It would drain a pipe.
    may_count = sys.stderr.isatty() and all(map(_is_on_disk, paths))
    total = sum(1 for _ in find_inputs(paths, dates)) if may_count else None
    reports = import_documents(workspace, find_inputs(paths, dates), dates.date, wanted)
    for report in failures.sift(with_progress(reports, "Importing", total)):
        conflicts = f", {count(report.conflicts, 'conflict')}" if report.conflicts else ""
        print(f"{report.path}: {report.outcome} as {report.name}{', finished' * report.finished}{conflicts}")
        for warning in report.warnings:
            print(f"    {warning}")
        added += report.outcome is not Outcome.PRESENT
        known += report.outcome is Outcome.PRESENT
        undated += report.undated
        unsought += report.unsought
        twins += report.twin is not None
    passed_over = f", {len(failures.passed_over)} passed over" if failures.passed_over else ""
    print(
        f"{count(added, 'document')} added to {workspace.place}; "
        f"{known} already there, {len(failures.errors)} unusable{passed_over}."
    )
    tell_undated(undated, "You can set it on each document's screen.")
    tell_unsought(unsought)
    if twins:
        tell(twins_caution(twins))
    return failures


def _is_on_disk(path: Path) -> bool:
    """Path's own methods raise where access is denied, which is for the import to report."""
    return os.path.isfile(path) or os.path.isdir(path)  # noqa: PTH112, PTH113
