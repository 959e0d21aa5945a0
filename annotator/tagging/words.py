"""A document's body as parsed words, and which of them could be events."""

import re
from collections.abc import Iterable, Iterator, Sequence

from annotator.nlp.parsing import parse_text
from annotator.nlp.tokens import Sentence, Token
from annotator.text.sentences import Span
from annotator.timeml.document import Document

# A longer "sentence" is a table or a text without full stops. It is parsed in pieces, cut between words.
_PIECE = re.compile(r"\S.{0,1999}(?!\S)|\S{1,2000}", re.DOTALL)
_OPEN_CLASSES = ("VB", "NN", "JJ")
_WORD = re.compile(r"[^\W\d_][^\W\d_\u0300-\u036f]*(?:[-\u0300-\u036f][^\W\d_]*)*")
_ADDRESS = re.compile(
    r"://|^\W*(?:www\.|[#@/\\])|\w[@_=\\]\w|/.*/|\w\.(?:com|org|net|gov|edu|html?|pdf|txt|xml)\b", re.I
)


def parse_body(document: Document) -> list[Sentence]:
    """Every sentence of a document's body, parsed. Offsets are into `document.text`."""
    first, last = document.body
    pieces = [
        piece.span()
        for start, end in document.sentences
        for piece in _PIECE.finditer(document.text, max(start, first), min(end, last))
    ]
    return [sentence for sentence in parse_text(document.text, pieces) if sentence]


def prose(sentence: Sentence) -> Iterator[Token]:
    """The tokens that are no part of a URL, a mail address, a file name or a hashtag."""
    for chunk in _chunks(sentence):
        if (len(chunk) == 1 and chunk[0].text.isalpha()) or not _ADDRESS.search(_spell(chunk)):
            yield from chunk


def candidates(sentence: Sentence) -> list[Token]:
    """The verbs, nouns and adjectives."""
    return [
        token
        for token in prose(sentence)
        if token.tag.startswith(_OPEN_CLASSES) and len(token.text) > 1 and _WORD.fullmatch(token.text)
    ]


def head_of(tokens: Iterable[Token]) -> Token:
    """The word highest in the tree, and the last of equals."""
    return min(
        tokens, key=lambda token: (not token.text[0].isalnum(), len([*token.ancestors()]), -token.index)
    )


def spell_out(tokens: Sequence[Token]) -> tuple[str, list[Span]]:
    """The tokens as a text with single spaces, and where each lies in it."""
    text, spans = "", []
    for before, token in zip([None, *tokens], tokens, strict=False):
        text += " " if before and before.end < token.start else ""
        spans.append((len(text), len(text) + len(token.text)))
        text += token.text
    return text, spans


def _spell(chunk: Sequence[Token]) -> str:
    return "".join(token.text for token in chunk)


def _chunks(sentence: Sentence) -> Iterator[list[Token]]:
    """The runs of tokens with no space between."""
    first = 0
    for at, token in enumerate(sentence, 1):
        if at == len(sentence) or sentence[at].start > token.end:
            yield sentence[first:at]
            first = at
