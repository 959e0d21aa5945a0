"""Keeping parses beside the encoder's vectors, so that a round need not parse its documents again.

A token is stored as its place in the text, and its lemma as the letters in which it differs from the word. So an entry
reveals only irregular lemmas, such as "be" for "was".
"""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version

from annotator.model_cache import shared_store
from annotator.nlp.install import VERSION, locate_pipeline
from annotator.nlp.tokens import Sentence, Token


def key_for(strings: Sequence[str], starts: Sequence[Sequence[int]]) -> str:
    """Return the key of some sentences, given the place of each of their characters in the text."""
    basis = _spacy_version(), str(locate_pipeline()), VERSION, strings, [hash(tuple(own)) for own in starts]
    return hashlib.sha256(ascii(basis).encode()).hexdigest()


def read_parses(key: str, text: str) -> list[Sentence] | None:
    content = shared_store().read_bytes(key)
    return None if content is None else [_sentence(rows, text) for rows in json.loads(content)]


def write_parses(key: str, sentences: Sequence[Sentence]) -> None:
    shared_store().write_bytes(
        key, json.dumps([list(map(_row, sentence)) for sentence in sentences]).encode()
    )


@cache
def _spacy_version() -> str:
    return version("spacy")


def _row(token: Token) -> tuple[int, int, int, str, str, str, int | None]:
    shared = next(
        size for size in range(len(token.lemma), -1, -1) if token.word.startswith(token.lemma[:size])
    )
    head = token.head.index if token.head else None
    return token.start, token.end, shared, token.lemma[shared:], token.tag, token.dep, head


def _sentence(rows: Sequence[tuple[int, int, int, str, str, str, int | None]], text: str) -> Sentence:
    tokens = [
        Token(at, start, text[start:end], text[start:end].lower()[:shared] + ending, tag, dep)
        for at, (start, end, shared, ending, tag, dep, _) in enumerate(rows)
    ]
    for token, (*_, head) in zip(tokens, rows, strict=True):
        if head is not None:
            token.attach_to(tokens[head])
    return tokens
