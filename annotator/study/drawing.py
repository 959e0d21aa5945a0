"""Drawing a study's items from mined pairs."""

import random
import re
from collections.abc import Iterable

from annotator.errors import StudyError
from annotator.markers.items import Item, with_one_gap
from annotator.markers.pairs import GAP, MARKERS, Example
from annotator.markers.splits import without_repeats
from annotator.study.design import PER_MARKER

_WORDS = range(7, 41)
# "Ever ____" and "two days ____" leave one or two markers to choose from, whatever the clauses say.
_GIVEAWAY = re.compile(
    r"\b(ever|shortly|soon|long|immediately|right|well|way|up|that['’]s"
    rf"|(second|minute|hour|day|week|month|year|decade)s?) {GAP}",
    re.IGNORECASE,
)
_WHOLE_SENTENCE = re.compile(r"[\"“]?[A-Z_].*[.?!][\"”]?")
_DEBRIS = re.compile(r"[<>{}\[\]|=*\ufffd]|https?:")


def draw_items(examples: Iterable[Example], seed: int) -> tuple[Item, ...]:
    """Five temporal uses of each marker, each from a sentence of its own, in sentences fit to show."""
    usable = sorted(filter(_is_fit, without_repeats(examples)), key=lambda example: example.text)
    random.Random(seed).shuffle(usable)
    drawn: dict[str, list[Example]] = {marker: [] for marker in MARKERS}
    sentences = set()
    for example in usable:
        # A sentence with two markers gives two pairs, and each shows the other's answer.
        sentence = example.text.replace(GAP, example.marker).lower()
        if len(drawn[example.marker]) < PER_MARKER and sentence not in sentences:
            drawn[example.marker].append(example)
            sentences.add(sentence)
    if short := [f"{marker} ({len(own)})" for marker, own in drawn.items() if len(own) < PER_MARKER]:
        raise StudyError(
            f"A study needs {PER_MARKER} suitable sentences for each marker, and there are too few for "
            f"{', '.join(short)}. Give more text."
        )
    chosen = [example for own in drawn.values() for example in own]
    return tuple(
        Item(str(at), with_one_gap(example.text), example.marker, at) for at, example in enumerate(chosen, 1)
    )


def _is_fit(example: Example) -> bool:
    text = example.text
    return bool(
        example.temporal
        and len(text.split()) in _WORDS
        and text.count("_") == len(GAP)
        and _WHOLE_SENTENCE.fullmatch(text)
        and text.count('"') % 2 == 0
        and not _GIVEAWAY.search(text)
        and not _DEBRIS.search(text)
    )
