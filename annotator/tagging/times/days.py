"""Days and months by name."""

import re
from datetime import date

from annotator.tagging.times.completing import LIST_SIGHT, complete_year, side_of, steps_to
from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import ORDINAL, whole
from annotator.tagging.times.periods import Day, Unit, day_in, day_value, first_day, shift, year_value
from annotator.tagging.times.rules import Match, Rules, Timex, first_reading
from annotator.tagging.times.tense import FUTURE, PAST, UNKNOWN
from annotator.tagging.times.words import (
    COUNTED,
    DATE,
    DAY_NUMBER,
    DEICTIC,
    FULL_MONTH,
    MONTH,
    MONTH_CUE,
    MONTHS,
    SHORT_WEEKDAY,
    THROUGH,
    WEEKDAY,
    WEEKDAYS,
    WHICH,
    YEAR,
    YEAR_PHRASE,
)
from annotator.tagging.times.years import year_of

RULES = Rules()

_LEAD = rf"(?:(?P<which>{WHICH}) )?(?:(?P<weekday>{WEEKDAY}|{SHORT_WEEKDAY})\.?,? )?"
_TAIL = rf"(?:(?:, ?| | of )(?P<year>{YEAR_PHRASE}))?"
_EARLY_YEAR = r",? (?P<year>[1-9]\d\d)"
_MONTH_FIRST = rf"{_LEAD}(?P<month>{MONTH}) ?(?:the )?(?P<day>{DAY_NUMBER})"
_DAY_FIRST = rf"{_LEAD}(?:the (?={ORDINAL} of))?(?P<day>{DAY_NUMBER})(?: of)? ?(?P<month>{MONTH})"
_BARE_DAY = rf"(?:(?:{WEEKDAY}|{SHORT_WEEKDAY}\.?),? )?(?:the (?={ORDINAL}))?{DAY_NUMBER}"
_MORE_DAYS = rf"(?:(?:, |{THROUGH}){_BARE_DAY})*"
# A story that is so many days into a month means the next one by an early day.
_TURN_OF_MONTH = 10
# A date may lie so many days before the document's; otherwise it is after it.
_LOOK_BACK = {PAST: 320, UNKNOWN: 182, FUTURE: 45}
_BEFORE_A_MONTH = (
    "(?:in|of|since|until|till|by|from|to|through|during|for|before|after|between|and|or|early|late|mid|last|next"
    "|the|its|on)[ -]"
)


def month_number(word: str) -> int:
    return MONTHS[word.rstrip(".")]


def year_of_day(month: int, day: int, which: str | None, context: Context) -> int | None:
    """The year of a day that is given without one."""

    def by_date(today: Day) -> int:
        ahead = (date(2000, month, 1) - date(2000, today.month, 1)).days + day - today.day
        if which:
            return today.year + side_of(which) * (side_of(which) * ahead <= 0)
        return today.year - (ahead + _LOOK_BACK[context.direction]) // 366

    return complete_year(month, which, context, by_date)


def _starts_a_clause(context: Context) -> bool:
    """As in "said that May 5 was too late"."""
    return context.written.startswith("that ") and context.tag(-context.written.count(" ")) != "DT"


def _is_a_date(context: Context) -> bool:
    """Not "the 20 may leave", "will march 10 miles", "it may first need" or "in May 20 people left"."""
    if context.preceded_by("in ") and context.followed_by(f" {COUNTED}"):
        return False
    if context.preceded_by(r"on \d\d? ") or _starts_a_clause(context):
        return False
    has_year = re.search(r"\d{4}", context.written)
    return bool(has_year or not re.search(r"\b(may|march|mar|august|dec|sep)\b", context.written))


def _has_an_early_year(context: Context) -> bool:
    """Not "on 5 May, 300 people marched"."""
    return (
        _is_a_date(context)
        and not context.counts_something
        and not context.followed_by(" (?:of|were|[a-z]+ed)")
    )


@RULES.add(_MONTH_FIRST + _TAIL, MONTH_CUE, _is_a_date)
@RULES.add(_DAY_FIRST + _TAIL, MONTH_CUE, _is_a_date)
@RULES.add(_MONTH_FIRST + _EARLY_YEAR, r"\b\d{3}\b", _has_an_early_year)
@RULES.add(_DAY_FIRST + _EARLY_YEAR, r"\b\d{3}\b", _has_an_early_year)
def _day_of_month(found: Match, context: Context) -> Timex:
    month, day = month_number(found["month"]), whole(found["day"])
    if found["year"]:
        return Timex(day_value(year_of(found["year"], context), month, day))
    year = year_of_day(month, day, None if found["weekday"] else found["which"], context)
    if year and found["weekday"] and context.anchor is None:
        near = (day_in(candidate, month, day) for candidate in (year, year - 1, year + 1))
        year = next((each.year for each in near if each and each.weekday == WEEKDAYS[found["weekday"]]), year)
    return Timex(day_value(year, month, day))


