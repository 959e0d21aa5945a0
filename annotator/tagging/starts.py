"""Putting any tagger into the form that a round adjusts."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from annotator.learning.linear import Floats
from annotator.markers.lexicon import Lexicon
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import CLASSES, Task
from annotator.tagging.features import word_features
from annotator.tagging.grammar import grammar_of
from annotator.tagging.model import ScoredText, ScoringTagger, Selection, Tagger
from annotator.tagging.words import Word, candidates, covered, head_of
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable

# An adopted tagger gives no scores, so each of its decisions leads the other labels by this much.
_MARGIN = 2.0
# A round must not depend on a lexicon that its folder lacks.
_NO_CLASSES = Lexicon({}, {}, {})


def as_start(tagger: Tagger) -> ScoringTagger:
    """Return a tagger that a round can adjust. One that does not score words is adopted."""
    return tagger if isinstance(tagger, ScoringTagger) else AdoptedTagger(tagger)


@dataclass(frozen=True, eq=False)
class AdoptedTagger(ScoringTagger):
    """Any tagger, known only by its spans. It finds the same spans until a round adjusts it."""

    tagger: Tagger

    def score(self, document: Document, sentences: Sequence[Sentence], *, keep: bool = False) -> ScoredText:
        spans = self.tagger.tag(document, sentences)
        times = [span for span in spans if span.kind is Kind.TIME]
        found = [span for span in spans if span.kind is not Kind.TIME]
        words = [word for sentence in sentences for word in candidates(sentence)]
        events = _events_by_word(sentences, words, found)
        scores = {
            Task.EXTENTS: _MARGIN * np.eye(2)[[int(word in events) for word in words]],
            Task.CLASSES: _class_scores(
                [events[word].attributes if word in events else {} for word in words]
            ),
        }
        return ScoredText(document, sentences, times, words, word_features(words, _NO_CLASSES), scores, found)

    def decide(self, text: ScoredText) -> list[Markable]:
        events = _events_by_word(text.sentences, text.words, text.found)
        kept, added = [], []
        for word, best in text.events():
            if event := events.get(word):
                kept.append(replace(event, attributes={**event.attributes, "class": best}))
            else:
                attributes = {"class": best, **grammar_of(word.head)}
                added.append(Markable(Kind.EVENT, word.start, word.end, attributes, Origin.PROPOSED))
        scored = {event.start for event in events.values()}
        kept += (span for span in text.found if span.kind is Kind.EVENT and span.start not in scored)
        signals = (span for span in text.found if span.kind is Kind.SIGNAL)
        spans: list[Markable] = []
        for span in (*text.times, *kept, *added, *signals):
            at = bisect(spans, span.start, key=lambda placed: placed.start)
            if not any(other.overlaps(span.start, span.end) for other in spans[max(0, at - 1) : at + 1]):
                spans.insert(at, span)
        return spans

    def score_selection(self, sentences: Sequence[Sentence], word: Word) -> Selection:
        attributes = self.tagger.describe_event(sentences, word.start, word.end)
        others = {name: value for name, value in attributes.items() if name != "class"}
        return word_features([word], _NO_CLASSES), _class_scores([attributes]), others


def _events_by_word(
    sentences: Sequence[Sentence], words: Sequence[Word], spans: Sequence[Markable]
) -> dict[Word, Markable]:
    """Return each event under the word that heads it. An event that none of the words heads is left out."""
    owners = {token: word for word in words for token in word.tokens}
    heads = ((head_of(tokens), span) for span, tokens in covered(sentences, spans) if tokens)
    return {owners[head]: span for head, span in heads if span.kind is Kind.EVENT and head in owners}


def _class_scores(events: Sequence[Mapping[str, str]]) -> Floats:
    """Return a row for each event's attributes. With no class, it counts as the commonest."""
    classes = [CLASSES.index(attributes.get("class", "OCCURRENCE")) for attributes in events]
    return _MARGIN * np.eye(len(CLASSES))[classes]
