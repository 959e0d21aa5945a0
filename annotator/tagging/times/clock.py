"""Times of day, by the clock or by name. A time zone is part of the extent, but not of the value."""

import re

from annotator.tagging.times import days, holidays, numeric, relative, weekdays
from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import BELOW_100, ORDINAL, whole
from annotator.tagging.times.periods import Unit, first_day, shift, value_of
from annotator.tagging.times.rules import Match, Rules, Timex, Type, first_reading
from annotator.tagging.times.tense import FUTURE, clause_of
from annotator.tagging.times.words import DAY, DAY_PART, DAY_PARTS, THROUGH, WHICH, YEAR, ZONE

RULES = Rules()

_NEARBY = 25
_PART_CUE = "morning|noon|evening|night|lunchtime"
_MERIDIEM = r"(?:[ap]\.m\b\.?|[ap]m)"
_HOUR = r"(?:1[0-2]|0?[1-9]|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_LOOSE = rf"{_HOUR}(?:[:.]\d\d(?::[0-5]\d)?|[ -]{BELOW_100})?"
"""These words are a time of day only by what stands around them."""
_CLOCK = (
    rf"(?:(?:(?:half|(?:a )?quarter|(?:{BELOW_100}|\d\d?) minutes) (?:past|to)|(?:five|ten|twenty(?:[ -]five)?) past) "
    rf"(?:noon|midnight|{_HOUR}(?: ?{_MERIDIEM}| o'clock)?)"
    rf"|(?:(?:12(?:[:.]00)?|twelve)(?: o'clock)? )?(?:noon|mid-?day|midnight)|{_LOOSE}(?: ?{_MERIDIEM}| o'clock)"
    rf"|\d\d[:.]?\d\d(?: hours| ?(?={ZONE}\b))|\d\d?:\d\d(?::[0-5]\d)?)"
)
_CLOCK_CUE = r"\d[:.]?\d\d (?:hours|[a-z]{2,4}\b|local|eastern)|\d:\d|noon|mid-?day|midnight|clock|[\d ][ap]\.?m\b|past |(?:quarter|minutes) to"
_PIECES = re.compile(
    r"(?:(?:a )?(?P<lead>.+?)(?: minutes)? (?P<way>past|to) )?(?P<hour>\d\d?|[a-z]+(?:-day)?)"
    rf"(?:[:. -]?(?P<minute>\d\d|{BELOW_100}))?(?::(?P<second>\d\d))?"
)
_DAY = rf"(?:{DAY}|\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?/\d\d?|{WHICH} day)"
_DAY_OR_PART = rf"(?P<day>{_DAY}(?: {DAY_PART})?|tonight|{WHICH} {DAY_PART})"
_ZONE = rf"(?: ?{ZONE})?"
_WHEN = rf"(?: (?:in the|at) (?P<when>{DAY_PART}))?"
_AFTER = rf"{_ZONE}{_WHEN}(?:,? {_DAY_OR_PART})?"
_BEFORE = rf"{_DAY_OR_PART},? (?:(?:at|@) )?"
_AT = "(?:at|by|until|till|from|before|after|around|about|between) "
_APPOINTED = frozenset(
    "meet see start begin arrive leave depart come wake call return resume land sail".split()
)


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
    following = context.followed_by(
        rf"(?:{THROUGH}[\d:.]+ ?{_MERIDIEM}?)?(?: [a-z]+ time)?(?: \([^()]*\))?\)?,?(?: on)?(?: the {DAY_PART} of)? ({_DAY})",
        90,
    )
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
    words = context.written.lower()
    if re.search(DAY_PART, words):
        return (
            " at " in words.removesuffix(" at night") or bool(context.preceded_by(_AT)) or " in the " in words
        )
    clause, token = clause_of(context.token()), context.token()
    verbs = (above.lemma for above in (token.ancestors() if token else ()) if above.is_verb)
    is_appointed = next(verbs, "") in _APPOINTED and (not clause or "." not in words)
    is_at = " at " in words or context.preceded_by("at ")
    return bool(
        is_at and is_appointed and context.followed_by(r"[.,;!?](?!\d)\W*\w*|\Z| (?:on|sharp|and [a-z]+)")
    )