@RULES.add(rf"{_BARE_DAY}(?:, (?P<year>{YEAR}))?", MONTH_CUE, lambda context: context.tag(1) != "NNS")
def _day_of_list(found: Match, context: Context) -> Timex | None:
    """A member of "March 3-5" or of "the 3rd, 4th and 5th of March" that has no month."""
    day, cased = _day_in(found[0].removesuffix(f", {found['year']}")), context.folded.cased
    before = context.preceded_by(
        rf"(?P<month>{MONTH}) (?P<days>{DAY_NUMBER}{_MORE_DAYS})(?:{THROUGH}|(?P<comma>, ))"
    )
    if before and (not before["comma"] or context.followed_by(f"{_MORE_DAYS}{THROUGH}{_BARE_DAY}")):
        if cased[before.start("month")].islower() or _day_in(before["days"]) >= day:
            return None
        month, latest = month_number(before["month"]), context.story.latest
        if found["year"]:
            return Timex(day_value(int(found["year"]), month, day))
        first = context.day_of(latest) if latest and latest.end > before.start() else None
        year, month = (first.year, first.month) if first else (year_of_day(month, day, None, context), month)
        return Timex(day_value(year, month, day))
    rest = context.followed_by(
        rf"{_MORE_DAYS}{THROUGH}(?P<last>(?=(?P<day>{_BARE_DAY}) (?:of )?(?P<month>{MONTH}))(?:\w+\.?,? )??{DATE})",
        LIST_SIGHT,
    )
    if not rest or found["year"] or cased[rest.start("month")].islower():
        return None
    is_turned = day >= _day_in(rest["day"])
    last = first_reading(RULES, rest["last"].removeprefix("the "), context)
    if last is None or (is_turned and found[0].isdigit()):
        return None
    end = shift(context.shared_with(rest.start("month"), first_day(last.value)), Unit.MONTH, -is_turned)
    month = (month_number(rest["month"]) - is_turned - 1) % 12 + 1
    return Timex(day_value(end.year, end.month, day) if end else day_value(None, month, day))


def _day_in(words: str) -> int:
    """Return the last day of the month that some words hold."""
    return whole(re.findall(rf"\b{DAY_NUMBER}\b", words)[-1])


@RULES.add(rf"({MONTH})(?:, | | of )({YEAR_PHRASE})", MONTH_CUE, _is_a_date)
@RULES.add(rf"({FULL_MONTH}) ([1-9]\d\d)", r"\b\d{3}\b", _has_an_early_year)
def _month_of_year(found: Match, context: Context) -> Timex:
    return Timex(f"{year_value(year_of(found[2], context))}-{month_number(found[1]):02}")


def _is_a_month(context: Context) -> bool:
    """Not a verb, an adjective or part of a name such as Theresa May or April Jones."""
    name = context.written.split()[-1]
    if _starts_a_clause(context):
        return False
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


def _is_a_short_month(context: Context) -> bool:
    """Not Jan Morris or Mar del Plata."""
    if context.written.split()[-1].islower():
        return False
    if context.written.endswith("."):
        return " " in context.written or bool(context.preceded_by(_BEFORE_A_MONTH))
    is_placed = " " in context.written or context.preceded_by("(?:in|since|until|early|late|mid)[ -]")
    is_listed = context.followed_by(rf"(?:(?:, |{THROUGH}){MONTH})+")
    return bool(is_listed or (is_placed and not context.followed_by(" del?|'s") and context.tag(1) != "NNP"))


@RULES.add(rf"(?:({WHICH}) )?({FULL_MONTH})", MONTH_CUE, _is_a_month)
@RULES.add(rf"(?:({DEICTIC}) )?(?!{FULL_MONTH})({MONTH})", MONTH_CUE, _is_a_short_month)
def _month(found: Match, context: Context) -> Timex:
    which, month = found[1], month_number(found[2])

    def by_date(today: Day) -> int:
        if which == "this" and not context.direction:
            return today.year
        steps = steps_to(month, today.month, 12, which, context.direction)
        # In March, February would have been called "last month".
        steps = -13 if which == "last" and month == today.month - 1 else steps
        # A month nearly a year away would have been given its "last" or "next".
        steps = -steps // 11 if abs(steps) == 11 and which in (None, "this") else steps
        return today.year + (today.month - 1 + steps) // 12

    return Timex(f"{year_value(complete_year(month, which, context, by_date))}-{month:02}")


def _is_a_day_alone(context: Context) -> bool:
    """Not "on the 5th floor", "by the 8th Army" or "on the first"."""
    words = context.written.lower()
    if context.followed_by(r"[ -](?:of|century)") or context.tag(1)[:2] in ("NN", "JJ", "CD", "HY"):
        return False
    if not words.startswith("the"):
        return True
    if words[4].isalpha():
        return whole(words[4:]) > 3 and bool(context.preceded_by("on "))
    leads = r"(?:on|until|till|since|by|(?:morning|afternoon|evening|night) of|\d\w\w (?:and|to)) "
    is_range = context.preceded_by("(?:from|between) ") and context.followed_by(rf"{THROUGH}the \d+\w\w[.,]")
    return bool(is_range or context.preceded_by(leads))


@RULES.add(
    rf"(?:{WEEKDAY},? )?the ({ORDINAL})",
    r"\d(?:st|nd|rd|th)|on the \S+(?:th|first|second|third)",
    _is_a_day_alone,
)
def _day_alone(found: Match, context: Context) -> Timex | None:
    day, start = whole(found[1]), context.current
    if not 1 <= day <= 31:
        return None
    if start is None or start.known > Unit.MONTH:
        return Timex(f"{year_value(start.year if start and start.known < Unit.DECADE else None)}-XX-{day:02}")
    if context.anchor is None:
        steps = context.direction if (day - start.day) * context.direction < 0 else 0
    else:
        steps = start.day - day >= _TURN_OF_MONTH
    month = shift(start, Unit.MONTH, steps) or start
    return Timex(day_value(month.year, month.month, day))
