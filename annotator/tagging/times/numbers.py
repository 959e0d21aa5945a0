"""Numbers in digits and in words: patterns that match them, and their values."""

import re
from fractions import Fraction

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen".split()
)
_SMALL_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth".split()
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {
    **{word: at + 1 for words in (_SMALL, _SMALL_ORDINALS) for at, word in enumerate(words)},
    **{word: 10 * at + 20 for at, word in enumerate(_TENS)},
    **{"twentieth": 20, "thirtieth": 30, "couple": 2},
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_FRACTIONS = {"½": "1/2", "¼": "1/4", "¾": "3/4", "⅓": "1/3", "⅔": "2/3"}
_SHARES = {"half": 2, "third": 3, "quarter": 4}
_SHARE = re.compile(
    r"(?:(.+)[ -]and[ -])?(?:(an?|one|two|three)[ -])?(half|third|quarter)s?(?:[ -](?:of|an?))*"
)

_DIGIT = "|".join(_SMALL[:9])
BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_DIGIT}))?|{'|'.join(reversed(_SMALL))})"
_FRACTION = "(?:1/[2-48]|2/3|3/4|[½¼¾⅓⅔])"
_FIGURES = rf"(?:{_FRACTION}|\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,9}}(?:\.\d{{1,3}}|[ -]?{_FRACTION})?)"
_SCALE = f"(?:{'|'.join(_SCALES)})"
NUMBER = (
    rf"(?:(?:{_FIGURES}|{BELOW_100}|an?(?= {_SCALE}))(?:[ -]{_SCALE}(?: (?:and )?{BELOW_100})?){{0,2}}"
    r"(?:[ -]and[ -](?:(?:a|one)[ -](?:half|quarter|third)|three[ -]quarters))?)"
)
ORDINAL = (
    rf"(?:\d\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?(?:{'|'.join(_SMALL_ORDINALS)})|twentieth|thirtieth)"
)
VAGUE = (
    rf"(?:(?:(?:a )?few|several|many)(?: {_SCALE})?|some|(?:(?:tens|{_SCALE}s) of )?(?:tens|{_SCALE}s) of)"
)
AMOUNT = (
    rf"(?:(?:{_FRACTION}|(?:(?:a|one|two|three)[ -])?(?:half|third|quarter)s?)(?: of)?[ -]an?"
    rf"|(?:a|one|three)[ -](?:half|quarter)|{NUMBER}|{VAGUE}|(?:a )?couple(?: of)?(?: {_SCALE})?|an?|another)"
)

_PIECE = re.compile(r"\d/\d|[\d,.]*\d(?!/)|[a-z]+|[½¼¾⅓⅔]")


def amount_of(words: str) -> Fraction | None:
    """The value of a match of AMOUNT or ORDINAL. None is a vague amount.

    >>> [float(amount_of(each)) for each in ("two and a half", "1,200", "twenty-first", "half an")]
    [2.5, 1200.0, 21.0, 0.5]
    """
    if re.fullmatch(VAGUE, words):
        return None
    if words != "third" and (share := _SHARE.fullmatch(words)):
        return (whole(share[1]) if share[1] else 0) + Fraction(_VALUES.get(share[2], 1), _SHARES[share[3]])
    total = group = Fraction(0)
    for piece in _PIECE.findall(words):
        if piece in _SCALES:
            group = (group or Fraction(1)) * _SCALES[piece]
            if _SCALES[piece] >= 1000:
                total, group = total + group, Fraction(0)
        elif piece[0].isalpha():
            group += _VALUES.get(piece, 0)
        else:
            group += Fraction(_FRACTIONS.get(piece, piece.replace(",", "")))
    return total + group if total + group or words[:1].isdigit() else Fraction(1)


def whole(words: str) -> int:
    return int(amount_of(words) or 0)
