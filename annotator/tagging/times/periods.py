"""Calendar arithmetic that ends in TIMEX3 values. An unknown day is None, and gives values with X in them."""

import re
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum
from fractions import Fraction

from dateutil.relativedelta import relativedelta

from annotator.timeml.values import period_of


class Unit(Enum):
    """From short to long. Each has its length in months or else in seconds, and the value of an unknown one."""

    SECOND = (0, 1, "")
    MINUTE = (0, 60, "")
    HOUR = (0, 3600, "")
    DAY = (0, 86400, "XXXX-XX-XX")
    WEEK = (0, 604800, "XXXX-WXX")
    MONTH = (1, 0, "XXXX-XX")
    QUARTER = (3, 0, "XXXX-QX")
    HALF = (6, 0, "XXXX-HX")
    YEAR = (12, 0, "XXXX")
    DECADE = (120, 0, "XXX")
    CENTURY = (1200, 0, "XX")
    MILLENNIUM = (12000, 0, "X")

    def __init__(self, months: int, seconds: int, unknown: str) -> None:
        self.months, self.seconds, self.unknown = months, seconds, unknown

    def __lt__(self, other: "Unit") -> bool:
        return (self.months, self.seconds) < (other.months, other.seconds)


_DURATIONS = {
    Unit.SECOND: "PT{}S",
    Unit.MINUTE: "PT{}M",
    Unit.HOUR: "PT{}H",
    Unit.DAY: "P{}D",
    Unit.WEEK: "P{}W",
    Unit.MONTH: "P{}M",
    Unit.QUARTER: "P{}Q",
    Unit.YEAR: "P{}Y",
    Unit.DECADE: "P{}DE",
    Unit.CENTURY: "P{}CE",
    Unit.MILLENNIUM: "P{}ML",
}
_SMALLER = {Unit.YEAR: (12, "M"), Unit.DAY: (24, "H"), Unit.HOUR: (60, "M"), Unit.MINUTE: (60, "S")}
# The calendar repeats every 400 years, so any day has its like in the middle of the years that Python knows.
_CYCLE, _MIDDLE = 400, 4800
_YEAR = re.compile(r"(BC)?(\d{2,4})X{0,2}(-.*)?")
_PRECISIONS = (
    (re.compile(r"(BC)?.{4}-(..-..|W..-\d)(T.*)?"), Unit.DAY),
    (re.compile(r"(BC)?.{4}-W[\dX]{2}(-WE)?"), Unit.WEEK),
    (re.compile(r"(BC)?.{4}-[\dX]{2}"), Unit.MONTH),
    (re.compile(r"(BC)?.{4}-Q."), Unit.QUARTER),
    (re.compile(r"(BC)?[\dX]{4}(-..)?"), Unit.YEAR),
    (re.compile(r"(BC)?[\dX]{3}"), Unit.DECADE),
    (re.compile(r"(BC)?[\dX]{2}"), Unit.CENTURY),
)
SEASON_MONTHS = {"WI": 1, "SP": 4, "SU": 7, "FA": 10}
"""This is the middle month of each season. A winter belongs to the year of its January."""


@dataclass(frozen=True, slots=True)
class Day:
    """A day of the Gregorian calendar, or some day of a longer period. The year 0 is 1 BC."""

    year: int
    month: int = 1
    day: int = 1
    known: Unit = Unit.DAY
    """Parts that are finer than this only stand in, and are written as X."""

    @classmethod
    def of(cls, day: date) -> "Day":
        return cls(day.year, day.month, day.day)

    @property
    def alike(self) -> date:
        """This is a date with the same month, day, weekday and week."""
        return date(_MIDDLE + self.year % _CYCLE, self.month, self.day)

    @property
    def weekday(self) -> int:
        return self.alike.isoweekday()


def precision_of(value: str) -> Unit | None:
    """Return the unit that a date or time names. A season or a half counts as its year."""
    return next((unit for pattern, unit in _PRECISIONS if pattern.fullmatch(value)), None)


def first_day(value: str) -> Day | None:
    """Return the first day of a value that has a year, or a day in the middle of a season.

    >>> day = first_day("BC0044-03-XX")
    >>> day.year, day.month, day.known.name
    (-43, 3, 'MONTH')
    """
    if not (found := _YEAR.fullmatch(value)):
        return None
    scale = 4 - len(found[2])
    year, rest = int(found[2]) * 10**scale, (found[3] or "").partition("T")[0]
    year = 2 - year - 10**scale if found[1] else year
    if scale:
        return Day(year, known=Unit.DECADE if scale == 1 else Unit.CENTURY)
    if rest[1:] in SEASON_MONTHS:
        return Day(year, SEASON_MONTHS[rest[1:]], 15, Unit.QUARTER)
    alike = Day(year).alike.year
    for part in (f"{alike}{rest}", f"{alike}{rest[:3]}"):
        if period := period_of(part):
            start = period[0]
            return Day(year + start.year - alike, start.month, start.day, precision_of(part) or Unit.YEAR)
    return Day(year, known=Unit.YEAR)


