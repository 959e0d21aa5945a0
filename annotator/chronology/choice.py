"""The formats of a chronology. The command line reads this, so it imports nothing heavy."""

from enum import StrEnum


class ReportFormat(StrEnum):
    """A format's value is also the extension of its files."""

    HTML = "html"
    SVG = "svg"
    CSV = "csv"
    JSON = "json"
