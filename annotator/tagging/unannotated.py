"""Plain text for the encoder tagger to label, so that the linear one meets more words than the corpus has."""

from collections.abc import Iterator
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.corpus import Content, Note, corpus_files, read_passages
from annotator.nlp.tokens import Sentence
from annotator.tagging.words import parse_spans
from annotator.text.sentences import split_sentences

# The openings of many texts hold more different words than a few whole ones.
_OPENING_SENTENCES = 12
_LEAST_WORDS = 8


def read_openings(path: Path, words: int, note: Note) -> Iterator[list[Sentence]]:
    """The first full sentences of each text under `path`, parsed, until there are `words` tokens."""
    left = words
    files = corpus_files([path], note=note)
    for passage in (passage for file in files for passage in read_passages(file, note)):
        if passage.content is Content.UNREADABLE:
            raise InputError(str(path), f"{passage.text} Copy it again.")
        text = passage.text.replace("\n", "\n\n") if passage.content is Content.TEXT else ""
        spans = [span for span in split_sentences(text) if _is_full(text[slice(*span)])]
        if sentences := parse_spans(text, spans[:_OPENING_SENTENCES]):
            yield sentences
            left -= sum(map(len, sentences))
            if left <= 0:
                return
    if left == words:
        raise InputError(
            str(path), "there is no running text here. Give text files or JSON lines with a text."
        )


def _is_full(sentence: str) -> bool:
    """Not a heading or a row of a table."""
    return sum(word.islower() for word in sentence.split()) >= _LEAST_WORDS and sentence[-1] in '.?!"”'
