"""The rows of a CSV, TSV or JSON file of stories, one at a time and with every cell as it was written."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from typing import IO, Any, NamedTuple

from annotator.errors import InputError
from annotator.formats.encoding import TextFile
from annotator.formats.tables import DELIMITERS, MAX_ROW_CHARACTERS, find_table

# Without case, spaces or punctuation. Where a table has several, the first here wins.
COLUMNS = {
    "text": "text fulltext bodytext articletext storytext maintext body articlebody content contents story article",
    "id": "id docid documentid storyid articleid textid newsid identifier docno filename file slug name",
    "date": "date dct documentdate docdate publicationdate pubdate publishdate publisheddate datepublished "
    "published publishedat publishedon creationtime created createdat datetime timestamp",
    "title": "title headline",
}
_ANNOTATION = frozenset("spans entities relations events links label labels annotations".split())
_ROWS_SAMPLED = 100
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_NO_TEXT = "is called text (or body, content, story or article). Rename the one that holds the story."
_TOO_LONG = f"this object is longer than the limit of {MAX_ROW_CHARACTERS:,} characters. Split its document."
_NO_OBJECT = 'this is not a JSON object. Write each story as {"id": …, "text": …, "date": …}.'


class NotStoriesError(InputError):
    """A table holds something other than stories."""


class _NotObjectError(InputError):
    """A JSON value is valid, but has no fields."""


@dataclass(frozen=True, slots=True)
class Record:
    """One row of a file of stories, before its date is read."""

    line: int
    text: str = ""
    id: str = ""
    date: str = ""
    title: str = ""
    annotated: tuple[str, ...] = ()
    """The names of the fields in which it has another tool's annotation, which is not read."""


