"""`tlinker experiment NAME`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.mining_progress import MiningProgress
from annotator.cli.options import Json, Lexicons, LinksFolder, Paths, Seed
from annotator.cli.output import Failures, print_json, print_table, tell, with_progress
from annotator.formats.sources import find_files, read_all
from annotator.markers.pairs import Example

if TYPE_CHECKING:
    from annotator.relations.analysis import Analysis
    from annotator.workflows.results import Table

commands = typer.Typer(no_args_is_help=True, help="Print a paper's tables, with our figures beside theirs.")
_MINED = "The folder that `markers mine` wrote, or a corpus to mine first."
Encoder = Annotated[
    bool, typer.Option("--encoder", help="Add rows for `train --encoder`, which needs the extra.")
]
Splits = Annotated[Path, typer.Option(metavar="DIR", help="The folder of stand-off links and splits.")]
CsvFolder = Annotated[Path | None, typer.Option("--csv", metavar="DIR", help="Also write each table as CSV.")]
PlotFolder = Annotated[
    Path | None, typer.Option("--plots", metavar="DIR", help="Also draw the plots, as PNG.")
]


@commands.command()
def marker_choice(
    paths: Annotated[list[Path], typer.Argument(help=_MINED)],
    seed: Seed = 0,
    csv: CsvFolder = None,
    plots: PlotFolder = None,
    json: Json = False,
    lexicons: Lexicons = None,
) -> None:
    """Lapata & Lascarides' Experiment 1: Tables 1, 3 to 5, 7, 8 and 10, chi-square tests and the learning curve."""
    from annotator.experiments.marker_choice import marker_choice_tables
    from annotator.workflows.training import choose_lexicon

    _report(marker_choice_tables(_examples(paths), choose_lexicon(lexicons), seed), csv, plots, json)


@commands.command()
def marker_relations(
    pairs: Annotated[Path, typer.Argument(help=_MINED)],
    paths: Paths,
    seed: Seed = 0,
    csv: CsvFolder = None,
    plots: PlotFolder = None,
    json: Json = False,
    lexicons: Lexicons = None,
) -> None:
    """Lapata & Lascarides' Experiment 3, tested on the TimeML in PATHS: Tables 14 to 16."""
    from annotator.experiments.marker_relations import marker_relation_tables
    from annotator.workflows.training import choose_lexicon

    examples = _examples([pairs])
    with _parsed(paths) as analyses:
        _report(marker_relation_tables(examples, analyses, choose_lexicon(lexicons), seed), csv, plots, json)


@commands.command()
def algebras(
    paths: Paths,
    links: LinksFolder = None,
    ours: Annotated[
        bool, typer.Option("--ours", help="Add rows for tlinker's linear model, trained on the same folds.")
    ] = False,
    encoder: Encoder = False,
    seed: Seed = 0,
    csv: CsvFolder = None,
    plots: PlotFolder = None,
    json: Json = False,
) -> None:
    """Denis & Muller's Tables 2 and 3, on TimeBank 1.1 and AQUAINT. Without --links, no Bethard set-ups."""
    from annotator.experiments.algebras import algebra_tables
    from annotator.experiments.proposers import cross_validated
    from annotator.relations.standoff import LinkTable, read_bethard
    from annotator.workflows.training import Recipe

    failures = Failures()
    documents = [document for _, document in failures.sift(read_all(find_files(paths)))]
    proposer = partial(cross_validated, recipe=Recipe(encoder, seed)) if ours or encoder else None
    bethard = read_bethard(links) if links else LinkTable()
    _report(algebra_tables(documents, bethard, seed, proposer), csv, plots, json)
    failures.exit_if_any()


@commands.command()
def proposers(
    paths: Paths,
    links: Splits,
    encoder: Encoder = False,
    seed: Seed = 0,
    csv: CsvFolder = None,
    plots: PlotFolder = None,
    json: Json = False,
) -> None:
    """tlinker's own models on the TempEval-3 edition: awareness, calibration, ablations and TimeBank-Dense."""
    from annotator.experiments.proposers import proposer_tables
    from annotator.workflows.training import Recipe

    with _parsed(paths) as analyses:
        _report(proposer_tables(analyses, links, Recipe(encoder, seed)), csv, plots, json)


@commands.command()
def tagging(
    paths: Paths,
    links: Splits,
    encoder: Encoder = False,
    seed: Seed = 0,
    csv: CsvFolder = None,
    json: Json = False,
) -> None:
    """Events, times and links found in the plain text of the TempEval-3 edition's development documents."""
    from annotator.experiments.tagging import tagging_tables
    from annotator.workflows.training import Recipe

    with _parsed(paths) as analyses:
        _report(tagging_tables(analyses, links, Recipe(encoder, seed)), csv, None, json)


@commands.command()
def bootstrap(
    paths: Paths,
    held_out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Score on the documents named here. By default, on a random fifth."
        ),
    ] = None,
    rounds: Annotated[int, typer.Option(min=1)] = 5,
    documents: Annotated[int, typer.Option(min=1, help="How many are corrected for each round.")] = 20,
    repeats: Annotated[int, typer.Option(min=1, help="How many random orders to average.")] = 3,
    start: Annotated[str, typer.Option(metavar="NAME", help="The model of round 0.")] = "markers",
    seed: Seed = 0,
    csv: CsvFolder = None,
    plots: PlotFolder = None,
    json: Json = False,
) -> None:
    """Simulate a project in which gold links correct the proposals, picking documents by doubt and at random."""
    from annotator.experiments.simulated_project import Plan, simulated_project_tables
    from annotator.workflows.training import read_story_names

    names = read_story_names(held_out) if held_out else None
    plan = Plan(start, rounds, documents, repeats, seed)
    with _parsed(paths) as analyses:
        _report(simulated_project_tables(analyses, names, plan), csv, plots, json)


def _examples(paths: Sequence[Path]) -> list[Example]:
    from annotator.markers.mining import examples_in, is_mined

    if not all(map(is_mined, paths)):
        tell("Mining first. `tlinker markers mine` would keep the pairs for next time.")
    return examples_in(paths, report=MiningProgress())


@contextmanager
def _parsed(paths: Sequence[Path]) -> Iterator[list["Analysis"]]:
    """After the block, the command fails if any of the files could not be read."""
    from annotator.relations.analysis import Analysis

    failures = Failures()
    found = failures.sift(with_progress(read_all(find_files(paths)), "Parsing"))
    yield [Analysis(document) for _, document in found]
    failures.exit_if_any()


def _report(tables: Iterable["Table"], csv: Path | None, plots: Path | None, json: bool) -> None:
    from annotator.workflows.results import write_csv, write_plot

    tell("Running. On a full corpus this takes a few minutes.")
    records = []
    for table in tables:
        records.append({name: value for name, value in asdict(table).items() if name != "plot"})
        if csv:
            write_csv(table, csv)
        if plots:
            write_plot(table, plots)
        if not json:
            print_table(table)
    if json:
        print_json({"tables": records})
