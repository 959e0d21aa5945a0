"""A document as the arrays that a network learns from. Annotators, a teacher and mined pairs all give these."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.learning.linear import Row
from annotator.neural.pieces import Places
from annotator.neural.tasks import Output
from annotator.relations.analysis import Analysis, Node
from annotator.relations.candidates import NodePair, candidate_pairs, namesake_pairs, orient
from annotator.relations.neural import pair_cues, span_of
from annotator.relations.pair_model import DocumentPairs
from annotator.text.sentences import Span

NO_WORDS = (-1, -1)
"""The span of the document's date, which a network knows by its cue alone."""
_LEAST_CUE_COUNT = 40
# Besides its candidates, each mention is paired with a few of the mentions some way before it.
_DISTANT, _REACH = 4, 45

Targets = NDArray[np.float32]
"""A row for each word or pair and a column for each label. A row's sum is its weight, so zeros teach nothing."""


@dataclass(frozen=True)
class Vocabulary:
    """A vocabulary numbers the cues that are common enough to learn."""

    mentions: tuple[str, ...] = ()
    pairs: tuple[str, ...] = ()

    @classmethod
    def of(cls, documents: Iterable[DocumentPairs]) -> "Vocabulary":
        mentions, pairs = Counter[str](), Counter[str]()
        for document in documents:
            analysis = document.analysis
            mentions.update(chain.from_iterable(map(document.features.for_mention, analysis.nodes.values())))
            pairs.update(cue for pair in taught_pairs(analysis) for cue in pair_cues(document, pair))
        # A lemma is left to the encoder, which can tell what an unseen one is like.
        return cls(
            tuple(sorted(cue for cue, count in mentions.items() if count >= 5)),
            tuple(
                sorted(cue for cue, count in pairs.items() if count >= _LEAST_CUE_COUNT and not _is_word(cue))
            ),
        )

    @cached_property
    def numbers(self) -> tuple[dict[str, int], ...]:
        return tuple({cue: at for at, cue in enumerate(cues)} for cues in (self.mentions, self.pairs))


def _is_word(cue: str) -> bool:
    return cue.startswith(("1 lemma=", "2 lemma=", "1 word=", "1 previous=", "1 next=", "1 above"))


def taught_pairs(analysis: Analysis) -> list[NodePair]:
    """Return the candidates, the events that may be one, and a sample of distant pairs that the text decides."""
    chance = random.Random(analysis.document.text)
    nodes = [node for node in analysis.nodes.values() if not node.is_date]
    distant = (
        orient(node, other)
        for at, node in enumerate(nodes)
        for other in chance.sample(nodes[max(0, at - _REACH) : at], min(at, _DISTANT))
    )
    return list(dict.fromkeys([*candidate_pairs(analysis), *namesake_pairs(analysis), *distant]))


@dataclass(frozen=True, eq=False)
class Sample:
    """A sample is one text with what it teaches. It suits any encoder, since its spans are in characters."""

    text: str
    sentences: Places
    breaks: Places
    words: Places
    """The spans of the words and phrases that could be events or signals."""
    mentions: Places
    ends: Places
    """The places of each pair's two mentions."""
    mention_cues: NDArray[np.int32]
    mention_starts: Places
    pair_cues: NDArray[np.int32]
    pair_starts: Places
    """The cues of all rows are in one array, and these say where each row's begin."""
    targets: Mapping[Output, Targets] = field(default_factory=dict)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        own = {name: getattr(self, name) for name in _ARRAYS}
        targets = {str(output): table.astype(np.float16) for output, table in self.targets.items()}
        return {"text": np.frombuffer(self.text.encode(), np.uint8), **own, **targets}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Sample":
        targets = {output: arrays[output].astype(np.float32) for output in Output if output in arrays}
        return cls(
            arrays["text"].tobytes().decode(), **{name: arrays[name] for name in _ARRAYS}, targets=targets
        )


_ARRAYS = [entry.name for entry in fields(Sample) if entry.name not in ("text", "targets")]


def spans_array(spans: Iterable[Sequence[int]]) -> Places:
    return np.array(list(spans), np.int64).reshape(-1, 2)


class SampleBuilder:
    """This gathers what one document teaches about its words and its oriented pairs."""

    def __init__(self, document: DocumentPairs, vocabulary: Vocabulary) -> None:
        self._document, self._vocabulary = document, vocabulary
        self._words: dict[Span, int] = {}
        self._pairs: dict[NodePair, int] = {}
        self._taught: dict[Output, list[tuple[list[int], Targets]]] = defaultdict(list)

    def words(self, output: Output, spans: Sequence[Span], targets: NDArray[Any]) -> None:
        rows = [self._words.setdefault(span, len(self._words)) for span in spans]
        self._taught[output].append((rows, targets))

    def pairs(self, output: Output, pairs: Iterable[NodePair], targets: NDArray[Any]) -> None:
        rows = [self._pairs.setdefault(pair, len(self._pairs)) for pair in pairs]
        self._taught[output].append((rows, targets))

    def labelled(self, output: Output, labels: Mapping[NodePair, str]) -> None:
        self.pairs(output, labels, one_hot(output, labels.values()))

    def forget(self, output: Output) -> None:
        self._taught.pop(output, None)

    def build(self) -> Sample:
        analysis, (of_mentions, of_pairs) = self._document.analysis, self._vocabulary.numbers
        document, nodes = analysis.document, analysis.nodes.values()
        targets = {}
        for output, parts in self._taught.items():
            table = np.zeros((len(self._words if output.is_about_words else self._pairs), len(output.labels)))
            for rows, added in parts:
                np.add.at(table, np.array(rows, np.int64), added)
            if table.any():
                targets[output] = table.astype(np.float32)
        return Sample(
            document.text,
            spans_array(document.sentences),
            np.array(document.body),
            spans_array(self._words),
            spans_array(map(_span, nodes)),
            spans_array((source.rank, target.rank) for source, target in self._pairs),
            *numbered(map(self._document.features.for_mention, nodes), of_mentions),
            *numbered((pair_cues(self._document, pair) for pair in self._pairs), of_pairs),
            targets,
        )


def one_hot(output: Output, labels: Iterable[str]) -> Targets:
    return np.eye(len(output.labels), dtype=np.float32)[[output.labels.index(label) for label in labels]]


def numbered(rows: Iterable[Row], numbers: Mapping[str, int]) -> tuple[NDArray[np.int32], Places]:
    known = [[numbers[cue] for cue in row if cue in numbers] for row in rows]
    return np.fromiter(chain.from_iterable(known), np.int32), np.cumsum([0, *map(len, known)])[:-1]


def _span(node: Node) -> Span:
    return NO_WORDS if node.is_date else span_of(node)
