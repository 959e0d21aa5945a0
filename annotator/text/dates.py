"""A story's date as people and their programs write it. Nothing is taken from the clock."""

import re
from datetime import date, datetime, timedelta
from enum import StrEnum

_WEEKDAY = r"(?:[A-Za-z]{3,9}\.?,?\s+)?"
_YEAR_LAST = re.compile(rf"{_WEEKDAY}(\d\d?)\s?([-./ ])\s?(\d\d?)\s?\2\s?(\d{{4}}|\d\d)(?![\d:])")
_SINCE_1970 = re.compile(r"(\d{9,10})(\d{3})?(?:\.\d+)?")
_SHORT_YEAR = re.compile(r"(\d\d?[-./ ]+[A-Za-z]{3,9}\.?[-./, ]+|[A-Za-z]{3,9}\.? \d\d?, )(\d\d)(?![\d:])")
# As in POSIX. dateutil would choose the century by today's date.
FIRST_SHORT_YEAR = 1969


class Order(StrEnum):
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"


Readings = dict[Order, date]


def readings_of(written: str) -> Readings:
    """The day that is meant in each order of day and month that gives one. Any time and zone are dropped.

    It is empty for a partial or unreadable date.

    >>> [str(day) for day in readings_of("05.03.2024").values()]
    ['2024-03-05', '2024-05-03']
    >>> readings_of("March 2024")
    {}
    """
    written = " ".join(written.split()).removeprefix("'")
    if found := _YEAR_LAST.match(written):
        first, second, year = found[1], found[3], _full_year(found[4])
        rest = written[found.end() :]
        spellings = f"{year}-{second:0>2}-{first:0>2}{rest}", f"{year}-{first:0>2}-{second:0>2}{rest}"
    else:
        spelling = _SHORT_YEAR.sub(lambda short: f"{short[1]}{_full_year(short[2])}", written, count=1)
        spellings = spelling, spelling
    return {order: day for order, spelling in zip(Order, spellings, strict=True) if (day := _day(spelling))}


def has_short_year(written: str) -> bool:
    return not re.search(r"(?<![+\d])\d{4}", written)


def read_date(written: str) -> date:
    """A date that someone has typed.

    Raises:
        ValueError: it does not name one day. The message says what to do.
    """
    days = set(readings_of(written).values())
    if len(days) > 1:
        raise ValueError(f"“{written}” could be {either(days)}. Write it as YYYY-MM-DD.")
    if not days or has_short_year(written):
        raise ValueError(f"“{written}” is not a whole date. Write it as YYYY-MM-DD.")
    return days.pop()


def in_words(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def either(days: set[date]) -> str:
    return " or ".join(map(in_words, sorted(days)))


def _full_year(digits: str) -> str:
    return digits if len(digits) == 4 else str(FIRST_SHORT_YEAR + (int(digits) - FIRST_SHORT_YEAR) % 100)


def _day(written: str) -> date | None:
    from dateutil import parser

    if stamp := _SINCE_1970.fullmatch(written):
        return date(1970, 1, 1) + timedelta(seconds=int(stamp[1]))
    if iso := re.match(r"(\d{4})[-./](\d\d?)[-./](\d\d?)(?!\d)", written):
        # dateutil would swap an impossible month with the day.
        written = f"{iso[1]}-{iso[2]:0>2}-{iso[3]:0>2}{written[iso.end() :]}"
        if int(iso[2]) > 12:
            return None
    try:
        # dateutil fills a missing part from its default, so two defaults reveal a partial date.
        day, other = (
            parser.parse(written, default=default, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 10))
        )
    except (ValueError, ArithmeticError):
        return None
    return day if day == other and f"{day.year:04}" in written else None
