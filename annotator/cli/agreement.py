"""`tlinker agreement`."""

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotator.cli.options import (
    WORKSPACE_VARIABLE,
    DuringAsInclusion,
    Json,
    NameMap,
    SchemeName,
    Seed,
    chosen_scheme,
    naming,
)
from annotator.cli.output import Failures, print_json, print_table, tell, tell_conversions, with_progress
from annotator.cli.team import open_as_lead
from annotator.errors import TeamError, TlinkerError
from annotator.formats.standoff.report import Tally
from annotator.timeml.pairs import Ends
from annotator.timeml.wording import count

if TYPE_CHECKING:
    from annotator.access import Access

_DOCUMENTS_LISTED = 10


class _Rounded(float):
    """Still a number, which a table aligns to the right."""

    def __str__(self) -> str:
        return f"{self:z.3f}"


def agreement(
    context: typer.Context,
    first: Annotated[
        str | None,
        typer.Argument(
            metavar="A", help="One person's folder, archive or file; with a workspace, their name."
        ),
    ] = None,
    second: Annotated[
        str | None, typer.Argument(metavar="B", help="The other person's. Files are paired by name.")
    ] = None,
    json: Json = False,
    workspace: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            envvar=WORKSPACE_VARIABLE,
            help="Compare finished work in this workspace: A's with B's, or without names every two people's.",
        ),
    ] = None,
    proposals: Annotated[
        bool,
        typer.Option("--proposals", help="Compare the workspace's work with proposals and without instead."),
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The model for --proposals. By default, the one that people saw most."
        ),
    ] = None,
    scheme: SchemeName = None,
    dates: Annotated[
        bool,
        typer.Option(
            "--dates", help="Let the values of times fill in a scheme's listed pairs, as in the app."
        ),
    ] = False,
    during_as_inclusion: DuringAsInclusion = False,
    seed: Seed = 0,
    name_map: NameMap = None,
) -> None:
    """Measure how far two people agree: on spans, on which pairs are linked, on labels and on the closures."""
    names = [name for name in (first, second) if name is not None]
    if len(names) == 1:
        raise TlinkerError("Give two folders, or --workspace with two names or none.")
    if proposals and names:
        raise TlinkerError("--proposals covers a whole workspace. Leave out A and B.")
    if model and not proposals:
        raise TlinkerError("--model is for --proposals. Add that, or leave it out.")
    if names and _are_paths(context, names):
        chosen = chosen_scheme(scheme, dates=dates, during_as_inclusion=during_as_inclusion)
        if dates and not chosen.pairs.lists:
            raise TlinkerError("--dates is for a --scheme that lists its pairs. Add one, or leave it out.")
        _folders(Path(names[0]), Path(names[1]), json, Tally(naming(chosen, name_map)), seed)
        return
    if name_map:
        raise TlinkerError("--map is for files. A workspace's documents were mapped when they were imported.")
    if scheme is not None or dates:
        raise TlinkerError(
            "A workspace has its own scheme and its own setting for dates. Leave out --scheme and --dates."
        )
    if during_as_inclusion:
        raise TlinkerError("A workspace has its own setting for DURING. Change it in the app.")
    access = open_as_lead(workspace)
    with closing(access.as_adjudicator()):
        if proposals:
            _proposals(access, model, json, seed)
        else:
            _people(access, names, json, seed)


def _are_paths(context: typer.Context, names: list[str]) -> bool:
    """A workspace that only the environment names must not turn a script's folders into people."""
    sources = {
        source.name for source in map(context.get_parameter_source, ("workspace", "database")) if source
    }
    if "COMMANDLINE" in sources:
        return False
    return "ENVIRONMENT" not in sources or any(map(os.path.exists, names))


def _folders(first: Path, second: Path, json: bool, conversions: Tally, seed: int) -> None:
    from annotator.scoring.comparison import Comparison
    from annotator.workflows.comparing import Unpaired, compare_files, make_report

    failures, scheme = Failures(), conversions.naming.scheme
    comparisons, unpaired = [], []
    for result in failures.sift(
        with_progress(compare_files(first, second, scheme, conversions), "Comparing")
    ):
        if isinstance(result, Comparison):
            comparisons.append(result)
            continue
        tell(result)
        if isinstance(result, Unpaired):
            unpaired.append(result.path)
    tell_conversions(conversions)
    report = make_report([str(first), str(second)], comparisons, scheme, seed)
    has_times = scheme.pairs.lists and scheme.pairs.rules.keys() != {Ends.EVENT_EVENT}
    if has_times and not scheme.dates and report["listed_pairs"]["open"]["either"]:
        report["cautions"].append(
            "The app also fills in pairs from the values of times. Add --dates to do so here."
        )
    if json:
        print_json({**report, "unpaired": unpaired, **conversions.as_field()})
    elif comparisons:
        _print(report)
    failures.exit_if_any()
    if not comparisons:
        raise TlinkerError(
            f"{first} and {second} have no file name in common. Name each story alike in both."
        )


def _people(access: "Access", names: list[str], json: bool, seed: int) -> None:
    from annotator.team.agreement import agreement_between, shared_documents
    from annotator.team.inviting import people_of

    named = [*map(people_of(access).named, names)]
    pairs = [(named[0], named[1])] if named else list(shared_documents(access))
    reports = [agreement_between(access, *pair, seed) for pair in with_progress(pairs, "Comparing")]
    counted = [report for report in reports if report["documents"]]
    if json:
        print_json(reports[0] if named else {"comparisons": reports})
    else:
        for report in counted:
            _print(report)
    if not counted:
        who = f"both {named[0].name} and {named[1].name}" if named else "two people"
        raise TeamError(f"No document has been finished by {who}. Assign the same ones to both.")


def _proposals(access: "Access", model: str | None, json: bool, seed: int) -> None:
    from annotator.team.agreement_tables import influence_table
    from annotator.team.influence import influence_of_proposals

    report = influence_of_proposals(access, model, seed)
    if json:
        print_json(report)
    else:
        print_table(replace(influence_table(report), note="\n".join(report["cautions"])))


def _print(report: dict[str, Any]) -> None:
    from annotator.team import agreement_tables as tables

    under = f", under {report['scheme']['name']}" if "scheme" in report else ""
    print(f"{' and '.join(report['people'])}: {count(report['documents'], 'document')}{under}\n")
    for table in (
        tables.figures_table(report),
        tables.pairs_table(report),
        tables.confusion_table(report),
        tables.documents_table(report, _DOCUMENTS_LISTED),
    ):
        if table.rows:
            rows = [
                [_Rounded(cell) if isinstance(cell, float) else cell for cell in row] for row in table.rows
            ]
            print_table(replace(table, rows=rows))
            print(end="" if table.note else "\n")
    for caution in report["cautions"]:
        print(caution)
