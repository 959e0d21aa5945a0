"""Giving an untagged document its events, times and signals."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from annotator.errors import InputError, TlinkerError
from annotator.nlp.tokens import Sentence
from annotator.text.stories import MAX_STORY_CHARACTERS, TOO_LONG
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.marking import Identifier, add_markables, with_markables
from annotator.timeml.plain import date_attributes, is_untagged
from annotator.timeml.reader import read_document
from annotator.timeml.writer import write_document


def tag_document(document: Document, model: str, day: date | None = None) -> tuple[Document, list[Sentence]]:
    """The draft, and the parse that it came from. `day` is for a document without a date of its own.

    Raises:
        InputError: it is too long.
        ModelError: the model or the spaCy pipeline is missing or damaged.
    """
    from annotator.tagging.tagger import load_tagger
    from annotator.tagging.words import parse_body

    if document.body[1] - document.body[0] > MAX_STORY_CHARACTERS:
        raise InputError(document.name, TOO_LONG)
    if day and document.creation_time is None:
        key, time = Identifier(document)(Markable(Kind.TIME, 0, 0, date_attributes(day), Origin.PERSON))
        document = with_markables(document, {**document.markables, key: time})
    tagger, sentences = load_tagger(model), parse_body(document)
    return add_markables(document, tagger.tag(document, sentences)), sentences


def tagged_copy(document: Document, model: str, day: date | None = None) -> Document:
    """The draft as if read from a file that has the tags. A document that has some already is left alone."""
    if not is_untagged(document):
        return document
    draft, _ = tag_document(document, model, day)
    return read_document(write_document(draft, draft.links), document.name)


@contextmanager
def confined_to(path: str) -> Iterator[None]:
    """Turn a model's fault on one story into that story's error, so that the rest of a batch goes on."""
    try:
        yield
    except TlinkerError:
        raise
    except Exception as error:
        logging.getLogger(__name__).debug("Failed on %s", path, exc_info=True)
        problem = (
            f"the model failed on this document ({error!r}). Try it in shorter parts, and report the fault."
        )
        raise InputError(path, problem) from error
