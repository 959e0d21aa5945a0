"""The year of a day, a month or a season that is written without one."""

import re
from collections.abc import Callable, Sequence
from math import log1p

from annotator.tagging.times.context import Context
from annotator.tagging.times.periods import SEASON_MONTHS, Day, Unit
from annotator.tagging.times.story import Antecedent
from annotator.tagging.times.tense import FUTURE, PAST, UNKNOWN
from annotator.tagging.times.words import (
    DAY_NUMBER,
    DIRECTIONS,
    ERA_YEAR,
    FULL_MONTH,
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
_REST_OF_LIST = (
    rf"(?P<members>(?:(?:, |{THROUGH}){_MEMBER})*(?:{THROUGH}|/){_MEMBER})"
    rf"(?:, ?| | of )(?P<year>{YEAR_PHRASE})"
)
LIST_SIGHT = 160
_UNTOLD = Day(0, known=Unit.MILLENNIUM)
_NAMED = re.compile(rf"\b(?:{MONTH}|{SEASON})")
_START_OF_RANGE = rf"{MONTH}(?: {DAY_NUMBER})?(?:,? \d{{3,4}})?( ?- ?| (?:to|through|until|till) )"
_STATED = re.compile(rf"\b({FULL_MONTH})(?: \d\d?,?)? ({ERA_YEAR}|\d{{4}})\b")
_AHEAD_SIGHT = 2500
# These are the costs of a story's moves, chosen on eight histories. See `_cost`.
_BACKWARD, _NEW_YEAR, _PASSING_OVER, _TO_THE_NEXT, _FAR = 1.5, 2.2, 1.2, 0.7, 24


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
    """Return the year of a time in this month. If the text gives none, `by_date` works from the document's date."""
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
    latest, joint = context.story.latest, context.preceded_by(_START_OF_RANGE)
    if latest and joint and latest.end == joint.start(1) and (start := context.day_of(latest)):
        return Day(start.year + (month < start.month))
    if not (told := context.told()):
        return None
    if told.day is None or told.day.known > Unit.YEAR:
        return context.day_of(told) or _UNTOLD
    anchor, year = _likeliest(month, [told] if context.is_directed else context.story.rivals(told), context)
    context.day_of(anchor)
    return Day(year)


def _likeliest(month: int, anchors: Sequence[Antecedent], context: Context) -> tuple[Antecedent, int]:
    """Choose the anchor and the year that make the story's path shortest, on to the next date that it states.

    So a story that has glanced at 2008 comes back to 2003, if that is where it goes on.
    """
    direction = context.story.direction
    stated = _STATED.search(context.folded.text, context.end, context.end + _AHEAD_SIGHT)
    next_year = year_of(stated[2], context) if stated and context.story.is_history else None
    paths = []
    for passed, anchor in enumerate(anchors):
        start = anchor.day or _UNTOLD
        for turn in (0, 1, -1) if start.known < Unit.YEAR else (0,):
            year = start.year + turn
            steps = 3 if start.known is Unit.YEAR else 12 * turn + month - start.month
            cost = _cost(steps, direction) + _NEW_YEAR * abs(turn) + _PASSING_OVER * passed
            if stated and next_year is not None:
                cost += _TO_THE_NEXT * _cost(12 * (next_year - year) + MONTHS[stated[1]] - month, UNKNOWN)
            paths.append((cost, anchor, year))
    return min(paths, key=lambda path: path[0])[1:]


def _cost(months: int, direction: int) -> float:
    """A story mostly moves a little way ahead. A plan never lies behind it, and "had" looks back."""
    months *= -1 if direction == PAST else 1
    length = log1p(min(abs(months), _FAR))
    return length if months >= 0 else 1 + _BACKWARD * length + 2 * (direction == FUTURE)


def _month_of(name: str) -> int:
    return SEASON_MONTHS[SEASONS[name]] if name in SEASONS else MONTHS[name.rstrip(".")]
