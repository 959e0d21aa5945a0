"""Reading tables that hold one pair of mentions in each row, with or without a label."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from unicodedata import normalize

from annotator.errors import InputError
from annotator.formats.encoding import to_text
from annotator.formats.names import story_name
from annotator.formats.tables import plain_cell, read_table
from annotator.timeml.labels import LABEL_NAME
from annotator.timeml.links import Origin, Pair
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
    "document,source,target. In MATRES's layout, a row has a document, two words, two whole numbers and a label."
)
_NUMBER = re.compile(r"(\d+)(?:\.0+)?")
_CONFIDENCE = re.compile(r"0?\.[0-9]+|0|1(?:\.0+)?")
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
    code: str = ""
    """The cell that was read as one of `DENSE_CODES`. A scheme may have a label of that very name."""
    origin: Origin = Origin.FILE
    """It is another only if the row says that it is proposed or inferred, and so that nobody has asserted it."""
    model: str | None = None
    confidence: float | None = None


def read_rows(text: str, path: str) -> Iterator[PairRow | InputError]:
    """Read a table with a header that names `COLUMNS`, or one without that is laid out like MATRES or Dense."""
    if (rows := read_table(text, path, COLUMNS, _ALIASES)) is not None:
        for row in rows:
            if isinstance(row, InputError):
                yield row
            else:
                read = _row([row.cells.get(name, "") for name in (*COLUMNS, "relation")], path, row.line)
                yield _with_origin(read, row.cells) if isinstance(read, PairRow) else read
        return
    lines = enumerate(map(_cells, io.StringIO(text, newline=None)), 1)
    filled = ((number, cells) for number, cells in lines if cells and not cells[0].startswith(("#", "```")))
    for rank, (number, cells) in enumerate(filled):
        if rank or not _is_header(cells):
            yield _row(cells, path, number)


def _with_origin(row: PairRow, cells: Mapping[str, str]) -> PairRow:
    origin, confidence = cells.get("origin", "").lower(), cells.get("confidence", "").replace(",", ".")
    if origin not in (Origin.PROPOSED, Origin.INFERRED):
        return row
    return replace(
        row,
        origin=Origin(origin),
        model=cells.get("model") or None,
        confidence=float(confidence) if _CONFIDENCE.fullmatch(confidence) else None,
    )


def _is_header(cells: list[str]) -> bool:
    """Whether these are names that someone has given to the columns of MATRES or Dense."""
    return len(cells) in (4, 6) and cells[-1].lower() in ("relation", "label", "reltype")


def _cells(line: str) -> list[str]:
    """A spreadsheet may have quoted the cells, and added empty ones."""
    separator = "\t" if "\t" in line.strip() else max(",;", key=line.count)
    if separator not in line:
        return line.split()
    if separator == "\t" and not line.startswith('"'):
        cells = line.split(separator)
    else:
        (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
    filled = [at for at, cell in enumerate(cells) if cell.strip()]
    return [plain_cell(cell.strip()) for cell in cells[: filled[-1] + 1]] if filled else []


def _row(cells: list[str], path: str, line: int) -> PairRow | InputError:
    match cells:
        case [story, _, _, first, second, *label] if len(label) < 2 and (ends := _instances(first, second)):
            return PairRow(story_name(story), *ends, "".join(label), line, Layout.MATRES, tuple(cells[1:3]))
        case [story, source, target, *label] if story and source and target and len(label) < 2:
            name = "".join(label)
            if coded := DENSE_CODES.get(name.lower()):
                return PairRow(story_name(story), source, target, coded, line, Layout.DENSE, code=name)
            return PairRow(story_name(story), source, target, name, line)
    return InputError(path, _BAD_ROW, line=line)


def _instances(first: str, second: str) -> Pair | None:
    """MATRES gives only an instance's number, which a data frame may have saved as "417.0"."""
    source, target = (_NUMBER.fullmatch(normalize("NFKC", cell)) for cell in (first, second))
    return (f"ei{source[1]}", f"ei{target[1]}") if source and target else None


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


def is_list_of_links(head: bytes) -> bool:
    """Whether a file that opens with these bytes is what `export --csv` writes beside the documents."""
    return "in_conflict" in to_text(head).partition("\n")[0]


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
