"""A length of time as amounts of units. Durations, offsets and rates are all built on it."""

import re
from fractions import Fraction
from itertools import pairwise

from annotator.tagging.times.numbers import AMOUNT, amount_of
from annotator.tagging.times.periods import Unit, decimal, duration_value
from annotator.tagging.times.words import UNIT, UNITS

Length = list[tuple[Fraction | None, Unit]]
"""Its units go from long to short. An amount of None is vague."""

_KIND = (
    "(?:more|full|straight|consecutive|successive|additional|extra|further|long|short|whole|previous"
    "|business|trading|working|calendar)"
)
_UNIT = f"(?:{UNIT}|fortnights?)"
PART = rf"(?:{AMOUNT}(?: {_KIND})?[ -]{_UNIT}(?: and a (?:half|quarter(?! of)))?)"
COMPOUND = rf"(?:{PART}(?:(?:,? and |,? (?!an? )){PART}){{1,3}})"
# In "a quarter of an hour" the quarter is no unit.
_READ_PART = re.compile(
    rf"(?:,? (?:and )?)?(?:(.+?)(?: {_KIND})?[ -])??(?!quarters?[ -](?:of )?(?:an? )?{_UNIT})({_UNIT})\b"
    rf"(?: and (a half|a quarter)\b(?! of| {_UNIT}))?"
)


def length_of(words: str) -> Length:
    """Read a match of PART or COMPOUND, or a bare unit. The length is empty if its parts do not add up to one.

    >>> length_value(length_of("an hour and 20 minutes")), length_of("three days and two nights")
    ('PT1H20M', [])
    """
    length: Length = []
    for count, name, share in _READ_PART.findall(words):
        amount = amount_of(count) if count else None if name.endswith(("s", "ia")) else Fraction(1)
        if amount is not None:
            amount += (amount_of(share) or 0) if share else 0
            amount *= 1 if name in UNITS else 2
        length.append((amount, UNITS.get(name, Unit.WEEK)))
    is_exact = all(
        amount is not None and unit is not Unit.QUARTER and unit < Unit.DECADE for amount, unit in length
    )
    is_falling = all(shorter < longer for (_, longer), (_, shorter) in pairwise(length))
    return length if len(length) == 1 or (is_exact and is_falling) else []


def length_value(length: Length) -> str:
    """Beside another unit, weeks are counted in days, as the schema demands."""
    if len(length) == 1:
        return duration_value(*length[0])
    totals: dict[Unit, Fraction] = {}
    for amount, unit in length:
        scale, unit = (7, Unit.DAY) if unit is Unit.WEEK else (1, unit)
        totals[unit] = totals.get(unit, 0) + scale * (amount or Fraction(0))
    days, clock = (
        "".join(
            f"{decimal(total)}{unit.name[0]}"
            for unit, total in totals.items()
            if (unit < Unit.DAY) == is_short
        )
        for is_short in (False, True)
    )
    return f"P{days}{'T' if clock else ''}{clock}"
