"""`tlinker markers mine`, `train` and `predict`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.mining_progress import MiningProgress, amounts
from annotator.cli.options import Jobs, Json, Lexicons, OutFolder, Seed, WorkspaceFolder
from annotator.cli.output import Failures, print_json, tell, this_command
from annotator.errors import InputError, TlinkerError
from annotator.files import read_file
from annotator.markers.items import read_items
from annotator.markers.kinds import ModelKind
from annotator.markers.pairs import MARKERS
from annotator.timeml.wording import count

commands = typer.Typer(no_args_is_help=True, help="Build and use the marker model of Lapata & Lascarides.")


@commands.command()
def mine(
    paths: Annotated[
        list[Path],
        typer.Argument(help="BLLIP or other Penn-style trees, .txt or .jsonl; files, folders or archives."),
    ],
    out: OutFolder,
    jobs: Jobs = None,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Mine on this Dask cluster instead.")
    ] = None,
) -> None:
    """Find the clause pairs that a marker joins. Run it again to resume after an interruption."""
    from annotator.markers import mining

    summary = mining.mine(paths, out, jobs=jobs or -1, cluster=dask, report=MiningProgress())
    counts = summary.counts
    print(f"{amounts(summary)}, in {out}: {', '.join(f'{marker} {counts[marker]:,}' for marker in MARKERS)}.")
    if counts["not temporal"]:
        print(f"Marked as not temporal: {counts['not temporal']:,} more.")
    if counts["broken trees"]:
        print(f"Skipped: {count(counts['broken trees'], 'broken tree')}.")
    if counts["broken records"]:
        print(f"Skipped: {count(counts['broken records'], 'JSON line')} without a readable text field.")
    if summary.resumed:
        print(f"{summary.resumed:,} of {count(summary.shards, 'shard')} came from an earlier run.")
    if summary.problems:
        raise TlinkerError("\n".join(summary.problems))
    if not counts["words"]:
        raise InputError(
            str(paths[0]),
            "there is nothing to mine here. Give trees, .txt files, or .jsonl with a text field.",
        )


@commands.command()
def train(
    pairs: Annotated[Path, typer.Argument(help="The folder that `mine` wrote.")],
    out: OutFolder,
    kind: Annotated[
        ModelKind, typer.Option(help="The best is logistic regression; the others are the paper's.")
    ] = ModelKind.BEST,
    use: Annotated[
        bool, typer.Option("--use", help="Make it the model that proposes links in the workspace.")
    ] = False,
    workspace: WorkspaceFolder = None,
    lexicons: Lexicons = None,
    seed: Seed = 0,
) -> None:
    """Train a marker model, and score it on a tenth of the documents that it has not seen."""
    from annotator.workflows.marker_training import train_marker_model
    from annotator.workflows.training import choose_lexicon
    from annotator.workspace.location import open_workspace

    opened = open_workspace(workspace) if use else None
    tell("Training, which takes a few minutes for 100,000 pairs ...")
    manifest = train_marker_model(pairs, kind, choose_lexicon(lexicons), out, seed, this_command())
    print(f"{manifest.description} Written to {out}.")
    if scores := manifest.scores:
        print(f"Accuracy on {count(scores['held_out_pairs'], 'held-out pair')}: {scores['accuracy']:.1%}.")
    if opened:
        opened.change_settings(model=str(out.resolve()))
        print(f"It now proposes the links in {opened.place}.")


@commands.command()
def predict(
    items: Annotated[
        Path,
        typer.Argument(help="A TSV with the columns id, text (with ____ for the gap) and optionally gold."),
    ],
    model: Annotated[
        str, typer.Option(metavar="NAME", help="markers, markers-ensemble, encoder, or a model's folder.")
    ] = "markers",
    uniform_prior: Annotated[
        bool, typer.Option("--uniform-prior", help="Take the eight markers to be equally common.")
    ] = False,
    json: Json = False,
) -> None:
    """Choose the marker for each sentence's gap."""
    from annotator.workflows.marker_prediction import load_chooser

    failures = Failures()
    usable = list(failures.sift(read_items(read_file(items), str(items))))
    choices = load_chooser(model).choose([item.text for item in usable], uniform_prior=uniform_prior)
    results = list(zip(usable, choices, strict=True))
    for item in (item for item, choice in results if choice.pair is None):
        tell(
            f"{items}, line {item.line}: no two clauses were found around the gap, so the answer rests on little."
        )
    marks = [item.gold == choice.marker for item, choice in results if item.gold]
    accuracy = sum(marks) / len(marks) if marks else None
    if json:
        rows = [
            {
                "id": item.id,
                "marker": choice.marker,
                "probabilities": choice.probabilities,
                "gold": item.gold,
                "parsed": choice.pair is not None,
            }
            for item, choice in results
        ]
        print_json({"items": rows, "accuracy": accuracy})
    else:
        for item, choice in results:
            gold = f"\tgold: {item.gold}" if item.gold else ""
            print(f"{item.id}\t{choice.marker}\t{choice.probabilities[choice.marker]:.0%}{gold}")
        if marks:
            print(f"{sum(marks)} of {len(marks)} right ({accuracy:.1%}).")
    failures.exit_if_any()
