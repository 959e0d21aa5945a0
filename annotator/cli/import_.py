"""`tlinker import`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.options import (
    AnyLanguage,
    DayFirst,
    Jobs,
    NameMap,
    SchemeName,
    StoryDate,
    Tag,
    WorkspaceFolder,
    dating,
    naming,
    tagging,
)
from annotator.cli.output import (
    Failures,
    tell,
    tell_conversions,
    tell_foreign,
    tell_undated,
    tell_unsought,
    with_progress,
)
from annotator.cli.tables import LinkFiles
from annotator.cli.workspace_scheme import apply_scheme
from annotator.formats.inputs import Dating, Tagging, find_inputs
from annotator.formats.link_tables import LinkTables, find_tables, is_on_disk
from annotator.formats.sources import watched
from annotator.formats.standoff.report import Tally
from annotator.timeml.wording import count

if TYPE_CHECKING:
    from annotator.workspace.store import Workspace


def import_(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Files, folders, or .zip or .tar.gz archives.", readable=False),
    ] = None,
    workspace: WorkspaceFolder = None,
    date: StoryDate = None,
    day_first: DayFirst = None,
    tag: Tag = None,
    any_language: AnyLanguage = False,
    scheme: SchemeName = None,
    links: LinkFiles = None,
    names: NameMap = None,
    jobs: Jobs = None,
) -> None:
    """Add TimeML, other tools' files, plain text or tables of labelled pairs to a workspace.

    Importing again never discards corrections.
    """
    from annotator.formats.schemes import load_scheme
    from annotator.workspace.location import open_workspace

    if not paths and not links:
        raise typer.BadParameter("give a file, a folder or an archive to import.", param_hint="paths")
    wanted = None if scheme is None else load_scheme(scheme)
    opened = open_workspace(workspace)
    if wanted:
        naming(wanted, names)  # A faulty map is refused before the scheme changes.
        apply_scheme(opened, wanted)
    import_and_report(
        opened,
        paths or (),
        dating(date, day_first),
        tagging(tag),
        links or (),
        names,
        any_language=any_language,
        jobs=jobs,
    ).exit_if_any()


def import_and_report(
    workspace: "Workspace",
    paths: Sequence[Path],
    dates: Dating,
    wanted: Tagging,
    links: Sequence[Path] = (),
    names: list[str] | None = None,
    *,
    any_language: bool = False,
    jobs: int | None = None,
) -> Failures:
    from joblib import cpu_count

    from annotator.workflows.importing import Outcome, import_documents, twins_caution

    conversions = Tally(naming(workspace.settings().scheme, names))
    failures, tables = Failures(), find_tables(workspace.settings().base, paths, links)
    added = known = undated = unsought = twins = 0
    languages: list[str] = []
    # Counting reads every file once more, which only a progress bar is worth. It would drain a pipe.
    may_count = sys.stderr.isatty() and all(map(is_on_disk, paths))
    total = sum(1 for _ in find_inputs(paths, dates, tables.taken)) if may_count else None
    found = watched(find_inputs(paths, dates, tables.taken, conversions.naming), conversions)
    reports = import_documents(
        workspace, found, dates.date, wanted, any_language=any_language, workers=jobs or cpu_count()
    )
    for report in failures.sift(with_progress(reports, "Importing", total)):
        # The conflicts of a document that a table covers are counted once it has the table's links.
        has_conflicts = report.conflicts and not tables.covers(report.name)
        conflicts = f", {count(report.conflicts, 'conflict')}" if has_conflicts else ""
        print(f"{report.path}: {report.outcome} as {report.name}{', finished' * report.finished}{conflicts}")
        for warning in report.warnings:
            print(f"    {warning}")
        added += report.outcome is not Outcome.PRESENT
        known += report.outcome is Outcome.PRESENT
        undated += report.undated
        unsought += report.unsought
        languages += [report.language] if report.language else []
        twins += report.twin is not None
    passed_over = f", {len(failures.passed_over)} passed over" if failures.passed_over else ""
    totals = (
        f"{count(added, 'document')} added to {workspace.place}; "
        f"{known} already there, {len(failures.errors)} unusable{passed_over}."
    )
    summary = _import_tables(workspace, tables, failures) if tables else []
    if added or known or failures.errors or not tables.taken:
        print(totals)
    for sentence in summary:
        print(sentence)
    failures.add(tables.errors)
    tell_conversions(conversions)
    tell_undated(undated, "You can set it on each document's screen.")
    tell_unsought(unsought)
    tell_foreign(languages)
    if twins:
        tell(twins_caution(twins))
    return failures


def _import_tables(workspace: "Workspace", tables: LinkTables, failures: Failures) -> list[str]:
    """Print what happens to each document, and return the sentences that sum it up."""
    from annotator.workflows.table_import import TableImport

    linking = TableImport(workspace, tables)
    for linked in failures.sift(with_progress(linking.run(), "Adding links", len(linking.covered))):
        print(linked)
    report = linking.report()
    # These come last, where they are not lost among hundreds of documents.
    warnings = [str(warning) for linked in report.documents for warning in linked.warnings]
    return [*warnings, *map(str, report.unmatched), *report.summary()] if linking.covered else []
