"""Days and months by name."""

import re
from datetime import date, timedelta

from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import ORDINAL, whole
from annotator.tagging.times.periods import (
    Unit,
    day_in,
    day_value,
    shift,
    value_of,
    weekday_value,
    year_value,
)
from annotator.tagging.times.rules import Match, Rules, Timex, first_reading
from annotator.tagging.times.tense import FUTURE, PAST, UNKNOWN
from annotator.tagging.times.words import (
    COUNTED,
    DATE,
    DAY_NUMBER,
    DEICTIC,
    DIRECTIONS,
    FULL_MONTH,
    MONTH,
    MONTH_CUE,
    MONTHS,
    SHORT_WEEKDAY,
    THROUGH,
    WEEKDAY,
    WEEKDAYS,
    YEAR,
    YEAR_PHRASE,
)
from annotator.tagging.times.years import steps_to, year_of
from annotator.timeml.values import period_of

RULES = Rules()

_LEAD = rf"(?:(?P<which>{DEICTIC}) )?(?:(?P<weekday>{WEEKDAY}|{SHORT_WEEKDAY})\.?,? )?"
_TAIL = rf"(?:(?:, ?| | of )(?P<year>{YEAR_PHRASE}))?"
# A date may lie so many days before the document's; otherwise it is after it.
_LOOK_BACK = {PAST: 320, UNKNOWN: 182, FUTURE: 45}
_BEFORE_A_MONTH = (
    "(?:in|of|since|until|till|by|from|to|through|during|for|before|after|between|and|or|early|late|mid|last|next"
    "|the|its|on)[ -]"
)


def month_number(word: str) -> int:
    return MONTHS[word.rstrip(".")]


def year_by_tense(month: int, day: int, which: str | None, context: Context) -> int | None:
    """The year of a day that is given without one."""
    if (today := context.today) is None:
        return None
    ahead = (date(2000, month, 1) - date(2000, today.month, 1)).days + day - today.day
    if which:
        return today.year + (DIRECTIONS[which] if DIRECTIONS[which] * ahead <= 0 else 0)
    return today.year - (ahead + _LOOK_BACK[context.direction]) // 366


def _year_of_range(month: int, context: Context) -> int | None:
    """The year that the first date of "from March 3 to April 5, 1998" shares with the second."""
    last = context.followed_by(
        rf"{THROUGH}(?=\d\d?\D|{MONTH})(?:{DAY_NUMBER} )?({MONTH})?(?: ?{DAY_NUMBER})?,? ({YEAR})"
    )
    return int(last[2]) - (bool(last[1]) and month_number(last[1]) < month) if last else None


def _is_a_date(context: Context) -> bool:
    """Not "the 20 may leave", "will march 10 miles", "it may first need" or "in May 20 people left"."""
    if context.preceded_by("in ") and context.followed_by(f" {COUNTED}"):
        return False
    if context.preceded_by(r"on \d\d? "):
        return False
    has_year = re.search(r"\d{4}", context.written)
    return bool(has_year or not re.search(r"\b(may|march|mar|august|dec|sep)\b", context.written))


@RULES.add(rf"{_LEAD}(?P<month>{MONTH}) ?(?:the )?(?P<day>{DAY_NUMBER}){_TAIL}", MONTH_CUE, _is_a_date)
@RULES.add(
    rf"{_LEAD}(?:the (?={ORDINAL} of))?(?P<day>{DAY_NUMBER})(?: of)? (?P<month>{MONTH}){_TAIL}",
    MONTH_CUE,
    _is_a_date,
)
def _day_of_month(found: Match, context: Context) -> Timex:
    month, day = month_number(found["month"]), whole(found["day"])
    if found["year"]:
        return Timex(day_value(year_of(found["year"], context), month, day))
    year = _year_of_range(month, context) or year_by_tense(month, day, found["which"], context)
    if year and found["weekday"]:
        weekday = WEEKDAYS[found["weekday"]]
        near = (day_in(candidate, month, day) for candidate in (year, year - 1, year + 1))
        year = next(
            (candidate.year for candidate in near if candidate and candidate.isoweekday() == weekday), year
        )
    return Timex(day_value(year, month, day))


@RULES.add(DAY_NUMBER, MONTH_CUE, lambda context: context.tag(1) != "NNS")
@RULES.add(rf"{DAY_NUMBER}, {YEAR}", MONTH_CUE)
def _day_of_range(found: Match, context: Context) -> Timex | None:
    """The end of "March 3-5" or of "3 to 5 March" that has no month."""
    words, _, written_year = found[0].partition(", ")
    day = whole(words)
    if other := context.preceded_by(rf"(?P<month>{MONTH}) (?P<day>{DAY_NUMBER}){THROUGH}"):
        first, last = whole(other["day"]), day
    elif other := context.followed_by(
        rf"{THROUGH}(?P<day>{DAY_NUMBER}) (?P<month>{MONTH})(?:,? (?P<year>{YEAR}))?"
    ):
        first, last, written_year = day, whole(other["day"]), other["year"]
    if not other or first >= last:
        return None
    month = month_number(other["month"])
    if context.folded.cased[other.start("month")].islower():
        return None
    year = int(written_year) if written_year else year_by_tense(month, first, None, context)
    return Timex(day_value(year, month, day))


