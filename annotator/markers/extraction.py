"""From passages of a corpus to clause pairs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from annotator.formats.corpus import Content, Passage
from annotator.markers.clauses import describe_pair
from annotator.markers.gaps import context_of, open_gap, read_gaps
from annotator.markers.pairs import GAP, MARKERS, Example
from annotator.markers.uses import Use, find_uses, is_temporal, may_hold_pair
from annotator.nlp.parsing import lemmatise, parse_sentences
from annotator.nlp.tokens import Token
from annotator.text.sentences import split_sentences

if TYPE_CHECKING:
    from annotator.markers.treebank import Phrase

# Longer "sentences" are lists and tables, which the parser cannot read anyway.
MAX_SENTENCE_CHARACTERS = 600
_FUNCTION_TAG = re.compile(r"\([A-Z]+-(?:SBJ|TMP)\b")
_NO_SPACE_BEFORE = re.compile(r" (?=[,.;:?!%)\]]|n't\b|'(?:s|re|ve|m|d|ll)\b|'')|(?<=[$(\[]) |(?<=``) ")


def extract(passages: Sequence[Passage]) -> tuple[list[Example], Counter[str]]:
    """The pairs, and counts of what was read and what was skipped."""
    counts: Counter[str] = Counter()
    texts = [(passage.document, passage.text) for passage in passages if passage.content is Content.TEXT]
    counts["words"] = sum(len(text.split()) for _, text in texts)
    counts["broken records"] = sum(passage.content is Content.BROKEN_RECORD for passage in passages)
    examples = extract_from_text(texts) if texts else []
    for passage in passages:
        if passage.content is Content.TREES:
            examples += extract_from_trees(passage.document, passage.text.split("\n"), counts)
    counts.update(example.marker if example.temporal else "not temporal" for example in examples)
    return examples, counts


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


def extract_from_trees(document: str, trees: Sequence[str], counts: Counter[str]) -> Iterator[Example]:
    """The paper's section 4.1: each SBAR-TMP that a marker opens, with the clause that it hangs from.

    Trees without function tags have no SBAR-TMP, so their clauses are judged as those of plain text are.
    """
    from annotator.markers.treebank import read_tree

    tagged = any(map(_FUNCTION_TAG.search, trees))
    for text in trees:
        try:
            tree = read_tree(text)
        except ValueError:
            counts["broken trees"] += 1
            continue
        counts["trees"] += 1
        if tree is None:
            continue
        root, tokens = tree
        counts["words"] += len(tokens)
        found = list(_temporal_clauses(root, tagged))
        if found:
            lemmatise(tokens)
        for use, opening in found:
            gapped = _sentence(GAP if token is use.marker else token.text for token in tokens)
            pair = replace(describe_pair(use.main, use.subordinate, *opening), context=context_of(gapped))
            yield Example(document, gapped, use.marker.word, tagged or is_temporal(use, tokens), pair)


def _temporal_clauses(parent: "Phrase", tagged: bool) -> Iterator[tuple[Use, list[Token]]]:
    """Yield each use, with the marker and the words that modify it."""
    for phrase in parent.children:
        if phrase.category == "SBAR" and ("TMP" in phrase.functions or not tagged) and parent.head.is_verb:
            clauses = [child for child in phrase.children if child.category == "SBAR"] or [phrase]
            for clause in clauses:
                opening = [
                    word
                    for child in clause.children
                    if child.head.index < clause.head.index
                    for word in child.words()
                    if child.head is not clause.head
                ]
                words = [word for word in opening if word.text[0].isalpha()]
                is_marker = (
                    words and words[-1].word in MARKERS and [word.word for word in words].count("as") < 2
                )
                if is_marker and clause.head.is_verb and clause.head is not parent.head:
                    yield Use(words[-1], parent.head, clause.head), opening
        yield from _temporal_clauses(phrase, tagged)


def _sentence(words: Iterable[str]) -> str:
    return _NO_SPACE_BEFORE.sub("", " ".join(words)).replace("``", '"').replace("''", '"')
