"""Tables of sentences with a gap."""

import re
from dataclasses import dataclass

from annotator.errors import InputError
from annotator.formats.encoding import to_text
from annotator.formats.tables import Row, read_table
from annotator.markers.pairs import GAP, MARKERS
from annotator.markers.printed import ANY_GAP, printed_rows

_CRAMPED = re.compile(rf"(?<=[\w,;:.!?])(?={GAP})|(?<={GAP})(?=[\w$£€])")
_ALIASES = {
    "sentence": "text",
    **dict.fromkeys(("item", "item_id"), "id"),
    **dict.fromkeys(("marker", "gold_marker", "answer", "correct", "correct_answer"), "gold"),
}


@dataclass(frozen=True, slots=True)
class Item:
    """An item is a sentence with one gap. `gold` is the marker that its writer used, if that is known."""

    id: str
    text: str
    gold: str | None
    line: int


def with_one_gap(text: str) -> str:
    """The sentence with its run of underscores made the usual width, and set off from the words around it.

    Raises:
        ValueError: it has no gap, or several.
    """
    sentence, gaps = ANY_GAP.subn(GAP, " ".join(text.split()))
    if gaps != 1:
        raise ValueError(f"The sentence needs exactly one gap, written {GAP}, and has {gaps or 'none'}.")
    return _CRAMPED.sub(" ", sentence)


def read_items(content: bytes, path: str) -> list[Item | InputError]:
    """Read each row as an item, or as what is wrong with it.

    The rows stand under a header of `text` and optionally `id` and `gold`. Without a header, they are sentences as
    a paper prints them: perhaps numbered, and perhaps followed by their markers.
    """
    text = to_text(content)
    rows = read_table(text, path, ["text"], _ALIASES)
    if rows is None and ANY_GAP.search(text) is None:
        raise InputError(
            path, "no header row names the columns id and text. Add one, with tabs between the names."
        )
    return [
        row if isinstance(row, InputError) else _item(row, number, path)
        for number, row in enumerate(printed_rows(text, path) if rows is None else rows, 1)
    ]


def _item(row: Row, number: int, path: str) -> Item | InputError:
    text, gold, line = row.cells.get("text", ""), row.cells.get("gold", ""), row.line
    if gold and gold.lower() not in MARKERS:
        return InputError(
            path, f"the gold marker “{gold.lower()}” is none of {', '.join(MARKERS)}.", line=line
        )
    try:
        return Item(row.cells.get("id", str(number)), with_one_gap(text), gold.lower() or None, line)
    except ValueError as error:
        return InputError(path, str(error), line=line)
