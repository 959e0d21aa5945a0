"""Matching the mentions of two annotations of one text by where they stand, whatever their ids."""

import re
from bisect import bisect_left
from collections.abc import Callable
from difflib import SequenceMatcher

from annotator.timeml.document import Document, Mention

_UNIT = re.compile(r"\w+|\S")
_VISIBLE = re.compile(r"\S")


def align(gold: Document, system: Document) -> dict[str, str]:
    """For each of the system's mentions that has a counterpart, the counterpart's id.

    Counterparts are of one kind and overlap. The same extent is preferred, then the same id. The two texts may
    differ in white space and in passages, such as a header, that only one of them has.
    """
    matched = {}
    if gold.creation_time and system.creation_time:
        matched[system.creation_time.id] = gold.creation_time.id
    place_gold, place_system = _placers(gold.text, system.text)
    at_place: dict[int, list[Mention]] = {}
    for mention in gold.mentions.values():
        for place in place_gold(mention):
            at_place.setdefault(place, []).append(mention)
    options = []
    for mention in system.mentions.values():
        places = place_system(mention)
        near = {each for place in places for each in at_place.get(place, ())}
        if (namesake := gold.mentions.get(mention.id)) and not mention.text and not namesake.text:
            near.add(namesake)
        for other in (each for each in near if each.kind is mention.kind):
            ranks = system.positions[mention.id], gold.positions[other.id]
            options.append(
                (len(places ^ place_gold(other)), other.id != mention.id, ranks, mention.id, other.id)
            )
    taken = set(matched.values())
    for *_, own, theirs in sorted(options):
        if own not in matched and theirs not in taken:
            matched[own] = theirs
            taken.add(theirs)
    return matched


def _placers(first: str, second: str) -> tuple[Callable[[Mention], set[int]], Callable[[Mention], set[int]]]:
    """For each text, a function from a mention to the units of the first text that it covers."""
    same_letters = "".join(first.split()) == "".join(second.split())
    ours, theirs = (list((_VISIBLE if same_letters else _UNIT).finditer(text)) for text in (first, second))
    identity = {at: at for at in range(len(ours))}
    mapping = identity
    if not same_letters:
        matcher = SequenceMatcher(
            None, [unit[0] for unit in ours], [unit[0] for unit in theirs], autojunk=len(ours) > 5000
        )
        mapping = {b + step: a + step for a, b, size in matcher.get_matching_blocks() for step in range(size)}

    def placer(units: list[re.Match[str]], table: dict[int, int]) -> Callable[[Mention], set[int]]:
        starts, ends = [unit.start() for unit in units], [unit.end() for unit in units]
        return lambda mention: {
            table[at]
            for at in range(bisect_left(ends, mention.start + 1), bisect_left(starts, mention.end))
            if at in table
        }

    return placer(ours, identity), placer(theirs, mapping)