@RULES.add(rf"({_HOUR})(?:[:.]([0-5]\d))?", r"[ap]\.?m\b")
def _start_of_range(found: Match, context: Context) -> Timex | None:
    """The "9" of "9 to 11 a.m."."""
    if not (last := context.followed_by(rf"{THROUGH}({_HOUR})(?:[:.]\d\d)? ?({_MERIDIEM})")):
        return None
    hour = whole(found[1]) % 12
    is_afternoon = last[2].startswith("p") == (hour <= whole(last[1]) % 12)
    return Timex(f"{_day_around(context)}T{hour + 12 * is_afternoon:02}:{int(found[2] or 0):02}", Type.TIME)


@RULES.add(rf"(?P<clock>{_CLOCK}){_AFTER}", _CLOCK_CUE, _is_a_clock_time)
@RULES.add(rf"{_BEFORE}(?P<clock>{_CLOCK}){_ZONE}{_WHEN}", _CLOCK_CUE, _is_a_clock_time)
@RULES.add(
    rf"(?P<clock>{_LOOSE}|0\d[0-5]\d){_AFTER}", rf"\bat (?:{_HOUR}|0\d{{3}})\b|{_PART_CUE}", _is_a_bare_hour
)
@RULES.add(rf"{_DAY_OR_PART} at (?P<clock>{_LOOSE}){_WHEN}", rf"\bat {_HOUR}\b", _is_a_bare_hour)
def _clock(found: Match, context: Context) -> Timex | None:
    words, day_words = found["clock"], found["day"] or ""
    is_figure = re.fullmatch(rf"(?:[1-9][\d.]+ hours|{_LOOSE})", found[0]) and ":" not in words
    pieces = _PIECES.match(words)
    if not pieces or (
        is_figure and not context.preceded_by(rf"(?:at|by|until|from|around) |\d{{4}}(?: hours)?{THROUGH}")
    ):
        return None
    hour, minute = whole(pieces["hour"]), whole(pieces["minute"]) if pieces["minute"] else 0
    hint = found["when"] or day_words
    is_small = hint.endswith("night") and hour % 12 < 5
    if named := re.search("noon|day|night", words):
        hour = 24 if named[0] == "night" else 12
    elif half := re.search(rf"(?<![a-z])({_MERIDIEM})", words):
        hour = hour % 12 + 12 * half[1].startswith("p")
    elif hour <= 12 and hint.endswith(tuple(DAY_PARTS)):
        hour = (
            24
            if is_small and hour == 12
            else hour % 12 + 12 * (not is_small and not hint.endswith("morning"))
        )
    if pieces["way"]:
        lead = {"half": 30, "quarter": 15}.get(pieces["lead"]) or whole(pieces["lead"])
        hour, minute = divmod((60 * hour + (lead if pieces["way"] == "past" else -lead)) % 1440, 60)
    if minute > 59 or hour > 24:
        return None
    day = _day_named(day_words, context) if day_words else _day_around(context)
    if day_words.endswith("night") and hour < 5 and "X" not in day:
        day = value_of(shift(first_day(day), Unit.DAY, 1), Unit.DAY)
    seconds = f":{pieces['second']}" if pieces["second"] else ""
    return Timex(f"{day}T{hour:02}:{minute:02}{seconds}", Type.TIME)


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


@RULES.add(
    rf"(?:the )?({DAY_PART})",
    _PART_CUE,
    lambda context: (
        context.preceded_by("(?:in|during|through|throughout|into|early|late|mid)[ -]")
        and context.tag(1)[:2] != "NN"
    ),
)
def _part_of_some_day(found: Match, context: Context) -> Timex:
    return Timex(f"{_day_around(context)}T{DAY_PARTS[found[1]]}", Type.TIME)


@RULES.add("night", "at night", lambda context: context.preceded_by("at "))
def _any_night(found: Match, context: Context) -> Timex:
    return Timex(f"{Unit.DAY.unknown}TNI", Type.TIME)


@RULES.add(
    "overnight",
    "night",
    lambda context: not context.followed_by(" (?:rates?|loans?|lending|success|sensation)"),
)
def _overnight(found: Match, context: Context) -> Timex:
    night = shift(context.current, Unit.DAY, 0 if context.direction == FUTURE else -1)
    return Timex(f"{value_of(night, Unit.DAY)}TNI", Type.TIME)
