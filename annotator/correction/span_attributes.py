"""Attributes from the taggers for a span that a person makes. Without spaCy there are fewer, and editing works."""

from collections.abc import Mapping
from contextlib import suppress

from annotator.editing.spans import SpanDescriber
from annotator.errors import ModelError
from annotator.nlp.parsing import parse_text, pipeline
from annotator.nlp.tokens import Sentence
from annotator.text.sentences import Span
from annotator.timeml.dates import day_of
from annotator.timeml.document import Document
from annotator.timeml.markables import Kind

_MOST_SENTENCE_CHARACTERS = 2000


class TaggerDescriber(SpanDescriber):
    """This describer asks a model's event tagger, and the rules for time expressions."""

    def __init__(self, model: str) -> None:
        self.model = model

    def prepare(self) -> None:
        """Do the slow loading now, so that it is not done while the workspace is locked."""
        from annotator.tagging.registry import load_tagger

        with suppress(ModelError):
            pipeline()
            load_tagger(self.model)

    def describe_event(self, document: Document, extent: Span) -> Mapping[str, str]:
        from annotator.tagging.registry import load_tagger

        try:
            return load_tagger(self.model).describe_event(_parse_around(document, [extent]), *extent)
        except ModelError:
            return {}

    def resolve_times(self, document: Document) -> Mapping[str, Mapping[str, str]]:
        from annotator.tagging.times import resolve_times

        tagged = (mention for mention in document.mentions.values() if mention is not document.creation_time)
        times = [mention for mention in tagged if mention.kind is Kind.TIME and mention.start < mention.end]
        extents = [(time.start, time.end) for time in times]
        try:
            sentences = _parse_around(document, extents)
        except ModelError:
            sentences = []
        found = resolve_times(document.text, sentences, extents, day_of(document))
        return {time.id: attributes for time, attributes in zip(times, found, strict=True) if attributes}


def _parse_around(document: Document, extents: list[Span]) -> list[Sentence]:
    numbers = sorted({document.sentence_at(start) for start, _ in extents})
    spans = (document.sentences[number] for number in numbers)
    short = [(start, end) for start, end in spans if end - start <= _MOST_SENTENCE_CHARACTERS]
    return parse_text(document.text, short, [at for extent in extents for at in extent])
