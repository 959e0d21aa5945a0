"""The times of case reports: how often a dose is given, and the time around an operation or a birth."""

from annotator.tagging.times.context import Context
from annotator.tagging.times.lengths import length_of
from annotator.tagging.times.periods import Unit, duration_value
from annotator.tagging.times.rules import Match, Rules, Timex, Type
from annotator.tagging.times.words import UNIT

RULES = Rules()

_DOSINGS = {
    **dict.fromkeys(["qd", "od"], Timex("P1D", Type.SET, freq="1X")),
    **dict.fromkeys(["bid", "bd", "bds"], Timex("P1D", Type.SET, freq="2X")),
    **dict.fromkeys(["tid", "tds"], Timex("P1D", Type.SET, freq="3X")),
    **dict.fromkeys(["qid", "qds"], Timex("P1D", Type.SET, freq="4X")),
    "qod": Timex("P2D", Type.SET, quant="EVERY"),
    "qam": Timex("XXXX-XX-XXTMO", Type.SET, quant="EVERY"),
    "qpm": Timex("XXXX-XX-XXTEV", Type.SET, quant="EVERY"),
    "qhs": Timex("XXXX-XX-XXTNI", Type.SET, quant="EVERY"),
}
_DOSING = "|".join(
    sorted((*_DOSINGS, *(r"\.".join(name) + r"\.?" for name in _DOSINGS)), key=len, reverse=True)
)
_DOSE = (
    r"[\d.]*(?:mg|mcg|[µμ]g|g|ml|iu|units?|tab(?:let)?s?|capsules?|drops?|puffs?|po|iv|sc|im|orally)"
    r"(?:/\w+)?\)?,? \(?"
)
_SIDES = {"pre": "BEFORE", "ante": "BEFORE", "post": "AFTER", "peri": "APPROX", "intra": "", "neo": "AFTER"}


def _is_a_dosing(context: Context) -> bool:
    """Not a takeover bid, even in a headline's capitals."""
    previous = context.token(-1)
    is_marked = context.written == "BID" and not (previous and previous.text.isupper())
    return (
        is_marked
        or context.written.lower() in ("tid", "qid", "qd", "qod", "qhs")
        or context.written.count(".") > 2
        or bool(context.preceded_by(_DOSE))
    )


@RULES.add(_DOSING, rf"\b(?:{_DOSING})(?!\w)", _is_a_dosing)
def _dosing(found: Match, context: Context) -> Timex:
    return _DOSINGS[found[0].replace(".", "")]


@RULES.add(rf"q\.? ?(\d\d?)(?:-\d\d?)?[ -]({UNIT})", r"\bq\.? ?\d")
@RULES.add(r"(\d\d?)[ -](hour|week|month)ly", r"\d[ -]\w+ly")
def _interval(found: Match, context: Context) -> Timex:
    return Timex(duration_value(*length_of(f"{found[1]} {found[2]}")[0]), Type.SET, quant="EVERY")


@RULES.add(
    rf"(?:the (?:(?:early|immediate|late) )?(?=\S+ ?\w* (?:period|days)))?({'|'.join(_SIDES)})[ -]?"
    r"(?:op(?:erative(?:ly)?)?|partum|natally|natal(?= period))(?: (?:period|days))?",
    r"(?:pre|post|peri|intra)[ -]?op|partum|natal",
)
def _around_event(found: Match, context: Context) -> Timex:
    return Timex(Unit.DAY.unknown, mod=_SIDES[found[1]])
