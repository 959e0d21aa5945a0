"""`tlinker tune`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import LinksFolder, OutFolder, Paths, Seed
from annotator.cli.output import Failures, tell, this_command
from annotator.cli.train import HoldOut, read_training
from annotator.formats.names import story_name
from annotator.timeml.links import has_own_labels
from annotator.timeml.wording import some_of

_WORDS = 100_000


def _paths(text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="PATH", help=f"{text} Repeatable.", readable=False)
    return option


def tune(
    paths: Paths,
    out: OutFolder,
    encoder: Annotated[
        bool,
        typer.Option("--encoder", help="Train an adapter for RoBERTa, and not a small model."),
    ] = False,
    base: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Another small encoder of BERT's type: a Hugging Face name or a folder."
        ),
    ] = None,
    layers: Annotated[
        int | None,
        typer.Option(min=1, help="How many of a small encoder's layers to keep. Fewer are quicker."),
    ] = None,
    hold_out: HoldOut = None,
    links: LinksFolder = None,
    signals: Annotated[list[Path] | None, _paths("Another edition of the documents, with SIGNALs.")] = None,
    timelines: Annotated[
        list[Path] | None, _paths("Another edition, with links between all mentions.")
    ] = None,
    pairs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Pairs from `tlinker markers mine`, to pre-train on.")
    ] = None,
    most_pairs: Annotated[int, typer.Option(min=1, help="How many of the `--pairs` to use.")] = 30_000,
    dated: Annotated[list[Path] | None, _paths("Text whose dated verbs are pre-trained on.")] = None,
    teacher: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A tuned model that teaches this one on each `--text`."),
    ] = None,
    text: Annotated[
        list[Path] | None, _paths("Text for the teacher, or TimeML, whose tags are ignored.")
    ] = None,
    words: Annotated[
        list[int] | None,
        typer.Option(
            min=1,
            metavar="N",
            help=f"How many words to take from each `--text` and then each `--dated`: one number for all, "
            f"or one for each in turn. The default is {_WORDS:,}.",
        ),
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(min=0, help="How many passes to make over the annotated documents.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Keep a small model's weights as floats, at four times the size.")
    ] = False,
    work: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where to keep checkpoints. The default is beside `--out`, as OUT.work."
        ),
    ] = None,
    seed: Seed = 0,
) -> None:
    """Train a tagger and a link model together, by tuning an encoder on TimeML files. It needs the extra.

    This takes from minutes to hours, on a GPU if there is one. If it is interrupted, the same command goes on from
    where it was.
    """
    from annotator.nlp.encoder import require_installed
    from annotator.workflows import tuning
    from annotator.workflows.training import read_story_names

    if bool(teacher) != bool(text):
        raise typer.BadParameter("--teacher and --text go together: the teacher reads the text.")
    if encoder and (base or layers or exact):
        raise typer.BadParameter(
            "--base, --layers and --exact are for a small model, so leave out them or --encoder."
        )
    if epochs == 0 and not (pairs or dated or teacher):
        raise typer.BadParameter(
            "With --epochs 0, give --pairs, --dated or --teacher, or nothing is learned."
        )
    texts, dated = text or [], dated or []
    amounts = _amounts(words or [_WORDS], len(texts) + len(dated))
    require_installed()
    failures = Failures()
    documents, signalled, ordered = (
        read_training(given or [], hold_out, failures) for given in (paths, signals, timelines)
    )
    if own := [document.name for document in documents if has_own_labels(document.links.values())]:
        tell(f"Answers in a scheme's own labels are not learned here, in {some_of(own)}.")
    names = {story_name(document.name) for document in documents}
    if strays := [other.name for other in (*signalled, *ordered) if story_name(other.name) not in names]:
        tell(f"Left out, as no annotated document has the same name: {some_of(strays)}.")
    sources = [path.resolve().name for path in (*paths, *(signals or []), *(timelines or []))]
    corpus = tuning.Corpus(
        documents, sources, links, signalled, ordered, read_story_names(hold_out) if hold_out else ()
    )
    plan = tuning.Plan(
        work=work or Path(f"{out.resolve()}.work"),
        adapter=encoder,
        base=base,
        layers=layers,
        pairs=pairs,
        most_pairs=most_pairs,
        dated=dict(zip(dated, amounts[len(texts) :], strict=True)),
        teacher=teacher,
        texts=dict(zip(texts, amounts, strict=False)),
        epochs=epochs,
        seed=seed,
        quantised=not exact,
    )
    manifest = tuning.tune(corpus, plan, out, this_command(), tell)
    print(f"{manifest.description} Written to {out}. The checkpoints in {plan.work} can be deleted.")
    failures.exit_if_any()


def _amounts(words: Sequence[int], corpora: int) -> Sequence[int]:
    if len(words) not in (1, corpora):
        raise typer.BadParameter("Give --words once, or once for each --text and --dated.")
    return words if len(words) == corpora else [words[0]] * corpora
