"""Tables as spreadsheets save them, and as they are pasted."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from annotator.errors import InputError

_SPREADSHEET_CELL = re.compile(r'"([^"]*(?:""[^"]*)+)"')
_FORMULA_STARTS = ("=", "+", "-", "@")
DELIMITERS = "\t,;|"
MOST_TITLE_ROWS = 10
SURPLUS_CELLS = "this row has more cells than the header. Quote its text, or take out the stray separator."


@dataclass(frozen=True, slots=True)
class Row:
    cells: Mapping[str, str]
    """By the column's name in lower case."""
    line: int


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeError:
        return content.decode("cp1252", "replace")


def read_table(
    text: str, path: str, required: Collection[str], aliases: Mapping[str, str]
) -> list[Row | InputError] | None:
    """The rows under the first line that names the `required` columns, or None if no line does.

    Between tabs, quotation marks are plain text. Between commas or semicolons, they quote as in CSV.
    """
    lines = io.StringIO(text, newline="").readlines()
    for at, line in enumerate(lines[:MOST_TITLE_ROWS]):
        for delimiter in DELIMITERS:
            # A spreadsheet that quotes the header has quoted the rest in the same way.
            plain = delimiter in "\t|" and '"' not in line
            quoting = csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL
            rows = csv.reader(lines[at:], delimiter=delimiter, quoting=quoting, skipinitialspace=True)  # type: ignore[arg-type]
            try:
                header = _header(next(rows), aliases)
            except csv.Error:
                continue
            if all(name in header for name in required):
                if twice := [name for name in {*required, *aliases.values()} if header.count(name) > 1]:
                    raise InputError(path, f"two columns are called {min(twice)}. Rename one.", line=at + 1)
                try:
                    return [
                        _row(header, row, path, at + rows.line_num)
                        for row in rows
                        if "".join(row).strip(" \t-:`")
                    ]
                except csv.Error as error:
                    problem = f"this row cannot be read ({error})."
                    raise InputError(path, problem, line=at + rows.line_num) from error
    return None


def _header(cells: Sequence[str], aliases: Mapping[str, str]) -> list[str]:
    names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
    for at, name in enumerate(names):
        if name in aliases and aliases[name] not in names:
            names[at] = aliases[name]
    return names


def _row(header: Sequence[str], cells: Sequence[str], path: str, line: int) -> Row | InputError:
    if "".join(cells[len(header) :]).strip():
        return InputError(path, SURPLUS_CELLS, line=line)
    return Row({name: _plain(cell.strip()) for name, cell in zip(header, cells, strict=False)}, line)


def _plain(cell: str) -> str:
    """Saving a TSV, a spreadsheet wraps a cell that holds quotation marks and doubles them. No sentence does."""
    if wrapped := _SPREADSHEET_CELL.fullmatch(cell):
        return wrapped[1].replace('""', '"')
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """UTF-8 with a byte-order mark, as Excel needs. Text that a spreadsheet would run gets an apostrophe."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in (columns, *rows):
        writer.writerow(map(_harmless, row))
    return buffer.getvalue().encode("utf-8-sig")


def _harmless(cell: str | float | None) -> str | float | None:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
