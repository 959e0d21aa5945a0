"""Lengths of time."""

import re
from dataclasses import replace
from fractions import Fraction

from annotator.tagging.times.context import Context
from annotator.tagging.times.lengths import COMPOUND, PART, length_of, length_value
from annotator.tagging.times.numbers import NUMBER, amount_of
from annotator.tagging.times.periods import Unit, duration_value
from annotator.tagging.times.rules import Match, Rules, Timex, Type, is_not_a_name
from annotator.tagging.times.words import CALENDAR_UNIT, PLURAL_UNIT, UNIT, UNIT_CUE, UNITS, YEAR

RULES = Rules(is_not_a_name)

_PLACED = (
    "(?:(?:the )?(?:past|last|next|first|final|previous|coming|latest) "
    "|the (?:(?:following|preceding|prior|initial) )?)"
)
_LEAD = rf"{_PLACED}?(?:an? (?:additional|extra|further) |another )?"
_AGED = "olds?|older|younger|of age|man|woman|boy|girl|(?:fe)?male|lady|child|infant|baby|patient"


def _is_a_length(context: Context) -> bool:
    """Not an age, a fraction, or the ordinal of "a second attempt"."""
    words = context.written.lower()
    if context.followed_by(f"[ -](?:{_AGED})") or context.preceded_by("aged? (?:of )?"):
        return False
    if "," in words and context.followed_by(rf" (?:an?|per|each) {UNIT}"):
        return False
    if re.match(rf"an? {PLURAL_UNIT}\b", words):
        return False
    if words.startswith("last ") and context.preceded_by("(?:will|would|could|should|may|might|can|to|not) "):
        return False
    if re.search(rf"\b{YEAR} year$", words):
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


@RULES.add(rf"{_LEAD}(?P<length>{PART})(?:-long)?", UNIT_CUE, _is_a_length)
@RULES.add(
    rf"{_LEAD}(?P<length>{COMPOUND})", rf"(?:{UNIT_CUE})s?,? (?:\S+ ){{1,4}}(?:{UNIT_CUE})", _is_a_length
)
@RULES.add(rf"x ?(?P<length>{PART})", r"\bx ?\d", lambda context: not context.preceded_by(r"\d+ "))
@RULES.add(r"(?:a |the )?(?P<length>(?:half|quarter)[ -](?:hour|day|year|decade|century))", "half|quarter")
@RULES.add("the (?:past|last|next) (?P<length>fortnight)", "night")
def _counted(found: Match, context: Context) -> Timex | None:
    return Timex(length_value(length), Type.DURATION) if (length := length_of(found["length"])) else None


@RULES.add(
    rf"{_LEAD}(?P<low>{NUMBER})(?:(?: ?- ?|-? to | or )(?P<length>{PART})|(?:\+|-plus)[ -](?P<unit>{UNIT}))",
    UNIT_CUE,
    _is_a_length,
)
def _at_least(found: Match, context: Context) -> Timex | None:
    low = amount_of(found["low"])
    (high, unit), *_ = length_of(found["length"] or found["unit"])
    if found["length"] and not (low and high and low < high <= 6 * low):
        return None
    return replace(_duration(low, unit), mod="EQUAL_OR_MORE")


@RULES.add(
    rf"the (?:past|last|next) (hour|{CALENDAR_UNIT})( and a half)?",
    UNIT_CUE,
    lambda context: not context.followed_by(" of"),
)
@RULES.add("all (day|week|month|year)()", UNIT_CUE)
@RULES.add(rf"(?:an? )?(hour|{CALENDAR_UNIT})()-?long", "long")
def _one(found: Match, context: Context) -> Timex:
    return _duration(Fraction(3, 2) if found[2] else Fraction(1), UNITS[found[1]])


@RULES.add("all night", "night")
def _one_night(found: Match, context: Context) -> Timex:
    """A night counts as a day, as it does in "three nights"."""
    return _duration(Fraction(1), UNITS["nights"])


@RULES.add(
    "a (?:little |long |short )?while|(?:quite )?some time|a long time",
    "while|time",
    lambda context: context.preceded_by("(?:for|after|in) ") and not context.followed_by(" ago"),
)
def _some_while(found: Match, context: Context) -> Timex:
    return Timex("PXX", Type.DURATION)


def _is_some_time(context: Context) -> bool:
    """A bare plural is a length in "for years" and "weeks of talks", but not in "his school days"."""
    if (
        context.written.lower().endswith(("quarters", "seconds", "nights"))
        or not context.written[1:].islower()
    ):
        return False
    previous = context.tag(-1)
    return _is_a_length(context) and not previous.startswith(("NN", "JJ", "PRP$", "POS", "DT", "CD", "HYPH"))


@RULES.add(
    rf"(?:the )?(?:recent|coming|past|last|next|first|final|previous|earlier|following|early) ({PLURAL_UNIT})",
    UNIT_CUE,
)
@RULES.add(
    rf"the ({PLURAL_UNIT})(?: ahead| to come)?",
    UNIT_CUE,
    lambda context: (
        "quarters" not in context.written and not context.followed_by(rf" (?:of|when|{YEAR})|-(?:old|long)")
    ),
)
@RULES.add(rf"({PLURAL_UNIT})-(?:old|long)", UNIT_CUE, lambda context: not context.preceded_by(r"\w+-|\d+ "))
@RULES.add(rf"({PLURAL_UNIT})long", "long")
@RULES.add(f"({PLURAL_UNIT})", UNIT_CUE, _is_some_time)
def _uncounted(found: Match, context: Context) -> Timex:
    return _duration(None, UNITS[found[1]])
