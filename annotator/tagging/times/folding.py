"""The one spelling in which the rules see a text: lower case, single spaces, plain letters and whole words."""

import re
import unicodedata
from array import array
from bisect import bisect_left
from string import ascii_lowercase, ascii_uppercase

from annotator.tagging.times.numbers import BELOW_100
from annotator.tagging.times.words import UNIT, any_of
from annotator.text.sentences import Span

# One character for one, which str.lower does not promise.
_PLAIN = str.maketrans(ascii_uppercase + "’‘\u2010\u2011\u2012–\u2212\u2044×", ascii_lowercase + "''-----/x")
_SPACE = re.compile(r"\s")
_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
_SHORT_WORDS = {
    **dict.fromkeys(["tmrw", "tmrrw", "tmr", "tmw", "tomo", "tomoz", "2moro", "2morrow"], "tomorrow"),
    **dict.fromkeys(["yday", "yest"], "yesterday"),
    **{"tonite": "tonight", "2nite": "tonight", "nite": "night", "xmas": "Christmas"},
    **{"wknd": "weekend", "wkend": "weekend", "nxt": "next", "qtr": "quarter", "wkly": "weekly"},
    **{"wk": "week", "wks": "weeks", "mth": "month", "mths": "months", "yr": "year", "yrs": "years"},
    **{"hrs": "hours", "mins": "minutes"},
}
_SHORT_UNITS = {
    short: unit
    for unit, shorts in {
        "seconds": "s sec secs",
        "minutes": "m min mins",
        "hours": "h hr hrs",
        "days": "d",
        "weeks": "w wk wks",
        "months": "mo mos mth mths",
        "years": "y yr yrs",
    }.items()
    for short in shorts.split()
}
_ODDITY = re.compile(
    rf"(?P<gap>\s[\s{_INVISIBLE}]+)"
    rf"|(?P<hidden>\u00ad\s*\n\s*|[{_INVISIBLE}]+)"
    r"|(?P<broken>[-\u2010][ \t]*\r?\n[ \t]*(?=\w))"
    r"|(?P<joined>[\ufb00-\ufb06\uff01-\uff5e])"
    rf"|(?<=\d)(?:(?P<unit>[ \u00a0\u202f-]?(?i:{any_of(_SHORT_UNITS)}|{UNIT}))|(?P<ending> (?:st|nd|rd|th)))"
    r"(?![^\W\d]|[./'’]\w)"
    rf"|\b(?P<short>(?i:{any_of(_SHORT_WORDS)}))\b"
)
_OWN_HYPHEN = re.compile(
    rf"(?:\d|\b(?:{BELOW_100}|{UNIT}|half|mid|early|late|pre|post|and|a))-(?!teen|t(?:y|ies|h)\b|ly\b|(?<=mid-)night"
    r"|(?<=week-)(?:end|day))"
)
_LOOK = 16
_FIGURE = re.compile(r"(?:(?<![\w$£€.,-])[qx]?|(?<=\d[.-])|(?P<after>\d ?(?:[hdy]|hrs?|m|mins?) ?))\d+\Z")


class Folded:
    """A folded text maps its offsets to the original's, and back."""

    def __init__(self, original: str) -> None:
        self.original = original
        self._places = array("l")
        pieces, done = [], 0
        for found in _ODDITY.finditer(original):
            if (spelled := _spelled_out(found)) is not None:
                pieces += [original[done : found.start()], spelled]
                self._places.extend(range(done, found.start()))
                done = found.end()
                self._places.extend([*[found.start()] * (len(spelled) - 1), done - 1][: len(spelled)])
        self._places.extend(range(done, len(original)))
        self.cased = _SPACE.sub(" ", "".join(pieces) + original[done:])
        self.text = self.cased.translate(_PLAIN)

    def from_original(self, start: int, end: int) -> Span:
        return bisect_left(self._places, start), bisect_left(self._places, end)

    def to_original(self, start: int, end: int) -> Span:
        """The span must not be empty."""
        return self._places[start], self._places[end - 1] + 1


def _spelled_out(found: re.Match[str]) -> str | None:
    """Return what stands for an oddity, or None if it stays."""
    before = found.string[max(0, found.start() - _LOOK) : found.start()].translate(_PLAIN)
    after = found.string[found.end() : found.end() + _LOOK].translate(_PLAIN)
    match found.lastgroup:
        case "gap":
            return " "
        case "broken":
            is_own = any(own.end() == len(before) + 1 for own in _OWN_HYPHEN.finditer(f"{before}-{after}"))
            return ("-" if is_own else "") if before[-1:].isalnum() else None
        case "joined":
            return unicodedata.normalize("NFKC", found[0])
        case "ending":
            return found[0].strip()
        case "short":
            return None if found[0].isupper() else _SHORT_WORDS.get(found[0].lower())
        case "unit":
            return _unit(found[0], before, after)
    return ""


def _unit(written: str, before: str, after: str) -> str | None:
    """One letter is a unit only where it is no metre, watt or decade, and no part of a label such as "3d"."""
    letters = written.lstrip(" \u00a0\u202f-")
    name, is_spaced = letters.lower(), letters != written
    if not (figure := _FIGURE.search(before)):
        return None
    if len(name) == 1 or (name in _SHORT_UNITS and not letters.islower()):
        is_dosing = figure[0][0] in "qx" and name not in "ms"
        is_compound = bool(figure["after"] or re.match(r" ?\d+ ?(?:m|s|h|d|mo|mins?)\b", after))
        is_plain = name == "h" or (is_spaced and name in "dys")
        if not (is_dosing or (letters.islower() and (is_compound or is_plain))):
            return None
    return f"{'-' if written[0] == '-' else ' '}{_SHORT_UNITS.get(name, letters)}{' ' * after[:1].isdigit()}"
