"""Reading tables that hold one pair of mentions in each row, with or without a label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from annotator.errors import InputError
from annotator.formats.names import story_name
from annotator.formats.tables import read_table
from annotator.timeml.links import Pair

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


@dataclass(frozen=True, slots=True)
class PairRow:
    """A row names two mentions of a story, by the ids of instances, events or times."""

    story: str
    source: str
    target: str
    relation: str
    """The label's name, or nothing."""
    line: int


def read_rows(text: str, path: str) -> Iterator[PairRow | InputError]:
    """Read a table with a header that names `COLUMNS`, or one without that is laid out like MATRES or Dense."""
    if (rows := read_table(text, path, COLUMNS, _ALIASES)) is not None:
        for row in rows:
            if isinstance(row, InputError):
                yield row
            else:
                yield _row([row.cells.get(name, "") for name in (*COLUMNS, "relation")], path, row.line)
        return
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            separator = next((mark for mark in "\t,;" if mark in line), None)
            yield _row([cell.strip() for cell in line.rstrip().split(separator)], path, number)


def _row(cells: list[str], path: str, line: int) -> PairRow | InputError:
    match cells:
        case [story, _, _, first, second, *label] if first.isdigit() and second.isdigit() and len(label) < 2:
            return PairRow(story_name(story), f"ei{first}", f"ei{second}", "".join(label), line)
        case [story, source, target, *label] if story and source and target and len(label) < 2:
            name = "".join(label)
            return PairRow(story_name(story), source, target, DENSE_CODES.get(name, name), line)
    return InputError(path, _BAD_ROW, line=line)


def pairs_by_story(rows: Iterable[PairRow]) -> dict[str, tuple[Pair, ...]]:
    """Group the rows' pairs as `PairPolicy.table` holds them."""
    pairs = defaultdict(list)
    for row in rows:
        pairs[row.story].append((row.source, row.target))
    return {story: tuple(own) for story, own in pairs.items()}
