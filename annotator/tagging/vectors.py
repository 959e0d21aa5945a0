"""The encoder's vectors for words in their context."""

from collections.abc import Iterator, Sequence

from annotator.nlp.encoder import Vectors, shared_encoder
from annotator.nlp.tokens import Sentence, Token
from annotator.text.sentences import Span

# Short enough that the encoder reads a window of ordinary words in one pass.
_WINDOW_WORDS = 128


def encode_words(sentences: Sequence[Sentence], words: Sequence[Token], *, keep: bool = False) -> Vectors:
    """A row for each of `words`, which are in text order. Only the windows that hold one are encoded."""
    wanted = set(words)
    windows = []
    for tokens in _windows(sentences):
        text, spans = _spell_out(tokens)
        if kept := [span for token, span in zip(tokens, spans, strict=True) if token in wanted]:
            windows.append((text, kept))
    return shared_encoder().encode(windows) if keep else shared_encoder().encode_afresh(windows)


def _windows(sentences: Sequence[Sentence]) -> Iterator[list[Token]]:
    window: list[Token] = []
    for sentence in sentences:
        for at in range(0, len(sentence), _WINDOW_WORDS):
            piece = sentence[at : at + _WINDOW_WORDS]
            if len(window) + len(piece) > _WINDOW_WORDS:
                yield window
                window = []
            window += piece
    yield window


def _spell_out(tokens: Sequence[Token]) -> tuple[str, list[Span]]:
    """The tokens as a text with single spaces, and where each lies in it."""
    text, spans = "", []
    for before, token in zip([None, *tokens], tokens, strict=False):
        text += " " if before and before.end < token.start else ""
        spans.append((len(text), len(text) + len(token.text)))
        text += token.text
    return text, spans
