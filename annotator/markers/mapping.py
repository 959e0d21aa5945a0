"""From markers to TimeML: the paper's Table 14, with the direction that a proposal needs."""

from collections import defaultdict
from collections.abc import Mapping

RELATIONS: dict[str, tuple[str, ...]] = {
    "after": ("AFTER",),
    "once": ("AFTER",),
    "before": ("BEFORE",),
    "since": ("BEGUN_BY",),
    "until": ("ENDED_BY",),
    "while": ("IS_INCLUDED", "SIMULTANEOUS"),
    "as": ("IS_INCLUDED", "SIMULTANEOUS"),
    "when": ("AFTER", "IS_INCLUDED", "SIMULTANEOUS"),
}
"""How the main clause's event may stand to the subordinate clause's."""


def relation_probabilities(markers: Mapping[str, float]) -> dict[str, float]:
    """Share each marker's probability equally among its relations, as the paper shares its examples.

    >>> relation_probabilities({"after": 0.5, "while": 0.5})
    {'AFTER': 0.5, 'IS_INCLUDED': 0.25, 'SIMULTANEOUS': 0.25}
    """
    shares: dict[str, float] = defaultdict(float)
    for marker, probability in markers.items():
        for relation in RELATIONS[marker]:
            shares[relation] += probability / len(RELATIONS[marker])
    return dict(shares)
