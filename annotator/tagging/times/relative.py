"""Times that are counted from the document's date, as "last week" is, or from an earlier time."""

from datetime import date
from fractions import Fraction

from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import AMOUNT, amount_of
from annotator.tagging.times.periods import Unit, shift, value_of
from annotator.tagging.times.rules import Match, Rules, Timex
from annotator.tagging.times.tense import FUTURE, PAST
from annotator.tagging.times.words import CALENDAR_UNIT, DIRECTIONS, PLURAL_UNIT, UNIT, UNITS

RULES = Rules()

UNIT_CUE = "second|min|hour|hrs|day|night|week|month|quarter|year|yrs|decade|centur|millenni"
_FISCAL = "(?:(?:fiscal|financial|calendar|academic|school|tax) )?"


def _moved(day: date | None, unit: Unit, steps: int) -> Timex:
    return Timex(value_of(shift(day, unit, steps), unit))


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
def _from_today(found: Match, context: Context) -> Timex:
    unit = UNITS[found[2]]
    if unit is Unit.DAY and found[1] == "next":
        return _moved(context.day_of(context.antecedent(unit)), unit, 1)
    return _moved(context.today, unit, DIRECTIONS[found[1]])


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
    rf"(?:that same|that|the same|(?:the )?(?P<which>following|previous|prior|preceding)) {_FISCAL}(?P<unit>{CALENDAR_UNIT})",
    UNIT_CUE,
)
@RULES.add(r"the (?P<which>next) (?P<unit>day)", "day")
@RULES.add(
    rf"the (?P<unit>{CALENDAR_UNIT}) (?P<which>before|after)",
    UNIT_CUE,
    lambda context: context.followed_by(r"[.,;]|\Z"),
)
def _from_antecedent(found: Match, context: Context) -> Timex:
    unit = UNITS[found["unit"]]
    steps = (DIRECTIONS | {"before": -1, "after": 1}).get(found["which"], 0)
    return _moved(context.day_of(context.antecedent(unit)), unit, steps)


def _is_the_current_one(context: Context) -> bool:
    is_qualified = context.followed_by(" (?:of|after|before|when|that|he|she|they|it|i|we|the)|-[a-z]+")
    return not is_qualified and context.written[1:].islower()


@RULES.add(
    rf"the (?:full |whole |entire )?{_FISCAL}(day|week|month|year|decade|century)",
    UNIT_CUE,
    _is_the_current_one,
)
@RULES.add("the (new year)", "year")
def _current(found: Match, context: Context) -> Timex:
    if found[1] == "new year":
        return _moved(shift(context.today, Unit.MONTH, 9), Unit.YEAR, 0)
    return _moved(context.today, UNITS[found[1]], 0)


@RULES.add(r"(?:the )?(year|month)(?:'s |[ -])?end", UNIT_CUE)
def _end(found: Match, context: Context) -> Timex:
    return Timex(value_of(context.today, UNITS[found[1]]), mod="END")


@RULES.add(r"(?:(?:the )?(last|this past|this coming|this|next|past|coming)|the|(that)) weekend", "week")
def _weekend(found: Match, context: Context) -> Timex:
    today = context.day_of(context.antecedent(Unit.WEEK)) if found[2] else context.today
    if found[2]:
        steps = 0
    elif found[1] in (None, "this"):
        is_over = context.direction == PAST or (context.direction != FUTURE and not found[1])
        steps = -1 if is_over and today and today.isoweekday() < 6 else 0
    elif DIRECTIONS[found[1]] < 0:
        steps = -1
    else:
        steps = 1 if today and today.isoweekday() > 4 else 0
    return Timex(value_of(shift(today, Unit.WEEK, steps), Unit.WEEK) + "-WE")


@RULES.add(
    rf"(?:(?P<amount>{AMOUNT}) (?:(?:or|to) {AMOUNT} )?|(?={PLURAL_UNIT}))(?P<unit>{UNIT}|fortnight)(?P<half> and a half)?"
    r"(?P<about> or (?:so|two))? (?P<way>ago|earlier|later|from now|from today|hence|previously)",
    "ago|earlier|later|from now|from today|hence|previously",
    lambda context: not context.followed_by(" than|(?<=earlier) (?:this|in the)|(?<=later) this"),
)
def _offset(found: Match, context: Context) -> Timex:
    sign = -1 if found["way"] in ("ago", "earlier", "previously") else 1
    amount = amount_of(found["amount"]) if found["amount"] else None
    unit, each = (Unit.WEEK, 2) if found["unit"] == "fortnight" else (UNITS[found["unit"]], 1)
    is_anaphor = found["way"] in ("earlier", "later", "previously")
    if amount is None:
        vague = "PAST_REF" if sign < 0 else "FUTURE_REF"
        return Timex(min(max(unit, Unit.DAY), Unit.YEAR).unknown if is_anaphor else vague)
    amount = each * (amount + (Fraction(1, 2) if found["half"] else 0))
    precision = min(unit, Unit.YEAR)
    start = context.day_of(context.antecedent(precision)) if is_anaphor else context.today
    return Timex(
        value_of(shift(start, unit, sign * amount), precision), mod="APPROX" if found["about"] else ""
    )


@RULES.add(
    r"right now|now|currently|at present|presently|nowadays|these days|the present",
    "now|current|present|days",
    lambda context: (
        not context.followed_by(r" that|-\w+")
        and (context.written.lower() != "the present" or context.tag() == "NN")
    ),
)
@RULES.add(
    "the moment",
    "moment",
    lambda context: context.preceded_by("(?:at|for) ") and not context.followed_by(" (?:of|when)"),
)
@RULES.add(
    "current",
    "current",
    lambda context: context.tag() == "JJ" and not context.followed_by("[ -](?:accounts?|affairs|assets)"),
)
def _present(found: Match, context: Context) -> Timex:
    return Timex("PRESENT_REF")


@RULES.add("(?:more |most )?recently|lately|long ago", "recent|lately|ago")
@RULES.add("the (?:recent |distant )?past", "past", lambda context: context.tag() == "NN")
def _past(found: Match, context: Context) -> Timex:
    return Timex("PAST_REF")


@RULES.add(
    "the (?:(?:near|foreseeable|distant|immediate) )?future",
    "future",
    lambda context: not context.followed_by(" of"),
)
@RULES.add("future", "future", lambda context: context.preceded_by("in ") or context.tag() == "JJ")
@RULES.add(
    "soon|some ?day",
    "soon|day",
    lambda context: (
        not context.preceded_by("(?:as|too) ")
        and not context.followed_by(" after(?:wards?)?")
        and context.direction != PAST
    ),
)
@RULES.add("the (?:near|short) term", "term")
def _future(found: Match, context: Context) -> Timex:
    return Timex("FUTURE_REF")
