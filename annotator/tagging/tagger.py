"""Finding the events, times and signals of a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import LinearModel
from annotator.markers.lexicon import Lexicon
from annotator.nlp.tokens import Sentence
from annotator.resources import MODELS
from annotator.tagging.events import CLASSES, EventModel
from annotator.tagging.features import word_features
from annotator.tagging.grammar import grammar_of
from annotator.tagging.signals import find_cues
from annotator.tagging.words import candidates, head_of
from annotator.tagging.words import parse_body as parse_body
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.values import period_of


@dataclass(frozen=True, eq=False)
class Tagger:
    name: str
    events: EventModel
    signals: LinearModel

    def tag(self, document: Document, sentences: Sequence[Sentence]) -> list[Markable]:
        """Events, times and signals in text order. None overlaps another."""
        try:
            from annotator.tagging.times import find_times
        except ImportError:
            found = []
        else:
            found = find_times(document.text, sentences, _day(document))
        tagged = {
            t: m.attributes["type"] for s in sentences for t in s for m in found if m.overlaps(t.start, t.end)
        }
        placed = [(t, s) for s in sentences for t in candidates(s) if t not in tagged]
        words = [t for t, _ in placed]
        rows = [word_features(t, s, self.events.lexicon) for t, s in placed]
        extents, classes = self.events.scores(sentences, words, rows)
        for word, yes, best in zip(words, extents.argmax(1), classes.argmax(1), strict=True):
            if yes:
                tagged[word] = "EVENT"
                attributes = {"class": CLASSES[best], **grammar_of(word)}
                found.append(Markable(Kind.EVENT, word.start, word.end, attributes, Origin.PROPOSED))
        cues = [cue for s in sentences for cue in find_cues(s, tagged)]
        for cue, yes in zip(cues, self.signals.scores(cue.row for cue in cues).argmax(1), strict=True):
            if yes:
                found.append(Markable(Kind.SIGNAL, cue.start, cue.end, {}, Origin.PROPOSED))
        return sorted(found, key=lambda each: each.start)

    def describe_event(self, sentences: Sequence[Sentence], start: int, end: int) -> dict[str, str]:
        """The attributes for words that a person has selected as an event."""
        for sentence in sentences:
            if inside := [t for t in sentence if t.start < end and start < t.end]:
                word = head_of(inside)
                row = word_features(word, sentence, self.events.lexicon)
                return {
                    "class": CLASSES[self.events.scores(sentences, [word], [row])[1].argmax()],
                    **grammar_of(word),
                }
        return {"class": "OCCURRENCE", "tense": "NONE", "aspect": "NONE", "polarity": "POS", "pos": "OTHER"}


def _day(document: Document) -> date | None:
    period = period_of(document.creation_time.attributes.get("value", "")) if document.creation_time else None
    return period[0].date() if period and period[1] - period[0] <= timedelta(1) else None


@cache
def load_tagger(model: str) -> Tagger:
    folder = ModelFolder(MODELS / "taggers" / "linear")
    events = EventModel(Lexicon.load(folder), folder.read_linear("extents"), folder.read_linear("classes"))
    return Tagger("linear", events, folder.read_linear("signals"))
