"""Labels that a text gives for nothing: the marker that joins two clauses, and the dates of two events.

The words that gave a label are taken out, so a network must learn what else goes with it. This is Lapata &
Lascarides' idea, with a network in place of their features.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from annotator.formats.stories import Story
from annotator.markers.gaps import sides_of_gap
from annotator.markers.mapping import relation_probabilities
from annotator.markers.pairs import Example
from annotator.markers.uses import use_of
from annotator.neural.tasks import Output
from annotator.nlp.parsing import parse_sentences
from annotator.nlp.tokens import Sentence, Token
from annotator.tagging.times import find_times
from annotator.tagging.words import covered, head_of, parse_spans
from annotator.text.sentences import Span, split_sentences
from annotator.timeml.values import compare_values
from annotator.tuning.annotated import order_of
from annotator.tuning.samples import Sample, Vocabulary, numbered, spans_array

_PASSAGES_IN_SAMPLE = 12
_LONGEST = 260
# No marker may be more than this share of the pairs, or a network would learn little but to guess it.
_MOST_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class FreeLabel:
    """A free label is a short passage with two verbs in it, and the chances of each relation between them."""

    text: str
    source: Span
    target: Span
    chances: Mapping[str, float]


def from_markers(examples: Iterable[Example], most: int, seed: int) -> Iterator[FreeLabel]:
    """Yield up to `most` of the temporal pairs, each without its marker, labelled by the paper's Table 14."""
    usable = [example for example in examples if example.temporal and len(example.text) <= _LONGEST]
    random.Random(seed).shuffle(usable)
    markers = {example.marker for example in usable}
    each = max(1, round(most * max(_MOST_SHARE, 1 / max(1, len(markers)))))
    kept = {
        id(example)
        for marker in markers
        for example in islice((example for example in usable if example.marker == marker), each)
    }
    chosen = [(*sides_of_gap(example.text), example.marker) for example in usable if id(example) in kept][
        :most
    ]
    whole = (before + (marker if before else marker.capitalize()) + after for before, after, marker in chosen)
    for (before, after, marker), sentence in zip(chosen, parse_sentences(whole), strict=True):
        token = next((token for token in sentence if token.start == len(before)), None)
        if use := token and use_of(token):
            gap = (len(before), len(before) + len(marker) + after.startswith(" "))
            chances = relation_probabilities({marker: 1.0})
            yield _without(before + marker + after, [gap], use.main, use.subordinate, chances)


def from_dates(stories: Iterable[Story]) -> Iterator[FreeLabel]:
    """Yield the verbs of one sentence, or of neighbouring ones, whose own dates put them in order."""
    for story in stories:
        sentences = parse_spans(story.text, split_sentences(story.text))
        numbers = {token: number for number, sentence in enumerate(sentences) for token in sentence}
        dated = []
        for time, tokens in covered(sentences, find_times(story.text, sentences, story.date)):
            if tokens and (attached := _dating(head_of(tokens))):
                dated.append((*attached, time.attributes.get("value", "")))
        for (first, one, early), (second, other, late) in combinations(dated, 2):
            order = order_of(compare_values(early, late) or 0)
            if (
                first is not second
                and 0 <= numbers[second] - numbers[first] <= 1
                and order in ("BEFORE", "AFTER")
            ):
                start, end = sentences[numbers[first]][0].start, sentences[numbers[second]][-1].end
                if one[1] <= other[0] and end - start <= 2 * _LONGEST:
                    gaps = [(0, start), one, other, (end, len(story.text))]
                    yield _without(story.text, gaps, first, second, {order: 1.0})


def _dating(head: Token) -> tuple[Token, Span] | None:
    """Return the verb that a time dates by "in" or "on", and the phrase that does so."""
    preposition = head.head if head.dep == "pobj" else None
    verb = preposition.head if preposition and preposition.word in ("in", "on") else None
    if preposition is None or verb is None or not verb.is_verb:
        return None
    phrase: Sentence = preposition.subtree()
    return verb, (phrase[0].start, phrase[-1].end)


def _without(
    text: str, gaps: Sequence[Span], source: Token, target: Token, chances: Mapping[str, float]
) -> FreeLabel:
    """The gaps are in order, and neither verb is in one."""

    def moved(token: Token) -> Span:
        start = token.start - sum(end - begin for begin, end in gaps if end <= token.start)
        return start, start + len(token.text)

    edges = [0, *(edge for gap in gaps for edge in gap), len(text)]
    kept = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return FreeLabel(kept, moved(source), moved(target), chances)


def free_samples(labels: Iterable[FreeLabel], vocabulary: Vocabulary, seed: int) -> Iterator[Sample]:
    """Put several passages in each sample, since a window that is full is encoded most cheaply."""
    shuffled = list(labels)
    random.Random(seed).shuffle(shuffled)
    for first in range(0, len(shuffled), _PASSAGES_IN_SAMPLE):
        own = shuffled[first : first + _PASSAGES_IN_SAMPLE]
        starts = np.cumsum([0, *(len(label.text) + 1 for label in own)])
        verbs = spans_array(span for label in own for span in (label.source, label.target))
        targets = [[label.chances.get(known, 0.0) for known in Output.FILES.labels] for label in own]
        yield Sample(
            " ".join(label.text for label in own),
            np.column_stack([starts[:-1], starts[1:] - 1]),
            starts[:0],
            spans_array(()),
            verbs + np.repeat(starts[:-1], 2)[:, None],
            np.arange(2 * len(own)).reshape(-1, 2),
            *numbered([["event"]] * len(verbs), vocabulary.numbers[0]),
            *numbered([[]] * len(own), {}),
            {Output.FILES: np.array(targets, np.float32)},
        )
