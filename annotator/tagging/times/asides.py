"""Dates that a story only glances at, as in "the 1954 treaty", "founded in 1888," and "the worst since 1990"."""

import re

from annotator.tagging.times.place import SIGHT, Place
from annotator.tagging.times.tense import FUTURE

_LOOKING_BACK = re.compile(r"earlier$|previous|preceding|before|\bago\b")
_MODIFYING = ("nummod", "compound", "nmod", "amod", "poss")
_DESCRIPTION = r"[a-z]+, (?:which|who|whose|(?:first )?(?:[a-z]+ed|born|built|made|set up|written)) [^,.]*"
_GLANCING = r"(?:than|until|till|unlike|compared (?:with|to)) (?:in |the )?|\d{4}(?:-| to | and )"


def is_aside(place: Place, *, is_year: bool, in_history: bool) -> bool:
    """A bare year is easily an aside. A month with its year seldom is, least of all in a history."""
    if place.preceded_by("since (?:the )?") or (is_year and place.preceded_by(_GLANCING)):
        return True
    if in_history and _LOOKING_BACK.search(place.written):
        return True
    if not (place.verb and (head := place.head)):
        return False
    is_placed = place.preceded_by("(?:in|on|by) ") and not place.followed_by("'s")
    if head.dep in _MODIFYING and place.followed_by(r"(?:'s)? \w+") and not is_placed:
        return True
    if (is_year or not in_history) and is_in_a_description(place):
        return True
    is_slight = is_year or not re.search(r"\d{3}", place.written)
    is_plan = place.is_past and place.direction == FUTURE
    return is_slight and bool(is_plan or place.preceded_by("(?<!as )of "))


def is_in_a_description(place: Place) -> bool:
    """The parser often misplaces a clause between commas, so the commas are looked at too."""
    if place.preceded_by(_DESCRIPTION, 2 * SIGHT) and place.followed_by(r"[^.]*, \w+", 2 * SIGHT):
        return True
    verb = place.verb
    while verb and verb.dep == "conj" and not verb.dependents("nsubj", "nsubjpass"):
        verb = verb.head
    return verb is not None and verb.dep in ("acl", "relcl")
