"""What an annotated document teaches about spans, for training and for rounds alike."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from annotator.nlp.tokens import Sentence, Token
from annotator.tagging.signals import Cue, find_cues
from annotator.tagging.words import Word, candidates, covered, head_of
from annotator.timeml.document import Document
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable


def body_markables(document: Document) -> list[Markable]:
    """Those that cover words of the story, each once however many instances it has."""
    first, last = document.body
    own_date = document.creation_time.id if document.creation_time else None
    found: dict[tuple[Kind, int, int], Markable] = {}
    for key, each in document.markables.items():
        words = document.text[each.start : each.end].strip()
        if words and key != own_date and first <= each.start and each.end <= last:
            found.setdefault((each.kind, each.start, each.end), each)
    return list(found.values())


class Lesson:
    """A document's reviewed spans, placed on its parsed sentences."""

    def __init__(self, document: Document, parsed: Sequence[Sentence]) -> None:
        self.document, self.parsed = document, parsed
        placed = list(covered(parsed, body_markables(document)))
        doubtful = {token for each, tokens in placed if not each.reviewed for token in tokens}
        marked = {token for _, tokens in placed for token in tokens}
        # In a draft, nothing shows that anyone has read a sentence without a span.
        self.sentences = [
            each
            for each in parsed
            if not doubtful or (doubtful.isdisjoint(each) and not marked.isdisjoint(each))
        ]
        self.tokens = {token for sentence in self.sentences for token in sentence}
        self.spans = [(each, tokens) for each, tokens in placed if tokens and tokens[0] in self.tokens]

    @cached_property
    def is_draft(self) -> bool:
        """Whether a person corrected a tagger's spans here."""
        return any(each.origin in (Origin.ACCEPTED, Origin.BULK) for each, _ in self.spans)

    @cached_property
    def kinds(self) -> frozenset[Kind]:
        """What it teaches. A kind that another tool's file lacks was never looked for; a tagger looks for all."""
        return frozenset(Kind if self.is_draft else (each.kind for each, _ in self.spans))

    def of_kind(self, kind: Kind) -> Iterator[tuple[Markable, Sequence[Token]]]:
        return ((each, tokens) for each, tokens in self.spans if each.kind is kind)

    def words(self) -> list[tuple[Word, Markable | None]]:
        """Each word that could be an event, with the event that it heads."""
        if Kind.EVENT not in self.kinds:
            return []
        heads = {head_of(tokens): each for each, tokens in self.of_kind(Kind.EVENT)}
        timed = {token for _, tokens in self.of_kind(Kind.TIME) for token in tokens}
        return [
            (word, next((heads[token] for token in word.tokens if token in heads), None))
            for sentence in self.sentences
            for word in candidates(sentence)
            if timed.isdisjoint(word.tokens)
        ]

    def cues(self) -> list[tuple[Cue, Markable | None]]:
        """Each phrase that could be a signal, with the signal that it begins."""
        if Kind.SIGNAL not in self.kinds:
            return []
        signals = {token.start: each for each, tokens in self.of_kind(Kind.SIGNAL) for token in tokens}
        tagged = roles(each for each in self.spans if each[0].kind is not Kind.SIGNAL)
        return [(cue, signals.get(cue.start)) for each in self.sentences for cue in find_cues(each, tagged)]


def roles(spans: Iterable[tuple[Markable, Sequence[Token]]]) -> dict[Token, str]:
    """For each word of these events and times, "EVENT" or the time's type."""
    return {
        token: "EVENT" if each.kind is Kind.EVENT else each.attributes.get("type", "DATE")
        for each, tokens in spans
        for token in tokens
    }
