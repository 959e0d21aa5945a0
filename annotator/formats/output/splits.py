"""Dividing documents into sets for training, development and testing, by a seed."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from annotator.formats.names import story_name
from annotator.timeml.wording import count

_SETS = {2: ("train", "test"), 3: ("train", "dev", "test")}


@dataclass(frozen=True, slots=True)
class Split:
    """A split gives each set its percentage of the stories. The same names and seed always give the same sets."""

    shares: Mapping[str, int]
    seed: int = 0

    def sets_of(self, names: Iterable[str]) -> dict[str, str]:
        """Return the set of each story. Files of one name, such as two people's versions, are one story.

        >>> sorted(Counter(Split(read_shares("80/10/10")).sets_of(map(str, range(20))).values()).items())
        [('dev', 2), ('test', 2), ('train', 16)]
        """
        stories = sorted(set(map(story_name, names)), key=self._lot)
        sizes = Counter[str]()
        for _ in stories:
            # This is Sainte-Laguë's method, except that every set gets a story before any gets a second.
            name = min(self.shares, key=lambda own: (sizes[own] > 0, (sizes[own] + 0.5) / self.shares[own]))
            sizes[name] += 1
        return dict(zip(stories, (name for name in self.shares for _ in range(sizes[name])), strict=True))

    def remarks(self, sizes: Mapping[str, int]) -> list[str]:
        """Say how many documents went into each set."""
        sets = ", ".join(f"{sizes.get(name, 0):,} in {name}" for name in self.shares)
        remarks = [f"Split with the seed {self.seed}: {sets}."]
        if empty := sum(not sizes.get(name) for name in self.shares):
            remarks.append(
                f"There are too few documents for {count(empty, 'set')}. Files of the same name count as one story, "
                "and stay together."
            )
        return remarks

    def _lot(self, story: str) -> bytes:
        return hashlib.sha256(f"{self.seed} {story}".encode(errors="surrogateescape")).digest()


def read_shares(written: str) -> dict[str, int]:
    """Read the percentages of two or three sets.

    >>> read_shares("80/10/10"), read_shares("90, 10")
    ({'train': 80, 'dev': 10, 'test': 10}, {'train': 90, 'test': 10})

    Raises:
        ValueError: they are not whole numbers above 0 that add up to 100.
    """
    parts = re.split(r"[\s/,:%]+", written.strip().removesuffix("%"))
    shares = [int(part) for part in parts if re.fullmatch("0?[1-9][0-9]?", part)]
    if len(shares) != len(parts) or len(shares) not in _SETS or sum(shares) != 100:
        raise ValueError(
            f"“{written}” is no split. Give whole percentages that add up to 100: 80/10/10 for train, dev and test, "
            "or 80/20 for train and test."
        )
    return dict(zip(_SETS[len(shares)], shares, strict=True))
