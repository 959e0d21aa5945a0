"""Tables of sentences with a gap."""

import re
from dataclasses import dataclass

from annotator.errors import InputError
from annotator.markers.pairs import GAP, MARKERS
from annotator.tables import decode, read_table

_ANY_GAP = re.compile(r"\\?_(?: ?\\?_)+")
_CRAMPED = re.compile(rf"(?<=[\w,;:.!?])(?={GAP})|(?<={GAP})(?=[\w$£€])")
_ALIASES = {"sentence": "text", "item": "id", "item_id": "id", "marker": "gold", "answer": "gold"}
_NUMBER = re.compile(r"\s*(\d{1,4})[.):]?\s+")
_CAPTION = re.compile(r"\s*(Table \d+[:.]|Appendix\b)")
_ANY_MARKER = "|".join(MARKERS)
# After the sentence's end, a stray rule of the table, or a column's worth of space.
_GOLD = re.compile(rf"(?:(?<=[.?!\"”'’)])[\s_,;]+|\s*\t\s*|\s{{2,}})({_ANY_MARKER})\s*$", re.IGNORECASE)
_LAST_WORD = re.compile(rf"\s({_ANY_MARKER})\s*$")


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    text: str
    gold: str | None
    line: int


def with_one_gap(text: str) -> str:
    """The sentence with its run of underscores made the usual width, and set off from the words around it.

    Raises:
        ValueError: it has no gap, or several.
    """
    sentence, gaps = _ANY_GAP.subn(GAP, " ".join(text.split()))
    if gaps != 1:
        raise ValueError(f"The sentence needs exactly one gap, written {GAP}, and has {gaps or 'none'}.")
    return _CRAMPED.sub(" ", sentence)


def read_items(content: bytes, path: str) -> list[Item | InputError]:
    """Each row as an item, or as what is wrong with it.

    The rows stand under a header of `text` and optionally `id` and `gold`. Without a header, they are sentences as
    a paper prints them: perhaps numbered, and perhaps followed by their markers.
    """
    text = decode(content)
    rows = read_table(text, path, ["text"], _ALIASES)
    if rows is not None:
        return [
            row
            if isinstance(row, InputError)
            else _item(
                row.cells.get("id", str(number)),
                row.cells.get("text", ""),
                row.cells.get("gold", ""),
                path,
                row.line,
            )
            for number, row in enumerate(rows, 1)
        ]
    if _ANY_GAP.search(text) is None:
        raise InputError(
            path, "no header row names the columns id and text. Add one, with tabs between the names."
        )
    return [
        _item(number or str(at), *_without_gold(lines), path, line)
        for at, (number, lines, line) in enumerate(_printed_rows(text), 1)
    ]


def _printed_rows(text: str) -> list[tuple[str, list[str], int]]:
    """Each row's number if it has one, its lines, and where it starts. Captions and prose are passed over."""
    rows: list[tuple[str, list[str], int]] = []
    lines = text.replace("\\$", "$").splitlines()
    is_numbered = any(found[1] == "1" for found in map(_NUMBER.match, lines) if found)
    is_open = False
    for at, line in enumerate(lines, 1):
        found = _NUMBER.match(line)
        # A wrapped line can start with a figure of the sentence.
        if found and (
            "\t" in found[0] or (is_numbered and (not is_open or int(found[1]) == int(rows[-1][0]) + 1))
        ):
            rows.append((found[1], [line[found.end() :]], at))
            is_open = True
        elif not line.strip() or _CAPTION.match(line):
            is_open = False
        elif is_open:
            rows[-1][1].append(line)
        elif _ANY_GAP.search(line):
            rows.append(("", [line], at))
    return rows


def _without_gold(lines: list[str]) -> tuple[str, str]:
    """The marker ends the row or, where the sentence is wrapped beside it, the row's first line."""
    whole = " ".join(lines)
    if found := _GOLD.search(whole):
        return whole[: found.start()], found[1]
    if found := (_LAST_WORD.search(lines[0]) if lines[1:] else None):
        return " ".join([lines[0][: found.start()], *lines[1:]]), found[1]
    text, _, rest = whole.strip().partition("\t")
    return text, rest.strip()


def _item(number: str, text: str, gold: str, path: str, line: int) -> Item | InputError:
    if gold and gold.lower() not in MARKERS:
        return InputError(
            path, f"the gold marker “{gold.lower()}” is none of {', '.join(MARKERS)}.", line=line
        )
    try:
        return Item(number, with_one_gap(text), gold.lower() or None, line)
    except ValueError as error:
        return InputError(path, str(error), line=line)
