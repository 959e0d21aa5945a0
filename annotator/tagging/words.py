"""A document's body as parsed words, and which of them could be events."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from annotator.nlp.parsing import parse_text
from annotator.nlp.tokens import Sentence, Token
from annotator.text.sentences import Span
from annotator.timeml.document import Document
from annotator.timeml.markables import Markable

# A longer "sentence" is a table or a text without full stops. It is parsed in pieces, cut between words.
_PIECE = re.compile(r"\S.{0,1999}(?!\S)|\S{1,2000}", re.DOTALL)
_OPEN_CLASSES = ("VB", "NN", "JJ")
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[-\u0300-\u036f\u00ad\u2010\u2011])+")
_ADDRESS = re.compile(
    r"://|^\W*(?:www\.|[#@/\\])|\w[@_=\\]\w|/.*/|\w\.(?:com|org|net|gov|edu|html?|pdf|txt|xml)\b", re.I
)


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """A token, or the tokens of a compound such as "sell-off"."""

    tokens: Sequence[Token]
    head: Token
    sentence: Sentence = field(repr=False)

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end


def parse_body(document: Document, parsed: Iterable[Sentence] = ()) -> list[Sentence]:
    """Every sentence of a document's body, parsed unless among `parsed`. Offsets are into `document.text`."""
    first, last = document.body
    ready = [sentence for sentence in parsed if first <= sentence[0].start and sentence[-1].end <= last]
    done = {document.sentence_at(sentence[0].start) for sentence in ready}
    spans = [
        (max(start, first), min(end, last))
        for number, (start, end) in enumerate(document.sentences)
        if number not in done
    ]
    return sorted([*ready, *parse_spans(document.text, spans)], key=lambda sentence: sentence[0].start)


def parse_spans(text: str, sentences: Iterable[Span]) -> list[Sentence]:
    pieces = [piece.span() for span in sentences for piece in _PIECE.finditer(text, *span)]
    return [sentence for sentence in parse_text(text, pieces) if sentence]


def prose(sentence: Sentence) -> Iterator[Sequence[Token]]:
    """The tokens of each word that is no part of a URL, a mail address, a file name or a hashtag."""
    first = 0
    for at, token in enumerate(sentence, 1):
        if at < len(sentence) and sentence[at].start == token.end:
            continue
        chunk, first = sentence[first:at], at
        if len(chunk) == 1 and token.text.isalpha():
            yield chunk
        elif not _ADDRESS.search("".join(token.text for token in chunk)):
            yield from _words(chunk)


def _words(chunk: Sequence[Token]) -> Iterator[Sequence[Token]]:
    first = 0
    while first < len(chunk):
        last = first
        while last + 2 < len(chunk) and chunk[last + 1].text == "-" and _joins(chunk[last], chunk[last + 2]):
            last += 2
        yield chunk[first : last + 1]
        first = last + 1


def _joins(before: Token, after: Token) -> bool:
    return before.text[-1].isalnum() and after.text[0].isalnum()


def candidates(sentence: Sentence) -> list[Word]:
    """The verbs, nouns and adjectives."""
    found = []
    for tokens in prose(sentence):
        heads = [
            token for token in tokens if token.tag.startswith(_OPEN_CLASSES) and _WORD.fullmatch(token.text)
        ]
        if heads:
            found.append(Word(tokens, heads[0] if len(heads) == 1 else head_of(heads), sentence))
    return found


def head_of(tokens: Iterable[Token]) -> Token:
    """The word highest in the tree, and the last of equals."""
    return min(
        tokens, key=lambda token: (not token.text[0].isalnum(), len([*token.ancestors()]), -token.index)
    )


def covered(
    sentences: Sequence[Sentence], markables: Iterable[Markable]
) -> Iterator[tuple[Markable, Sequence[Token]]]:
    """Yield each markable with the tokens that it overlaps."""
    tokens = [token for sentence in sentences for token in sentence]
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    for span in markables:
        yield span, tokens[bisect_right(ends, span.start) : bisect_left(starts, span.end)]
