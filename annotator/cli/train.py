"""`tlinker train` and `tlinker train-tagger`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import LinksFolder, OutFolder, Paths, Seed
from annotator.cli.output import Failures, tell, this_command, with_progress
from annotator.formats.names import story_name
from annotator.formats.sources import find_files, read_all
from annotator.timeml.document import Document
from annotator.timeml.links import has_own_labels
from annotator.timeml.wording import some_of

HoldOut = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A list of document names to leave out, one on each line.")
]


def train(
    paths: Paths,
    out: OutFolder,
    encoder: Annotated[
        bool, typer.Option("--encoder", help="Add a small network over a frozen RoBERTa. It needs the extra.")
    ] = False,
    hold_out: HoldOut = None,
    links: LinksFolder = None,
    seed: Seed = 0,
) -> None:
    """Train a model like `linear` on the asserted links of TimeML files. `tlinker tune` makes better ones."""
    from annotator.relations.analysis import Analysis
    from annotator.workflows.training import Recipe, train_proposer

    failures = Failures()
    documents = read_training(paths, hold_out, failures)
    if own := [document.name for document in documents if has_own_labels(document.links.values())]:
        tell(
            f"Answers in a scheme's own labels are not learned here, in {some_of(own)}. "
            "`tlinker retrain` learns them, in a workspace with that scheme."
        )
    tell(f"Parsing {len(documents):,} documents, then training ...")
    analyses = map(Analysis, with_progress(documents, "Parsing", len(documents)))
    sources = [path.resolve().name for path in paths]
    manifest = train_proposer(analyses, sources, links, Recipe(encoder, seed), out, this_command())
    print(f"{manifest.description} Written to {out}.")
    failures.exit_if_any()


def train_tagger(
    paths: Paths,
    out: OutFolder,
    encoder: Annotated[
        bool, typer.Option("--encoder", help="Train an encoder tagger, which needs the extra.")
    ] = False,
    hold_out: HoldOut = None,
    signals: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="More TimeML, to learn only SIGNALs from. Repeatable.", readable=False
        ),
    ] = None,
    imitate: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="Plain text on which a linear tagger learns from an encoder tagger. Repeatable. "
            "Training then needs the extra, but tagging does not.",
            readable=False,
        ),
    ] = None,
    words: Annotated[int, typer.Option(min=1, help="How many words to read from each `--imitate`.")] = 70_000,
    seed: Seed = 0,
) -> None:
    """Train a tagger from scratch on the reviewed events and signals of TimeML files.

    A link model uses the tagger that it finds in a folder called `tagger` inside its own.
    """
    from annotator.workflows import tagger_training

    if encoder and imitate:
        raise typer.BadParameter("--imitate trains a linear tagger, so leave out it or --encoder.")
    failures = Failures()
    documents, for_signals = (read_training(given, hold_out, failures) for given in (paths, signals or []))
    tell(f"Parsing {len(documents) + len(for_signals):,} documents, then training ...")
    manifest = tagger_training.train_tagger(
        with_progress(documents, "Parsing", len(documents)),
        for_signals,
        [path.resolve().name for path in (*paths, *(signals or []))],
        tagger_training.TaggerRecipe(encoder, imitate or [], words, seed),
        out,
        this_command(),
        tell,
    )
    print(f"{manifest.description} Written to {out}.")
    failures.exit_if_any()


def read_training(paths: Sequence[Path], hold_out: Path | None, failures: Failures) -> list[Document]:
    from annotator.workflows.training import read_story_names

    held_out = read_story_names(hold_out) if hold_out else set()
    found = failures.sift(read_all(find_files(paths)))
    return [document for _, document in found if story_name(document.name) not in held_out]
