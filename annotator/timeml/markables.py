"""Events, times and signals as plain values: what a tagger finds, a person corrects and the writer marks up."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from annotator.timeml.links import Origin

OWN = "@"
"""This stands before the name of each attribute that a scheme adds. No name in XML can begin with it."""
AXIS = f"{OWN}axis"
OFF_TIMELINE = ("hypothetical", "negated", "generic", "intended")
"""An event that has one of these as its `AXIS` is off the timeline, and no question is asked about it."""


class Kind(StrEnum):
    EVENT = "event"
    TIME = "time"
    SIGNAL = "signal"
    """A word such as "after". It is a markable but never a mention, as no link ends at it."""


@dataclass(frozen=True, slots=True)
class Markable:
    """A tagged stretch of a document's text. Each instance of an event is one, with the event's attributes too."""

    kind: Kind
    start: int
    end: int
    attributes: Mapping[str, str]
    origin: Origin = Origin.FILE
    """PROPOSED is a tagger's and unreviewed, ACCEPTED confirmed, and BULK confirmed by finishing the document."""
    computed: bool = False
    """Whether a time's value is still the normaliser's, and so follows the document's date."""

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Markable":
        return cls(**{**record, "kind": Kind(record["kind"]), "origin": Origin(record["origin"])})

    @property
    def reviewed(self) -> bool:
        return self.origin is not Origin.PROPOSED

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end
