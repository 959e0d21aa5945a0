"""A report in words and tables, for the terminal, the app and the HTML file alike."""

from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from annotator.markers import paper
from annotator.markers.pairs import MARKERS
from annotator.scoring.agreement import RESAMPLES, Agreement, Interval, landis_koch
from annotator.study.analysis import Counts, Group
from annotator.study.exclusions import TITLES, Exclusion
from annotator.timeml.wording import count
from annotator.workflows.results import Cell, Table
from annotator.workflows.studies.reporting import Report

_HEAT_MAPS = ("between-participants", "against-gold")
_ROWS = {
    "human_human": "Human-human",
    "human_gold": "Human-gold",
    "model_human": "Model-human",
    "model_gold": "Model-gold",
}
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)


def report_html(report: Report, *, standalone: bool = True) -> str:
    """A whole page that needs no script and no other file, or else a part for the app to show."""
    counts = report.analysis.between_participants, report.analysis.against_gold
    shades = {
        name: [[number / max(1, sum(row.values())) for number in row.values()] for row in table.values()]
        for name, table in zip(_HEAT_MAPS, counts, strict=True)
    }
    return _TEMPLATES.get_template("report.html").render(
        standalone=standalone,
        title=report.title,
        summary=summary(report),
        tables=report_tables(report),
        shades=shades,
    )


def summary(report: Report) -> list[str]:
    options, items = report.options, count(len(report.analysis.items), "item")
    if report.answering:
        left_out = report.answering - report.participants
        people = count(report.participants, "participant")
        people += f", after {left_out:,} excluded" if left_out else ""
    else:
        people = "Nobody has answered yet, so all but the model's row is waiting"
    prior = (
        "taking the markers to be equally common"
        if options.uniform_prior
        else "with its corpus's marker frequencies"
    )
    model = f"The model is {Path(options.model).name}, {prior}: {report.model_description}"
    return [
        f"{people}. {items}, from {report.source}.",
        f"The model could not be run. {report.model_problem}" if report.model_problem else model,
    ]


def report_tables(report: Report) -> list[Table]:
    analysis = report.analysis
    has_gold = any(result.item.gold for result in analysis.items)
    absent = dict.fromkeys(("model_human", "model_gold") if report.model_problem else (), "no model")
    absent |= dict.fromkeys(() if has_gold else ("human_gold", "model_gold"), "no gold")
    first = _agreement(
        "agreement",
        "Agreement (the paper's Table 11)",
        analysis.strict,
        absent,
        paper.TABLE_11,
        "Siegel & Castellan's kappa and percent agreement, as means over pairs of raters. The labels are Landis & "
        f"Koch's. The 95% intervals come from {RESAMPLES:,} resamples of the participants, or for model-gold of the "
        "items. The paper had 198 participants and its own items, and its kappas do not follow from its percentages, "
        "so compare the percentages.",
    )
    groups = "; ".join(filter(None, map(str.strip, report.options.compatible.splitlines()))) or "none"
    lenient = _agreement(
        "lenient",
        "Lenient agreement",
        analysis.lenient,
        absent,
        paper.LENIENT,
        f"Compatible markers count as agreeing, both as observed and by chance ({groups}). "
        "The paper gives only examples of its own list, and seems to leave chance as it was, so compare percentages.",
    )
    if not report.participants:
        return [first, lenient, *([_exclusions(report)] if report.answering else []), _items(report)]
    whole = Table(
        "all-participants",
        "All participants together",
        ["Measure", "Value", "Label"],
        [
            ["Fleiss' kappa", _kappa(analysis.fleiss_kappa), landis_koch(analysis.fleiss_kappa)],
            ["Krippendorff's alpha", _kappa(analysis.krippendorff_alpha), ""],
        ],
    )
    between = _confusion(
        _HEAT_MAPS[0],
        "Confusion between participants (the paper's Table 12)",
        analysis.between_participants,
        paper.TABLE_12,
        "When one participant chose the row's marker, the percentage of the others who chose the column's. "
        "The paper's figure is in brackets.",
    )
    gold = _confusion(
        _HEAT_MAPS[1],
        "Choices for each gold marker",
        analysis.against_gold,
        {},
        "Of the answers to the row's items, the percentage for the column's marker.",
    )
    markers = Table(
        "markers",
        "Agreement for each gold marker",
        ["Marker", "Items", "Answers", "Human-human %", "Human-gold %", "Model-gold %"],
        [
            [marker, group.items, group.answers, *_percents(group), _rounded(group.model_gold)]
            for marker, group in analysis.markers.items()
        ],
    )
    by_gold = [gold, markers] if has_gold else []
    return [first, whole, _exclusions(report), between, *by_gold, lenient, _items(report)]


