"""Sentences with a gap as a paper prints them, or as they are pasted: with no header, perhaps numbered and wrapped."""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass

from annotator.errors import InputError
from annotator.formats.tables import Row
from annotator.markers.pairs import GAP, MARKERS

ANY_GAP = re.compile(r"\\?_(?: ?\\?_)+")
_NUMBER = re.compile(r"\s*\(?(\d{1,4})([.):]?)(?:\s+|$)")
_ID = re.compile(r"[A-Za-z_-]*\d\S*")
_BULLET = re.compile(r"^\s*[-*•]\s+")
_CAPTION = re.compile(r"\s*(Table \d+[:.]|Appendix\b|```)")
_ANY_MARKER = "|".join(MARKERS)
_COMMA_ROW = re.compile(rf"^\w*\d([,;])[^\s\d]|([,;])(?:{_ANY_MARKER})\s*$", re.IGNORECASE)
# After the sentence's end, a stray rule of the table, or a column's worth of space.
_GOLD = re.compile(
    rf"(?:(?<=[.?!\"”'’)])[\s_,;–—-]+|\s*\t\s*|\s{{2,}})[(\[]?({_ANY_MARKER})[)\]]?\s*$", re.IGNORECASE
)
_LAST_WORD = re.compile(rf"\s({_ANY_MARKER})\s*$")
_SENTENCE_END = re.compile(r"[.?!…][\"”'’)]*\s*$")
_USE_A_HEADER = "or use a table with the header id, text and gold."


@dataclass(slots=True)
class _Printed:
    number: str
    lines: list[str]
    line: int


def printed_rows(text: str, path: str) -> list[Row | InputError]:
    """Whatever is unclear is refused, since a guess could cut a sentence short or show its answer."""
    lines = [_with_tabs(_BULLET.sub("", line)) for line in text.replace("\\$", "$").splitlines()]
    is_numbered = any(map(_is_numbered, lines))
    rows = _numbered_rows(lines) if is_numbered else _single_lines(lines)
    all_have_gold = all(_GOLD.search(" ".join(row.lines)) or _LAST_WORD.search(row.lines[0]) for row in rows)
    items: list[Row | InputError] = []
    for at, row in enumerate(rows, 1):
        try:
            number, sentence, gold = _parts(row.lines, all_have_gold=all_have_gold)
        except ValueError as error:
            items.append(InputError(path, str(error), line=row.line))
        else:
            items.append(
                Row({"id": row.number or number or str(at), "text": sentence, "gold": gold}, row.line)
            )
    return items


def _is_numbered(line: str) -> bool:
    """A sentence can start with a figure, but not with a 1 alone or one that is set off."""
    found = _NUMBER.match(line)
    return bool(found and (found[1] == "1" or "\t" in found[0] or (found[2] and line[found.end() :])))


def _with_tabs(line: str) -> str:
    """A row of a Markdown or CSV table, with tabs between its cells."""
    if "\t" in line:
        return line
    if "|" in line:
        return "\t".join(map(str.strip, line.strip(" |").split("|")))
    if found := _COMMA_ROW.search(line):
        with suppress(csv.Error):
            return "\t".join(next(csv.reader([line], delimiter=found[1] or found[2])))
    return line


def _numbered_rows(lines: list[str]) -> list[_Printed]:
    """Captions and prose are passed over."""
    rows: list[_Printed] = []
    is_open = False
    for at, line in enumerate(lines, 1):
        found = _NUMBER.match(line)
        is_next = found and int(found[1]) == (int(rows[-1].number or -1) + 1 if rows else 1)
        # A wrapped line can start with a figure of the sentence.
        if found and (is_next or "\t" in found[0] or (not is_open and line[found.end() :])):
            rows.append(_Printed(found[1], [line[found.end() :]], at))
            is_open = True
        elif not line.strip() or _CAPTION.match(line):
            is_open = False
        elif is_open:
            rows[-1].lines.append(line)
        elif ANY_GAP.search(line):
            rows.append(_Printed("", [line], at))
    return rows


def _single_lines(lines: list[str]) -> list[_Printed]:
    """Without numbers, nothing tells a wrapped line from a faulty row, so each line is a row.

    A heading is passed over if it has columns or a blank line under it.
    """
    rows: list[_Printed] = []
    first = next(at for at, line in enumerate(lines) if ANY_GAP.search(line))
    start = max((at + 1 for at in range(first) if not lines[at].strip()), default=0)
    start += start < first and "\t" in lines[start]
    for at, line in enumerate(lines[start:], start + 1):
        if rows and line.strip().lower() in MARKERS:
            rows[-1].lines.append(line)
        elif line.strip(" \t-:") and not _CAPTION.match(line):
            rows.append(_Printed("", [line], at))
    return rows


def _parts(lines: list[str], *, all_have_gold: bool) -> tuple[str, str, str]:
    """A row's id, sentence and marker. The marker ends the row or, beside a wrapped sentence, its first line."""
    text, gold = " ".join(lines).strip(), ""
    if found := _GOLD.search(text):
        text, gold = text[: found.start()], found[1]
    elif found := (_LAST_WORD.search(lines[0]) if lines[1:] else None):
        if not all_have_gold:
            raise ValueError(
                f"“{found[1]}” could be this row's marker or a word of its sentence. "
                f"Put the sentence on one line, {_USE_A_HEADER}"
            )
        text, gold = " ".join([lines[0][: found.start()], *lines[1:]]), found[1]
    if not ANY_GAP.search(text):
        raise ValueError(
            f"this row has no gap, written {GAP}. If sentences are wrapped, number them, {_USE_A_HEADER}"
        )
    if not lines[1:] and "\t" in lines[0].strip():
        return _cells(text, gold)
    if not _SENTENCE_END.search(text):
        raise ValueError(
            f"it is unclear where the sentence ends, at “{' '.join(text.split()[-4:])}”. "
            f"End it with a full stop and then only its marker, {_USE_A_HEADER}"
        )
    return "", text, gold


def _cells(row: str, gold: str) -> tuple[str, str, str]:
    """The cell with the gap is the sentence. An id can come before it, and the marker on either side."""
    cells = list(filter(None, map(str.strip, row.split("\t"))))
    at = next(at for at, cell in enumerate(cells) if ANY_GAP.search(cell))
    ids = [cell for cell in cells[:at] if cell.lower() not in MARKERS]
    golds = [*(cell for cell in cells[:at] if cell not in ids), *cells[at + 1 :], *filter(None, [gold])]
    if ids[1:] or golds[1:] or not all(map(_ID.fullmatch, ids)):
        raise ValueError(
            f"this row has more than an id, a sentence and a marker. Remove the rest, {_USE_A_HEADER}"
        )
    return "".join(ids), cells[at], "".join(golds)
