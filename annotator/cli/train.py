"""`tlinker train`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import Lexicons, OutFolder, Paths
from annotator.cli.output import Failures, tell, this_command, with_progress
from annotator.timeml.sources import find_files, read_all


def train(
    paths: Paths,
    out: OutFolder,
    hold_out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A list of document names to leave out, one on each line."),
    ] = None,
    lexicons: Lexicons = None,
) -> None:
    """Train a `linear` model from scratch on the asserted links of TimeML files."""
    from annotator.workflows.training import choose_lexicon, read_story_names, story_name, train_linear_model

    lexicon = choose_lexicon(lexicons)
    held_out = read_story_names(hold_out) if hold_out else set()
    failures = Failures()
    documents = [
        each
        for _, each in failures.sift(read_all(find_files(paths)))
        if story_name(each.name) not in held_out
    ]
    tell(f"Parsing {len(documents):,} documents, then training ...")
    sources = [path.resolve().name for path in paths]
    manifest = train_linear_model(
        with_progress(documents, "Parsing", len(documents)), sources, lexicon, out, this_command()
    )
    print(f"{manifest.description} Written to {out}.")
    failures.exit_if_any()
