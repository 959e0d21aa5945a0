"""Times of day, by the clock or by name. A time zone is part of the extent, but not of the value."""

import re

from annotator.tagging.times import days, holidays, numeric, relative, weekdays
from annotator.tagging.times.context import Context
from annotator.tagging.times.hours import (
    BARE_HOUR,
    CLOCK,
    CLOCK_CUE,
    HOUR,
    MERIDIEM,
    SMALL_HOURS,
    clock_value,
)
from annotator.tagging.times.numbers import ORDINAL, whole
from annotator.tagging.times.periods import Unit, first_day, shift, value_of
from annotator.tagging.times.place import SIGHT
from annotator.tagging.times.rules import Match, Rules, Timex, Type, first_reading
from annotator.tagging.times.tense import FUTURE
from annotator.tagging.times.words import DAY, DAY_PART, DAY_PARTS, THROUGH, WHICH, YEAR, ZONE

RULES = Rules()

_NEARBY = 25
_PART_CUE = "morning|noon|evening|night|lunchtime"
_DAY = rf"(?:{DAY}|\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?/\d\d?|{WHICH} day)"
_DAY_OR_PART = rf"(?P<day>{_DAY}(?: {DAY_PART})?|tonight|{WHICH} {DAY_PART})"
_TAIL = rf"(?: ?{ZONE})?(?P<part> (?:in the|at) {DAY_PART})?"
_FOLLOWING_DAY = (
    rf"(?:{THROUGH}[\d:.]+ ?{MERIDIEM}?)?(?: [a-z]+ time)?(?: \([^()]*\))?\)?,?"
    rf"(?: on)?(?: the {DAY_PART} of)? ({_DAY})"
)
_ON_A_PART = rf" on (?:{DAY} {DAY_PART}|the {DAY_PART}(?= of))"
_AT = "(?:at|by|until|till|from|before|after|around|about|between) "
_APPOINTED = "meet see start begin arrive leave depart come wake call return resume land sail".split()


def _day_named(words: str, context: Context) -> str:
    """Return the value of the day that some words name. They may end in a part of it."""
    which, _, part = words.replace("tonight", "this night").rpartition(" ")
    if part in DAY_PARTS:
        words = f"{which} day" if re.fullmatch(WHICH, which) else which
    words = {"this day": "today", "last day": "yesterday"}.get(words, words)
    modules = (holidays, numeric, days, weekdays, relative)
    timex = first_reading((rule for module in modules for rule in module.RULES), words, context)
    return timex.value if timex and timex.value.count("-") == 2 else Unit.DAY.unknown


def _day_around(context: Context) -> str:
    """The day of a time that names none: one that follows at once or stood just before, or else the document's."""
    following = context.followed_by(_FOLLOWING_DAY, 2 * SIGHT)
    if following and not context.is_directed:
        value = _day_named(following[1], context)
        day = context.shared_with(following.start(1), first_day(value))
        return value_of(day, Unit.DAY) if day else value
    earlier = context.antecedent(Unit.DAY)
    if earlier and (context.start - earlier.end < _NEARBY or context.direction or context.told()):
        day = context.day_of(earlier)
        return earlier.value.partition("T")[0] if earlier.precision is Unit.DAY else value_of(day, Unit.DAY)
    return value_of(context.today, Unit.DAY)


def _is_a_clock_time(context: Context) -> bool:
    """Not a score, a verse, a runner's time or a radio station."""
    has_more = any(letter.isalpha() for letter in context.written) or " " in context.written
    is_placed = context.preceded_by(rf"{_AT}|\d:\d\d{THROUGH}")
    return bool(has_more or is_placed) and not context.followed_by(" (?:radio|stations?)")


def _is_a_bare_hour(context: Context) -> bool:
    """As in "at 10 last night" and "we meet at nine", but not "shares closed at 10 yesterday"."""
    words = context.written.lower().removesuffix(" at night")
    if re.search(DAY_PART, context.written.lower()) or context.followed_by(_ON_A_PART):
        return bool(" at " in words or " in the " in words or context.preceded_by(_AT))
    is_at = " at " in words or context.preceded_by("at ")
    is_complete = context.followed_by(r"[.,;!?](?!\d)\W*\w*|\Z| (?:on|sharp|and [a-z]+)")
    return bool(is_at and is_complete and (verb := context.verb) and verb.lemma in _APPOINTED)


