"""Reports on agreement as tables, for the terminal, the screen and spreadsheets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotator.algebra.algebras import ALGEBRAS
from annotator.workflows.comparing import Report
from annotator.workflows.results import Table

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
_SIDES = {"on": "Proposals on", "off": "Proposals off", "difference": "On minus off"}


def label_views(report: Report) -> dict[str, Report]:
    """Give the figures for each way of reading the labels, by its title."""
    labels = report["labels"]
    return {
        "relTypes": labels,
        "relTypes without VAGUE": labels["without_vague"],
        **{title: labels["algebras"][name] for name, title in _ALGEBRAS.items()},
    }


def categories(confusion: Mapping[str, Mapping[str, int]]) -> list[str]:
    """List the labels that either person used, the commonest first."""
    uses: Counter[str] = Counter()
    for name, row in confusion.items():
        uses.update(row)
        uses[name] += sum(row.values())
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
    yield f1("Pairs linked", "all", report["pairs"])
    yield f1("Pairs linked", "between mentions that both marked", report["pairs"]["on_shared_mentions"])
    for name, title in {**_ALGEBRAS, "awareness": "temporal awareness"}.items():
        yield f1("Closures", title, report["closures"][name])
    for kind, spans in report["spans"].items():
        yield f1(kind.capitalize(), "same extent", spans["strict"])
        yield f1(kind.capitalize(), "overlapping extent", spans["relaxed"])
        for name, figures in spans["attributes"].items():
            yield kind.capitalize(), name, "observed", spans["relaxed"]["both"], figures


def confusion_table(report: Report) -> Table:
    confusion, (first, second) = report["labels"]["confusion"], report["people"]
    names = categories(confusion)
    rows = [(row, *(confusion.get(row, {}).get(column, 0) for column in names)) for row in names]
    return Table("confusion", f"Labels: {first} down, {second} across", ("relTypes", *names), rows)


def documents_table(report: Report, most: int | None = None) -> Table:
    columns = {
        "name": "Document",
        "disputed_pairs": "Disputed pairs",
        "linked_pairs": "Linked pairs",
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
