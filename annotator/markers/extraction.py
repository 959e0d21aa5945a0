"""From running text to clause pairs."""

from collections.abc import Iterable

from annotator.markers.gaps import open_gap, read_gaps
from annotator.markers.pairs import GAP, Example
from annotator.markers.uses import find_uses, is_temporal, may_hold_pair
from annotator.nlp.parsing import parse_sentences
from annotator.text.sentences import split_sentences

# Longer "sentences" are lists and tables, which the parser cannot read anyway.
MAX_SENTENCE_CHARACTERS = 600


def extract_from_text(documents: Iterable[tuple[str, str]]) -> list[Example]:
    """The pairs in (id, text) documents that have one paragraph on each line."""
    sentences = [
        (document, sentence)
        for document, text in documents
        for start, end in split_sentences(text, lines_are_paragraphs=True)
        if end - start <= MAX_SENTENCE_CHARACTERS
        and may_hold_pair(sentence := " ".join(text[start:end].split()))
        and GAP not in sentence
    ]
    parses = parse_sentences(sentence for _, sentence in sentences)
    found = [
        (document, open_gap(text, use.marker.start, use.marker.end), use.marker.word, is_temporal(use, parse))
        for (document, text), parse in zip(sentences, parses, strict=True)
        for use in find_uses(text, parse)
    ]
    pairs = read_gaps([text for _, text, _, _ in found])
    return [Example(*fields, pair) for fields, pair in zip(found, pairs, strict=True) if pair]
