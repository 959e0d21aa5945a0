"""TIMEX3 values as stretches of the calendar."""

import re
from datetime import datetime, timedelta
from functools import lru_cache

from annotator.algebra.relations import Relation, relation_between

Period = tuple[datetime, datetime]
Stretch = tuple[int, int]
"""A stretch is a period in seconds from the start of AD 1, so it can also lie before that."""

_DAY = re.compile(
    r"(\d{4})-?(\d\d)-?(\d\d)(?:T(?:(\d\d)(?::?(\d\d)(?::?(\d\d))?)?(?:Z|[+-][\d:]+)?|(MO|MI|AF|EV|NI|DT)))?"
)
_WEEK = re.compile(r"(\d{4})-W(\d\d?)(?:-([1-7]|WE))?")
_PART_OF_YEAR = re.compile(r"(\d{4})-(\d\d|Q[1-4]|H[12]|SP|SU|FA)")
_YEARS = re.compile(r"(\d{2,4})X{0,2}")
_BEFORE_CHRIST = re.compile(r"BC(\d{2,4})(-.+)?")
# The calendar repeats itself after this many years, and seconds.
_CYCLE_YEARS, _CYCLE_SECONDS = 400, 146_097 * 86_400
_HOURS = {"MO": (5, 12), "MI": (11, 14), "AF": (12, 18), "EV": (17, 22), "NI": (20, 24), "DT": (6, 19)}
_MONTHS = {
    **{f"{month:02}": (month, 1) for month in range(1, 13)},
    **{f"Q{quarter}": (3 * quarter - 2, 3) for quarter in range(1, 5)},
    **{"H1": (1, 6), "H2": (7, 6), "SP": (3, 3), "SU": (6, 3), "FA": (9, 3)},
}


@lru_cache(maxsize=4096)
def period_of(value: str) -> Period | None:
    """The start and end of what a value names, or None for a duration or a vague or partial value.

    Seasons are the northern ones, and parts of the day get conventional hours.

    >>> [str(edge.date()) for edge in period_of("1998-Q2")]
    ['1998-04-01', '1998-07-01']
    """
    value = value.strip().upper()
    try:
        if found := _DAY.fullmatch(value):
            return _within_day(found)
        if found := _WEEK.fullmatch(value):
            first, days = {None: (1, 7), "WE": (6, 2)}.get(found[3]) or (int(found[3]), 1)
            start = datetime.fromisocalendar(int(found[1]), int(found[2]), first)
            return start, start + timedelta(days)
        if found := _PART_OF_YEAR.fullmatch(value):
            year, (month, length) = int(found[1]), _MONTHS[found[2]]
            return datetime(year, month, 1), datetime(
                year + (month + length > 12), (month + length - 1) % 12 + 1, 1
            )
        if (found := _YEARS.fullmatch(value)) and len(value) <= 4:
            years = 10 ** (4 - len(found[1]))
            return datetime(int(found[1]) * years, 1, 1), datetime((int(found[1]) + 1) * years, 1, 1)
    except (ValueError, KeyError, OverflowError):
        pass
    return None


def _within_day(found: re.Match[str]) -> Period:
    day = datetime(*map(int, found.group(1, 2, 3)))  # type: ignore[arg-type]
    if found[7]:
        return day + timedelta(hours=_HOURS[found[7]][0]), day + timedelta(hours=_HOURS[found[7]][1])
    clock = [int(part) for part in found.group(4, 5, 6) if part]
    units = (86400, 3600, 60, 1)
    start = day + timedelta(seconds=sum(part * unit for part, unit in zip(clock, units[1:], strict=False)))
    return start, start + timedelta(seconds=units[len(clock)])


@lru_cache(maxsize=4096)
def stretch_of(value: str) -> Stretch | None:
    """Do as `period_of` does, for dates before Christ too.

    >>> stretch_of("BC0001")[1] == stretch_of("0001")[0] == 0
    True
    """
    if not (found := _BEFORE_CHRIST.fullmatch(value.strip().upper())):
        period, second = period_of(value), timedelta(seconds=1)
        return period and ((period[0] - datetime.min) // second, (period[1] - datetime.min) // second)
    number, years = int(found[1]), 10 ** (4 - len(found[1]))
    if years > 1:
        first, last = (stretch_of(f"BC{year:04}") for year in ((number + 1) * years - 1, number * years or 1))
        return first and last and (first[0], last[1])
    cycles = (number - 1) // _CYCLE_YEARS + 1
    later = stretch_of(f"{_CYCLE_YEARS * cycles + 1 - number:04}{found[2] or ''}") if number else None
    return later and (later[0] - cycles * _CYCLE_SECONDS, later[1] - cycles * _CYCLE_SECONDS)


def compare_values(first: str, second: str) -> Relation | None:
    """The one Allen relation between two values, if both name a period."""
    a, b = period_of(first), period_of(second)
    if a is None or b is None:
        return None
    start, end, other_start, other_end = ((edge - datetime.min).total_seconds() for edge in (*a, *b))
    return relation_between((start, end), (other_start, other_end))
