"""`tlinker score`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from annotator.cli.options import Json
from annotator.cli.output import Failures, print_json, tell, with_progress
from annotator.timeml.wording import count


def score(
    gold: Annotated[Path, typer.Argument(help="The reference: a folder, an archive or a file.")],
    system: Annotated[Path, typer.Argument(help="What to score. Files are paired by name.")],
    json: Json = False,
    per_document: Annotated[
        bool, typer.Option("--per-document", help="List each document's awareness too.")
    ] = False,
) -> None:
    """Compare links by what they imply, and events, times and signals as TempEval-3's tasks A and B do."""
    from annotator.workflows.scoring import pair_files, score_document, summarise

    failures = Failures()
    scores = [
        score_document(*pair) for pair in failures.sift(with_progress(pair_files(gold, system), "Scoring"))
    ]
    for result in scores:
        if result.missing:
            tell(
                f"{result.name}: {system} has no usable file of this name, so its spans and links count as missed."
            )
    summary = summarise(scores)
    if json:
        print_json(summary)
    elif scores:
        _print(summary, per_document)
    failures.exit_if_any()


def _print(summary: dict[str, Any], per_document: bool) -> None:
    documents = summary["documents"]
    sections = {
        count(len(documents), "document"): {
            "Temporal awareness": summary["awareness"],
            "Reduced in file order": summary["awareness_in_file_order"],
        },
        "Saturated graphs, mean of documents": {
            f"{measure.capitalize()}, {algebra}": scores[measure]
            for algebra, scores in (("Allen", summary), ("TempEval", summary["tempeval"]))
            for measure in ("strict", "relaxed")
        },
        "Awareness by relation": {
            f"{name} ({figures['gold']:,} gold)": figures for name, figures in summary["relations"].items()
        },
        **{
            f"{kind.capitalize()} ({spans['gold']:,} gold, {spans['system']:,} system)": {
                "Extent, strict": spans["strict"],
                "Extent, relaxed": spans["relaxed"],
                **spans["attributes"],
            }
            for kind in ("times", "events", "signals")
            if (spans := summary[kind])
        },
        "Awareness by document": {
            document["name"]: document["awareness"] for document in documents if per_document
        },
    }
    width = max(len(name) for title, rows in sections.items() for name in (title, *rows)) + 2
    for title, rows in sections.items():
        if rows:
            print(f"{title:<{width + 2}}{'P':>7}{'R':>7}{'F1':>7}")
            for name, row in rows.items():
                print(
                    f"  {name:<{width}}"
                    + "".join(f"{100 * row[key]:7.1f}" for key in ("precision", "recall", "f1"))
                )
    gold, system = (
        sum(not document[f"{side}_consistent"] for document in documents) for side in ("gold", "system")
    )
    if gold or system:
        print(
            f"Inconsistent: {gold} gold and {system} system documents. "
            "A link that contradicts earlier ones implies nothing."
        )
