"""What a person has chosen to see of the whole graph or of the timeline."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any

from annotator.correction.review import Review
from annotator.timeml.document import Document, Mention
from annotator.timeml.links import Link, Origin, Pair
from annotator.timeml.markables import Kind


@dataclass(frozen=True, slots=True)
class Filters:
    """Filters say which mentions and links a picture shows."""

    first: int = 0
    last: int = 0
    """Sentences, counted from 1; 0 for no limit."""
    events: bool = True
    times: bool = True
    date: bool = True
    file: bool = True
    own: bool = True
    proposed: bool = False
    implied: bool = False
    """Whether to draw the edges that follow from others."""
    folded: bool = True
    """Whether simultaneous mentions are drawn as one."""

    @classmethod
    def from_view(cls, view: Mapping[str, Any], panel: str) -> "Filters":
        """From what the browser sends, ignoring whatever is not of the right type."""
        given = (view.get("filters") or {}).get(panel) or {}
        return cls(
            **{
                option.name: given[option.name]
                for option in fields(cls)
                if type(given.get(option.name)) is option.type
            }
        )

    def shows(self, document: Document, mention: Mention) -> bool:
        if mention is document.creation_time:
            return self.date
        sentence = sentence_number(document, mention)
        in_range = self.first <= sentence and (not self.last or sentence <= self.last)
        return in_range and (self.events if mention.kind is Kind.EVENT else self.times)

    def admits(self, link: Link) -> bool:
        return self.file if link.origin is Origin.FILE else self.own if link.asserted else self.proposed


def sentence_number(document: Document, mention: Mention) -> int:
    """Counted from the first sentence of the story. What is in the header goes with that one."""
    skipped = document.sentence_at(document.body[0])
    if document.sentences and document.sentences[skipped][0] < document.body[0]:
        skipped += 1
    return max(0, document.sentence_at(max(mention.start, mention.end - 1)) - skipped) + 1


def nearest_mentions(
    review: Review, mentions: Collection[str], focus: Pair | None, most: int | None
) -> list[str]:
    """Up to `most` of them, the nearest in the text to the pair in question, in text order."""
    positions, date = review.document.positions, review.document.creation_time
    ends = [end for end in focus or () if not date or end != date.id]
    centre = max(map(positions.__getitem__, ends), default=0)
    always = {*(focus or ()), date.id if date else ""}
    nearest = sorted(
        mentions, key=lambda mention: (mention not in always, abs(positions[mention] - centre), mention)
    )
    return sorted(nearest[:most], key=positions.__getitem__)