@RULES.add(rf"({HOUR})(?:[:.]([0-5]\d))?", r"[ap]\.?m\b")
def _start_of_range(found: Match, context: Context) -> Timex | None:
    """The "9" of "9 to 11 a.m."."""
    if not (last := context.followed_by(rf"{THROUGH}({HOUR})(?:[:.]\d\d)? ?({MERIDIEM})")):
        return None
    hour = whole(found[1]) % 12
    is_afternoon = last[2].startswith("p") == (hour <= whole(last[1]) % 12)
    return Timex(f"{_day_around(context)}T{hour + 12 * is_afternoon:02}:{int(found[2] or 0):02}", Type.TIME)


@RULES.add(rf"(?P<clock>{CLOCK}){_TAIL}(?:,? {_DAY_OR_PART})?", CLOCK_CUE, _is_a_clock_time)
@RULES.add(rf"{_DAY_OR_PART},? (?:at |@ ?)?(?P<clock>{CLOCK}){_TAIL}", CLOCK_CUE, _is_a_clock_time)
@RULES.add(
    rf"(?P<clock>{BARE_HOUR}|0\d[0-5]\d){_TAIL}(?: {_DAY_OR_PART})?",
    rf"at (?:\d|{HOUR})|{_PART_CUE}",
    _is_a_bare_hour,
)
@RULES.add(rf"{_DAY_OR_PART} at (?P<clock>{BARE_HOUR}){_TAIL}", rf"at {HOUR}\b", _is_a_bare_hour)
def _clock(found: Match, context: Context) -> Timex | None:
    is_figure = re.fullmatch(rf"[1-9][\d.]+ hours|{BARE_HOUR}", found[0]) and ":" not in found[0]
    if is_figure and not context.preceded_by(r"(?:at|by|until|from|around) |\d{4}(?: hours)? (?:to|and) "):
        return None
    day_words, later = found["day"] or "", context.followed_by(_ON_A_PART)
    part = re.search(f"{DAY_PART}$", found["part"] or day_words or (later[0] if later else ""))
    if (clock := clock_value(found["clock"], part[0] if part else "")) is None:
        return None
    day = _day_named(day_words, context) if day_words else _day_around(context)
    if day_words.endswith("night") and int(clock[:2]) < SMALL_HOURS and "X" not in day:
        day = value_of(shift(first_day(day), Unit.DAY, 1), Unit.DAY)
    return Timex(f"{day}T{clock}", Type.TIME)


@RULES.add(
    rf"({YEAR}-\d\d-\d\d)[t ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d| {ZONE})?",
    r"\d{4}",
)
def _iso(found: Match, context: Context) -> Timex:
    clock = ":".join(f"{int(part):02}" for part in found.groups()[1:] if part)
    return Timex(f"{_day_named(found[1], context)}T{clock}", Type.TIME)


@RULES.add(
    rf"(?P<day>(?:{DAY}|christmas|{WHICH}) (?P<part>{DAY_PART}))",
    _PART_CUE,
    lambda context: not (context.written.istitle() and context.followed_by(" (?:live|football|fever)")),
)
@RULES.add(
    rf"the (?:(?:early|late) )?(?P<part>{DAY_PART})(?: hours)? of (?P<day>{_DAY}|the {ORDINAL})", _PART_CUE
)
@RULES.add(rf"the (?P<part>early) hours of (?P<day>{DAY}|this morning)(?: morning)?", "hours")
@RULES.add(r"(?P<day>to(?P<part>night))", _PART_CUE)
def _part_of_day(found: Match, context: Context) -> Timex:
    return Timex(f"{_day_named(found['day'], context)}T{DAY_PARTS.get(found['part'], 'MO')}", Type.TIME)


def _is_some_part(context: Context) -> bool:
    """Not "the morning paper"."""
    is_placed = context.preceded_by("(?:in|during|through|throughout|into|early|late|mid)[ -]")
    is_at_night = context.written == "night" and context.preceded_by("at ")
    return bool(is_placed or is_at_night) and context.tag(1)[:2] != "NN"


@RULES.add(rf"(?:the )?({DAY_PART})", _PART_CUE, _is_some_part)
def _part_of_some_day(found: Match, context: Context) -> Timex:
    day = Unit.DAY.unknown if context.preceded_by("at ") else _day_around(context)
    return Timex(f"{day}T{DAY_PARTS[found[1]]}", Type.TIME)


@RULES.add(
    "overnight",
    "night",
    lambda context: not context.followed_by(" (?:rates?|loans?|lending|success|sensation)"),
)
def _overnight(found: Match, context: Context) -> Timex:
    night = shift(context.current, Unit.DAY, 0 if context.direction == FUTURE else -1)
    return Timex(f"{value_of(night, Unit.DAY)}TNI", Type.TIME)
