"""The formats that `--to` names. A new one needs a member here, and its writer in `output_paths.writer_for`."""

from enum import StrEnum

from annotator.formats.output.json_lines import JSON_LINES
from annotator.formats.output.pair_table import PAIR_TABLES
from annotator.formats.output.parts import Writer
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count


class OutputFormat(StrEnum):
    TIMEML = "timeml"
    JSONL = "jsonl"
    TABLE = "table"
    BRAT = "brat"
    SPACY = "spacy"


def writer_for(to: OutputFormat, scheme: Scheme) -> Writer | None:
    """Return the writer of a batch's one file, or None for TimeML, in which each document has its own file."""
    return {OutputFormat.JSONL: JSON_LINES, OutputFormat.TABLE: PAIR_TABLES[scheme.layout]}.get(to)


def comments_remark(number: int, scheme: Scheme) -> str:
    """Say that a scheme's answers are in TimeML files where other tools will not find them."""
    return (
        f"TimeML has no relTypes for the labels of {scheme.name}, so tlinker keeps {count(number, 'answer')} in "
        "comments that only it reads."
    )
