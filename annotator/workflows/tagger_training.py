"""Training a tagger of events and signals from annotated files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.corpus import Content, Note, corpus_files, read_passages
from annotator.learning.folders import Manifest, ModelFolder
from annotator.learning.shipped import LINEAR, TAGGER
from annotator.markers.lexicon import CREDITS
from annotator.nlp import encoder
from annotator.nlp.tokens import Sentence
from annotator.tagging.features import FEATURES_VERSION
from annotator.tagging.lessons import SpanLesson
from annotator.tagging.linear import LinearTagger
from annotator.tagging.registry import SHIPPED, shipped_tagger
from annotator.tagging.training import EventTrainer, train_signals
from annotator.tagging.words import parse_body, parse_spans
from annotator.text.sentences import split_sentences
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind
from annotator.timeml.wording import count
from annotator.workflows.credits import describe_sources
from annotator.workflows.training import choose_lexicon

_ENCODER_CREDIT = {"name": encoder.NAME, "credit": "Liu et al. 2019", "terms": "MIT"}
# The openings of many texts hold more different words than a few whole ones.
_OPENING_SENTENCES = 12
_LEAST_WORDS = 8


@dataclass(frozen=True, slots=True)
class TaggerRecipe:
    """A recipe says which kind of tagger to train, and with which extra text."""

    with_encoder: bool
    texts: Sequence[Path]
    """Unannotated text on which a linear tagger imitates the encoder one."""
    words: int
    """This many words are read from each text."""
    seed: int


def train_tagger(
    documents: Iterable[Document],
    for_signals: Iterable[Document],
    sources: Sequence[str],
    recipe: TaggerRecipe,
    folder: Path,
    command: str,
    note: Note,
) -> Manifest:
    """`for_signals` teach only signals. If no document has one, the shipped model of signals is taken."""
    # These fail before the parsing rather than after it.
    corpus_files(recipe.texts)
    if needs_encoder := recipe.with_encoder or bool(recipe.texts):
        encoder.shared_encoder()
    lessons = [SpanLesson(document, parse_body(document)) for document in documents]
    trainer = EventTrainer(lessons, choose_lexicon(None), recipe.seed)
    signals = train_signals(
        [*lessons, *(SpanLesson(document, parse_body(document)) for document in for_signals)]
    )
    method, credits = "Logistic regression", [*describe_sources(sources), *CREDITS]
    if recipe.with_encoder:
        events = trainer.with_encoder()
        method += f" and a network over a frozen {encoder.NAME}"
    elif recipe.texts:
        events = trainer.distilled(
            opening for path in recipe.texts for opening in read_openings(path, recipe.words, note)
        )
        method += " that imitates the encoder tagger"
    else:
        events = trainer.linear()
    if needs_encoder:
        credits += [*describe_sources(path.name for path in recipe.texts), _ENCODER_CREDIT]
    learned = sum(1 for lesson in lessons for _ in lesson.of_kind(Kind.EVENT))
    description = f"{method}, trained on {count(learned, 'event')} in {count(len(lessons), 'document')}."
    if signals is None:
        signals = shipped_tagger(LINEAR).signals
        description += " None has a temporal SIGNAL, so signals are found as by the shipped tagger."
        shipped = ModelFolder(SHIPPED / LINEAR).manifest().training_data
        credits += (credit for credit in shipped if credit not in credits)
    target = ModelFolder(folder)
    settings = LinearTagger(events, signals).save(target)
    manifest = Manifest(TAGGER, FEATURES_VERSION, description, credits, command, recipe.seed, settings)
    target.write_manifest(manifest)
    return manifest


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
    """Whether it is a full sentence, and not a heading or a row of a table."""
    return sum(word.islower() for word in sentence.split()) >= _LEAST_WORDS and sentence[-1] in '.?!"”'
