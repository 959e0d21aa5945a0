"""Calendar arithmetic that ends in TIMEX3 values. An unknown day is None, and gives values with X in them."""

from datetime import date
from enum import Enum
from fractions import Fraction

from dateutil.relativedelta import relativedelta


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


def shift(day: date | None, unit: Unit, steps: Fraction | int | None) -> date | None:
    """The day so many units later, or None if either is unknown or the calendar does not reach it."""
    if day is None or steps is None:
        return None
    try:
        moved: date = day + relativedelta(
            months=int(unit.months * steps), days=int(unit.seconds * steps / 86400)
        )
    except (OverflowError, ValueError):
        return None
    return moved


def value_of(day: date | None, unit: Unit) -> str:
    """The value of the period that holds a day. Weeks are ISO 8601's.

    >>> value_of(date(2021, 1, 1), Unit.WEEK), value_of(None, Unit.MONTH)
    ('2020-W53', 'XXXX-XX')
    """
    unit = max(unit, Unit.DAY)
    if day is None:
        return unit.unknown
    year = f"{day.year:04}"
    match unit:
        case Unit.DAY:
            return day.isoformat()
        case Unit.WEEK:
            return "{:04}-W{:02}".format(*day.isocalendar())
        case Unit.MONTH:
            return f"{year}-{day.month:02}"
        case Unit.QUARTER | Unit.HALF:
            return f"{year}-{unit.name[0]}{(day.month - 1) // unit.months + 1}"
    return year[: len(unit.unknown)]


def weekday_value(weekday: int, day: date | None) -> str:
    return day.isoformat() if day else f"XXXX-WXX-{weekday}"


def day_in(year: int | None, month: int, day: int) -> date | None:
    try:
        return None if year is None else date(year, month, day)
    except ValueError:
        return None


def year_value(year: int | None) -> str:
    return f"{year:04}" if year is not None and 0 < year <= 9999 else "XXXX"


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
