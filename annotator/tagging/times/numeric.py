"""Dates in figures, such as 2024-03-05 and 5/3/24."""

import re

from annotator.tagging.times.context import Context
from annotator.tagging.times.days import month_number, year_of_day
from annotator.tagging.times.periods import day_value
from annotator.tagging.times.rules import Match, Rules, Timex
from annotator.tagging.times.tense import FUTURE
from annotator.tagging.times.words import MONTH, MONTH_CUE, THROUGH, UNIT, YEAR
from annotator.tagging.times.years import year_of

RULES = Rules()


def _stands_alone(context: Context) -> bool:
    return not context.preceded_by(r"\w+[-/]") and not context.followed_by(r"[-/]\d+")


@RULES.add(rf"({YEAR})([-/.])(\d\d?)\2(\d\d?)", r"\d{4}", _stands_alone)
def _year_first(found: Match, context: Context) -> Timex | None:
    year, month, day = map(int, found.group(1, 3, 4))
    return Timex(day_value(year, month, day)) if 1 <= month <= 12 and 1 <= day <= 31 else None


def _is_a_short_date(context: Context) -> bool:
    """Not a fraction, a score, "24/7" or the attacks of 9/11."""
    if context.written == "24/7" or (context.written == "9/11" and context.direction != FUTURE):
        return False
    leads = rf"(?:on|due|until|till|since|dated|[a-z]+day,?) |\d/\d\d?{THROUGH}"
    is_no_fraction = not re.fullmatch(r"\d/(?:[1-8]|10|16)", context.written)
    is_placed = context.preceded_by(leads) or (
        is_no_fraction and context.preceded_by("(?:by|from|for|before|after) ")
    )
    is_share = context.followed_by(rf" (?:of|{UNIT})") or context.counts_something
    return bool(is_placed) and not is_share and _stands_alone(context)


@RULES.add(r"(\d\d?)(/)(\d\d?)()", r"\d/\d", _is_a_short_date)
@RULES.add(rf"(\d\d?)([-/.])(\d\d?)\2({YEAR})", r"\d{4}", _stands_alone)
@RULES.add(r"(\d\d?)(/)(\d\d?)/(\d\d)", r"\d", _stands_alone)
@RULES.add(r"(\d\d)(-)(\d\d)-(\d\d)", r"\d", _stands_alone)
def _year_last(found: Match, context: Context) -> Timex | None:
    first, second = int(found[1]), int(found[3])
    usually_day_first = found[2] == "." if context.day_comes_first is None else context.day_comes_first
    day_first = first > 12 or (second <= 12 and usually_day_first)
    month, day = (second, first) if day_first else (first, second)
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    year = year_of(found[4], context) if found[4] else year_of_day(month, day, None, context)
    return Timex(day_value(year, month, day))


@RULES.add(rf"(\d\d?)-({MONTH})-({YEAR}|\d\d)", MONTH_CUE)
def _hyphenated(found: Match, context: Context) -> Timex:
    return Timex(day_value(year_of(found[3], context), month_number(found[2]), int(found[1])))


@RULES.add(
    rf"({YEAR})-(0[1-9]|1[0-2])",
    r"\d{4}",
    lambda context: _stands_alone(context) and int(context.written[5:]) <= int(context.written[2:4]) < 70,
)
def _iso_month(found: Match, context: Context) -> Timex:
    return Timex(f"{int(found[1])}-{found[2]}")


@RULES.add(rf"(0[1-9]|1[0-2])/({YEAR})", r"\d{4}", _stands_alone)
def _month_first(found: Match, context: Context) -> Timex:
    return Timex(f"{int(found[2])}-{found[1]}")
