"""What a person has chosen to see of the whole graph or of the timeline."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from annotator.timeml.document import Document, Mention
from annotator.timeml.links import Link, Origin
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
    word: str = ""
    """The whole graph marks the mentions whose phrase has this in it."""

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
        return self.in_range(document, mention) and (
            self.events if mention.kind is Kind.EVENT else self.times
        )

    def in_range(self, document: Document, mention: Mention) -> bool:
        sentence = document.sentence_numbers[mention.id]
        return self.first <= sentence and (not self.last or sentence <= self.last)

    def admits(self, link: Link) -> bool:
        return self.file if link.origin is Origin.FILE else self.own if link.asserted else self.proposed
