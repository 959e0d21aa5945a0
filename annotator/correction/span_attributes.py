"""Attributes from the taggers for the spans that a person edits. Without spaCy there are fewer, and editing works."""

import threading
from collections.abc import Mapping
from contextlib import suppress

from annotator.editing.recomputing import Readings
from annotator.editing.spans import SpanDescriber
from annotator.errors import ModelError
from annotator.nlp.parsing import parse_text, pipeline
from annotator.nlp.tokens import Sentence
from annotator.text.sentences import Span
from annotator.timeml.document import Document

_MOST_SENTENCE_CHARACTERS = 2000
_MOST_CHARACTERS_KEPT = 500_000


class TaggerDescriber(SpanDescriber):
    """This describer asks a model's event tagger and the rules for times. It serves one batch of requests."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._parses: dict[bytes, list[Sentence]] = {}
        self._readings: dict[Document, Readings] = {}

    def prepare(self) -> None:
        """Do the slow loading now, so that it is not done while the workspace is locked."""
        from annotator.tagging.registry import load_tagger

        with suppress(ModelError):
            pipeline()
            load_tagger(self.model)

    def prepare_times(self, document: Document) -> None:
        self.resolve_times(document)

    def describe_event(self, document: Document, extent: Span) -> Mapping[str, str]:
        from annotator.tagging.registry import load_tagger

        try:
            return load_tagger(self.model).describe_event(_parse_around(document, extent), *extent)
        except ModelError:
            return {}

    def resolve_times(self, document: Document) -> Readings:
        from annotator.tagging.anchors import read_computed_times

        if document not in self._readings:
            self._readings[document] = read_computed_times(document, self._parse(document))
        return self._readings[document]

    def _parse(self, document: Document) -> list[Sentence]:
        if document.content not in self._parses:
            try:
                self._parses[document.content] = _STORIES.parsed(document.source)
            except ModelError:
                self._parses[document.content] = []
        return self._parses[document.content]


class _Stories:
    """This keeps the parses of the latest stories. No edit changes a text, so one parse serves all its versions."""

    def __init__(self) -> None:
        self._by_content: dict[bytes, tuple[int, list[Sentence]]] = {}
        self._lock = threading.Lock()

    def parsed(self, source: Document) -> list[Sentence]:
        """Parse the story as the tagger does, so that the rules read its times as they did then."""
        from annotator.tagging.words import parse_body

        # A story that is known must not wait for the parse of another.
        if known := self._by_content.get(source.content):
            return known[1]
        with self._lock:
            if source.content not in self._by_content:
                sentences, size = parse_body(source), len(source.text)
                while self._by_content and size + self._size() > _MOST_CHARACTERS_KEPT:
                    del self._by_content[next(iter(self._by_content))]
                self._by_content[source.content] = size, sentences
            return self._by_content[source.content][1]

    def _size(self) -> int:
        return sum(size for size, _ in self._by_content.values())


_STORIES = _Stories()


def _parse_around(document: Document, extent: Span) -> list[Sentence]:
    start, end = document.sentences[document.sentence_at(extent[0])]
    return parse_text(
        document.text, [(start, end)] if end - start <= _MOST_SENTENCE_CHARACTERS else [], extent
    )
