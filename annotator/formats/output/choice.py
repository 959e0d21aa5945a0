"""The formats that `--to` names. A new one needs a member here, and its writer in `output_paths.writer_for`."""

from enum import StrEnum

from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count


class OutputFormat(StrEnum):
    TIMEML = "timeml"
    JSONL = "jsonl"
    TABLE = "table"
    BRAT = "brat"
    SPACY = "spacy"


def comments_remark(number: int, scheme: Scheme) -> str:
    """Say that a scheme's answers are in TimeML files where other tools will not find them."""
    return (
        f"TimeML has no relTypes for the labels of {scheme.name}, so tlinker keeps {count(number, 'answer')} in "
        "comments that only it reads."
    )
