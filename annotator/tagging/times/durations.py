"""Lengths of time."""

from fractions import Fraction

from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import AMOUNT, NUMBER, amount_of
from annotator.tagging.times.periods import Unit, duration_value
from annotator.tagging.times.relative import UNIT_CUE
from annotator.tagging.times.rules import Match, Rules, Timex, Type
from annotator.tagging.times.words import CALENDAR_UNIT, PLURAL_UNIT, UNIT, UNITS

RULES = Rules()

_PLACED = "(?:(?:the )?(?:past|last|next|first|final|previous|coming|latest|following|preceding|prior) |the )"
_KIND = "(?:more|full|straight|consecutive|successive|additional|extra|further|long|business|trading|working|calendar)"


def _is_a_length(context: Context) -> bool:
    """Not an age, a fraction, or the ordinal of "a second attempt"."""
    words = context.written.lower()
    if context.followed_by("[ -](?:olds?|of age)") or context.preceded_by("aged? "):
        return False
    if words.endswith("second") and "-" not in words:
        return context.tag() == "NN" and context.tag(1)[:2] not in ("NN", "JJ")
    if words.endswith(("quarter", "quarters")):
        return (
            not context.followed_by("[ -](?:of|point|percent|million|mile)")
            and words.endswith("s")
            and "-" not in words
        )
    return True


def _duration(amount: Fraction | None, unit: Unit) -> Timex:
    return Timex(duration_value(amount, unit), Type.DURATION)


@RULES.add(
    rf"{_PLACED}?(?:an? (?:additional|extra|further) |another )?(?P<amount>{AMOUNT})"
    rf"(?:(?: ?- ?|-? to | or )(?P<upper>{NUMBER}))?(?: {_KIND})?[ -](?P<unit>{UNIT})(?P<half> and a half)?(?:-long)?",
    UNIT_CUE,
    _is_a_length,
)
def _counted(found: Match, context: Context) -> Timex | None:
    amount, unit = amount_of(found["amount"]), UNITS[found["unit"]]
    if found["upper"] and not (amount and amount < (amount_of(found["upper"]) or 0) <= 6 * amount):
        return None
    if amount is None or found["upper"]:
        return _duration(None, unit)
    return _duration(amount + (Fraction(1, 2) if found["half"] else 0), unit)


@RULES.add(rf"({NUMBER}) (years?),? (?:and )?({NUMBER}) (months?)", "month")
@RULES.add(rf"({NUMBER}) (hours?),? (?:and )?({NUMBER}) (minutes?)", "min")
@RULES.add(rf"({NUMBER}) (minutes?),? (?:and )?({NUMBER}) (seconds?)", "min")
def _in_two_units(found: Match, context: Context) -> Timex:
    unit, (large, small) = UNITS[found[2]], (amount_of(found[at]) or Fraction(0) for at in (1, 3))
    return _duration(large + small / (12 if unit is Unit.YEAR else 60), unit)


@RULES.add(
    rf"the (?:past|last|next) (hour|{CALENDAR_UNIT})",
    UNIT_CUE,
    lambda context: not context.followed_by(" of"),
)
@RULES.add(rf"(?:an? )?(hour|{CALENDAR_UNIT})-?long", "long")
def _one(found: Match, context: Context) -> Timex:
    return _duration(Fraction(1), UNITS[found[1]])


@RULES.add(r"(?:a |the )?(half|quarter)[ -](hour|day|year|decade|century)", "half|quarter")
def _part(found: Match, context: Context) -> Timex:
    return _duration(amount_of(found[1]), UNITS[found[2]])


@RULES.add("(?:a|the (?:past|last|next)) fortnight", "night")
def _fortnight(found: Match, context: Context) -> Timex:
    return _duration(Fraction(2), Unit.WEEK)


def _is_some_time(context: Context) -> bool:
    """A bare plural is a length in "for years" and "weeks of talks", but not in "his school days"."""
    if (
        context.written.lower().endswith(("quarters", "seconds", "nights"))
        or not context.written[1:].islower()
    ):
        return False
    previous = context.tag(-1)
    return _is_a_length(context) and not previous.startswith(("NN", "JJ", "PRP$", "POS", "DT", "CD", "HYPH"))


@RULES.add(rf"(?:the )?(?:recent|coming|past|last|next|first|early(?= hours)) ({PLURAL_UNIT})", UNIT_CUE)
@RULES.add(
    rf"the ({PLURAL_UNIT})(?: ahead| to come)?",
    UNIT_CUE,
    lambda context: "quarters" not in context.written and not context.followed_by(" (?:of|when)"),
)
@RULES.add(rf"({PLURAL_UNIT})(?:-long)?", UNIT_CUE, _is_some_time)
def _uncounted(found: Match, context: Context) -> Timex:
    return _duration(None, UNITS[found[1]])
