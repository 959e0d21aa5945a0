"""Matching the mentions and words of two editions of one text by where they stand, whatever their ids."""

import re
from bisect import bisect_left
from collections.abc import Callable
from difflib import SequenceMatcher

from annotator.text.sentences import Span
from annotator.timeml.document import Document, Mention

Placer = Callable[[int, int], set[int]]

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
    place_gold, place_system = placers(gold.text, system.text)
    at_place: dict[int, list[Mention]] = {}
    for mention in gold.mentions.values():
        for place in place_gold(mention.start, mention.end):
            at_place.setdefault(place, []).append(mention)
    options = []
    for mention in system.mentions.values():
        places = place_system(mention.start, mention.end)
        near = {neighbour for place in places for neighbour in at_place.get(place, ())}
        if (namesake := gold.mentions.get(mention.id)) and not mention.text and not namesake.text:
            near.add(namesake)
        for other in (neighbour for neighbour in near if neighbour.kind is mention.kind):
            ranks = system.positions[mention.id], gold.positions[other.id]
            difference = len(places ^ place_gold(other.start, other.end))
            options.append((difference, other.id != mention.id, ranks, mention.id, other.id))
    taken = set(matched.values())
    for *_, own, theirs in sorted(options):
        if own not in matched and theirs not in taken:
            matched[own] = theirs
            taken.add(theirs)
    return matched


def have_same_letters(first: str, second: str) -> bool:
    return "".join(first.split()) == "".join(second.split())


def placers(first: str, second: str) -> tuple[Placer, Placer]:
    """For each text, a function from a start and an end to the units of the first text that they cover.

    A unit that only the second text has gets a negative number of its own.
    """
    same_letters = have_same_letters(first, second)
    ours, theirs = (list((_VISIBLE if same_letters else _UNIT).finditer(text)) for text in (first, second))
    identity = {at: at for at in range(len(ours))}
    mapping = identity
    if not same_letters:
        matcher = SequenceMatcher(
            None, [unit[0] for unit in ours], [unit[0] for unit in theirs], autojunk=len(ours) > 5000
        )
        mapping = {b + step: a + step for a, b, size in matcher.get_matching_blocks() for step in range(size)}

    def placer(units: list[re.Match[str]], table: dict[int, int]) -> Placer:
        starts, ends = [unit.start() for unit in units], [unit.end() for unit in units]
        return lambda start, end: {
            table.get(at, -1 - at) for at in range(bisect_left(ends, start + 1), bisect_left(starts, end))
        }

    return placer(ours, identity), placer(theirs, mapping)


def carrier(own: str, shared: str) -> Callable[[int, int], Span | None]:
    """A function from an extent in `own` to the same words in `shared`, or to None if they are not all there."""
    if own == shared:
        return lambda start, end: (start, end)
    units = [
        unit.span() for unit in re.finditer(r"\S" if have_same_letters(own, shared) else r"\w+|\S", shared)
    ]
    _, place = placers(shared, own)

    def carry(start: int, end: int) -> Span | None:
        covered = place(start, end)
        if not covered or min(covered) < 0:
            return None
        first, last = units[min(covered)][0], units[max(covered)][1]
        # The span may be only part of a word.
        words = own[start:end].strip()
        at = shared.find(words, first, last)
        return (at, at + len(words)) if at >= 0 else (first, last)

    return carry
