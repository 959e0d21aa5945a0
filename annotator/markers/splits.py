"""Dividing mined pairs into training, development and test sets that share no document or sentence."""

import hashlib
import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from annotator.markers.pairs import Example

_NOT_LETTERS = re.compile(r"[\W\d]+")


@dataclass
class Split:
    """A split holds the examples for training, development and testing. No document is in two parts."""

    train: list[Example] = field(default_factory=list)
    development: list[Example] = field(default_factory=list)
    test: list[Example] = field(default_factory=list)

    def temporal(self) -> "Split":
        parts = self.train, self.development, self.test
        return Split(*([example for example in part if example.temporal] for part in parts))


def without_repeats(examples: Iterable[Example]) -> list[Example]:
    """Keep a sentence in the first document that has it. Wire copy repeats with only its figures changed."""
    owners: dict[str, str] = {}
    kept: dict[str, Example] = {}
    for example in examples:
        gapped = _NOT_LETTERS.sub("", example.text.lower())
        sentence = re.sub("_+", example.marker, gapped)
        if owners.setdefault(sentence, example.document) == example.document:
            kept.setdefault(gapped, example)
    return list(kept.values())


def split_by_document(examples: Iterable[Example], seed: int) -> Split:
    """The paper's 80, 10 and 10 per cent. A document's side depends only on its id and the seed."""
    split = Split()
    for example in without_repeats(examples):
        tenth = int.from_bytes(hashlib.sha256(f"{seed}/{example.document}".encode()).digest()[:4]) % 10
        {0: split.test, 1: split.development}.get(tenth, split.train).append(example)
    return split


def resample(examples: Sequence[Example], shares: Mapping[str, float], seed: int) -> list[Example]:
    """The largest sample without replacement in which the markers that occur have these relative shares."""
    groups = {marker: [example for example in examples if example.marker == marker] for marker in shares}
    scale = min((len(group) / shares[marker] for marker, group in groups.items() if group), default=0)
    chance = random.Random(seed)
    return [
        example
        for marker, group in groups.items()
        for example in chance.sample(group, min(len(group), max(1, round(scale * shares[marker]))))
    ]
