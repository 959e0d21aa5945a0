"""Reports on agreement as tables, for the terminal, the screen and spreadsheets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotator.algebra.algebras import ALGEBRAS
from annotator.scoring.comparison import OWN_LABELS
from annotator.scoring.scheme_comparison import EITHER, FIRST, SECOND
from annotator.scoring.scheme_pooling import OFF
from annotator.workflows.comparing import Report
from annotator.workflows.results import Cell, Table

_ALGEBRAS = {name: algebra.title for name, algebra in ALGEBRAS.items()}
_Row = tuple[str, str, str, int, Mapping[str, Any]]
_STATISTICS = {"kappa": "kappa", "observed": "same", "f1": "F1"}
_INFLUENCE = {
    "documents": ("Documents", None),
    "minutes": ("Active minutes per 100 mentions", ".1f"),
    "answers": ("Answers per 100 mentions", ".0f"),
    "compared_pairs": ("Pairs that two people both labelled", None),
    "kappa": ("Kappa between people", ".2f"),
    "observed": ("Same label between people", ".2f"),
    "labelled_pairs": ("Labels compared with the model's", None),
    "as_model": ("Same as the model's likeliest", ".2f"),
    "model_pairs": ("Of those, on pairs that it would propose", None),
    "as_model_on_its_pairs": ("Same as the model's likeliest on those", ".2f"),
}
"""Each row's title, and its format unless it is a count."""
_LEFT_OUT = {"unshared": "Not on their list", "off_timeline": "Off the timeline", "open": "Left open"}
_SIDES = {"on": "Proposals on", "off": "Proposals off", "difference": "On minus off"}


def label_views(report: Report) -> dict[str, Report]:
    """Give the figures for each way of reading the labels, by its title."""
    labels = report["labels"]
    vague = report["scheme"]["vague"] if "scheme" in report else "VAGUE"
    if "listed_pairs" in report:
        views = {
            "All pairs": labels,
            "Answered by both": labels["answered_by_both"],
            f"Without {vague}": labels["without_vague"],
        }
    elif own_labels(report):
        views = {"Labels": labels}
        views |= {f"Without {vague}": labels["without_vague"]} if vague in own_labels(report) else {}
    else:
        views = {"relTypes": labels, "relTypes without VAGUE": labels["without_vague"]}
    return views | {_ALGEBRAS[name]: figures for name, figures in labels.get("algebras", {}).items()}


def own_labels(report: Report) -> list[str]:
    """Return the names of the scheme's labels, if it has its own."""
    return report.get("scheme", {}).get("labels") or []


def categories(confusion: Mapping[str, Mapping[str, int]], own: Sequence[str] = ()) -> list[str]:
    """List the labels that either person used: a scheme's `own` in its order, or else the commonest first."""
    uses: Counter[str] = Counter()
    for name, row in confusion.items():
        uses.update(row)
        uses[name] += sum(row.values())
    if own:
        return [name for name in own if name in uses]
    return sorted(uses, key=lambda name: (-uses[name], name))


def figures_table(report: Report) -> Table:
    rows = [
        (on, measure, _STATISTICS[key], figures[key], *(figures[f"{key}_interval"] or (None, None)), items)
        for on, measure, key, items, figures in _figures(report)
        if items
    ]
    return Table(
        "agreement",
        "Agreement, with 95% intervals",
        ("On", "Measure", "Statistic", "Value", "Low", "High", "Items"),
        rows,
        "For an F1, the items are both people's added together.",
    )


def _figures(report: Report) -> Iterator[_Row]:
    def f1(on: str, measure: str, figures: Report) -> _Row:
        return on, measure, "f1", figures["first"] + figures["second"], figures

    for title, figures in label_views(report).items():
        for key in ("kappa", "observed"):
            yield "Labels", title, key, figures["pairs"], figures
    if "pairs" in report:
        yield f1("Pairs linked", "all", report["pairs"])
        yield f1("Pairs linked", "between mentions that both marked", report["pairs"]["on_shared_mentions"])
    titles = {**_ALGEBRAS, OWN_LABELS: "the scheme's labels", "awareness": "temporal awareness"}
    for name, figures in report["closures"].items():
        yield f1("Closures", titles[name], figures)
    for kind, spans in report["spans"].items():
        yield f1(kind.capitalize(), "same extent", spans["strict"])
        yield f1(kind.capitalize(), "overlapping extent", spans["relaxed"])
        for name, figures in spans["attributes"].items():
            yield kind.capitalize(), name, "observed", spans["relaxed"]["both"], figures
    for on, measure, figures in _scheme_figures(report):
        for key in ("kappa", "observed"):
            yield on, measure, key, figures["spans"], figures


