"""Times that are counted from the document's date, as "last week" is, or from an earlier time."""

from fractions import Fraction

from annotator.tagging.times.completing import side_of
from annotator.tagging.times.context import Context
from annotator.tagging.times.lengths import COMPOUND, PART, length_of, length_value
from annotator.tagging.times.numbers import AMOUNT, amount_of
from annotator.tagging.times.periods import Day, Unit, duration_value, shift, value_of
from annotator.tagging.times.rules import Match, Rules, Timex, Type, is_not_a_name
from annotator.tagging.times.story import Antecedent
from annotator.tagging.times.tense import FUTURE, PAST
from annotator.tagging.times.words import CALENDAR_UNIT, DIRECTIONS, MONTH, PLURAL_UNIT, UNIT_CUE, UNITS

RULES = Rules(is_not_a_name)

_BEYOND_THE_CALENDAR = 2 * Unit.MILLENNIUM.months - 1
_FISCAL = "(?:(?:fiscal|financial|calendar|academic|school|tax) )?"


def _is_a_stretch(context: Context) -> bool:
    """In "over the next year" the year is a length, and not the calendar's next one."""
    return bool(context.preceded_by("(?:over|for|within|in|spent) "))


def _moved(day: Day | None, unit: Unit, steps: int) -> Timex:
    return Timex(value_of(shift(day, unit, steps), unit))


def _from(start: Day | None, unit: Unit, steps: int, context: Context) -> Timex:
    """What will happen "this week" is, on a Sunday, in the next ISO week."""
    is_coming = (
        unit is Unit.WEEK and not steps and start and start.weekday == 7 and context.direction == FUTURE
    )
    return _moved(start, unit, steps + bool(is_coming))


@RULES.add(
    rf"(last|this past|this coming|this|next) {_FISCAL}({CALENDAR_UNIT})",
    UNIT_CUE,
    lambda context: not context.written.lower().endswith("last day"),
)
@RULES.add(rf"the (current|present|coming|upcoming) {_FISCAL}({CALENDAR_UNIT})", UNIT_CUE)
@RULES.add(
    r"the (last|next) (?:(?:fiscal|financial) (?=year)|(?=century|millennium))(year|century|millennium)",
    UNIT_CUE,
)
def _from_today(found: Match, context: Context) -> Timex | None:
    unit = UNITS[found[2]]
    if unit is Unit.CENTURY and context.preceded_by("(?:over|for|within) ") and found[0].startswith("the"):
        return None
    if unit is Unit.DAY and found[1] == "next":
        return _moved(context.day_of(context.antecedent(unit)), unit, 1)
    is_told = (
        found[1] == "this" and context.direction == PAST and context.preceded_by("(?:in|during|of|from|on) ")
    )
    start = context.current if is_told and context.story.is_history else context.counted_from(found[1], unit)
    return _from(start, unit, DIRECTIONS[found[1]], context)


@RULES.add(rf"the (?:(?:latest|most recent) {_FISCAL}(year|month|week))", UNIT_CUE)
def _latest(found: Match, context: Context) -> Timex:
    return _moved(context.today, UNITS[found[1]], -1)


@RULES.add(
    rf"the (?P<unit>{CALENDAR_UNIT}) (?P<which>before last|after next)",
    UNIT_CUE,
    lambda context: not context.followed_by(r" (?:\w+day|week|month|year)"),
)
def _two_away(found: Match, context: Context) -> Timex:
    return _moved(context.today, UNITS[found["unit"]], 2 if found["which"] == "after next" else -2)


@RULES.add(
    rf"(?:that same|that|the same|(?:the )?(?P<which>following|previous|prior|preceding)) "
    rf"{_FISCAL}(?P<unit>{CALENDAR_UNIT})",
    UNIT_CUE,
)
@RULES.add(r"the (?P<which>next) (?P<unit>day|week|month|year|decade)", UNIT_CUE)
@RULES.add(
    rf"the (?P<unit>{CALENDAR_UNIT}) (?P<which>before|after)",
    UNIT_CUE,
    lambda context: context.followed_by(r"[.,;]|\Z"),
)
def _from_antecedent(found: Match, context: Context) -> Timex | None:
    unit = UNITS[found["unit"]]
    is_told = context.direction == PAST or context.story.is_history
    if found["which"] == "next" and unit is not Unit.DAY and (not is_told or _is_a_stretch(context)):
        return None
    steps = (DIRECTIONS | {"before": -1, "after": 1}).get(found["which"], 0)
    return _moved(context.day_of(context.antecedent(unit)), unit, steps)


def _is_the_current_one(context: Context) -> bool:
    is_qualified = context.followed_by(
        " (?:of|after|before|following|leading|when|that|he|she|they|it|i|we|the)|-[a-z]+"
    )
    is_part = context.preceded_by("(?:end|start|rest|middle|beginning) of ") and not context.followed_by(
        " (?:of|after|before)"
    )
    return bool(is_part or not is_qualified) and context.written[1:].islower()