@lru_cache(maxsize=256)
def _column_key(name: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", name).casefold()


def locate_columns(names: Sequence[str]) -> dict[str, int]:
    """Which of the names stands for each of `COLUMNS`."""
    keys = list(map(_column_key, names))
    found = {}
    for column, aliases in COLUMNS.items():
        named = [keys.index(alias) for alias in aliases.split() if alias in keys]
        if not named and column == "date":
            named = [at for at, name in enumerate(names) if "date" in re.split(r"[\W_]", name.casefold())]
            named = named if len(named) == 1 else []
        if named:
            found[column] = named[0]
    return found


def _annotated(fields: Iterable[tuple[str, object]]) -> tuple[str, ...]:
    return tuple(
        name for name, value in fields if name.strip().casefold() in _ANNOTATION and value and value != "[]"
    )


def is_header(line: str) -> bool:
    """Whether a line is beyond doubt the header of a table of stories."""
    headers = (locate_columns(line.split(delimiter)) for delimiter in DELIMITERS)
    return any("text" in header and not header.keys().isdisjoint({"id", "date"}) for header in headers)


def _count_known(names: Sequence[str]) -> int:
    columns = locate_columns(names)
    return len(columns) if "text" in columns else 0


class CsvRecords:
    """A table with a story in each row. Each iteration reads the file anew."""

    def __init__(self, file: TextFile) -> None:
        table = find_table(file.path, file.open, _count_known)
        if table is None:
            raise NotStoriesError(file.path, f"no column {_NO_TEXT}")
        self.columns = locate_columns(table.names)
        folded = [name.strip().casefold() for name in table.names]
        table.refuse_repeated(folded, (folded[at] for at in self.columns.values()))
        # Spreadsheets quote between tabs as in CSV, and scripts do not. Only the whole file tells which.
        self.table = replace(table, quoted=table.quoted or replace(table, quoted=True).is_well_formed())

    def __iter__(self) -> Iterator[Record | InputError]:
        names = self.table.names
        for row in self.table.rows():
            if isinstance(row, InputError):
                yield row
                continue
            line, cells = row
            if [cell.lstrip(" ") for cell in cells] != names:
                known = {name: cells[at] for name, at in self.columns.items() if at < len(cells)}
                yield Record(line, **known, annotated=_annotated(zip(names, cells, strict=False)))


class JsonRecords:
    """An object on each line, or an array of objects. Each iteration reads the file anew."""

    def __init__(self, file: TextFile) -> None:
        self.file = file
        has_objects, fault = False, None
        for found in islice(json_objects(file), _ROWS_SAMPLED):
            if isinstance(found, InputError):
                fault = fault or found
            elif _has_text(found.fields):
                return
            else:
                has_objects = True
        if has_objects:
            raise NotStoriesError(file.path, f"no field {_NO_TEXT}")
        if isinstance(fault, _NotObjectError):
            raise NotStoriesError(file.path, fault.problem, line=fault.line)
        if fault:
            raise fault

    def __iter__(self) -> Iterator[Record | InputError]:
        for found in json_objects(self.file):
            yield found if isinstance(found, InputError) else self._record(found.line, found.fields)

    def _record(self, line: int, fields: dict[str, object]) -> Record | InputError:
        names, cells = list(fields), {}
        for column, at in locate_columns(names).items():
            value = fields[names[at]]
            if isinstance(value, str):
                cells[column] = value
            elif value is not None and column != "title":
                return InputError(self.file.path, f"its {names[at]} is not a string. Make it one.", line=line)
        return Record(line, **cells, annotated=_annotated(fields.items()))


class JsonRow(NamedTuple):
    """This is one object of a JSON file, with the line on which it starts and its text in the file."""

    line: int
    fields: dict[str, Any]
    written: str


def _has_text(fields: Mapping[str, Any]) -> bool:
    return "text" in locate_columns(list(fields))


def json_objects(
    file: TextFile, is_row: Callable[[Mapping[str, Any]], bool] = _has_text
) -> Iterator[JsonRow | InputError]:
    """Yield the objects of a file that has one on each line, or an array of them, or such an array in an object."""
    by_line = not re.match(r"\[|\{\s*[\r\n]", file.head().lstrip())
    with file.open() as stream:
        for line, value, written in _values_by_line(stream) if by_line else _values_in_turn(stream):
            if isinstance(value, Exception):
                cause = getattr(value, "msg", "it is nested too deep").removesuffix(" at")
                problem = f"this is not valid JSON ({cause}). Correct it, or export it again."
                problem = _TOO_LONG if len(written) >= MAX_ROW_CHARACTERS else problem
                rest = "" if by_line else " The rest of the file was not read."
                yield InputError(file.path, problem + rest, line=line)
                continue
            for fields in _unwrapped(value, is_row):
                if not isinstance(fields, dict):
                    yield _NotObjectError(file.path, _NO_OBJECT, line=line)
                else:
                    yield JsonRow(line, fields, written if fields is value else json.dumps(fields))


# Numbers stay as they were written, since they are ids and dates. Raw tabs in a string are common and harmless.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def _unwrapped(value: object, is_row: Callable[[Mapping[str, Any]], bool]) -> Iterable[object]:
    """The stories in {"articles": [...]} and the like; else the value itself."""
    if isinstance(value, dict) and not is_row(value):
        lists = [
            member
            for member in value.values()
            if isinstance(member, list) and member and isinstance(member[0], dict)
        ]
        if len(lists) == 1:
            return lists[0]
    return [value]


def _values_by_line(stream: IO[str]) -> Iterator[tuple[int, object, str]]:
    parts = iter(partial(stream.readline, MAX_ROW_CHARACTERS), "")
    for number, line in enumerate(parts, 1):
        if len(line) == MAX_ROW_CHARACTERS and not line.endswith(("\n", "\r")):
            next((rest for rest in parts if rest.endswith(("\n", "\r"))), None)
            yield number, ValueError(), line
        elif line := line.strip().strip(",\ufeff\x1e"):
            try:
                yield number, _JSON.decode(line), line
            except (ValueError, RecursionError) as error:
                yield number, error, line


def _values_in_turn(stream: IO[str]) -> Iterator[tuple[int, object, str]]:
    """The members of an array, or values that follow one another, however they are laid out."""
    waiting, line, depth = "", 1, 0
    while True:
        start = _BETWEEN_VALUES.match(waiting).end()  # type: ignore[union-attr]
        if waiting.startswith("]" if depth else "[", start):
            end, depth = start + 1, 1 - depth
        else:
            try:
                value, end = _JSON.raw_decode(waiting, start)
            except (ValueError, RecursionError) as error:
                if len(waiting) < MAX_ROW_CHARACTERS and (more := stream.read(max(2**16, len(waiting)))):
                    waiting += more
                    continue
                if depth or start < len(waiting):
                    yield line + getattr(error, "lineno", 1) - 1, error, waiting
                return
            yield line + waiting.count("\n", 0, start), value, waiting[start:end]
        waiting, line = waiting[end:], line + waiting.count("\n", 0, end)
