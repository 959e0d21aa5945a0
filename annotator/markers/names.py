"""The paper's "small set of rules" that reduces a proper name to a person, organisation or location."""

from collections.abc import Sequence

_TITLES = frozenset(
    "mr mrs ms miss dr prof sir lord lady king queen prince princess president senator sen rep gov governor "
    "general gen judge justice minister secretary chairman pope emperor captain colonel saint".split()
)
_ORGANIZATIONS = frozenset(
    "inc corp co cos ltd plc ag sa nv llc company corporation group bank banks university college institute "
    "association committee commission council congress senate house parliament department ministry agency "
    "party union army navy court board bureau office church airlines industries systems laboratories "
    "international fund service administration organization organisation club times post exchange".split()
)
_PLACES = frozenset(
    "north south east west new san los city county state states republic kingdom island islands river lake "
    "sea ocean gulf bay mountains valley street coast america africa asia europe u.s u.k britain england "
    "scotland ireland wales france germany italy spain japan china india russia canada mexico brazil "
    "australia israel iran iraq egypt korea london paris rome berlin moscow tokyo washington chicago "
    "california texas".split()
)
_CALENDAR = frozenset(
    "january february march april may june july august september october november december jan feb aug sept "
    "oct nov dec monday tuesday wednesday thursday friday saturday sunday".split()
)


def name_class(name: Sequence[str], previous: str) -> str:
    """The class of a run of proper nouns, given the word before it. Days and months stay as they are.

    >>> name_class(["United", "Laboratories", "Inc."], "by")
    'ORGANIZATION'
    """
    words = [word.lower().rstrip(".") for word in name]
    if words[-1] in _CALENDAR:
        return words[-1]
    if words[-1] in _ORGANIZATIONS:
        return "ORGANIZATION"
    if _TITLES.intersection(words):
        return "PERSON"
    if _ORGANIZATIONS.intersection(words):
        return "ORGANIZATION"
    if _PLACES.intersection(words) or previous in ("in", "near"):
        return "LOCATION"
    if name[-1].isupper() or previous == "the":
        return "ORGANIZATION"
    return "PERSON"
