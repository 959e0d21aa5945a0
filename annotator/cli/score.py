"""`tlinker score`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from annotator.cli.options import Json, NameMap, SchemeName, chosen_scheme, naming
from annotator.cli.output import Failures, print_json, tell, tell_conversions, with_progress
from annotator.formats.standoff.report import Tally
from annotator.timeml.scheme import Measure
from annotator.timeml.wording import count

_Sections = dict[str, Mapping[str, Mapping[str, Any]]]
"""Each title has its rows, and each row its precision, recall and F1."""


def score(
    gold: Annotated[
        Path, typer.Argument(help="The reference: a folder, an archive, a file or a table of pairs.")
    ],
    system: Annotated[Path, typer.Argument(help="What to score. Files are paired by name.")],
    json: Json = False,
    per_document: Annotated[
        bool, typer.Option("--per-document", help="List each document's score too.")
    ] = False,
    scheme: SchemeName = None,
    links: Annotated[
        list[Path] | None,
        typer.Option(
            "--links",
            metavar="FILE",
            help="A table of labelled pairs, in place of the links of the reference's documents. Can be repeated.",
        ),
    ] = None,
    names: NameMap = None,
) -> None:
    """Compare links by what they imply, and events, times and signals as TempEval-3's tasks A and B do.

    With --scheme, links are scored by that scheme's customary F1.
    """
    from annotator.workflows.scheme_scoring import score_story, summarise_stories
    from annotator.workflows.score_inputs import Story, pair_stories

    chosen, failures, scores = chosen_scheme(scheme, dates=False), Failures(), []
    conversions = Tally(naming(chosen, names))
    stories = pair_stories(gold, system, chosen, links or (), conversions)
    for found in failures.sift(with_progress(stories, "Scoring")):
        if isinstance(found, Story):
            scores.append(score_story(found, chosen))
        else:
            tell(found)
    tell_conversions(conversions)
    for result in scores:
        if result.missing and result.spans is None:
            tell(f"{result.name}: {system} has nothing under this name, so its links count as missed.")
        elif result.missing:
            tell(
                f"{result.name}: {system} has no usable file of this name, so its spans and links count as missed."
            )
    summary = summarise_stories(scores, chosen)
    if json:
        print_json(summary | conversions.as_field())
    elif scores:
        (_print_awareness if chosen.measure is Measure.AWARENESS else _print_labels)(summary, per_document)
        for caution in summary.get("cautions", ()):
            print(caution)
    failures.exit_if_any()


def _print_awareness(summary: dict[str, Any], per_document: bool) -> None:
    documents = summary["documents"]
    algebras = {"Allen": summary, "TempEval": summary["tempeval"]} if "tempeval" in summary else {}
    _print_sections(
        {
            _heading(summary): {
                "Temporal awareness": summary["awareness"],
                "Reduced in file order": summary["awareness_in_file_order"],
            },
            "Saturated graphs, mean of documents": {
                f"{measure.capitalize()}, {algebra}": scores[measure]
                for algebra, scores in algebras.items()
                for measure in ("strict", "relaxed")
            },
            "Awareness by relation": _with_counts(summary["relations"]),
            **_spans(summary),
            "Awareness by document": {
                document["name"]: document["awareness"] for document in documents if per_document
            },
        }
    )
    gold, system = (
        sum(not document[f"{side}_consistent"] for document in documents) for side in ("gold", "system")
    )
    if gold or system:
        print(
            f"Inconsistent: {gold} gold and {system} system documents. "
            "A link that contradicts earlier ones implies nothing."
        )


def _print_labels(summary: dict[str, Any], per_document: bool) -> None:
    pairs, vague = summary["pairs"], summary["vague"]
    reading = "as a label" if summary["measure"] == Measure.LABELS else "as no relation"
    _print_sections(
        {
            _heading(summary): {
                f"Micro-F1, {vague} {reading}": summary,
                **({"The same, without implied labels": summary["stated_only"]} if pairs["implied"] else {}),
            },
            "By label": _with_counts(summary["labels"]),
            **_spans(summary),
            "By document": {document["name"]: document for document in summary["documents"] if per_document},
        }
    )
    if interval := summary["f1_interval"]:
        print(
            f"95% interval of the F1, from resampling documents: {100 * interval[0]:.1f} to {100 * interval[1]:.1f}."
        )
    print(
        f"Of the reference's {count(pairs['gold'], 'pair')}, the system labelled {pairs['stated']:,}, "
        f"its links imply a label for {pairs['implied']:,}, and it left {pairs['unlabelled']:,} unlabelled."
    )
    if pairs["outside"]:
        print(f"Not scored: {count(pairs['outside'], 'pair')} that only the system has.")


def _heading(summary: dict[str, Any]) -> str:
    under = f", under {summary['scheme']}" if "scheme" in summary else ""
    return count(len(summary["documents"]), "document") + under


def _with_counts(labels: Mapping[str, Mapping[str, Any]]) -> dict[str, Mapping[str, Any]]:
    return {f"{name} ({figures['gold']:,} gold)": figures for name, figures in labels.items()}


def _spans(summary: dict[str, Any]) -> _Sections:
    return {
        f"{kind.capitalize()} ({spans['gold']:,} gold, {spans['system']:,} system)": {
            "Extent, strict": spans["strict"],
            "Extent, relaxed": spans["relaxed"],
            **spans["attributes"],
        }
        for kind in ("times", "events", "signals")
        if (spans := summary[kind])
    }


def _print_sections(sections: _Sections) -> None:
    width = max(len(name) for title, rows in sections.items() for name in (title, *rows)) + 2
    for title, rows in sections.items():
        if rows:
            print(f"{title:<{width + 2}}{'P':>7}{'R':>7}{'F1':>7}")
            for name, row in rows.items():
                print(
                    f"  {name:<{width}}"
                    + "".join(f"{100 * row[key]:7.1f}" for key in ("precision", "recall", "f1"))
                )
