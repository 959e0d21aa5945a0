"""Times that are counted off within a longer one, as "the second Tuesday of next month" and "day 3" are."""

import re
from dataclasses import replace
from fractions import Fraction

from annotator.tagging.times import days, quarters, relative, years
from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import BELOW_100, ORDINAL, whole
from annotator.tagging.times.periods import (
    Day,
    Unit,
    duration_value,
    first_day,
    shift,
    value_of,
    weekday_value,
)
from annotator.tagging.times.rules import Match, Rules, Timex, Type, first_reading, is_not_a_name
from annotator.tagging.times.words import (
    DATE,
    FULL_MONTH,
    UNITS,
    WEEKDAY,
    WEEKDAYS,
    WHICH,
    YEAR,
    YEAR_PHRASE,
    any_of,
)

RULES = Rules()

_FROM_THE_END = {"last": -1, "final": -1, "penultimate": -2, "second last": -2, "second to last": -2}
_NTH = rf"(?:{any_of(_FROM_THE_END)}|{ORDINAL})"
_UNIT = rf"(?:day|weekend|week|month|year|{WEEKDAY})"
_PERIOD = (
    rf"(?:(?:{WHICH} )?{FULL_MONTH}(?: (?:of )?{YEAR_PHRASE})?|q[1-4] {YEAR}|{YEAR_PHRASE}|the \d{{3}}0s"
    rf"|the {ORDINAL} (?:century|quarter(?: of {YEAR_PHRASE})?)"
    rf"|(?:{WHICH}|the) (?:week|month|quarter|year|decade|century))"
)
_CUE = r"(?:day|end|week|month|year) (?:of|in) "
_STAY = "(?:post[ -]?(?:op(?:erative)?|partum|natal)|hospital|icu|treatment|study|gestational)"
_THURSDAY, _SATURDAY = 4, 6


def _read(words: str, context: Context) -> Day | None:
    """Return the first day of the period that some words name."""
    timex = first_reading((*days.RULES, *quarters.RULES, *years.RULES, *relative.RULES), words, context)
    return first_day(timex.value) if timex else None


@RULES.add(rf"(?:the )?(?P<nth>{_NTH}) (?P<unit>{_UNIT}) (?:of|in) (?P<period>{_PERIOD})", _CUE)
@RULES.add(
    rf"(?P<unit>day|week|month) (?P<nth>\d{{1,3}}|{BELOW_100})(?: of| in|,)? (?P<period>{_PERIOD})",
    r"(?:day|week|month) ",
)
def _nth_of_period(found: Match, context: Context) -> Timex:
    """A week is the period's if its Thursday is, as in ISO 8601, and a weekend if its Saturday is."""
    name, nth = found["unit"], _FROM_THE_END.get(found["nth"]) or whole(found["nth"])
    weekday = WEEKDAYS.get(name) or {"week": _THURSDAY, "weekend": _SATURDAY}.get(name)
    unit, day = Unit.WEEK if weekday else UNITS[name], None
    if (period := _read(found["period"], context)) and not period.known < unit:
        start = replace(period, known=Unit.DAY)
        day = shift(shift(start, period.known, 1), unit, nth) if nth < 0 else shift(start, unit, nth - 1)
        day = shift(day, Unit.DAY, (weekday - day.weekday) % 7) if day and weekday else day
        # February has no fifth Monday, most years.
        day = day if value_of(day, period.known) == value_of(start, period.known) else None
    if name in WEEKDAYS:
        return Timex(weekday_value(WEEKDAYS[name], day))
    return Timex(value_of(day, unit) + ("-WE" if name == "weekend" else ""))


@RULES.add(rf"the week(end)? (?:of|beginning|starting|commencing) ({DATE})", "the week")
def _week_of_day(found: Match, context: Context) -> Timex:
    return Timex(value_of(_read(found[2], context), Unit.WEEK) + ("-WE" if found[1] else ""))


@RULES.add("(the )?(?:first|last|final) (hour|week|month|year|decade)", "first|last|final")
def _stretch_of_event(found: Match, context: Context) -> Timex | None:
    """The last month of a war is not last month, and nor is "his last month"."""
    is_owned = context.followed_by(" of") if found[1] else context.preceded_by("(?:his|her|their|my|your) ")
    return Timex(duration_value(Fraction(1), UNITS[found[2]]), Type.DURATION) if is_owned else None


def _is_numbered(context: Context) -> bool:
    """Not "that day 3 people died" or "5 mg/day 2 times"."""
    is_its_own = context.preceded_by(
        r"(?:an?|per|the|that|this|last|next|same|each|every|one|\w+ing|\d+)[ -]|\w+/"
    )
    return not is_its_own and not context.counts_something


def _is_placed(context: Context) -> bool:
    """Not "a second day of talks" or "its third year", which are counts."""
    return is_not_a_name(context) and bool(context.preceded_by("(?:on|by|until|till|from|at|during|in) "))


@RULES.add(rf"(?:{_STAY} )?(day|week|month) ?#? ?(?:\d{{1,3}}|{BELOW_100})", "day|week|month", _is_numbered)
@RULES.add(
    r"(?:pod|hd|ppd)() ?[#-]? ?\d{1,3}", "pod|hd|ppd", lambda context: re.match("POD|.*#", context.written)
)
@RULES.add(rf"(?:the )?{ORDINAL} {_STAY} (day|week|month|year)", _STAY)
@RULES.add(rf"the (?:{ORDINAL}|last|final) (day)", "day", _is_placed)
@RULES.add(rf"the {ORDINAL} (week|month)", "week|month", _is_placed)
def _nth_of_event(found: Match, context: Context) -> Timex:
    """The text seldom says from which day these are counted, or whether from 0 or 1."""
    return Timex(UNITS[found[1] or "day"].unknown)