def _agreement(
    name: str,
    title: str,
    agreements: Mapping[str, Agreement],
    absent: Mapping[str, str],
    published: Mapping[str, tuple[float, float]],
    note: str,
) -> Table:
    rows: list[list[Cell]] = []
    for key, agreement in agreements.items():
        theirs = [f"{published[key][0]:.3f}", f"{published[key][1]:.1f}"] if key in published else ["", ""]
        if key in absent or not agreement.pairs:
            rows.append([_ROWS[key], absent.get(key, "waiting"), "", "", "", "", "0", *theirs])
            continue
        percent = "undefined" if agreement.percent is None else f"{agreement.percent:.1f}"
        label = "" if agreement.kappa is None else landis_koch(agreement.kappa)
        kappa = _kappa(agreement.kappa), _interval(agreement.kappa_interval, 3), label
        agreeing = percent, _interval(agreement.percent_interval, 1)
        rows.append([_ROWS[key], *kappa, *agreeing, f"{agreement.pairs:,}", *theirs])
        if agreement.undefined:
            note += (
                f" {_ROWS[key]}: the mean kappa leaves out {count(agreement.undefined, 'pair')} for which it is "
                f"undefined, and the percentage leaves out the {agreement.unshared:,} of them with no item in common."
            )
    ours = "Kappa", "95% interval", "Label", "%", "95% interval", "Pairs"
    return Table(name, title, ["Raters", *ours, "Paper's kappa", "Paper's %"], rows, note)


def _exclusions(report: Report) -> Table:
    details = {Exclusion.TOO_FAST: f" (median under {report.options.fastest:g} s)"}
    rows: list[list[Cell]] = [
        [
            TITLES[reason] + details.get(reason, ""),
            "on" if excluded.applied else "off",
            excluded.matching,
            excluded.removed,
            excluded.unknown,
        ]
        for reason, excluded in report.exclusions.items()
    ]
    note = (
        "They are applied from the top, so nobody is removed twice. Anyone of whom it was not recorded stays."
    )
    return Table(
        "exclusions", "Exclusions", ["Reason", "Switch", "Applies to", "Removed", "Not recorded"], rows, note
    )


def _confusion(
    name: str, title: str, counts: Counts, published: Mapping[str, tuple[int, ...]], note: str
) -> Table:
    rows: list[list[Cell]] = []
    for marker, row in counts.items():
        total = sum(row.values())
        ours = [f"{100 * row[other] / total:.0f}" if total else "–" for other in MARKERS]
        theirs = [f" ({figure})" for figure in published[marker]] if published else [""] * len(MARKERS)
        rows.append([marker, *map(str.__add__, ours, theirs)])
    return Table(name, title, ["", *MARKERS], rows, note)


def _items(report: Report) -> Table:
    rows: list[list[Cell]] = []
    for result in report.analysis.items:
        most = max(result.choices.values())
        commonest = ", ".join(marker for marker, number in result.choices.items() if number == most > 0)
        item, group = result.item, result.figures
        rows.append(
            [item.id, item.gold, result.model, commonest, group.answers, *_percents(group), item.text]
        )
    columns = ["Item", "Gold", "Model", "Commonest", "Answers", "Human-human %", "Human-gold %", "Sentence"]
    return Table("items", "Agreement for each item", columns, rows)


def _percents(group: Group) -> list[Cell]:
    return [_rounded(group.human_human), _rounded(group.human_gold)]


def _rounded(percent: float | None) -> float | None:
    return None if percent is None else round(percent, 1)


def _kappa(value: float | None) -> str:
    return "undefined" if value is None else f"{value:z.3f}"


def _interval(interval: Interval | None, decimals: int) -> str:
    return f"{interval[0]:z.{decimals}f} to {interval[1]:z.{decimals}f}" if interval else ""
