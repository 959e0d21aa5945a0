"""Days of the week, and the days around today."""

from annotator.tagging.times.completing import steps_to
from annotator.tagging.times.context import Context
from annotator.tagging.times.periods import Unit, shift, value_of, weekday_value
from annotator.tagging.times.rules import Match, Rules, Timex
from annotator.tagging.times.tense import FUTURE, PAST, UNKNOWN
from annotator.tagging.times.words import DIRECTIONS, SHORT_WEEKDAY, WEEKDAY, WEEKDAYS, WHICH

RULES = Rules()


def _is_a_weekday(context: Context) -> bool:
    """Not the Sunday Times, and not with the conjunction of "said that Friday was"."""
    if context.written.startswith("that ") and context.tag(-1) == "IN":
        return False
    return not context.followed_by(
        " (?:times|telegraph|mirror|express|herald|school|night (?:live|football|fever))"
    )


def _is_a_short_weekday(context: Context) -> bool:
    """Not "the sun", "he sat" or Sun Microsystems."""
    *which, name = context.written.split()
    is_placed = which or context.preceded_by("(?:on|until|till|by|due|since) ")
    is_plain = name.lower() not in ("sun", "sat", "wed") or (name.istitle() and context.tag(1) != "NNP")
    return bool(is_placed and is_plain and not (name == "Sun" and context.preceded_by("(?:by|on) ")))


@RULES.add(rf"(?:({WHICH}) )?({WEEKDAY})", "day", _is_a_weekday)
@RULES.add(rf"(?:(last|this|next) )?({SHORT_WEEKDAY})", rf"\b{SHORT_WEEKDAY}\b", _is_a_short_weekday)
def _weekday(found: Match, context: Context) -> Timex:
    which, weekday = found[1], WEEKDAYS[found[2]]
    told = None if which else context.told()
    if told and (context.is_directed or context.story.sets_weekdays(told)):
        start, direction = context.day_of(told), context.story.direction or FUTURE
        direction = PAST if context.followed_by("'s") else direction
    else:
        start = context.counted_from(which, Unit.DAY)
        is_tomorrow = start is not None and weekday == start.weekday % 7 + 1
        direction = context.direction or (FUTURE if which == "this" or is_tomorrow else PAST)
    steps = steps_to(weekday, start.weekday, 7, which, direction) if start else None
    return Timex(weekday_value(weekday, shift(start, Unit.DAY, steps)))


@RULES.add(rf"(?P<day>{WEEKDAY}),? (?:of )?(?P<which>last|this|next) week", "week")
@RULES.add(rf"(?P<which>last|this|next) week,? (?P<day>{WEEKDAY})", "week")
def _weekday_of_week(found: Match, context: Context) -> Timex:
    weekday, today = WEEKDAYS[found["day"]], context.today
    steps = 7 * DIRECTIONS[found["which"]] + weekday - today.weekday if today else None
    return Timex(weekday_value(weekday, shift(today, Unit.DAY, steps)))


_NEAR_DAYS = {
    "the day before yesterday": -2,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
    "the day after tomorrow": 2,
}
_OF_AN_ERA = (
    "world|society|youth|young|children|teenagers|generation|standards|money|dollars|technology|economy"
)


def _is_not_a_title(context: Context) -> bool:
    """Not USA Today or the Today programme."""
    if not context.written.istitle():
        return True
    is_name = context.preceded_by("(?:usa|russia|india|the|nbc's) ")
    return not is_name and not context.followed_by(" (?:programme|program|show)")


def _means_nowadays(context: Context) -> bool:
    """As in "today's teenagers" and "Today, most people bank online"."""
    if context.followed_by(f"'s (?:{_OF_AN_ERA})"):
        return True
    if context.story.is_history and not context.story.is_quoting and context.direction == UNKNOWN:
        return True
    token = context.token()
    if not (token and (verb := token.head) and token.index < verb.index and context.followed_by(r", \w+")):
        return False
    is_speech = any(child.word in ("i", "we") for child in verb.children)
    return verb.tag in ("VBP", "VBZ") and context.direction == UNKNOWN and not is_speech


@RULES.add("|".join(_NEAR_DAYS), "day|morrow", _is_not_a_title)
def _near_day(found: Match, context: Context) -> Timex:
    if found[0] == "today" and _means_nowadays(context):
        return Timex("PRESENT_REF")
    return Timex(value_of(shift(context.today, Unit.DAY, _NEAR_DAYS[found[0]]), Unit.DAY))
