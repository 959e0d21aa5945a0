"""Responses as a table: tlinker's own export, or one from elsewhere."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache

from annotator.errors import InputError
from annotator.formats.encoding import to_text
from annotator.formats.tables import Row, as_csv, read_table
from annotator.markers.items import Item
from annotator.markers.pairs import MARKERS
from annotator.study.participants import Participant, Response, Turn

_REQUIRED = ("participant", "item", "marker")
_COLUMNS = (
    *_REQUIRED,
    *("gold", "attention_check", "position", "markers_shown", "milliseconds", "answered_at"),
    *("finished", "native_english", "platform_id"),
)
_ALIASES = {
    **dict.fromkeys(("participant_id", "subject", "subject_id", "rater"), "participant"),
    "item_id": "item",
    **dict.fromkeys(("response", "answer", "choice"), "marker"),
}
_TRUTHS = {
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}
_NO_TIME = ("", "-", "na", "n/a", "nan", "null", "none")
_WORDS = {True: "yes", False: "no", None: ""}


@dataclass(frozen=True, slots=True)
class ResponsesFile:
    participants: list[Participant]
    errors: list[InputError]
    """The rows and cells that could not be used."""
    notes: list[str]
    """These say what was made of ids that are nearly the same."""


def write_items(items: Sequence[Item]) -> bytes:
    return as_csv(("id", "text", "gold"), ((item.id, item.text, item.gold or "") for item in items))


def write_responses(participants: Sequence[Participant], items: Sequence[Item]) -> bytes:
    """A row for each answer, with a column for each question that anyone was asked."""
    golds = {item.id: item.gold or "" for item in items}
    questions = list(
        dict.fromkeys(question for participant in participants for question in participant.questionnaire)
    )

    def rows(person: Participant) -> Iterator[list[str]]:
        about = [_WORDS[person.finished], _WORDS[person.native], person.platform_id]
        about += (person.questionnaire.get(question, "") for question in questions)
        for position, response in enumerate(person.responses, 1):
            turn = response.turn
            answer = person.name, turn.item, response.marker, golds.get(turn.item, ""), turn.expected
            time = "" if response.milliseconds is None else str(response.milliseconds)
            shown = str(position), " ".join(turn.markers)
            yield [*answer, *shown, time, _timestamp(response.answered_at), *about]

    columns = [*_COLUMNS, *(f"asked: {question}" for question in questions)]
    return as_csv(columns, (row for participant in participants for row in rows(participant)))


def write_consents(participants: Sequence[Participant]) -> bytes:
    """The table has a row for each participant, with the text that they agreed to and when."""
    return as_csv(
        ("participant", "platform_id", "consented_at", "consent"),
        (
            (person.name, person.platform_id, _timestamp(person.consented_at), person.consent)
            for person in participants
        ),
    )


def _timestamp(moment: float | None) -> str:
    return "" if moment is None else datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def read_responses(content: bytes, path: str, items: Sequence[Item]) -> ResponsesFile:
    """A blank marker is an item left unanswered."""
    rows = read_table(to_text(content), path, _REQUIRED, _ALIASES)
    if rows is None:
        raise InputError(path, "no header row names the columns participant, item and marker. Add one.")
    known = {item.id for item in items}
    usual, notes = _usual_spellings([row for row in rows if isinstance(row, Row)], path)
    people: dict[str, _Reader] = {}
    errors = []
    for row in rows:
        if isinstance(row, InputError):
            errors.append(row)
        elif not (name := row.cells.get("participant", "")):
            errors.append(
                InputError(path, "this row names no participant, so it is left out.", line=row.line)
            )
        elif row.cells.get("marker"):
            try:
                time = _milliseconds(row.cells.get("milliseconds", ""))
            except ValueError as error:
                time = None
                errors.append(InputError(path, f"{error}. The answer is kept without it.", line=row.line))
            name = usual.get(name, name)
            try:
                if name not in people:
                    people[name] = _Reader(name)
                people[name].add(row, known, time)
            except ValueError as error:
                errors.append(InputError(path, f"{error}. The row is left out.", line=row.line))
    return ResponsesFile(
        [reader.result(known) for reader in people.values() if reader.responses], errors, notes
    )


def _usual_spellings(rows: Sequence[Row], path: str) -> tuple[dict[str, str], list[str]]:
    """Find ids that differ only in case, Unicode form, spacing or punctuation at their ends.

    Such ids are one participant's, unless they answer an item differently. The result maps each spelling of a
    participant's id to its commonest, and has a note for each group of ids, joined or not.
    """
    groups: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if (name := row.cells.get("participant")) and row.cells.get("marker"):
            groups[_bare_id(name)][name].append(row)
    usual: dict[str, str] = {}
    notes = []
    for spellings in groups.values():
        if len(spellings) == 1:
            continue
        # The first answer under each spelling is the one that counts.
        answers = [
            {
                row.cells.get("item"): row.cells["marker"].lower()
                for row in reversed(own)
                if row.cells.get("item")
            }
            for own in spellings.values()
        ]
        distinct = {answer for own in answers for answer in own.items()}
        listed = " and ".join(f"“{name}” (line {own[0].line})" for name, own in spellings.items())
        if len(distinct) > len(dict(distinct)):
            verdict = "are counted apart, as their answers to an item differ. If they are one person, correct the id"
        else:
            usual |= dict.fromkeys(spellings, max(spellings, key=lambda name: len(spellings[name])))
            verdict = "are counted as one participant. If they are not, give them ids that differ more"
        notes.append(f"{path}: the similar ids {listed} {verdict}.")
    return usual, notes


@lru_cache(maxsize=4096)
def _bare_id(name: str) -> str:
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isprintable, letters)).replace(" ", "").strip(".,;:!?'\"")


def _without_exponent(cell: str) -> str:
    """Write out a number in scientific notation, to one decimal place. Any other cell stays as it is.

    >>> _without_exponent("7,00E+02")
    '700.0'
    """
    if re.fullmatch(r"\d(?:[.,]\d+)?[eE]\+?0*\d", cell):
        return f"{float(cell.replace(',', '.')):.1f}"
    return cell


def _milliseconds(cell: str) -> int | None:
    """Nobody answers in 1.2 ms, so 1.200 and 1,200 are both over a second."""
    if cell.lower() in _NO_TIME:
        return None
    found = re.fullmatch(r"(\d{1,2}[.,]\d{3}|\d{1,9})(?:[.,]\d+)?", _without_exponent("".join(cell.split())))
    if not found:
        raise ValueError(f"“{cell}” is not a number of milliseconds")
    return int(re.sub("[.,]", "", found[1]))


class _Reader:
    """Gathers one participant's rows."""

    def __init__(self, name: str) -> None:
        self.about = Participant(name, (), finished=True)
        self.responses: list[Response] = []
        self.answers: dict[str, tuple[str, int]] = {}

    def add(self, row: Row, known: set[str], milliseconds: int | None) -> None:
        cells = row.cells
        item, marker = cells.get("item", ""), cells["marker"].lower()
        expected = cells.get("attention_check", "").lower()
        expected = expected if expected in MARKERS and item not in known else ""
        if marker not in MARKERS:
            raise ValueError(f"“{cells['marker']}” is none of {', '.join(MARKERS)}")
        if not expected:
            # A spreadsheet turns the id 7 into 7.0 or 7.00E+00 as readily as not.
            item = item if item in known else _without_exponent(item).removesuffix(".0")
            if item not in known:
                raise ValueError(f"there is no item “{item}”")
            first, line = self.answers.setdefault(item, (marker, row.line))
            if first != marker:
                raise ValueError(
                    f"{self.about.name} has already answered item {item} otherwise, on line {line}"
                )
            if line != row.line:
                return
        self.responses.append(Response(Turn("" if expected else item, (), expected), marker, milliseconds))
        native, finished = (
            _TRUTHS.get(cells.get(name, "").lower()) for name in ("native_english", "finished")
        )
        if native is not None and self.about.native is None:
            self.about = replace(self.about, native=native)
        if finished is False and self.about.finished:
            self.about = replace(self.about, finished=False)

    def result(self, known: set[str]) -> Participant:
        finished = self.about.finished and self.answers.keys() == known
        return replace(self.about, responses=self.responses, finished=finished)
