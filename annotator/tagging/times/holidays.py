"""Named days. Where countries differ, the day is that of the United States."""

from collections.abc import Callable
from datetime import MAXYEAR, date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import FR, MO, TH, relativedelta, weekday

from annotator.tagging.times.context import Context
from annotator.tagging.times.days import year_of_day
from annotator.tagging.times.periods import Day, Unit, day_value, shift, value_of
from annotator.tagging.times.rules import Match, Rules, Timex
from annotator.tagging.times.words import WHICH, YEAR_PHRASE, any_of
from annotator.tagging.times.years import year_of

RULES = Rules()


def _from_easter(days: int) -> Callable[[int], date]:
    return lambda year: easter(year) + timedelta(days)


def _first_from(month: int, day: int, which: weekday) -> Callable[[int], date]:
    return lambda year: date(year, month, day) + relativedelta(weekday=which)


_FIXED = {
    "new year's day": (1, 1),
    "valentine's day": (2, 14),
    "st. patrick's day": (3, 17),
    "st patrick's day": (3, 17),
    "may day": (5, 1),
    "juneteenth": (6, 19),
    "independence day": (7, 4),
    "bastille day": (7, 14),
    "halloween": (10, 31),
    "veterans day": (11, 11),
    "armistice day": (11, 11),
    "remembrance day": (11, 11),
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "christmas day": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
}
_MOVING = {
    "martin luther king day": _first_from(1, 15, MO),
    "presidents' day": _first_from(2, 15, MO),
    "ash wednesday": _from_easter(-46),
    "palm sunday": _from_easter(-7),
    "good friday": _from_easter(-2),
    "easter": _from_easter(0),
    "easter sunday": _from_easter(0),
    "easter monday": _from_easter(1),
    "memorial day": _first_from(5, 25, MO),
    "labor day": _first_from(9, 1, MO),
    "columbus day": _first_from(10, 8, MO),
    "thanksgiving": _first_from(11, 22, TH),
    "thanksgiving day": _first_from(11, 22, TH),
    "black friday": _first_from(11, 23, FR),
    "cyber monday": _first_from(11, 26, MO),
}


@RULES.add(
    rf"(?:({WHICH}) )?({any_of(_FIXED | _MOVING)})( week(?:end)?)?(?:(?:,? | of )({YEAR_PHRASE}))?",
    "day|christmas|easter|thanksg|hallow|juneteenth|'s eve",
    lambda context: (
        not context.written.islower()
        and not context.preceded_by("white |father |merry ")
        and not context.followed_by(" (?:island|trees?|cards?|eggs?)|-themed")
    ),
)
def _holiday(found: Match, context: Context) -> Timex:
    which, name, longer, written_year = found.groups()

    def place(year: int) -> Day:
        if name in _FIXED:
            return Day(year, *_FIXED[name])
        return Day.of(_MOVING[name](year))

    if written_year:
        year = year_of(written_year, context)
    else:
        start = context.counted_from(which, Unit.YEAR) if which else context.current
        usual = place(start.year if start and 0 < start.year <= MAXYEAR else 2000)
        year = year_of_day(usual.month, usual.day, which, context)
    if year is None or not 0 < year <= MAXYEAR:
        if name in _FIXED and not longer:
            return Timex(day_value(year, *_FIXED[name]))
        return Timex((Unit.WEEK if longer else Unit.DAY).unknown)
    if longer == " weekend":
        # A Monday holiday ends the weekend before it.
        return Timex(value_of(shift(place(year), Unit.DAY, -1), Unit.WEEK) + "-WE")
    return Timex(value_of(place(year), Unit.WEEK if longer else Unit.DAY))
