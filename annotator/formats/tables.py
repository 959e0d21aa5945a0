"""Tables as spreadsheets save them and as people paste them, with any usual delimiter and perhaps a title."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product
from typing import IO

from annotator.errors import InputError

DELIMITERS = "\t,;|"
MAX_ROW_CHARACTERS = 10_000_000
_MOST_TITLE_ROWS = 10
_MOST_HEADER_LINES = 50
_MOST_HEADER_CHARACTERS = 100_000
_SURPLUS_CELLS = "this row has more cells than the header. Quote its text, or take out the stray separator."
_SPREADSHEET_CELL = re.compile(r'"([^"]*(?:""[^"]*)+)"')
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True, slots=True)
class Table:
    """A table's header, and the way in which its rows are written."""

    path: str
    open: Callable[[], IO[str]]
    names: list[str]
    header_line: int
    """The line on which the header ends."""
    delimiter: str
    quoted: bool
    """Whether quotation marks enclose cells. Otherwise they are plain text."""
    padded: bool
    """Whether a space follows each delimiter."""
    strict: bool = True
    """Whether a misplaced quotation mark spoils its row."""

    def rows(self, blanks: str | None = None) -> Iterator[tuple[int, list[str]] | InputError]:
        """Read the file anew, and yield each row with its first line. A row of only `blanks` is left out."""
        for line, last, cells in self._parse():
            lost = f" It runs on to line {last}, so no row on those lines was read." if last > line else ""
            if isinstance(cells, csv.Error):
                problem = f"this row cannot be read ({cells}). Close its quotes, and double any inside them."
                yield InputError(self.path, problem + lost, line=line)
            elif "".join(cells).strip(blanks):
                has_surplus = "".join(cells[len(self.names) :]).strip()
                yield (
                    InputError(self.path, _SURPLUS_CELLS + lost, line=line) if has_surplus else (line, cells)
                )

    def is_well_formed(self) -> bool:
        return not any(isinstance(cells, csv.Error) for *_, cells in self._parse())

    def refuse_repeated(self, names: list[str], used: Iterable[str]) -> None:
        """Raise an InputError if a column that is `used` occurs twice among `names`."""
        if twice := [name for name in used if names.count(name) > 1]:
            raise InputError(
                self.path, f"two columns are called {twice[0]}. Rename one.", line=self.header_line
            )

    def _parse(self) -> Iterator[tuple[int, int, list[str] | csv.Error]]:
        with self.open() as stream:
            rows = csv.reader(
                islice(stream, self.header_line, None),
                delimiter=self.delimiter,
                quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                skipinitialspace=self.padded,
                strict=self.strict,
            )
            while True:
                line = self.header_line + rows.line_num + 1
                try:
                    cells: list[str] | csv.Error = next(rows)
                except csv.Error as error:
                    cells = error
                except StopIteration:
                    return
                yield line, self.header_line + rows.line_num, cells


def find_table(
    path: str, open_text: Callable[[], IO[str]], count_known: Callable[[Sequence[str]], int]
) -> Table | None:
    """Choose the line and the delimiter that give a header with the most known columns.

    `count_known` returns 0 for names that lack a required column. The result is None if every line does.
    """
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    with open_text() as stream:
        lines = [line[:_MOST_HEADER_CHARACTERS] for line in islice(stream, _MOST_HEADER_LINES)]
    tables = []
    for (at, line), delimiter in product(enumerate(lines[:_MOST_TITLE_ROWS]), DELIMITERS):
        rows = csv.reader(lines[at:], delimiter=delimiter, skipinitialspace=True)
        if count_known(names := next(rows)):
            # A spreadsheet that quotes the header has quoted the rest in the same way.
            quoted = delimiter in ",;" or '"' in line
            padded = 0 < len(names) - 1 <= line.count(f"{delimiter} ")
            tables.append(Table(path, open_text, names, at + rows.line_num, delimiter, quoted, padded))
    return max(tables, key=lambda table: count_known(table.names), default=None)


@dataclass(frozen=True, slots=True)
class Row:
    """One row of a small table. Its cells are keyed by their columns' names in lower case."""

    cells: Mapping[str, str]
    line: int


def read_table(
    text: str, path: str, required: Collection[str], aliases: Mapping[str, str]
) -> list[Row | InputError] | None:
    """Read a small table that a person may have typed, or return None if no line names the `required` columns.

    Cells are trimmed. Between tabs, quotation marks are plain text. Between commas or semicolons, they quote.
    """
    known = sorted({*required, *aliases.values()})

    def count_known(names: Sequence[str]) -> int:
        header = set(_header(names, aliases))
        return len(header.intersection(known)) if header.issuperset(required) else 0

    table = find_table(path, partial(io.StringIO, text, newline=""), count_known)
    if table is None:
        return None
    header = _header(table.names, aliases)
    table.refuse_repeated(header, known)
    # The rules and fences of a Markdown table count as blank rows.
    rows = replace(table, padded=True, strict=False).rows(blanks=" \t-:`")
    return [row if isinstance(row, InputError) else _row(header, *row) for row in rows]


def _header(cells: Sequence[str], aliases: Mapping[str, str]) -> list[str]:
    names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
    for at, name in enumerate(names):
        if name in aliases and aliases[name] not in names:
            names[at] = aliases[name]
    return names


def _row(header: Sequence[str], line: int, cells: Sequence[str]) -> Row:
    return Row({name: plain_cell(cell.strip()) for name, cell in zip(header, cells, strict=False)}, line)


def plain_cell(cell: str) -> str:
    """Saving a TSV, a spreadsheet wraps a cell that holds quotation marks and doubles them. No sentence does."""
    if wrapped := _SPREADSHEET_CELL.fullmatch(cell):
        return wrapped[1].replace('""', '"')
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """Write UTF-8 with a byte-order mark, as Excel needs. Text that a spreadsheet would run gets an apostrophe."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in (columns, *rows):
        writer.writerow(map(_harmless, row))
    return buffer.getvalue().encode("utf-8-sig")


def as_tsv(rows: Iterable[Sequence[str]]) -> bytes:
    """Write rows between tabs, with no header and no mark. Text that a spreadsheet would run gets an apostrophe."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter="\t", lineterminator="\n").writerows(map(_harmless, row) for row in rows)
    return buffer.getvalue().encode()


def _harmless(cell: str | float | None) -> str | float | None:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
