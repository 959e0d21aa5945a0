"""Quarters and halves of a year, and the periods that a report of results compares."""

import re

from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import whole
from annotator.tagging.times.periods import Unit, shift, value_of, year_value
from annotator.tagging.times.rules import Match, Rules, Timex
from annotator.tagging.times.tense import FUTURE
from annotator.tagging.times.words import DIRECTIONS, YEAR, YEAR_PHRASE
from annotator.tagging.times.years import year_of

RULES = Rules()

_NTH = "first|second|third|fourth|1st|2nd|3rd|4th"
_FISCAL = "(?:(?:fiscal|financial)[ -])?"
_YEAR_AGO = "(?:year[ -](?:ago|earlier)|prior[ -]year)"
_SAME = "(?:(?:comparable|corresponding|same|like) )?"
_PERIOD = "quarter|period"
_REPORTED = re.compile(r"quarter|(?:six|nine)[ -]month|(?:fiscal|full|for the)[ -]year(?!-)|first half")
_PASSAGE = 400
_SPORT = r"\b(?:touchdowns?|scored|goals?|half-?time|quarterback|rebounds|yards?|kick-?off|coach)\b"


def _is_not_in_a_game(context: Context) -> bool:
    return not context.preceded_by(rf"{_SPORT}.*") and not context.followed_by(rf".*?{_SPORT}")


def _part_of_year(number: int, unit: Unit, found: Match, context: Context) -> Timex:
    groups = found.groupdict()
    parts = 12 // unit.months
    if words := groups.get("before") or groups.get("after"):
        year = year_of(words, context)
    elif (told := context.told()) and context.story.is_history:
        year = day.year if (day := context.day_of(told)) else None
    elif today := context.today:
        current = (today.month - 1) // unit.months + 1
        # "Will report a loss for the fourth quarter" looks ahead, but to the quarter just ended.
        ahead = (number - current) % parts
        is_due = ahead < parts - 1 or context.preceded_by("(?:by|until|in|during) ")
        is_ahead = ahead == 0 or (context.direction == FUTURE and is_due)
        year = today.year + (current - 1 + ahead - (0 if is_ahead else parts)) // parts
        year = (today.year if "fiscal" in found[0] else year) - bool(groups.get("ago"))
    else:
        year = None
    value = f"{year_value(year)}-{unit.name[0]}{number}"
    if unit is Unit.QUARTER and not (words or groups.get("ago")) and context.reported_quarter is None:
        context.reported_quarter = context.as_antecedent(value)
    return Timex(value)


_BEFORE = (
    rf"(?:(?:the )?(?:(?P<before>{YEAR}|(?:last|this|next) year)(?:'s)? |(?P<ago>{_YEAR_AGO}) )?){_FISCAL}"
)
_AFTER = rf"(?:(?: of| in|,)? {_FISCAL}(?P<after>{YEAR_PHRASE})| of the {_FISCAL}year)"


@RULES.add(rf"{_BEFORE}(?P<nth>{_NTH}|final)[ -]{_FISCAL}quarter{_AFTER}?", "quarter", _is_not_in_a_game)
@RULES.add(rf"the (?P<nth>last) quarter{_AFTER}", "quarter")
@RULES.add(
    rf"(?:(?P<before>{YEAR})[ -]?)?q(?P<nth>[1-4])(?: (?:of )?(?:fy ?)?(?P<after>{YEAR}|'\d\d))?", r"\d"
)
def _quarter(found: Match, context: Context) -> Timex:
    number = 4 if found["nth"] in ("final", "last") else whole(found["nth"])
    return _part_of_year(number, Unit.QUARTER, found, context)


@RULES.add(rf"{_BEFORE}(?P<nth>first|second|last|latter|1st|2nd)[ -]half{_AFTER}", "half")
@RULES.add(
    rf"{_BEFORE}(?P<nth>first|second)[ -]half",
    "half",
    lambda context: context.followed_by(" (?:profits?|earnings|results|sales|revenues?|loss|net)"),
)
@RULES.add(rf"h(?P<nth>[12]) (?P<after>{YEAR})", r"\d{4}")
def _half(found: Match, context: Context) -> Timex:
    return _part_of_year(1 if found["nth"] in ("first", "1st", "1") else 2, Unit.HALF, found, context)


def _is_about_a_quarter(context: Context) -> bool:
    """A report of results turns from its quarter to the nine months or the year, and back."""
    periods = _REPORTED.findall(context.folded.text, max(0, context.start - _PASSAGE), context.start)
    return context.reported_quarter is not None and (not periods or periods[-1] == "quarter")


def _reported(context: Context, years_back: int = 0) -> Timex:
    """The quarter that the story is about, or else the last complete one."""
    quarter = context.reported_quarter
    day = context.day_of(quarter) if quarter else shift(context.today, Unit.QUARTER, -1)
    if day is None and quarter:
        return Timex(quarter.value)
    return Timex(value_of(shift(day, Unit.YEAR, -years_back), Unit.QUARTER))


@RULES.add(rf"the (?:latest|most recent) {_FISCAL}(?:{_PERIOD})", _PERIOD)
@RULES.add(
    rf"(?:the|that) {_FISCAL}quarter",
    "quarter",
    lambda context: _is_not_in_a_game(context) and not context.followed_by("[ -](?:finals?|of|century|mile)"),
)
def _this_report(found: Match, context: Context) -> Timex:
    timex = _reported(context)
    context.reported_quarter = context.reported_quarter or context.as_antecedent(timex.value)
    return timex


@RULES.add(rf"(?:the )?{_SAME}{_YEAR_AGO} (?:{_PERIOD})", _PERIOD)
@RULES.add(rf"the {_SAME}(?:{_PERIOD}) (?:a year (?:ago|earlier)|(?:of )?last year)", _PERIOD)
def _a_year_before(found: Match, context: Context) -> Timex:
    if "quarter" in found[0] or _is_about_a_quarter(context):
        return _reported(context, 1)
    return Timex(value_of(shift(context.today, Unit.YEAR, -1), Unit.YEAR))


@RULES.add(rf"(?:a |one |the )?{_YEAR_AGO}", "year")
def _a_year_ago(found: Match, context: Context) -> Timex | None:
    """In a report of results this is the same quarter of the year before."""
    if found[0].startswith(("a ", "one ")) and context.reported_quarter is None:
        return None
    return _a_year_before(found, context)


@RULES.add(rf"the {_SAME}({YEAR}) (?:{_PERIOD})", _PERIOD)
def _same_quarter_of(found: Match, context: Context) -> Timex:
    quarter = context.reported_quarter
    return Timex(year_value(int(found[1])) + (quarter.value[4:] if quarter else ""))


@RULES.add(
    rf"(?:the )?(last|this|next|current|previous|prior|coming|preceding) {_FISCAL}quarter",
    "quarter",
    _is_not_in_a_game,
)
def _near_quarter(found: Match, context: Context) -> Timex:
    looks_back = found[1] in ("previous", "prior", "preceding")
    start = context.day_of(context.reported_quarter) if looks_back else context.today
    return Timex(value_of(shift(start, Unit.QUARTER, DIRECTIONS[found[1]]), Unit.QUARTER))
