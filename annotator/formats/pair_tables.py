"""Reading tables that hold one pair of mentions in each row, with or without a label."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from annotator.errors import InputError
from annotator.formats.encoding import to_text
from annotator.formats.names import story_name
from annotator.formats.tables import read_table
from annotator.timeml.labels import LABEL_NAME
from annotator.timeml.links import Pair
from annotator.timeml.pairs import DCT
from annotator.timeml.scheme import Layout

DENSE_CODES = {
    "a": "AFTER",
    "b": "BEFORE",
    "i": "INCLUDES",
    "ii": "IS_INCLUDED",
    "s": "SIMULTANEOUS",
    "v": "VAGUE",
}
COLUMNS = ("document", "source", "target")
_ALIASES = {"doc": "document", "from": "source", "to": "target", "label": "relation"}
_BAD_ROW = (
    "this row is not a document and two ids, with or without a label. Separate them with tabs, or add the header "
    "document,source,target."
)
_USUAL_ID = re.compile(rf"[A-Za-z]{{1,5}}_?\d+|{DCT}")


@dataclass(frozen=True, slots=True)
class PairRow:
    """A row names two mentions of a story, by the ids of instances, events or times."""

    story: str
    source: str
    target: str
    relation: str
    """The label's name, or nothing."""
    line: int
    layout: Layout = Layout.PLAIN
    """The corpus whose way of writing the row follows. That says what its label means."""
    words: tuple[str, ...] = ()
    """The words of the two mentions, if the row gives them."""


def read_rows(text: str, path: str) -> Iterator[PairRow | InputError]:
    """Read a table with a header that names `COLUMNS`, or one without that is laid out like MATRES or Dense."""
    if (rows := read_table(text, path, COLUMNS, _ALIASES)) is not None:
        for row in rows:
            if isinstance(row, InputError):
                yield row
            else:
                yield _row([row.cells.get(name, "") for name in (*COLUMNS, "relation")], path, row.line)
        return
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        cells = _cells(line)
        if cells and not cells[0].startswith("#"):
            yield _row(cells, path, number)


def _cells(line: str) -> list[str]:
    """A spreadsheet may have quoted the cells, and added empty ones."""
    separator = "\t" if "\t" in line.strip() else max(",;", key=line.count)
    if separator not in line:
        return line.split()
    quoting = csv.QUOTE_MINIMAL if separator != "\t" or line.startswith('"') else csv.QUOTE_NONE
    (cells,) = csv.reader([line], delimiter=separator, quoting=quoting, skipinitialspace=True)
    filled = [at for at, cell in enumerate(cells) if cell.strip()]
    return [cell.strip() for cell in cells[: filled[-1] + 1]] if filled else []


def _row(cells: list[str], path: str, line: int) -> PairRow | InputError:
    match cells:
        case [story, _, _, first, second, *label] if first.isdigit() and second.isdigit() and len(label) < 2:
            ends = f"ei{first}", f"ei{second}"
            return PairRow(story_name(story), *ends, "".join(label), line, Layout.MATRES, tuple(cells[1:3]))
        case [story, source, target, *label] if story and source and target and len(label) < 2:
            name = "".join(label)
            if coded := DENSE_CODES.get(name.lower()):
                return PairRow(story_name(story), source, target, coded, line, Layout.DENSE)
            return PairRow(story_name(story), source, target, name, line)
    return InputError(path, _BAD_ROW, line=line)


def is_pair_table(head: bytes) -> bool:
    """Whether a file that opens with these bytes is a table of pairs: at least half of its rows hold usual ids.

    >>> is_pair_table(b"ferry\\te1\\tt0\\tb"), is_pair_table(b"Crews left on Monday")
    (True, False)
    """
    try:
        rows = list(read_rows(to_text(head), ""))
    except (InputError, csv.Error):
        return False
    return 0 < len(rows) <= 2 * sum(isinstance(row, PairRow) and _is_usual(row) for row in rows)


def _is_usual(row: PairRow) -> bool:
    """A table of stories can also have two columns of numbers, but its other cells hold more than a few words."""
    return (
        all(_USUAL_ID.fullmatch(end) for end in (row.source, row.target))
        and bool(not row.relation or LABEL_NAME.fullmatch(row.relation))
        and all(len(cell.split()) < 3 for cell in (row.story, *row.words))
    )


def pairs_by_story(rows: Iterable[PairRow]) -> dict[str, tuple[Pair, ...]]:
    """Group the rows' pairs as `PairPolicy.table` holds them."""
    pairs = defaultdict(list)
    for row in rows:
        pairs[row.story].append((row.source, row.target))
    return {story: tuple(own) for story, own in pairs.items()}