def shift(day: Day | None, unit: Unit, steps: Fraction | int | None) -> Day | None:
    """The day so many units later, or None if either is unknown or the calendar does not reach it."""
    if day is None or steps is None:
        return None
    try:
        moved = day.alike + relativedelta(
            months=int(unit.months * steps), days=int(unit.seconds * steps / 86400)
        )
    except (OverflowError, ValueError):
        return None
    if unit < day.known and abs((moved - day.alike).days) < 15 * day.known.months:
        # A day before some day of March is most likely in March too.
        return day
    return Day(day.year + moved.year - day.alike.year, moved.month, moved.day, day.known)


def value_of(day: Day | None, unit: Unit) -> str:
    """The value of the period that holds a day. Weeks are ISO 8601's.

    >>> value_of(Day(2021), Unit.WEEK), value_of(None, Unit.MONTH), value_of(Day(2021, known=Unit.MONTH), Unit.DAY)
    ('2020-W53', 'XXXX-XX', '2021-01-XX')
    """
    unit = max(unit, Unit.DAY)
    if day is None or max(unit, Unit.YEAR) < day.known or (year := year_value(day.year)) == "XXXX":
        return unit.unknown
    if unit is Unit.DAY and day.known is Unit.MONTH:
        return f"{year}-{day.month:02}-XX"
    if unit < day.known:
        return year + unit.unknown[4:]
    match unit:
        case Unit.DAY:
            return f"{year}-{day.month:02}-{day.day:02}"
        case Unit.WEEK:
            own_year, week, _ = day.alike.isocalendar()
            return f"{year_value(day.year + own_year - day.alike.year)}-W{week:02}"
        case Unit.MONTH:
            return f"{year}-{day.month:02}"
        case Unit.QUARTER | Unit.HALF:
            return f"{year}-{unit.name[0]}{(day.month - 1) // unit.months + 1}"
    return year[: len(year) - 4 + len(unit.unknown)]


def weekday_value(weekday: int, day: Day | None) -> str:
    return value_of(day, Unit.DAY) if day and day.known < Unit.MONTH else f"XXXX-WXX-{weekday}"


def day_in(year: int | None, month: int, day: int) -> Day | None:
    try:
        return None if year is None else replace(Day.of(Day(year, month, day).alike), year=year)
    except ValueError:
        return None


def year_value(year: int | None) -> str:
    if year is None or abs(year) > 9999 or year == -9999:
        return "XXXX"
    return f"{year:04}" if year > 0 else f"BC{1 - year:04}"


def day_value(year: int | None, month: int, day: int) -> str:
    """A day that its month does not have is left open.

    >>> day_value(2023, 2, 29), day_value(None, 2, 29)
    ('2023-02-XX', 'XXXX-02-29')
    """
    exists = day_in(2000 if year is None else year, month, day)
    return f"{year_value(year)}-{month:02}-{f'{day:02}' if exists else 'XX'}"


def decimal(amount: Fraction) -> str:
    return f"{float(amount):.3f}".rstrip("0").rstrip(".")


def duration_value(amount: Fraction | None, unit: Unit) -> str:
    """Decades and centuries are counted in years, as in TimeBank, and a fraction in the next unit down.

    >>> duration_value(Fraction(5, 2), Unit.HOUR), duration_value(Fraction(2), Unit.DECADE)
    ('PT2H30M', 'P20Y')
    """
    if amount is None:
        return _DURATIONS[unit].format("X")
    if unit > Unit.YEAR:
        amount, unit = amount * unit.months / 12, Unit.YEAR
    complete, rest = divmod(amount, 1)
    if not rest:
        return _DURATIONS[unit].format(complete)
    parts, letter = _SMALLER.get(unit, (1, ""))
    if (rest * parts).denominator > 1:
        return _DURATIONS[unit].format(decimal(amount))
    head = _DURATIONS[unit].format(complete) if complete else _DURATIONS[unit].split("{")[0]
    return f"{head}{'T' if unit is Unit.DAY else ''}{rest * parts}{letter}"
