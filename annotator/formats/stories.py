"""Stories in plain text: one to a file, or one to each row of a table."""

import datetime
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from annotator.errors import InputError
from annotator.formats.encoding import TextFile
from annotator.formats.records import CsvRecords, JsonRecords, Record, is_header
from annotator.text.dates import FIRST_SHORT_YEAR, Order, Readings, either, has_short_year, readings_of

MAX_STORY_CHARACTERS = 1_000_000
TOO_LONG = f"the story is longer than the limit of {MAX_STORY_CHARACTERS:,} characters. Split it."
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", *JSON_SUFFIXES)

_WEB_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b", re.I | re.S
)
_NO_DATE = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n"})
_UNREAD = "The field “{}” was left out of every row, as it is not annotation in a form that tlinker reads."
_SHORT_YEARS = f"Years of two digits were read as {FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}."


@dataclass(frozen=True, slots=True)
class Story:
    """A text to annotate, with what its file or its row says about it."""

    text: str
    id: str = ""
    date: datetime.date | None = None
    title: str = ""
    row: int | None = None
    """This is the number of its row, if it came from a table."""
    line: int | None = None
    notes: tuple[str, ...] = ()
    """These tell the user how it was read."""


class AmbiguousDatesError(InputError):
    """A table's dates could have the day or the month first, and only the user knows which."""

    def __init__(self, path: str, written: str, readings: Readings, line: int) -> None:
        problem = (
            f"“{written}” could be {either(set(readings.values()))}, and the column does not settle it. Rows "
            "with such dates were left out. Give --day-first or --month-first, or write them as YYYY-MM-DD."
        )
        super().__init__(path, problem, line=line)
        self.written, self.readings = written, readings


def read_stories(file: TextFile, name: str, order: Order | None = None) -> Iterator[Story | InputError]:
    """The stories in a file. `order` is for a date column that does not itself show which comes first.

    Raises:
        InputError: the file as a whole cannot be used.
    """
    name, opening = name.lower(), file.head().lstrip()
    if _WEB_PAGE.match(opening):
        raise InputError(
            file.path, "this is a web page. Copy the story from it, and save that as plain text."
        )
    if name.endswith(JSON_SUFFIXES) or re.match(r'(\[\s*)?\{\s*"', opening):
        stories = _rows(file.path, JsonRecords(file), order)
    elif name.endswith(TABLE_SUFFIXES) or is_header(re.split(r"[\r\n]", opening)[0]):
        stories = _rows(file.path, CsvRecords(file), order)
    else:
        stories = iter([_whole(file)])
    has_rows = False
    told: set[str] = set()
    for story in stories:
        has_rows = True
        if isinstance(story, Story):
            notes = tuple(note for note in (*file.notes, *story.notes) if note not in told)
            told.update(notes)
            yield replace(story, notes=notes)
        else:
            yield story
    if not has_rows:
        raise InputError(file.path, "this table has no rows. Add a row for each story.")


def _whole(file: TextFile) -> Story:
    with file.open() as stream:
        return Story(stream.read(MAX_STORY_CHARACTERS + 1))


def _rows(
    path: str, records: Iterable[Record | InputError], order: Order | None
) -> Iterator[Story | InputError]:
    settled = cache(lambda: _order_shown(records) or order)
    asked = False
    for row, record in enumerate(records, 1):
        if isinstance(record, InputError):
            yield record
            continue
        written, line = record.date.strip(), record.line
        unread = tuple(_UNREAD.format(name) for name in record.annotated)
        story = Story(record.text, record.id.strip(), None, record.title.strip(), row, line, unread)
        if not record.text.strip():
            yield InputError(path, "this row has no text. Give it some, or delete it.", line=line)
        elif written.casefold() in _NO_DATE:
            yield story
        elif not (readings := readings_of(written)):
            is_day_number = re.fullmatch(r"\d{5}(\.\d+)?", written)
            cause = "a spreadsheet's day number" if is_day_number else "not a whole date"
            problem = f"“{written[:60]}” is {cause}. Write it as YYYY-MM-DD, or leave it empty."
            yield InputError(path, problem, line=line)
        elif chosen := next(iter(readings)) if len(set(readings.values())) == 1 else settled():
            yield replace(
                story, date=readings[chosen], notes=unread + (_SHORT_YEARS,) * has_short_year(written)
            )
        elif not asked:
            asked = True
            yield AmbiguousDatesError(path, written, readings, line)


def _order_shown(records: Iterable[Record | InputError]) -> Order | None:
    """The order of the dates that can be read in only one, such as 25/03/2024, if they agree."""
    dates = (readings_of(record.date) for record in records if isinstance(record, Record))
    shown = {order for readings in dates if len(readings) == 1 for order in readings}
    return shown.pop() if len(shown) == 1 else None
