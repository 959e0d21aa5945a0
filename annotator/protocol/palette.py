"""The answers on offer in each algebra: their keys, pictures and examples."""

from dataclasses import dataclass
from typing import Any

from annotator.algebra.algebras import ALLEN, Algebra
from annotator.timeml.dialect import Dialect
from annotator.timeml.labels import REL_TYPES, label_in
from annotator.timeml.wording import PHRASES


@dataclass(frozen=True, slots=True)
class _Choice:
    key: str
    """The same in every algebra, so that switching does not move anyone's fingers."""
    name: str
    picture: tuple[int, int, int, int]
    """A's start and end, then B's, from 0 to 10."""
    example: str


_BEFORE = _Choice("1", "before", (0, 4, 6, 10), "She [A packed] and later [B left].")
_AFTER = _Choice("2", "after", (6, 10, 0, 4), "Shares [A fell] after the firm [B warned] investors.")
_INCLUDES = _Choice("3", "includes", (0, 10, 3, 7), "It [A rained] all through the [B match].")
_INCLUDED = _Choice("4", "included in", (3, 7, 0, 10), "The ship [A docked] on [B Monday].")
_EQUAL = _Choice("5", "simultaneous", (1, 9, 1, 9), "The crowd [A stood] while the anthem [B played].")
_OVERLAPS = _Choice("O", "overlaps", (0, 6, 4, 10), "His [A illness] ran into the start of the [B tour].")
_OVERLAPPED = _Choice(
    "P", "overlapped by", (4, 10, 0, 6), "The [A clean-up] began before the [B storm] was over."
)
_CHOICES = {
    "BEFORE": _BEFORE,
    "AFTER": _AFTER,
    "INCLUDES": _INCLUDES,
    "IS_INCLUDED": _INCLUDED,
    "SIMULTANEOUS": _EQUAL,
    "BEGINS": _Choice("6", "begins", (0, 4, 0, 10), "A [A speech] opened the [B congress]."),
    "BEGUN_BY": _Choice("7", "begun by", (0, 10, 0, 4), "They have [A waited] since [B noon]."),
    "ENDS": _Choice("8", "ends", (6, 10, 0, 10), "A [A vote] closed the [B debate]."),
    "ENDED_BY": _Choice("9", "ended by", (0, 10, 6, 10), "We [A worked] until [B dusk]."),
    "IDENTITY": _Choice(
        "0", "same event", (1, 9, 1, 9), "The dam [A burst]. The [B collapse] flooded a village."
    ),
    "IBEFORE": _Choice("Q", "just before", (0, 5, 5, 10), "The rope [A snapped] and the crate [B dropped]."),
    "IAFTER": _Choice(
        "W", "just after", (5, 10, 0, 5), "The lights [A failed] the instant the fuse [B blew]."
    ),
    "DURING": _Choice("D", "holds during", (1, 9, 1, 9), "He [A taught] for [B three years]."),
    "allen:overlaps": _OVERLAPS,
    "allen:overlapped-by": _OVERLAPPED,
    "bruce:before": _BEFORE,
    "bruce:after": _AFTER,
    "bruce:includes": _INCLUDES,
    "bruce:included": _INCLUDED,
    "tempeval:before": _BEFORE,
    "tempeval:after": _AFTER,
    "tempeval:overlap": _Choice("O", "overlap", (0, 7, 3, 10), "Prices [A rose] during the [B strike]."),
}
_ORDER = "1234567890QWDOP"


def palette(algebra: Algebra, dialect: Dialect) -> list[dict[str, Any]]:
    labels = [label_in(algebra, name) for name in algebra.classes] + (
        ["IDENTITY", "DURING"] if algebra is ALLEN else []
    )
    return [
        {
            "label": dialect.spell(label),
            "key": _CHOICES[label].key,
            "name": _CHOICES[label].name,
            "phrase": PHRASES[label],
            "picture": _CHOICES[label].picture,
            "example": _CHOICES[label].example,
            "inTimeML": dialect.spell(label) in REL_TYPES,
        }
        for label in sorted(labels, key=lambda label: _ORDER.index(_CHOICES[label].key))
    ]
