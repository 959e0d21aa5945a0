"""Giving a document the events, times and signals that it lacks."""

import logging
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date

from annotator.errors import InputError, TlinkerError
from annotator.formats.inputs import Tagging
from annotator.formats.sources import Found, SourceFile
from annotator.formats.stories import MAX_STORY_CHARACTERS, TOO_LONG
from annotator.formats.timeml.finished import is_marked_finished
from annotator.formats.timeml.plain import is_untagged, kinds_in, missing_kinds
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.writer import write_document
from annotator.nlp.tokens import Sentence
from annotator.timeml.attributes import date_attributes
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.retagging import Identifier, add_markables, with_markables


def as_one_batch(found: Iterable[Found]) -> Iterator[Found]:
    """Tell each TimeML file whether another is annotated. One that has no spans waits until that is known."""
    waiting: list[SourceFile] = []
    is_annotated = False
    for source in found:
        if isinstance(source, InputError) or source.identity:
            yield source
        elif is_annotated or source.among_annotated or _has_spans(source):
            is_annotated = True
            yield from (replace(file, among_annotated=True) for file in (*waiting, source))
            waiting.clear()
        else:
            waiting.append(source)
    yield from waiting


def _has_spans(source: SourceFile) -> bool:
    with suppress(InputError):  # It is reported when the file is read for use.
        return bool(kinds_in(source.read()))
    return False


def kinds_to_find(source: SourceFile, document: Document, tagging: Tagging) -> tuple[Kind, ...]:
    """Decide what the tagger should look for. Signals go only to a document that has no events and no times."""
    if tagging is Tagging.NOTHING or is_marked_finished(document.markup):
        return ()
    if tagging is Tagging.ALL_MISSING:
        return tuple(Kind) if is_untagged(document) else missing_kinds(document)
    return tuple(Kind) if is_untagged(document) and not source.among_annotated else ()


def tag_document(
    document: Document, model: str, day: date | None = None, kinds: Collection[Kind] = tuple(Kind)
) -> tuple[Document, list[Sentence]]:
    """The draft, and the parse that it came from. `day` is for a document without a date of its own.

    Raises:
        InputError: it is too long.
        ModelError: the model or the spaCy pipeline is missing or damaged.
    """
    from annotator.tagging.registry import load_tagger
    from annotator.tagging.words import parse_body

    if document.body[1] - document.body[0] > MAX_STORY_CHARACTERS:
        raise InputError(document.name, TOO_LONG)
    if day and document.creation_time is None:
        key, time = Identifier(document)(Markable(Kind.TIME, 0, 0, date_attributes(day), Origin.PERSON))
        document = with_markables(document, {**document.markables, key: time})
    tagger, sentences = load_tagger(model), parse_body(document)
    found = (markable for markable in tagger.tag(document, sentences) if markable.kind in kinds)
    return add_markables(document, found), sentences


def as_if_read(draft: Document) -> Document:
    """Read the draft back from a file that has its tags."""
    return read_document(write_document(draft, draft.links), draft.name)


@contextmanager
def confined_to(path: str) -> Iterator[None]:
    """Turn a bug that one story meets into that story's error, so that the rest of a batch goes on."""
    try:
        yield
    except TlinkerError:
        raise
    except MemoryError as error:
        raise InputError(
            path, "there is not enough memory for it. Split it, or close other programs."
        ) from error
    except Exception as error:
        logging.getLogger(__name__).debug("Failed on %s", path, exc_info=True)
        problem = (
            f"tlinker failed on it with an internal error ({error!r}). The fault is tlinker's, and nothing is "
            "wrong with your text. Please report it, with the text if you can share it."
        )
        raise InputError(path, problem) from error
