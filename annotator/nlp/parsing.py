"""From text to dependency trees."""

import re
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from annotator.errors import ModelError
from annotator.model_cache import kept_windows
from annotator.nlp.install import locate_pipeline
from annotator.nlp.lemmas import RULES, Lemmatiser
from annotator.nlp.stored_parses import key_for, read_parses, write_parses
from annotator.nlp.tokens import Sentence, Token
from annotator.progress import counted
from annotator.text.sentences import Span

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_CHUNK = re.compile(r"\S+")
_BATCH = 128
# The app parses in background threads, and a pipeline's vocabulary is not safe to share between them.
_LOCK = threading.RLock()


@cache
def pipeline() -> "Language":
    """The tagger, parser and lemmatiser, loaded once per process."""
    location = locate_pipeline()
    import spacy

    try:
        return spacy.load(location, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise ModelError(
            f"The spaCy pipeline at {location} cannot be loaded ({error}). Remove it or install it again."
        ) from error


@cache
def _lemmatiser() -> Lemmatiser:
    return Lemmatiser(pipeline())


def parse_sentences(sentences: Iterable[str]) -> list[Sentence]:
    """Parse each string as one sentence. Offsets count from the start of its string."""
    with _LOCK:
        return [_convert(doc, [token.idx for token in doc]) for doc in _parse(sentences)]


def parse_text(text: str, sentences: Sequence[Span], edges: Iterable[int] = ()) -> list[Sentence]:
    """Parse the given spans of `text`, with a word boundary at each of `edges`. Offsets are into `text`.

    Line breaks and runs of spaces are hidden from the parser, which was not trained on them.
    """
    cuts = {at for at in edges if 0 < at < len(text) and text[at - 1].isalnum() and text[at].isalnum()}
    tidied = [_tidy(text, span, cuts) for span in sentences]
    strings = [string for string, _ in tidied]
    key = strings and kept_windows() is not None and key_for(strings, [offsets for _, offsets in tidied])
    if key and (stored := read_parses(key, text)) is not None:
        return stored
    with _LOCK:
        docs = counted(_parse(strings), len(tidied), "parsing")
        parsed = [
            _convert(doc, [offsets[token.idx] for token in doc])
            for doc, (_, offsets) in zip(docs, tidied, strict=True)
        ]
    if key:
        write_parses(key, parsed)
    return parsed


def lemmatise(tokens: Sequence[Token]) -> None:
    """Give tokens that have Penn tags, but no lemmas, the lemmas that parsing would have given them."""
    from spacy.tokens import Doc

    with _LOCK:
        words, tags = [token.text for token in tokens], [token.tag for token in tokens]
        doc = Doc(pipeline().vocab, words=words, tags=tags, pos=["X"] * len(words))
        for token, lemma in zip(tokens, _lemmatiser().by_rules(doc), strict=True):
            token.lemma = lemma


def _tidy(text: str, span: Span, cuts: set[int]) -> tuple[str, list[int]]:
    offsets: list[int] = []
    for chunk in _CHUNK.finditer(text, *span):
        if offsets:
            offsets.append(-1)
        for at in range(*chunk.span()):
            if at in cuts and at > chunk.start():
                offsets.append(-1)
            offsets.append(at)
    return "".join(text[at] if at >= 0 else " " for at in offsets), offsets


def _parse(sentences: Iterable[str]) -> Iterable["Doc"]:
    nlp = pipeline()
    docs = (_as_one_sentence(nlp.make_doc(sentence)) for sentence in sentences)
    return nlp.pipe(docs, batch_size=_BATCH, disable=RULES)


def _as_one_sentence(doc: "Doc") -> "Doc":
    import numpy as np

    if len(doc):
        starts = np.full((len(doc), 1), -1, dtype=np.int64)
        starts[0] = 1
        doc.from_array(["SENT_START"], starts.astype(np.uint64))  # type: ignore[arg-type]
    return doc


def _convert(doc: "Doc", starts: list[int]) -> Sentence:
    tokens = [
        Token(word.i, start, word.text, lemma, word.tag_, word.dep_)
        for word, start, lemma in zip(doc, starts, _lemmatiser().lemmas(doc), strict=True)
    ]
    for word, token in zip(doc, tokens, strict=True):
        if word.head.i != word.i:
            token.attach_to(tokens[word.head.i])
    return tokens
