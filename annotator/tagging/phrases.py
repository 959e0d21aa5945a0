"""Phrases that a project always tags, or never tags, as times or as signals."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotator.nlp.tokens import Sentence, Token
from annotator.tagging.words import covered, prose
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable


def phrase_of(tokens: Iterable[Token]) -> str:
    return " ".join(token.word for token in tokens)


def occurrences(sentences: Iterable[Sentence], phrases: Collection[str]) -> Iterator[Sequence[Token]]:
    """Yield the tokens wherever one of the phrases stands as whole words, in text order and the longer first."""
    firsts = {phrase.partition(" ")[0] for phrase in phrases}
    lengths = sorted({phrase.count(" ") + 1 for phrase in phrases}, reverse=True)
    for sentence in sentences if phrases else ():
        words = list(prose(sentence))
        lasts = {word[-1] for word in words}
        for at in (word[0].index for word in words if word[0].word in firsts):
            for tokens in (sentence[at : at + length] for length in lengths if at + length <= len(sentence)):
                if tokens[-1] in lasts and phrase_of(tokens) in phrases:
                    yield tokens


def has_room(tokens: Sequence[Token], found: Iterable[Markable]) -> bool:
    """Whether each span that a phrase touches lies within it, and is shorter. The phrase would replace those."""
    start, end = tokens[0].start, tokens[-1].end
    return all(
        start <= span.start and span.end <= end and (span.start, span.end) != (start, end)
        for span in found
        if span.overlaps(start, end)
    )


@dataclass(frozen=True, slots=True)
class Phrases:
    """The phrases that a round adds to the spans of one kind, and those that it drops from them."""

    added: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Each phrase has the attributes that its span gets."""
    dropped: Collection[str] = ()

    def __bool__(self) -> bool:
        return bool(self.added or self.dropped)

    def to_json(self) -> dict[str, Any]:
        return {"added": self.added, "dropped": sorted(self.dropped)}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Phrases":
        return cls(dict(record["added"]), frozenset(record["dropped"]))

    def apply(
        self,
        kind: Kind,
        found: Sequence[Markable],
        sentences: Sequence[Sentence],
        taken: Collection[Token] = (),
    ) -> list[Markable]:
        """Return spans of one kind, less the dropped phrases, and with the added ones that have no `taken` token."""
        if not self:
            return list(found)
        kept = [span for span, tokens in covered(sentences, found) if phrase_of(tokens) not in self.dropped]
        for tokens in occurrences(sentences, self.added):
            if not any(token in taken for token in tokens) and has_room(tokens, kept):
                start, end = tokens[0].start, tokens[-1].end
                kept = [span for span in kept if not span.overlaps(start, end)]
                kept.append(Markable(kind, start, end, dict(self.added[phrase_of(tokens)]), Origin.PROPOSED))
        return sorted(kept, key=lambda span: span.start)
