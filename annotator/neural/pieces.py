"""A text as an encoder's word pieces, cut into windows of whole sentences."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.text.sentences import Span

Places = NDArray[np.int64]
WINDOW = 160
"""A window has about this many pieces at most, unless one sentence is longer."""
# A longer "sentence" is a table or a text without full stops. It is cut into equal parts.
LONGEST_WINDOW = 256


@dataclass(frozen=True, slots=True, eq=False)
class Pieces:
    """The pieces of a text, with where each lies and where the text may be cut."""

    ids: Places
    starts: Places
    ends: Places
    sections: Sequence[Sequence[int]]
    """No window crosses from one section to another. Each lists its sentences' first pieces, and then its end."""

    def locate(self, spans: Sequence[Span]) -> Places:
        """Return the first piece of each span, and the one after its last. A span with none borrows the next."""
        bounds = np.array(spans, dtype=np.int64).reshape(-1, 2)
        first = np.minimum(np.searchsorted(self.ends, bounds[:, 0], side="right"), len(self.ids) - 1)
        return np.column_stack([first, np.maximum(first + 1, np.searchsorted(self.starts, bounds[:, 1]))])

    def cuts(self, size: int = WINDOW, shift: Callable[[], float] = lambda: 0.0) -> Places:
        """Return the first piece of each window, and then the end. A section's windows are about equally long.

        Training passes a `shift`, which moves each cut by that share of a window.
        """
        cuts = {0, len(self.ids)}
        for section in self.sections:
            bounds, length = np.array(section), section[-1] - section[0]
            count = math.ceil(length / size)
            ideal = (section[0] + length * (at + shift()) / count for at in range(1, count))
            cuts.update(bounds[[0, -1, *(np.abs(bounds - place).argmin() for place in ideal)]].tolist())
        parts = (
            np.linspace(start, end, math.ceil((end - start) / LONGEST_WINDOW), endpoint=False, dtype=np.int64)
            for start, end in pairwise(sorted(cuts))
        )
        return np.concatenate([*parts, [len(self.ids)]])


class Splitter:
    """A splitter turns text into one encoder's pieces."""

    def __init__(self, definition: str) -> None:
        """`definition` is a tokenizer in the JSON of the `tokenizers` library."""
        from tokenizers import Regex, Tokenizer, normalizers

        self.definition = definition
        try:
            tokenizer: Any = Tokenizer.from_str(definition)
        except Exception as error:  # the library raises nothing more specific
            raise ValueError(f"its tokenizer cannot be read: {error}") from error
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # Line breaks and old newswire's quotation marks are nothing like the text that an encoder has read.
        tidying = [normalizers.Replace(Regex(r"\s+"), " "), normalizers.Replace(Regex("``|''|[“”]"), '"')]
        tidying += [normalizers.Replace("’", "'"), *filter(None, [tokenizer.normalizer])]
        tokenizer.normalizer = normalizers.Sequence(tidying)
        # So "[SEP]" or "<s>" in somebody's text is read as text.
        tokenizer.encode_special_tokens = True
        self._tokenizer = tokenizer
        self.opening, self.closing = tokenizer.encode("").ids

    def split(self, text: str, sentences: Iterable[Span], breaks: Iterable[int] = ()) -> Pieces:
        """`breaks` are offsets that no window crosses, such as the ends of a story within its file."""
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        ids = np.array(encoding.ids or [self.closing], dtype=np.int64)
        starts, ends = np.array(encoding.offsets or [(0, len(text))], dtype=np.int64).T
        firsts, edges = (
            np.unique([0, *np.searchsorted(ends, offsets, side="right"), len(ids)]).astype(np.int64)
            for offsets in ([start for start, _ in sentences], list(breaks))
        )
        sections = [
            [start, *firsts[(start < firsts) & (firsts < end)].tolist(), end]
            for start, end in pairwise(edges.tolist())
        ]
        return Pieces(ids, starts, ends, sections)

    def framed(self, ids: Places) -> Places:
        """Return a window's pieces between the marks that the encoder expects."""
        return np.concatenate([[self.opening], ids, [self.closing]])


def by_window(cuts: Places, located: Places) -> Iterable[tuple[slice, Places, NDArray[np.float32]]]:
    """Yield each window that holds a span: its pieces, which spans it holds, and a matrix that averages them."""
    homes = np.searchsorted(cuts, located[:, 0], side="right") - 1
    for number in np.unique(homes).tolist():
        held, places = np.flatnonzero(homes == number), np.arange(cuts[number], cuts[number + 1])
        inside = (located[held, :1] <= places) & (places < located[held, 1:])
        means = inside / inside.sum(axis=1, keepdims=True)
        yield slice(cuts[number], cuts[number + 1]), held, means.astype(np.float32)
