"""Finding the words of one text in another edition of it."""

import re
from collections.abc import Callable

from annotator.scoring.alignment import have_same_letters, placers
from annotator.text.sentences import Span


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
