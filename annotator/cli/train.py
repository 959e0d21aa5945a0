"""`tlinker train`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import LinksFolder, OutFolder, Paths, Seed
from annotator.cli.output import Failures, tell, this_command, with_progress
from annotator.timeml.names import story_name
from annotator.timeml.sources import find_files, read_all


def train(
    paths: Paths,
    out: OutFolder,
    encoder: Annotated[
        bool, typer.Option("--encoder", help="Train an encoder model, which needs the extra.")
    ] = False,
    hold_out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A list of document names to leave out, one on each line."),
    ] = None,
    links: LinksFolder = None,
    seed: Seed = 0,
) -> None:
    """Train a `linear` or `encoder` model from scratch on the asserted links of TimeML files."""
    from annotator.relations.analysis import Analysis
    from annotator.workflows.training import Recipe, read_story_names, train_proposer

    held_out = read_story_names(hold_out) if hold_out else set()
    failures = Failures()
    documents = [
        each
        for _, each in failures.sift(read_all(find_files(paths)))
        if story_name(each.name) not in held_out
    ]
    tell(f"Parsing {len(documents):,} documents, then training ...")
    analyses = map(Analysis, with_progress(documents, "Parsing", len(documents)))
    sources = [path.resolve().name for path in paths]
    manifest = train_proposer(analyses, sources, links, Recipe(encoder, seed), out, this_command())
    print(f"{manifest.description} Written to {out}.")
    failures.exit_if_any()
