"""A report as HTML that needs no script and no other file."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from annotator.workflows.studies.report_tables import HEAT_MAPS, report_tables, summary
from annotator.workflows.studies.reporting import Report

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)


def report_html(report: Report, *, standalone: bool = True) -> str:
    """A whole page, or else a part for the app to show."""
    counts = report.analysis.between_participants, report.analysis.against_gold
    shades = {
        name: [[number / max(1, sum(row.values())) for number in row.values()] for row in table.values()]
        for name, table in zip(HEAT_MAPS, counts, strict=True)
    }
    return _TEMPLATES.get_template("report.html").render(
        standalone=standalone,
        title=report.title,
        summary=summary(report),
        tables=report_tables(report),
        shades=shades,
    )
