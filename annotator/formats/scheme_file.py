"""The shape of a scheme's TOML file, and the line on which a fault in it lies."""

import re
import tomllib
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Annotated, Any, Literal, NoReturn

from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError

from annotator.errors import InputError
from annotator.timeml.pairs import Chooser, Ends, Events
from annotator.timeml.scheme import DEFAULT_SCHEME, Layout, Measure

MOST_SCHEME_CHARACTERS = 50_000
Place = Sequence[str | int]
"""A place is the path of keys to a value."""
_WANTED = {
    "sentences": 'a whole number from 0 up, or "all"',
    "means": 'a list of Allen\'s relations such as ["b", "m"], or "any"',
    "key": 'one digit or letter, such as "3"',
    "attributes": 'a list of values such as ["certain", "hedged"], or "text", under EVENT or TIMEX3',
}


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class RuleSection(_Section):
    sentences: Annotated[int, Field(ge=0, strict=True)] | Literal["all"] | None = None
    events: Events | None = None


class PairsSection(RuleSection):
    choose: Chooser | None = None
    kinds: Annotated[list[Ends], Field(min_length=1)] | None = None
    implied: Literal["fill", "ask"] | None = None
    table: str | None = None
    event_event: RuleSection = Field(default=RuleSection(), alias="event-event")
    event_time: RuleSection = Field(default=RuleSection(), alias="event-time")
    time_time: RuleSection = Field(default=RuleSection(), alias="time-time")
    event_date: RuleSection = Field(default=RuleSection(), alias="event-date")


class RelationSection(_Section):
    key: str | int | None = None
    means: list[str] | Literal["any"] | None = None
    converse: str | None = None
    phrase: str | None = None
    help: str | None = None
    example: str | None = None
    picture: str | None = None


class SchemeSections(_Section):
    extends: str = DEFAULT_SCHEME
    name: str | None = None
    description: str | None = None
    guidelines: str | None = None
    labels: list[str] | None = None
    tlinks: StrictBool | None = None
    measure: Measure | None = None
    layout: Layout | None = None
    pairs: PairsSection = PairsSection()
    relations: dict[str, RelationSection] = {}
    attributes: dict[Literal["EVENT", "TIMEX3"], dict[str, list[str] | Literal["text"]]] = {}


_SETTINGS = sorted(
    {
        field.alias or name
        for section in (PairsSection, RelationSection, SchemeSections)
        for name, field in section.model_fields.items()
    }
)


class SchemeFile:
    """A scheme file is TOML whose settings all have the right names and types.

    Raises:
        InputError: they do not. The error names the line.
    """

    def __init__(self, text: str, path: str) -> None:
        self.text, self.path = text, path
        if len(text) > MOST_SCHEME_CHARACTERS:
            problem = (
                f"a scheme may have {MOST_SCHEME_CHARACTERS:,} characters. Keep guidelines in their own file."
            )
            raise InputError(path, problem)
        try:
            self.sections = SchemeSections.model_validate(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            found = re.fullmatch(r"(.*) \(at (?:line (\d+),.*|end of document)\)", str(error))
            cause, line = (found[1], found[2]) if found else (str(error), None)
            problem = f"this is not valid TOML. {cause}. Text goes in straight double quotes."
            raise InputError(path, problem, line=int(line) if line else len(text.splitlines())) from None
        except ValidationError as error:
            self._refuse_invalid(dict(error.errors()[0]))

    def refuse(self, place: Place, problem: str) -> NoReturn:
        raise InputError(self.path, problem, line=self._line_of(place)) from None

    def _refuse_invalid(self, fault: dict[str, Any]) -> NoReturn:
        place = fault["loc"]
        keys = place[: _depth(tomllib.loads(self.text), place)]
        if fault["type"] == "extra_forbidden":
            close = get_close_matches(place[-1], _SETTINGS, 1)
            advice = f" Did you mean `{close[0]}`?" if close else " The manual's page on schemes lists them."
            advice = " It belongs under another heading." if place[-1] in _SETTINGS else advice
            self.refuse(place, f"there is no setting `{'.'.join(keys)}`.{advice}")
        wanted = _WANTED.get(keys[0]) or _WANTED.get(keys[-1])
        cause = f"It must be {wanted}." if wanted else f"{fault['msg'].split(' or instance of')[0]}."
        self.refuse(place, f"`{'.'.join(keys)}` cannot be {fault['input']!r}. {cause}")

    def _line_of(self, place: Place) -> int | None:
        """The parser reports no positions, so find the shortest start of the file that sets the value."""
        lines, depth = self.text.splitlines(keepends=True), _depth(tomllib.loads(self.text), place)
        last_whole = 0
        for length in range(1, len(lines) + 1) if depth else ():
            try:
                start = tomllib.loads("".join(lines[:length]))
            except tomllib.TOMLDecodeError:
                continue
            if _depth(start, place) == depth:
                return last_whole + 1
            last_whole = length
        return None


def _depth(table: object, place: Place) -> int:
    """Count how many keys of a place lead through the tables."""
    depth = 0
    while depth < len(place) and isinstance(table, dict) and place[depth] in table:
        table, depth = table[place[depth]], depth + 1
    return depth
