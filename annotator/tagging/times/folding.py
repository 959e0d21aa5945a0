"""Text as the rules see it: in lower case, with single spaces, plain apostrophes and plain hyphens."""

import re
from bisect import bisect_right
from string import ascii_lowercase, ascii_uppercase

# One character for one, which str.lower does not promise.
_PLAIN = str.maketrans(ascii_uppercase + "’‘\u2010\u2011\u2012–", ascii_lowercase + "''----")
_GAP = re.compile(r"\s{2,}")
_SPACE = re.compile(r"\s+")


class Folded:
    """A folded text, and the way between its offsets and the original's."""

    def __init__(self, original: str) -> None:
        self.cased = _SPACE.sub(" ", original)
        self.text = self.cased.translate(_PLAIN)
        self._original, self._folded = [0], [0]
        for gap in _GAP.finditer(original):
            self._folded.append(self._folded[-1] + gap.start() + 1 - self._original[-1])
            self._original.append(gap.end())

    def from_original(self, offset: int) -> int:
        piece = bisect_right(self._original, offset) - 1
        return min(
            [self._folded[piece] + offset - self._original[piece], *self._folded[piece + 1 : piece + 2]]
        )

    def to_original(self, offset: int) -> int:
        piece = bisect_right(self._folded, offset) - 1
        return self._original[piece] + offset - self._folded[piece]
