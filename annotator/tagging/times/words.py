"""The words that times are made of, and patterns for them. No pattern here captures."""

import re
from collections.abc import Iterable

from dateutil.parser import parserinfo

from annotator.tagging.times.numbers import BELOW_100, ORDINAL
from annotator.tagging.times.periods import Unit


def any_of(words: Iterable[str]) -> str:
    """A pattern that matches exactly these words, so that a match can be looked up among them."""
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


def _numbered(names: Iterable[Iterable[str]]) -> dict[str, int]:
    return {name.lower(): at + 1 for at, spellings in enumerate(names) for name in spellings}


MONTHS = _numbered(parserinfo.MONTHS)
WEEKDAYS = _numbered(parserinfo.WEEKDAYS) | {"tues": 2, "weds": 3, "thur": 4, "thurs": 4}
SEASONS = {"winter": "WI", "spring": "SP", "summer": "SU", "fall": "FA", "autumn": "FA"}
DAY_PARTS = {"morning": "MO", "afternoon": "AF", "evening": "EV", "night": "NI", "lunchtime": "MI"}
UNITS = {
    **{unit.name.lower() + ending: unit for unit in Unit if unit is not Unit.HALF for ending in ("", "s")},
    **{"centuries": Unit.CENTURY, "millennia": Unit.MILLENNIUM, "nights": Unit.DAY},
}
DIRECTIONS = {
    **dict.fromkeys(["last", "past", "this past", "previous", "prior", "preceding"], -1),
    **dict.fromkeys(["this", "current", "present"], 0),
    **dict.fromkeys(["next", "coming", "this coming", "upcoming", "following"], 1),
}

FULL_MONTH = any_of(names[-1].lower() for names in parserinfo.MONTHS)
MONTH = rf"(?:{FULL_MONTH}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
MONTH_CUE = any_of({name[:3] for name in MONTHS})
WEEKDAY = any_of(name for name in WEEKDAYS if name.endswith("day"))
SHORT_WEEKDAY = any_of(name for name in WEEKDAYS if not name.endswith("day"))
SEASON = any_of(SEASONS)
DAY_PART = any_of(DAY_PARTS)
UNIT = any_of(UNITS)
UNIT_CUE = "second|min|hour|day|night|week|month|quarter|year|decade|centur|millenni"
PLURAL_UNIT = any_of(name for name in UNITS if name.endswith(("s", "ia")))
CALENDAR_UNIT = "(?:day|week|month|year|decade|century|millennium)"
DEICTIC = "(?:this past|this coming|last|this|next)"
WHICH = f"(?:{DEICTIC}|that(?: same)?|the (?:same|next|coming|following|previous|preceding))"
"""These words choose one of a recurring time, such as a Monday or a spring."""
DAY_NUMBER = rf"(?:{ORDINAL}|3[01]|[12]\d|0?[1-9])"
YEAR = r"(?:[12]\d{3})"
SPELLED_YEAR = rf"(?:(?:eighteen|nineteen) (?:oh[ -])?{BELOW_100}|two thousand(?: and)? {BELOW_100})"
ZONE = (
    r"(?:gmt|utc|bst|ces?t|[ecmp][sd]?t|a[ecw][sd]t|nz[sd]t|local(?: time)?"
    r"|(?:a|ak|h|i|j|k|sa)st|(?:a|ak)dt|ees?t|hkt|msk"
    r"|(?:eastern|central|mountain|pacific)(?: standard| daylight)? time|eastern)"
)
COUNTED = (
    "(?:people|persons|men|women|children|troops|soldiers|workers|employees|staff|jobs|points|shares|units|tons"
    "|tonnes|pounds|dollars|euros|yen|miles|feet|ft|met(?:er|re)s|kilomet(?:er|re)s|km|kg|m|mm|[mg]b|rpm|acres"
    "|m[gl]|[mµu]?mol|i?u|(?:[a-z]+ ){0,2}cells"
    "|barrels|votes|words|pages|copies|times|others|per ?cent|million|billion|[a-z]+ (?:avenue|street|road))"
)
"""Words after which four digits are a number and not a year."""
ERA = r"(?:bce?|b\.c\.(?:e\.)?|a\.d\.|ad|ce|c\.e\.)"
ERA_YEAR = rf"(?:(?:\d,\d{{3}}|\d{{1,4}}) ?{ERA}(?!\w)|(?:ad|a\.d\.) \d{{1,4}})"
YEAR_PHRASE = (
    rf"(?:{ERA_YEAR}|\d{{4}}(?! (?:{COUNTED}|{ZONE}|hours)\b)|'\d\d|{SPELLED_YEAR}"
    "|(?:last|this|next|that(?: same)?|the (?:same|next|following|previous)) year)"
)
"""A year as it follows a month or a season."""
DATE = (
    rf"(?:(?:{MONTH} ?(?:the )?{DAY_NUMBER}|(?:the (?={ORDINAL} of))?{DAY_NUMBER}(?: of)? {MONTH})"
    rf"(?:(?:, ?| | of ){YEAR_PHRASE})?)"
)
DAY = rf"(?:(?:(?:{WEEKDAY}|{SHORT_WEEKDAY}\.?),? )?{DATE}|(?:{WHICH} )?{WEEKDAY}|yesterday|today|tomorrow)"
"""A day as it stands beside a time of day."""
THROUGH = "(?: ?- ?|,? (?:to|and|or|&|through|until|till) )"
"""What joins the ends of a range, or the last two members of a list."""
