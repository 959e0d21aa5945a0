"""Times of day, by the clock or by name. A time zone is part of the extent, but not of the value."""

from annotator.tagging.times import days, holidays, numeric, weekdays
from annotator.tagging.times.context import Context
from annotator.tagging.times.numbers import BELOW_100, whole
from annotator.tagging.times.periods import Unit, shift, value_of
from annotator.tagging.times.rules import Match, Rules, Timex, Type, first_reading
from annotator.tagging.times.tense import FUTURE
from annotator.tagging.times.words import DAY, DAY_PART, DAY_PARTS, DIRECTIONS, THROUGH, YEAR, ZONE

RULES = Rules()

_NEARBY = 25
_PART_CUE = "morning|noon|evening|night|lunchtime"
_CLOCK_CUE = r"\d|noon|midday|midnight|clock|[ap]\.m|half past|quarter"
_MERIDIEM = r"(?:[ap]\.m\b\.?|[ap]m)"
_HOUR = r"(?:1[0-2]|0?[1-9]|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_ON = (
    rf"(?:,? (?P<day>{DAY}|tonight|this {DAY_PART}|last night)(?: (?P<part>{DAY_PART}))?"
    rf"| (?:in the|at) (?P<when>{DAY_PART}))?"
)
_TAIL = rf"(?: {ZONE})?{_ON}"
_NIGHTS = {"tonight": 0, "last night": -1}


def _day_named(words: str, context: Context) -> str:
    if words in _NIGHTS or words.removeprefix("this ") in DAY_PARTS:
        return value_of(shift(context.today, Unit.DAY, _NIGHTS.get(words, 0)), Unit.DAY)
    timex = first_reading((*holidays.RULES, *numeric.RULES, *days.RULES, *weekdays.RULES), words, context)
    return timex.value if timex and timex.value.count("-") == 2 else Unit.DAY.unknown


def _day_around(context: Context) -> str:
    """The day of a time that names none: one that follows at once or stood just before, or else the document's."""
    if following := context.followed_by(
        rf"(?:{THROUGH}[\d:.]+ ?{_MERIDIEM}?)?(?: \([^()]*\))?\)?,?(?: on)? ({DAY})"
    ):
        return _day_named(following[1], context)
    earlier = context.antecedent(Unit.DAY)
    if earlier and (context.start - earlier.end < _NEARBY or context.direction):
        context.day_of(earlier)
        return earlier.value.partition("T")[0]
    return value_of(context.today, Unit.DAY)


def _at(hour: int, minute: int, found: Match, context: Context) -> Timex | None:
    groups = found.groupdict()
    half = groups.get("half") or ""
    if not half and hour <= 12 and (hint := found["part"] or found["when"] or found["day"]):
        if hint.endswith(("afternoon", "evening", "night")):
            half = "a" if hint.endswith("night") and hour % 12 < 5 else "p"
        elif hint.endswith("morning"):
            half = "a"
    if half:
        hour = hour % 12 + 12 * half.startswith("p")
    if minute > 59 or hour > 24:
        return None
    day = _day_named(found["day"], context) if found["day"] else _day_around(context)
    seconds = f":{int(groups['second']):02}" if groups.get("second") else ""
    return Timex(f"{day}T{hour:02}:{minute:02}{seconds}", Type.TIME)


def _is_a_clock_time(context: Context) -> bool:
    """Not a score, a verse or a runner's time."""
    has_more = any(letter.isalpha() for letter in context.written)
    leads = r"(?:at|by|until|till|from|before|after|around|about|between|\d:\d\d (?:to|and)) "
    return bool(has_more or context.preceded_by(leads))


