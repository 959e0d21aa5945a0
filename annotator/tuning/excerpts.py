"""Choosing the unannotated stories on which a model is taught."""

import random
import re
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.corpus import Content, Passage, corpus_files, read_passages
from annotator.formats.names import story_name
from annotator.formats.sources import find_files, read_all
from annotator.formats.stories import Story
from annotator.formats.walking import PassedOver
from annotator.tagging.times import find_times
from annotator.tagging.words import parse_spans
from annotator.timeml.dates import day_of
from annotator.timeml.values import period_of

# The openings of many stories teach more than a few whole ones, and a pair's two ends are seldom further apart.
_WORDS, _LEAST_WORDS = 320, 60
_DATELINE = re.compile(r"\w+day, \w+ \d+, \d{4}")
_HAS_A_TIME = re.compile(r"\b(?:1\d{3}|20\d\d|\w+day|week|month|year)s?\b")


def choose_stories(
    path: Path, words: int, held_out: Collection[str], seed: int, note: Callable[[str], None]
) -> list[Story]:
    """Return excerpts of about 320 words from all over a corpus, until there are so many words.

    The corpus is text as the miner reads it, or TimeML, of which only the text and the date are used.

    Raises:
        InputError: a file cannot be read, or there is no running text.
    """
    stories = [story for story in _stories(path, note) if story_name(story.id) not in held_out]
    if not stories:
        raise InputError(str(path), "there is no running text here. Give text files, JSON lines or TimeML.")
    random.Random(seed).shuffle(stories)
    # An excerpt that names no time has little to say about time, so those come last.
    stories.sort(key=lambda story: not _HAS_A_TIME.search(story.text))
    chosen = []
    for story in stories:
        if words > 0:
            chosen.append(story)
            words -= len(story.text.split())
    return chosen


def _stories(path: Path, note: Callable[[str], None]) -> Iterator[Story]:
    """The miner's reader passes over TimeML in a folder or an archive, and takes a single file of it for text."""
    passed_over: list[str] = []
    files = corpus_files([path], note=passed_over.append)
    passages = (passage for file in files for passage in read_passages(file, passed_over.append))
    first = list(islice(passages, 1))
    if "<TimeML" in first[0].text[:1000] if first else passed_over:
        yield from _in_timeml(path, note)
        return
    for passage in chain(first, passages):
        if passage.content is Content.UNREADABLE:
            raise InputError(str(path), f"{passage.text} Copy it again.")
        if passage.content is Content.TEXT:
            yield from _in_passage(passage)
    for message in passed_over:
        note(message)


def _in_timeml(path: Path, note: Callable[[str], None]) -> Iterator[Story]:
    for found in read_all(find_files([path])):
        if isinstance(found, PassedOver):
            note(str(found))
        elif isinstance(found, InputError):
            raise found
        else:
            document = found[1]
            paragraphs = re.split(r"\n\s*\n", document.text[slice(*document.body)])
            yield from (Story(text, document.name, day_of(document)) for text in _excerpts(paragraphs))


def _in_passage(passage: Passage) -> Iterator[Story]:
    """A first line such as "Friday, January 4, 2019" is the story's date."""
    first, *rest = passage.text.split("\n")
    is_dateline = _DATELINE.fullmatch(first)
    times = find_times(first, parse_spans(first, [(0, len(first))]), None) if is_dateline else []
    period = period_of(times[-1].attributes["value"]) if times else None
    for text in _excerpts(rest if period else [first, *rest]):
        yield Story(text, passage.document, period[0].date() if period else None)


def _excerpts(paragraphs: list[str]) -> Iterator[str]:
    """Headings and rows of tables are left out."""
    taken: list[str] = []
    words = 0
    for paragraph in map(str.strip, paragraphs):
        if paragraph.endswith((".", "?", "!", '"', "”", "''")):
            taken.append(paragraph)
            words += len(paragraph.split())
        if words >= _WORDS:
            yield "\n\n".join(taken)
            taken, words = [], 0
    if words >= _LEAST_WORDS:
        yield "\n\n".join(taken)
