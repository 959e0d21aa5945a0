"""The time expressions that have a place in the calendar, and their dates in words."""

import re
from dataclasses import dataclass
from datetime import date

from annotator.timeml.dates import definite_value
from annotator.timeml.document import Document, Mention
from annotator.timeml.markables import Kind
from annotator.timeml.values import Stretch, stretch_of

_MONTHS = "January February March April May June July August September October November December".split()
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_ORDINALS = "first second third fourth".split()
# Each season has its name, and the months that it may touch by any convention. Winter begins in the year before.
_SEASONS = {"SP": ("spring", 3, 6), "SU": ("summer", 6, 9), "FA": ("autumn", 9, 12), "WI": ("winter", 12, 3)}
_SEASON = re.compile(r"(\d{4})-(SP|SU|FA|WI)")
_PARTS = {
    **{"START": "early", "MID": "middle", "END": "late", "MO": "morning", "MI": "midday"},
    **{"AF": "afternoon", "EV": "evening", "DT": "daytime"},
}
# Before this year some country still kept the Julian calendar, so a weekday might be wrong.
_FIRST_YEAR_WITH_WEEKDAYS = 1927
_DAY_SECONDS = 86_400


@dataclass(frozen=True, slots=True)
class Date:
    """A date is what a heading can name: a day, a night or something longer."""

    value: str
    stretch: Stretch
    """It lies within this stretch, whatever the convention for a season or a night."""

    @property
    def length(self) -> int:
        return self.stretch[1] - self.stretch[0]

    def holds(self, other: "Date") -> bool:
        return self.stretch[0] <= other.stretch[0] and other.stretch[1] <= self.stretch[1]

    @property
    def preposition(self) -> str:
        return "on" if self.length == _DAY_SECONDS or self.value.endswith("TNI") else "in"

    @property
    def words(self) -> str:
        return date_words(self.value)

    @property
    def full_words(self) -> str:
        """These words have the weekday too, since that is how news names a day."""
        if self.length != _DAY_SECONDS or not self.value[:4].isdigit():
            return self.words
        day = date.fromordinal(self.stretch[0] // _DAY_SECONDS + 1)
        return (
            f"{_WEEKDAYS[day.weekday()]} {self.words}"
            if day.year >= _FIRST_YEAR_WITH_WEEKDAYS
            else self.words
        )


@dataclass(frozen=True, slots=True)
class Mark:
    """A mark is a time expression that is a date, or some part of one."""

    mention: str
    date: Date
    part: str = ""
    """This names the part, such as "evening" or "early"."""
    is_whole: bool = True
    is_writing: bool = False
    """Whether it is the document's own date, which stands for the moment of writing."""


def marks_of(document: Document) -> list[Mark]:
    return [mark for mention in document.mentions.values() if (mark := _mark(document, mention))]


def _mark(document: Document, mention: Mention) -> Mark | None:
    kind, value, mod = (mention.attributes.get(name, "").strip().upper() for name in ("type", "value", "mod"))
    if mention.kind is not Kind.TIME:
        return None
    if (season := _SEASON.fullmatch(value)) and kind in ("", "DATE") and (mod in _PARTS or not mod):
        year, (_, first, last) = int(season[1]), _SEASONS[season[2]]
        start, end = stretch_of(f"{year - (first > last):04}-{first:02}"), stretch_of(f"{year:04}-{last:02}")
        return (
            start and end and Mark(mention.id, Date(value, (start[0], end[1])), _PARTS.get(mod, ""), not mod)
        )
    day, _, clock = value.partition("T")
    if not (definite_value(mention) and (stretch := stretch_of(day))):
        return None
    if stretch[1] - stretch[0] == _DAY_SECONDS and stretch[0] >= 0:
        day = date.fromordinal(stretch[0] // _DAY_SECONDS + 1).isoformat()
    if clock == "NI":
        return Mark(mention.id, Date(f"{day}TNI", (stretch[0], stretch[1] + _DAY_SECONDS)))
    if mention is document.creation_time:
        return Mark(mention.id, Date(day, stretch), is_whole=False, is_writing=True)
    part = _PARTS.get(clock or mod, f"{clock}:00" if len(clock) == 2 else clock)
    is_own = mention.attributes.get("functionInDocument", "").strip().upper() not in ("", "NONE")
    return Mark(mention.id, Date(day, stretch), part, not (part or is_own or kind == "TIME"))


def date_words(value: str) -> str:
    """Write a date as a report would.

    >>> [date_words(value) for value in ("2024-03-11", "2024-W10", "2026-Q2", "199", "BC0146-03")]
    ['11 March 2024', 'the week of 4 March 2024', 'the second quarter of 2026', 'the 1990s', 'March 146 BC']
    """
    if value.startswith("BC"):
        return f"{date_words(value[2:])} BC"
    if value.endswith("TNI"):
        return f"the night of {date_words(value[:-3])}"
    digits, *rest = value.split("-")
    year = int(digits)
    match rest:
        case []:
            return str(year) if len(digits) == 4 else f"the {year}0s"
        case [week, *weekend] if week.startswith("W") and week not in _SEASONS:
            first = date.fromisocalendar(year, int(week[1:]), 6 if weekend else 1)
            return f"the {'weekend' if weekend else 'week'} of {date_words(first.isoformat())}"
        case [part] if part in _SEASONS:
            return f"{_SEASONS[part][0]} {year}"
        case [part] if part[0] in "QH":
            return f"the {_ORDINALS[int(part[1]) - 1]} {'quarter' if part[0] == 'Q' else 'half'} of {year}"
    return " ".join([*(str(int(day)) for day in rest[1:]), _MONTHS[int(rest[0]) - 1], str(year)])