@RULES.add(
    rf"(?P<hour>{_HOUR})(?:[:.](?P<minute>\d\d)(?::(?P<second>[0-5]\d))?| (?P<words>{BELOW_100}))?"
    rf" ?(?P<half>{_MERIDIEM}){_TAIL}",
    _CLOCK_CUE,
    lambda context: not context.followed_by(" (?:radio|stations?)"),
)
@RULES.add(rf"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>[0-5]\d))?{_TAIL}", r"\d", _is_a_clock_time)
@RULES.add(rf"(?P<hour>\d\d)\.?(?P<minute>\d\d) ?(?={ZONE}\b){ZONE}{_ON}", r"\d")
@RULES.add(rf"(?P<hour>{_HOUR}) o'clock{_TAIL}", "clock")
def _clock(found: Match, context: Context) -> Timex | None:
    groups = found.groupdict()
    minutes = groups.get("minute") or groups.get("words")
    return _at(whole(found["hour"]), whole(minutes) if minutes else 0, found, context)


@RULES.add(rf"(?P<way>half past|(?:a )?quarter (?:past|to)) (?P<hour>{_HOUR}){_TAIL}", "half|quarter")
def _past_the_hour(found: Match, context: Context) -> Timex | None:
    minutes = 30 if found["way"] == "half past" else 15 if found["way"].endswith("past") else -15
    hour, minute = divmod(60 * whole(found["hour"]) + minutes, 60)
    return _at(hour or 12, minute, found, context)


@RULES.add(rf"(?:12 )?(?P<name>noon|mid-?day|midnight){_TAIL}", "noon|mid")
def _named_hour(found: Match, context: Context) -> Timex | None:
    return _at(24 if found["name"] == "midnight" else 12, 0, found, context)


@RULES.add(rf"({_HOUR})(?:[:.]([0-5]\d))?", r"[ap]\.?m\b")
def _start_of_range(found: Match, context: Context) -> Timex | None:
    """The "9" of "9 to 11 a.m."."""
    if not (last := context.followed_by(rf"{THROUGH}({_HOUR})(?:[:.]\d\d)? ?({_MERIDIEM})")):
        return None
    hour = whole(found[1]) % 12
    is_afternoon = last[2].startswith("p") == (hour <= whole(last[1]) % 12)
    return Timex(f"{_day_around(context)}T{hour + 12 * is_afternoon:02}:{int(found[2] or 0):02}", Type.TIME)


@RULES.add(
    rf"({YEAR}-\d\d-\d\d)[t ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d| {ZONE})?",
    r"\d{4}",
)
def _iso(found: Match, context: Context) -> Timex:
    clock = ":".join(f"{int(part):02}" for part in found.groups()[1:] if part)
    return Timex(f"{_day_named(found[1], context)}T{clock}", Type.TIME)


@RULES.add(
    rf"(?P<day>{DAY}|christmas) (?P<part>{DAY_PART})",
    _PART_CUE,
    lambda context: not (context.written.istitle() and context.followed_by(" (?:live|football|fever)")),
)
@RULES.add(rf"the (?P<part>{DAY_PART}) of (?P<day>{DAY})", _PART_CUE)
@RULES.add(rf"the (?P<part>early) hours of (?P<day>{DAY}|this morning)(?: morning)?", "hours")
@RULES.add(rf"(?P<day>this (?P<part>{DAY_PART}))", _PART_CUE)
@RULES.add(r"(?P<day>(?:last |to)(?P<part>night))", _PART_CUE)
def _part_of_day(found: Match, context: Context) -> Timex:
    return Timex(f"{_day_named(found['day'], context)}T{DAY_PARTS.get(found['part'], 'MO')}", Type.TIME)


@RULES.add(rf"(?:that|the (?:same|(next|following|previous))) ({DAY_PART})", _PART_CUE)
def _part_of_that_day(found: Match, context: Context) -> Timex:
    day = shift(context.day_of(context.antecedent(Unit.DAY)), Unit.DAY, DIRECTIONS.get(found[1], 0))
    return Timex(f"{value_of(day, Unit.DAY)}T{DAY_PARTS[found[2]]}", Type.TIME)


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


@RULES.add(
    "overnight",
    "night",
    lambda context: not context.followed_by(" (?:rates?|loans?|lending|success|sensation)"),
)
def _overnight(found: Match, context: Context) -> Timex:
    night = shift(context.today, Unit.DAY, 0 if context.direction == FUTURE else -1)
    return Timex(f"{value_of(night, Unit.DAY)}TNI", Type.TIME)
