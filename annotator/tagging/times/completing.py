"""The year of a day, a month or a season that is written without one."""

import re
from collections.abc import Callable

from annotator.tagging.times.context import Context
from annotator.tagging.times.periods import SEASON_MONTHS, Day, Unit
from annotator.tagging.times.tense import FUTURE, PAST, UNKNOWN
from annotator.tagging.times.words import (
    DAY_NUMBER,
    DIRECTIONS,
    MONTH,
    MONTHS,
    SEASON,
    SEASONS,
    THROUGH,
    WEEKDAY,
    YEAR_PHRASE,
)
from annotator.tagging.times.years import year_of

_MEMBER = (
    rf"(?:(?:the|early|late|mid|end of|{WEEKDAY},?)[ -]){{0,3}}"
    rf"(?:{DAY_NUMBER}(?: (?:of )?{MONTH})?|{MONTH}(?: {DAY_NUMBER})?|{SEASON})"
)
_REST_OF_LIST = rf"(?P<members>(?:(?:, |{THROUGH}){_MEMBER})*(?:{THROUGH}|/){_MEMBER})(?:, ?| | of )(?P<year>{YEAR_PHRASE})"
LIST_SIGHT = 160
_UNTOLD = Day(0, known=Unit.MILLENNIUM)
_NAMED = re.compile(rf"\b(?:{MONTH}|{SEASON})")
_RANGE = re.compile(r" ?- ?| (?:to|through|until|till) (?:the )?")
# So many months before the story's time a date is in the next year, and so many after it in the year before.
_TURNS = {FUTURE: (3, 12), UNKNOWN: (8, 11), PAST: (12, 6)}


def steps_to(position: int, current: int, cycle: int, which: str | None, direction: int) -> int:
    """How far it is to a place in a cycle, such as a month of the year: "last", "next", "this" or by tense."""
    ahead = (position - current) % cycle
    if side := side_of(which):
        return ahead - cycle if side < 0 else ahead or cycle
    if direction == FUTURE or not ahead:
        return ahead
    return ahead - cycle if direction == PAST or 2 * ahead >= cycle else ahead


def side_of(which: str | None) -> int:
    """Return -1 for words such as "the previous", 1 for such as "next", and otherwise 0."""
    return DIRECTIONS.get((which or "").removeprefix("the "), 0)


def complete_year(
    month: int, which: str | None, context: Context, by_date: Callable[[Day], int]
) -> int | None:
    """Return the year of a time in this month. Where the text gives none, `by_date` finds it from the document's date."""
    day = _told_year(month, which, context)
    if day is None:
        return by_date(today) if (today := context.today) else None
    return None if day.known > Unit.YEAR else day.year


def _told_year(month: int, which: str | None, context: Context) -> Day | None:
    """Return a day of the year that the text gives this month, or None if it goes by the document's date.

    The year comes from the end of a list, the start of a range, or the time that a story has reached.
    """
    if which:
        start = context.counted_from(which, Unit.YEAR)
        if start is None or context.anchor is None:
            return None
        side = side_of(which)
        is_turned = start.known > Unit.QUARTER or side * (month - start.month) <= 0
        return Day(start.year + side * is_turned, known=start.known)
    if not context.is_directed and (rest := context.followed_by(_REST_OF_LIST, LIST_SIGHT)):
        year = year_of(rest["year"], context)
        *_, last = month, *(_month_of(name) for name in _NAMED.findall(rest["members"]))
        end = context.shared_with(rest.start("year"), None if year is None else Day(year, last))
        return Day(end.year - (end.month < month)) if end else _UNTOLD
    latest = context.story.latest
    is_range = latest and _RANGE.fullmatch(context.folded.text, latest.end, context.start)
    if latest and is_range and latest.precision < Unit.QUARTER and (start := context.day_of(latest)):
        return Day(start.year + (month < start.month))
    if not (told := context.told()):
        return None
    if (start := context.day_of(told)) is None or start.known > Unit.QUARTER:
        return start or _UNTOLD
    behind, ahead = _TURNS[context.story.direction]
    return Day(start.year + (start.month - month >= behind) - (month - start.month >= ahead))


def _month_of(name: str) -> int:
    return SEASON_MONTHS[SEASONS[name]] if name in SEASONS else MONTHS[name.rstrip(".")]