@RULES.add(rf"({MONTH})(?:, | | of )({YEAR_PHRASE})", MONTH_CUE, _is_a_date)
def _month_of_year(found: Match, context: Context) -> Timex:
    return Timex(f"{year_value(year_of(found[2], context))}-{month_number(found[1]):02}")


def _is_a_month(context: Context) -> bool:
    """Not a verb, an adjective or part of a name such as Theresa May or April Jones."""
    name = context.written.split()[-1]
    if name.lower() not in ("march", "april", "may", "june", "august"):
        return True
    if name.islower():
        return name in ("april", "june")
    if " " in context.written:
        return True
    following, previous = context.token(1), context.token(-1)
    if context.preceded_by("(?:in|since|until|during|early|late|mid)[ -]"):
        return True
    if context.tag().startswith(("MD", "VB")) or (
        following and following.tag == "NNP" and following.text.istitle()
    ):
        return False
    is_name = previous and previous.tag == "NNP" and previous.text.istitle()
    return bool(context.preceded_by(_BEFORE_A_MONTH) or not (is_name or name.lower() == "may"))


@RULES.add(rf"(?:({DEICTIC}) )?({FULL_MONTH})", MONTH_CUE, _is_a_month)
@RULES.add(
    rf"(?:({DEICTIC}) )?(?!{FULL_MONTH})({MONTH})",
    MONTH_CUE,
    lambda context: (
        context.written.endswith(".")
        and context.preceded_by(_BEFORE_A_MONTH)
        and not context.written.islower()
    ),
)
def _month(found: Match, context: Context) -> Timex:
    month = month_number(found[2])
    year = _year_of_range(month, context)
    if year is None and (today := context.today):
        steps = steps_to(month, today.month, 12, found[1], context.direction)
        # In March, February would have been called "last month".
        steps = -13 if found[1] == "last" and month == today.month - 1 else steps
        # A month nearly a year away would have been given its "last" or "next".
        steps = -steps // 11 if abs(steps) == 11 and found[1] in (None, "this") else steps
        year = today.year + (
            0 if found[1] == "this" and not context.direction else (today.month - 1 + steps) // 12
        )
    return Timex(f"{year_value(year)}-{month:02}")


@RULES.add(rf"the week(end)? of ({DATE})", MONTH_CUE, _is_a_date)
def _week_of_day(found: Match, context: Context) -> Timex | None:
    day = first_reading(RULES, found[2], context)
    period = period_of(day.value) if day else None
    return Timex(value_of(period[0].date() if period else None, Unit.WEEK) + ("-WE" if found[1] else ""))


@RULES.add(
    r"the (\d\d?(?:st|nd|rd|th))",
    r"\d",
    lambda context: (
        context.preceded_by("(?:on|until|since) ") and context.followed_by(r"[.,;]|\Z| (?:and|at|when)")
    ),
)
def _day_alone(found: Match, context: Context) -> Timex | None:
    day, today = whole(found[1]), context.today
    if not 1 <= day <= 31:
        return None
    wraps = today and (day - today.day) * context.direction < 0
    month = shift(today, Unit.MONTH, context.direction if wraps else 0)
    return Timex(day_value(month.year, month.month, day) if month else f"XXXX-XX-{day:02}")


@RULES.add(
    rf"the (first|second|third|fourth|last|final) (week|weekend|{WEEKDAY}) (?:of|in) ({FULL_MONTH}(?: {YEAR_PHRASE})?)",
    MONTH_CUE,
)
def _nth_of_month(found: Match, context: Context) -> Timex:
    """A week is the month's if its Thursday is, as in ISO 8601, and a weekend if its Saturday is."""
    weekday = WEEKDAYS.get(found[2], 4 if found[2] == "week" else 6)
    month = first_reading(RULES, found[3], context)
    day = None
    if month and (period := period_of(month.value)):
        is_last = found[1] in ("last", "final")
        start = period[1] - timedelta(7) if is_last else period[0] + timedelta(7 * whole(found[1]) - 7)
        day = shift(start.date(), Unit.DAY, (weekday - start.isoweekday()) % 7)
    if found[2] in WEEKDAYS:
        return Timex(weekday_value(weekday, day))
    return Timex(value_of(day, Unit.WEEK) + ("-WE" if found[2] == "weekend" else ""))
