"""Tables of sentences with a gap."""

import csv
import io
import re
from dataclasses import dataclass

from annotator.errors import InputError
from annotator.markers.pairs import GAP, MARKERS

_ANY_GAP = re.compile(r"_{2,}")
_SPREADSHEET_CELL = re.compile(r'"([^"]*(?:""[^"]*)+)"')
_DELIMITERS = "\t,;"
_MOST_TITLE_ROWS = 10


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    text: str
    gold: str | None
    line: int


def with_one_gap(text: str) -> str:
    """The sentence with its run of underscores made the usual width.

    Raises:
        ValueError: it has no gap, or several.
    """
    sentence, gaps = _ANY_GAP.subn(GAP, " ".join(text.split()))
    if gaps != 1:
        raise ValueError(f"The sentence needs exactly one gap, written {GAP}, and has {gaps or 'none'}.")
    return sentence


def read_items(content: bytes, path: str) -> list[Item | InputError]:
    """The rows under a header of `id`, `text` and optionally `gold`, each as an item or as what is wrong with it.

    Between tabs, quotation marks are plain text. Between commas or semicolons, they quote as in CSV.
    """
    lines = io.StringIO(_decode(content), newline="").readlines()
    for at, line in enumerate(lines[:_MOST_TITLE_ROWS]):
        for delimiter in _DELIMITERS:
            header = [name.strip().strip('"').strip().lower() for name in line.split(delimiter)]
            if "id" in header and "text" in header:
                # A spreadsheet that quotes the header has quoted the rest in the same way.
                plain = delimiter == "\t" and '"' not in line
                rows = csv.reader(
                    lines[at + 1 :],
                    delimiter=delimiter,
                    quoting=csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL,
                )
                try:
                    return [
                        _item(header, row, path, at + 1 + rows.line_num)
                        for row in rows
                        if "".join(row).strip()
                    ]
                except csv.Error as error:
                    raise InputError(
                        path, f"this row cannot be read ({error}).", line=at + 1 + rows.line_num
                    ) from error
    raise InputError(
        path, "no header row names the columns id and text. Add one, with tabs between the names."
    )


def _decode(content: bytes) -> str:
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeError:
        return content.decode("cp1252", "replace")


def _unquoted(cell: str) -> str:
    """Saving a TSV, a spreadsheet wraps a cell that holds quotation marks and doubles them. No sentence does."""
    wrapped = _SPREADSHEET_CELL.fullmatch(cell)
    return wrapped[1].replace('""', '"') if wrapped else cell


def _item(header: list[str], row: list[str], path: str, line: int) -> Item | InputError:
    if "".join(row[len(header) :]).strip():
        return InputError(
            path, "this row has more cells than the header. Quote its text, or use tabs.", line=line
        )
    cells = {name: _unquoted(value.strip()) for name, value in zip(header, row, strict=False)}
    gold = cells.get("gold", "").lower() or None
    if gold and gold not in MARKERS:
        return InputError(path, f"the gold marker “{gold}” is none of {', '.join(MARKERS)}.", line=line)
    try:
        return Item(cells.get("id", ""), with_one_gap(cells.get("text", "")), gold, line)
    except ValueError as error:
        return InputError(path, str(error), line=line)
