"""The words of a clock time, and the hour and minute that they name."""

import re

from annotator.tagging.times.numbers import BELOW_100, whole
from annotator.tagging.times.words import ZONE

MERIDIEM = r"(?:[ap]\.m\b\.?|[ap]m)"
HOUR = r"(?:1[0-2]|0?[1-9]|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
BARE_HOUR = rf"{HOUR}(?:[:.]\d\d(?::[0-5]\d)?|[ -]{BELOW_100})?"
"""These words are a time of day only by what stands around them."""
_BY_MINUTES = (
    rf"(?:half|(?:a )?quarter|(?:{BELOW_100}|\d\d?) minutes) (?:past|to)"
    r"|(?:five|ten|twenty(?:[ -]five)?) past"
)
CLOCK = (
    rf"(?:(?:{_BY_MINUTES}) (?:noon|midnight|{HOUR}(?: ?{MERIDIEM}| o'clock)?)"
    r"|(?:(?:12(?:[:.]00)?|twelve)(?: o'clock)? )?(?:noon|mid-?day|midnight)"
    rf"|{BARE_HOUR}(?: ?{MERIDIEM}| o'clock)"
    rf"|\d\d[:.]?\d\d(?: hours| ?(?={ZONE}\b))"
    r"|\d\d?:\d\d(?::[0-5]\d)?)"
)
CLOCK_CUE = (
    rf"\d(?:\d ?(?:hours|{ZONE})|:\d| ?[ap]\.?m\b)| [ap]\.?m\b"
    r"|noon|mid-?day|midnight|clock|past |(?:ter|tes) to"
)
_PIECES = re.compile(
    r"(?:(?:a )?(?P<lead>.+?)(?: minutes)? (?P<way>past|to) )?(?P<hour>\d\d?|[a-z]+)"
    rf"(?:[:. -]?(?P<minute>\d\d|{BELOW_100}))?(?P<second>:\d\d)?"
)
_LEADS = {"half": 30, "quarter": 15}
SMALL_HOURS = 5
"""Before this hour it is still night."""


def clock_value(words: str, part: str = "") -> str | None:
    """Return the time that a match of CLOCK or BARE_HOUR names in a part of the day, if a clock has it.

    >>> [clock_value(words, "night") for words in ("10", "quarter to two", "0530 hours", "25:00")]
    ['22:00', '01:45', '05:30', None]
    """
    if not (pieces := _PIECES.match(words)):
        return None
    hour, minute = whole(pieces["hour"]), whole(pieces["minute"]) if pieces["minute"] else 0
    known = _on_a_24_hour_clock(hour, words, "" if re.match(r"0\d{3}", words) else part)
    hour = hour if known is None else known
    if pieces["way"]:
        lead = _LEADS.get(pieces["lead"]) or whole(pieces["lead"])
        hour, minute = divmod((60 * hour + (lead if pieces["way"] == "past" else -lead)) % 1440, 60)
        hour = hour or 12 * (known is None)
    return f"{hour:02}:{minute:02}{pieces['second'] or ''}" if minute < 60 and hour <= 24 else None


def _on_a_24_hour_clock(hour: int, words: str, part: str) -> int | None:
    """Return None if nothing says which half of the day it is."""
    if named := re.search("noon|day|night", words):
        return 24 if named[0] == "night" else 12
    if half := re.search(rf"(?<![a-z]){MERIDIEM}", words):
        return hour % 12 + 12 * half[0].startswith("p")
    if not part or hour > 12:
        return None
    if part == "night" and hour % 12 < SMALL_HOURS:
        return hour % 12 or 24
    return hour % 12 + 12 * (part != "morning" and not (part == "lunchtime" and hour == 11))
