"""Times that recur."""

from fractions import Fraction

from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import AMOUNT, BELOW_100, amount_of, whole
from annotator.tagging.times.periods import Unit, duration_value
from annotator.tagging.times.rules import Match, Rules, Timex, Type
from annotator.tagging.times.words import (
    DAY_PART,
    DAY_PARTS,
    FULL_MONTH,
    MONTHS,
    SEASON,
    SEASONS,
    UNIT,
    UNIT_CUE,
    UNITS,
    WEEKDAY,
    WEEKDAYS,
    any_of,
)

RULES = Rules()

_EVERY = "each|every"
_ADVERBS = {
    **{"hourly": "PT1H", "daily": "P1D", "nightly": "XXXX-XX-XXTNI", "weekly": "P1W", "fortnightly": "P2W"},
    **{"biweekly": "P2W", "monthly": "P1M", "quarterly": "P1Q", "yearly": "P1Y", "annually": "P1Y"},
    **{"semiannually": "P6M", "semi-annually": "P6M"},
}
_TIMES = rf"(?:once|twice|thrice|(?:\d{{1,4}}|{BELOW_100}|several) times)"


def _frequency(words: str | None) -> str:
    if words is None:
        return ""
    return {"once": "1X", "twice": "2X", "thrice": "3X", "several times": "XX"}.get(
        words
    ) or f"{whole(words)}X"


@RULES.add(rf"(?:({_TIMES}) )?({_EVERY}) (?:single |(other |second )|({AMOUNT}) )?({UNIT})", _EVERY)
def _every(found: Match, context: Context) -> Timex:
    amount = amount_of(found[4]) if found[4] else Fraction(2 if found[3] else 1)
    value = duration_value(amount, UNITS[found[5]])
    return Timex(value, Type.SET, quant=found[2].upper(), freq=_frequency(found[1]))


def _is_a_rate(context: Context) -> bool:
    """As in "$40 a month" and "300 barrels a day"."""
    if not context.written.lower().startswith(("a ", "an ")):
        return not context.preceded_by("(?:miles|kilomet(?:er|re)s|km|met(?:er|re)s|feet) ")
    follows_amount = context.preceded_by(
        r"(?:[$£€]?\d[\d,.]*|million|billion|hours|days|cents)(?: [a-z]+s)? "
    )
    return bool(follows_amount and not context.followed_by(" (?:after|before|ago|earlier|later)"))


@RULES.add(rf"(?:({_TIMES}) )?(?:(?:in )?an?|per) (hour|day|week|month|year)", UNIT_CUE, _is_a_rate)
def _rate(found: Match, context: Context) -> Timex | None:
    if (
        not found[1]
        and not found[0].startswith("per")
        and (found[0].startswith("in") or not _is_a_rate(context))
    ):
        return None
    return Timex(duration_value(Fraction(1), UNITS[found[2]]), Type.SET, freq=_frequency(found[1]))


def _says_how_often(context: Context) -> bool:
    """Not a newspaper, and not the kind of thing that a "quarterly dividend" is, like an annual report."""
    if context.written.lower() == "quarterly" and context.tag() == "JJ":
        return False
    is_name = context.written.istitle() and "NNP" in (context.tag(-1), context.tag(), context.tag(1))
    is_paper = context.tag(1) == "NNP" and context.tag(-1) in ("NNP", "JJ")
    return not is_name and not is_paper and context.tag() != "NN"


@RULES.add(
    rf"(?:({_TIMES})[ -])?({any_of(_ADVERBS)})",
    "(?:hour|dai|night|week|month|quarter|year|annual)ly",
    _says_how_often,
)
def _adverb(found: Match, context: Context) -> Timex:
    return Timex(_ADVERBS[found[2]], Type.SET, freq=_frequency(found[1]))


@RULES.add(rf"(?P<quant>{_EVERY}) (?P<day>{WEEKDAY})(?: (?P<part>{DAY_PART}))?", _EVERY)
@RULES.add(rf"(?P<day>{WEEKDAY})(?: (?P<part>{DAY_PART}))?s", "day")
@RULES.add(rf"(?P<quant>{_EVERY}) (?P<part>{DAY_PART})", _EVERY)
@RULES.add(r"(?P<part>morning|afternoon|evening)s", "ings|noons")
def _on_days(found: Match, context: Context) -> Timex:
    groups = found.groupdict()
    day = f"XXXX-WXX-{WEEKDAYS[found['day']]}" if "day" in groups else Unit.DAY.unknown
    part = f"T{DAY_PARTS[found['part']]}" if found["part"] else ""
    return Timex(day + part, Type.SET, quant=groups.get("quant", "").upper())


@RULES.add(
    rf"({_EVERY}) ({FULL_MONTH}|{SEASON}|weekend|weekday)", _EVERY, lambda context: context.tag() != "MD"
)
@RULES.add(
    r"()(weekend|weekday|summer|winter)s", "week|summers|winters", lambda context: context.written.islower()
)
def _in_each_year(found: Match, context: Context) -> Timex:
    name = found[2]
    weekly = "WXX-X" if name == "weekday" else "WXX-WE"
    part = f"{MONTHS[name]:02}" if name in MONTHS else SEASONS.get(name, weekly)
    return Timex(f"XXXX-{part}", Type.SET, quant=found[1].upper())
