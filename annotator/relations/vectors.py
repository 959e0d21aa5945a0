"""A contextual vector for each mention of a document."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from annotator.nlp.encoder import Encoder, Window
from annotator.relations.analysis import Analysis, Node
from annotator.text.sentences import Span

_WINDOW_WORDS = 110


def mention_vectors(analysis: Analysis, encoder: Encoder) -> NDArray[np.float16]:
    """A row for each node, by rank. A time's is the mean over its words, and an event's that of its head."""
    groups = list(_windows(analysis))
    vectors = encoder.encode([window for window, _ in groups])
    return vectors.take(np.argsort([node.rank for _, nodes in groups for node in nodes]), axis=0)


def _windows(analysis: Analysis) -> Iterator[tuple[Window, list[Node]]]:
    """Runs of whole sentences, with their white space tidied."""
    homes: dict[int, list[Node]] = {}
    for node in analysis.nodes.values():
        homes.setdefault(node.sentence_number, []).append(node)
    text, words = "", 0
    spans: list[Span] = []
    nodes: list[Node] = []
    for number, sentence in enumerate(analysis.sentences):
        if words and words + len(sentence) > _WINDOW_WORDS:
            yield (text, spans), nodes
            text, words, spans, nodes = "", 0, [], []
        starts = []
        for at, token in enumerate(sentence):
            adjoins = (
                at
                and sentence[at - 1].end == token.start
                and not (text[-1].isalnum() and token.text[0].isalnum() and token.tag != "RB")
            )
            text += "" if adjoins or not text else " "
            starts.append(len(text))
            text += {"``": '"', "''": '"'}.get(token.text, token.text)
        words += len(sentence)
        for node in homes.get(number, ()):
            covered = (
                []
                if node.is_event
                else [t for t in sentence if node.mention.start <= t.start < node.mention.end]
            )
            first, last = (covered or [node.token])[0], (covered or [node.token])[-1]
            spans.append((starts[first.index], starts[last.index] + len(last.text)))
            nodes.append(node)
    if words:
        yield (text, spans), nodes
