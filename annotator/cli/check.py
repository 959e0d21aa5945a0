"""`tlinker check`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.algebra.conflicts import MAX_CONFLICTS
from annotator.cli.options import (
    Dates,
    DuringAsInclusion,
    Json,
    NameMap,
    Paths,
    SchemeName,
    chosen_scheme,
    naming,
)
from annotator.cli.output import (
    CONFLICT,
    Failures,
    print_json,
    tell_conversions,
    tell_dates_left_out,
    with_progress,
)
from annotator.cli.tables import LinkFiles
from annotator.errors import InputError
from annotator.formats.link_tables import find_tables
from annotator.formats.sources import find_tallied, read_all
from annotator.formats.standoff.report import Tally
from annotator.timeml.document import Defect
from annotator.timeml.wording import conflict_in_words, count, date_in_words, link_in_words, some_of
from annotator.workflows.checking import Check, check_document, check_placement


def check(
    paths: Paths,
    json: Json = False,
    max_conflicts: Annotated[
        int, typer.Option(min=1, help="The most to report in one document.")
    ] = MAX_CONFLICTS,
    during_as_inclusion: DuringAsInclusion = False,
    dates: Dates = False,
    scheme: SchemeName = None,
    links: LinkFiles = None,
    names: NameMap = None,
) -> None:
    """Report the conflicts and defects in annotated files or tables of pairs. Exits with 1 if there is a conflict."""
    failures, chosen = Failures(), chosen_scheme(scheme, dates=dates, during_as_inclusion=during_as_inclusion)
    conversions = Tally(naming(chosen, names))
    tables = find_tables(chosen, paths, links or ())
    failures.add(tables.errors)
    # If the only table was refused, the files' own links would answer a question that nobody asked.
    found = () if failures.errors and not tables else find_tallied(paths, conversions, tables.taken)
    reports, uncovered = [], []
    for source, document in failures.sift(with_progress(read_all(found, chosen), "Checking")):
        if not tables:
            result = check_document(document, chosen, max_conflicts)
        elif tables.covers(document.name):
            result = check_placement(tables.place(document), chosen, max_conflicts)
        else:
            uncovered.append(source.path)
            continue
        result = result.without_lines() if source.conversion else result
        reports.append(result.to_json(source.path))
        if not json:
            _print(source.path, result)
    tell_conversions(conversions)
    if tables and not reports:
        failures.add([tables.without_documents("Give the documents as well as the table.")])
    unmatched = list(map(str, tables.unmatched())) if reports else []
    inconsistent = sum(not report["consistent"] for report in reports)
    if json:
        errors = [
            {"path": error.path, "message": str(error)}
            for error in failures.errors
            if isinstance(error, InputError)
        ]
        about_tables = {"tables": tables.paths, "not_in_tables": uncovered, "warnings": unmatched}
        print_json(
            {
                "documents": reports,
                "errors": errors,
                **(about_tables if tables else {}),
                **conversions.as_field(),
            }
        )
    else:
        if tables and reports:
            _print_coverage(tables.paths, uncovered, unmatched)
        conflicts, warnings = (
            sum(len(report[key]) for report in reports) for key in ("conflicts", "warnings")
        )
        unread = f" {count(len(failures.errors), 'file')} could not be read." if failures.errors else ""
        if failures.errors and (tables or not found):
            unread = f" {count(len(failures.errors), 'error')} in the input."
        print(
            f"{count(len(reports), 'document')} checked: {inconsistent} inconsistent, "
            f"{count(conflicts, 'conflict')}, {count(warnings + len(unmatched), 'warning')}.{unread}"
        )
        if not dates:
            tell_dates_left_out()
    failures.exit_if_any()
    if inconsistent:
        raise typer.Exit(CONFLICT)


def _print_coverage(tables: list[str], uncovered: list[str], unmatched: list[str]) -> None:
    for warning in unmatched:
        print(warning)
    print(f"Only the links of {', '.join(tables)} were checked, and not the files' own.")
    if uncovered:
        names = some_of([Path(path).name for path in uncovered])
        print(f"{count(len(uncovered), 'document')} not in the tables, and not checked: {names}.")


def _print(path: str, result: Check) -> None:
    for warning in result.warnings:
        print(warning.in_file(path) if isinstance(warning, Defect) else warning)
    for conflict in result.conflicts:
        print(f"{path}: {conflict_in_words(len(conflict.links), dated=bool(conflict.dates))}:")
        for key, link in zip(conflict.keys, conflict.links, strict=True):
            print(
                f"    {result.place_of(key)}: {link_in_words(result.document, link, result.scheme.algebra)}"
            )
        for date in conflict.dates:
            print(f"    {date_in_words(result.document, date)}")
    if result.truncated:
        print(
            f"{path}: there are more conflicts than these {len(result.conflicts)}. Raise --max-conflicts to see them."
        )
