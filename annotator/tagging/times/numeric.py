"""Dates in figures, such as 2024-03-05 and 5/3/24."""

from annotator.tagging.times.context import Context
from annotator.tagging.times.days import month_number
from annotator.tagging.times.periods import day_value
from annotator.tagging.times.rules import Match, Rules, Timex
from annotator.tagging.times.words import MONTH, MONTH_CUE, YEAR
from annotator.tagging.times.years import year_of

RULES = Rules()


def _stands_alone(context: Context) -> bool:
    return not context.preceded_by(r"\w+[-/]") and not context.followed_by(r"[-/]\d+")


@RULES.add(rf"({YEAR})([-/.])(\d\d?)\2(\d\d?)", r"\d{4}", _stands_alone)
def _year_first(found: Match, context: Context) -> Timex | None:
    year, month, day = map(int, found.group(1, 3, 4))
    return Timex(day_value(year, month, day)) if 1 <= month <= 12 and 1 <= day <= 31 else None


@RULES.add(rf"(\d\d?)([-/.])(\d\d?)\2({YEAR})", r"\d{4}", _stands_alone)
@RULES.add(r"(\d\d?)(/)(\d\d?)/(\d\d)", r"\d", _stands_alone)
@RULES.add(r"(\d\d)(-)(\d\d)-(\d\d)", r"\d", _stands_alone)
def _year_last(found: Match, context: Context) -> Timex | None:
    first, second = int(found[1]), int(found[3])
    usually_day_first = found[2] == "." if context.day_comes_first is None else context.day_comes_first
    day_first = first > 12 or (second <= 12 and usually_day_first)
    month, day = (second, first) if day_first else (first, second)
    is_possible = 1 <= month <= 12 and 1 <= day <= 31
    return Timex(day_value(year_of(found[4], context), month, day)) if is_possible else None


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
