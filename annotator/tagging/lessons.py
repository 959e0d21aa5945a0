"""What an annotated document teaches about spans, for training and for rounds alike."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from annotator.nlp.tokens import Sentence, Token
from annotator.tagging.signals import SignalCandidate, signal_candidates
from annotator.tagging.words import Word, candidates, covered, head_of
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable


def body_markables(document: Document) -> list[Markable]:
    """Return the spans that cover words of the story, each once however many instances it has."""
    first, last = document.body
    own_date = document.creation_time.id if document.creation_time else None
    found: dict[tuple[Kind, int, int], Markable] = {}
    for key, span in document.markables.items():
        words = document.text[span.start : span.end].strip()
        if words and key != own_date and first <= span.start and span.end <= last:
            found.setdefault((span.kind, span.start, span.end), span)
    return list(found.values())


class SpanLesson:
    """A document's reviewed spans, placed on its parsed sentences."""

    def __init__(self, document: Document, parsed: Sequence[Sentence]) -> None:
        self.document, self.parsed = document, parsed
        placed = list(covered(parsed, body_markables(document)))
        doubtful = {token for span, tokens in placed if not span.reviewed for token in tokens}
        marked = {token for _, tokens in placed for token in tokens}
        # In a draft, nothing shows that anyone has read a sentence without a span.
        self.sentences = [
            sentence
            for sentence in parsed
            if not doubtful or (doubtful.isdisjoint(sentence) and not marked.isdisjoint(sentence))
        ]
        self.tokens = {token for sentence in self.sentences for token in sentence}
        self.spans = [(span, tokens) for span, tokens in placed if tokens and tokens[0] in self.tokens]

    @cached_property
    def is_draft(self) -> bool:
        """Whether a person corrected a tagger's spans here."""
        return any(span.origin in (Origin.ACCEPTED, Origin.BULK) for span, _ in self.spans)

    @cached_property
    def kinds(self) -> frozenset[Kind]:
        """It teaches these kinds. A tagger looks for all, but a kind that another tool's file lacks was not sought."""
        return frozenset(Kind if self.is_draft else (span.kind for span, _ in self.spans))

    def of_kind(self, kind: Kind) -> Iterator[tuple[Markable, Sequence[Token]]]:
        return ((span, tokens) for span, tokens in self.spans if span.kind is kind)

    def words(self) -> list[tuple[Word, Markable | None]]:
        """Return each word that could be an event, with the event that it heads."""
        if Kind.EVENT not in self.kinds:
            return []
        heads = {head_of(tokens): event for event, tokens in self.of_kind(Kind.EVENT)}
        timed = {token for _, tokens in self.of_kind(Kind.TIME) for token in tokens}
        return [
            (word, next((heads[token] for token in word.tokens if token in heads), None))
            for sentence in self.sentences
            for word in candidates(sentence)
            if timed.isdisjoint(word.tokens)
        ]

    def signals(self) -> list[tuple[SignalCandidate, Markable | None]]:
        """Return each phrase that could be a signal, with the signal that it begins."""
        if Kind.SIGNAL not in self.kinds:
            return []
        signals = {token.start: signal for signal, tokens in self.of_kind(Kind.SIGNAL) for token in tokens}
        tagged = roles(placed for placed in self.spans if placed[0].kind is not Kind.SIGNAL)
        return [
            (phrase, signals.get(phrase.start))
            for sentence in self.sentences
            for phrase in signal_candidates(sentence, tagged)
        ]


def roles(spans: Iterable[tuple[Markable, Sequence[Token]]]) -> dict[Token, str]:
    """Map each word of these events and times to "EVENT" or the time's type."""
    return {
        token: "EVENT" if span.kind is Kind.EVENT else span.attributes.get("type", "DATE")
        for span, tokens in spans
        for token in tokens
    }