def _scheme_figures(report: Report) -> Iterator[tuple[str, str, Report]]:
    if uses_off_timeline(report):
        yield "Timeline", "on or off", report["off_timeline"]
        yield "Timeline", "the reason, where both took it off", report["off_timeline"]["reasons"]
    for kind, attributes in report.get("attributes", {}).items():
        for name, figures in attributes.items():
            yield kind.capitalize(), name, figures
            yield kind.capitalize(), f"{name}, where both gave it", figures["given_by_both"]


def uses_off_timeline(report: Report) -> bool:
    """Whether either person took an event off the timeline. If neither did, their agreement on it shows nothing."""
    confusion = report.get("off_timeline", {}).get("confusion", {})
    return OFF in categories(confusion)


def pairs_table(report: Report) -> Table:
    """This accounts for every pair that the scheme lists. It has no rows if the scheme lists none."""
    rows: list[Sequence[Cell]] = []
    if listed := report.get("listed_pairs"):
        rows = [
            ("Answered by both", listed["answered_by_both"], None, None),
            ("Implied for one or both", listed["compared"] - listed["answered_by_both"], None, None),
            *(
                (title, *(listed[key][side] for side in (EITHER, FIRST, SECOND)))
                for key, title in _LEFT_OUT.items()
            ),
            ("Listed", listed["listed"], None, None),
        ]
    note = "The first two rows are compared. A pair is left out if the reason applies to either person."
    return Table("pairs", "The scheme's pairs", ("State", "Pairs", *report["people"]), rows, note)


def confusion_table(report: Report) -> Table:
    confusion, (first, second) = report["labels"]["confusion"], report["people"]
    names = categories(confusion, own_labels(report))
    rows = [(row, *(confusion.get(row, {}).get(column, 0) for column in names)) for row in names]
    corner = report["scheme"]["name"] if own_labels(report) else "relTypes"
    return Table("confusion", f"Labels: {first} down, {second} across", (corner, *names), rows)


def disputable(report: Report) -> tuple[str, str]:
    """Return the key and the title of the pairs among which a document's disputed ones are counted."""
    return (
        ("labelled_pairs", "Compared pairs") if "listed_pairs" in report else ("linked_pairs", "Linked pairs")
    )


def documents_table(report: Report, most: int | None = None) -> Table:
    among, title = disputable(report)
    columns = {
        "name": "Document",
        "disputed_pairs": "Disputed pairs",
        among: title,
        "disputed_spans": "Disputed spans",
        "observed": "Same label",
        "kappa": "Kappa",
    }
    rows = [[document[key] for key in columns] for document in report["by_document"][:most]]
    return Table("documents", "Most disputed documents", [*columns.values()], rows)


def influence_table(report: Report) -> Table:
    """This table is for reading: each interval stands beside its figure."""
    rows = [
        (
            title,
            *(
                with_interval(report[side], key, form) if form else _count(report[side], key)
                for side in _SIDES
            ),
        )
        for key, (title, form) in _INFLUENCE.items()
        if key in report["on"]
    ]
    title = f"Proposals on against off, with 95% intervals. The model is {report['model']}"
    return Table("proposals", title, ("Measure", *_SIDES.values()), rows)


def influence_figures(report: Report) -> Table:
    """This table is for a spreadsheet: each cell holds one number."""
    rows = [
        (title, condition, report[side][key], *(report[side].get(f"{key}_interval") or (None, None)))
        for key, (title, _) in _INFLUENCE.items()
        for side, condition in _SIDES.items()
        if key in report[side]
    ]
    return Table(
        "proposals", "Proposals on against off", ("Measure", "Condition", "Value", "Low", "High"), rows
    )


def _count(figures: Report, key: str) -> str:
    return f"{figures[key]:,}" if key in figures else ""


def with_interval(figures: Mapping[str, Any], key: str, form: str = ".2f") -> str:
    value, interval = figures[key], figures[f"{key}_interval"]
    if value is None:
        return "undefined"
    return f"{value:z{form}}" + (f" ({interval_in_words(interval, form)})" if interval else "")


def interval_in_words(interval: Sequence[float], form: str = ".2f") -> str:
    return f"{interval[0]:z{form}} to {interval[1]:z{form}}"
