"""`tlinker check`."""

from typing import Annotated

import typer

from annotator.algebra.conflicts import MAX_CONFLICTS
from annotator.cli.options import Dates, DuringAsInclusion, Json, Paths
from annotator.cli.output import CONFLICT, Failures, print_json, tell_dates_left_out, with_progress
from annotator.errors import InputError
from annotator.formats.sources import find_files, read_all
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import conflict_in_words, count, date_in_words, link_in_words
from annotator.workflows.checking import Check, check_document


def check(
    paths: Paths,
    json: Json = False,
    max_conflicts: Annotated[
        int, typer.Option(min=1, help="The most to report in one document.")
    ] = MAX_CONFLICTS,
    during_as_inclusion: DuringAsInclusion = False,
    dates: Dates = False,
) -> None:
    """Report the conflicts and defects in TimeML files. Exits with 1 if there is a conflict."""
    failures, scheme = Failures(), Scheme(dates=dates, during_as_inclusion=during_as_inclusion)
    reports = []
    for source, document in failures.sift(with_progress(read_all(find_files(paths)), "Checking")):
        result = check_document(document, scheme, max_conflicts)
        reports.append(result.to_json(source.path))
        if not json:
            _print(source.path, result)
    inconsistent = sum(not report["consistent"] for report in reports)
    if json:
        errors = [
            {"path": error.path, "message": str(error)}
            for error in failures.errors
            if isinstance(error, InputError)
        ]
        print_json({"documents": reports, "errors": errors})
    else:
        conflicts, warnings = (
            sum(len(report[key]) for report in reports) for key in ("conflicts", "warnings")
        )
        unread = f" {count(len(failures.errors), 'file')} could not be read." if failures.errors else ""
        print(
            f"{count(len(reports), 'document')} checked: {inconsistent} inconsistent, "
            f"{count(conflicts, 'conflict')}, {count(warnings, 'warning')}.{unread}"
        )
        if not dates:
            tell_dates_left_out()
    failures.exit_if_any()
    if inconsistent:
        raise typer.Exit(CONFLICT)


def _print(path: str, result: Check) -> None:
    for warning in result.warnings:
        print(warning.in_file(path))
    for conflict in result.conflicts:
        print(f"{path}: {conflict_in_words(len(conflict.links), dated=bool(conflict.dates))}:")
        for key, link in zip(conflict.keys, conflict.links, strict=True):
            place = ", ".join(filter(None, [f"line {result.document.link_elements[key].line}", link.id]))
            print(f"    {place}: {link_in_words(result.document, link)}")
        for date in conflict.dates:
            print(f"    {date_in_words(result.document, date)}")
    if result.truncated:
        print(
            f"{path}: there are more conflicts than these {len(result.conflicts)}. Raise --max-conflicts to see them."
        )