@RULES.add(
    rf"the (?:full |whole |entire )?{_FISCAL}(day|week|month|year|decade|century)",
    UNIT_CUE,
    _is_the_current_one,
)
@RULES.add("the (new year)", "year")
def _current(found: Match, context: Context) -> Timex:
    if context.followed_by(f" (?:end(?:ed|ing)|to {MONTH})"):
        return Timex(duration_value(Fraction(1), UNITS.get(found[1], Unit.YEAR)), Type.DURATION)
    start = context.current
    if found[1] == "new year":
        return _moved(shift(start, Unit.MONTH, 9), Unit.YEAR, 0)
    is_over = found[1] == "week" and start and start.weekday == 1 and context.direction == PAST
    return _from(start, UNITS[found[1]], -bool(is_over and context.anchor is None), context)


@RULES.add("mid-?(year|month|week)", UNIT_CUE)
def _middle(found: Match, context: Context) -> Timex:
    return Timex(value_of(context.current, UNITS[found[1]]), mod="MID")


@RULES.add(r"(?:the )?(year|month)(?:'s |[ -])?end", UNIT_CUE)
def _end(found: Match, context: Context) -> Timex:
    unit, steps = UNITS[found[1]], -1 if context.preceded_by("since ") else 0
    return Timex(value_of(shift(context.current, unit, steps), unit), mod="END")


@RULES.add(
    r"(?:(?:the )?(last|this past|this coming|this|next|past|coming)|the|(that|the (?:following|previous))) weekend",
    "week",
    lambda context: not context.followed_by(" (?:of|before|after)"),
)
def _weekend(found: Match, context: Context) -> Timex:
    is_told = not found[1] and context.story.is_history and context.told()
    today = context.day_of(context.antecedent(Unit.WEEK)) if found[2] or is_told else context.today
    if found[2] or is_told:
        steps = side_of(found[2]) * (found[2] != "the following" or bool(today and today.weekday > 4))
    elif found[1] in (None, "this"):
        is_over = context.direction == PAST or (context.direction != FUTURE and not found[1])
        steps = -1 if is_over and today and today.weekday < 6 else 0
    elif DIRECTIONS[found[1]] < 0:
        steps = -1
    else:
        steps = 1 if today and today.weekday > 4 else 0
    return Timex(value_of(shift(today, Unit.WEEK, steps), Unit.WEEK) + "-WE")


def _compared_month(context: Context) -> Antecedent | None:
    """The month of "prices rose in May from a year earlier"."""
    month = context.antecedent(Unit.MONTH)
    if not month or month.precision is not Unit.MONTH or not context.preceded_by("(?:from|than|with|on) "):
        return None
    return None if ". " in context.folded.text[month.end : context.start] else month


@RULES.add(
    rf"(?:(?P<low>{AMOUNT}) (?:or|to) )?(?P<length>{COMPOUND}|{PART}|{PLURAL_UNIT})"
    r"(?P<about> or (?:so|two))? (?P<way>ago|earlier|later|from now|from today|hence|previously|afterwards?)",
    "ago|earlier|later|from now|from today|hence|previously|afterward",
    lambda context: not context.followed_by(" than|(?<=earlier) in the| this (?:week|month|year)"),
)
def _offset(found: Match, context: Context) -> Timex | None:
    if not (length := length_of(found["length"])):
        return None
    if found["low"]:
        length = [(amount_of(found["low"]), length[0][1])]
    sign = -1 if found["way"] in ("ago", "earlier", "previously") else 1
    is_anaphor = found["way"].startswith(("earlier", "later", "previously", "after"))
    (amount, unit), precision = length[0], min(length[-1][1], Unit.YEAR)
    if is_anaphor and (amount is None or unit < Unit.DAY):
        return Timex(length_value(length), Type.DURATION)
    if amount is None or amount * unit.months > _BEYOND_THE_CALENDAR:
        return Timex("PAST_REF" if sign < 0 else "FUTURE_REF")
    if length == [(Fraction(1), Unit.YEAR)] and sign < 0 and (month := _compared_month(context)):
        return Timex(value_of(shift(context.day_of(month), unit, -1), Unit.MONTH))
    is_told = is_anaphor or (context.story.is_history and context.story.direction == PAST)
    day = context.day_of(context.antecedent(min(unit, Unit.YEAR))) if is_told else context.today
    for count, step in length:
        day = shift(day, step, count and sign * count)
    if unit < Unit.DAY:
        return Timex(f"{value_of(day, unit)}TXX:XX", Type.TIME)
    return Timex(value_of(day, precision), mod="APPROX" if found["about"] else "")
