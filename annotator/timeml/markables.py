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
    """Whether a time's value is still the normaliser's, and so follows its anchor and the document's date."""
    anchor_chosen: bool = False
    """Whether a person chose the anchor of a computed time. Otherwise its anchor is the normaliser's too."""

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Markable":
        return cls(**{**record, "kind": Kind(record["kind"]), "origin": Origin(record["origin"])})

    @property
    def reviewed(self) -> bool:
        return self.origin is not Origin.PROPOSED

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


def event_of(markable: Markable) -> tuple[str, int, int] | None:
    """Return a value that the instances of one event share. It is None for a time or a signal."""
    eid = markable.attributes.get("eid", "").strip()
    return (eid, markable.start, markable.end) if markable.kind is Kind.EVENT else None


def own_attributes(markable: Markable) -> dict[str, str]:
    """Return the attributes that the file's XML has no place for, with `OWN` before their names."""
    attributes = markable.attributes
    return {
        name: value
        for name, value in attributes.items()
        if name.startswith(OWN) and not name_in_xml(name, attributes)
    }


def xml_attributes(markable: Markable) -> Mapping[str, str]:
    """Return the attributes that are written in tags. A scheme's own is among them if the file already had it."""
    attributes = markable.attributes
    if not any(name.startswith(OWN) for name in attributes):
        return attributes
    written = {name: value for name, value in attributes.items() if not name.startswith(OWN)}
    edited = {plain: value for name, value in attributes.items() if (plain := name_in_xml(name, attributes))}
    return {name: value for name, value in (written | edited).items() if value or name not in edited}


def plain_attributes(markable: Markable) -> dict[str, str]:
    """Return all of a markable's attributes under the names by which people know them.

    >>> plain_attributes(Markable(Kind.EVENT, 0, 4, {"class": "STATE", "@axis": "generic"}))
    {'class': 'STATE', 'axis': 'generic'}
    """
    own = {name.removeprefix(OWN): value for name, value in own_attributes(markable).items()}
    return {**xml_attributes(markable), **own}


def name_in_xml(name: str, attributes: Mapping[str, str]) -> str | None:
    """Return the plain name of a scheme's attribute, if these attributes have it as ordinary XML."""
    plain = name.removeprefix(OWN)
    return plain if name not in (plain, AXIS) and plain in attributes else None


def with_own_values(attributes: Mapping[str, str], values: Mapping[str, str]) -> dict[str, str]:
    """Set some of a scheme's attributes, so that equal values are always stored alike.

    A value is stored only if it differs from the one in the XML. So an empty value is stored only where it
    removes one that the file has.
    """
    changed = {**attributes, **values}
    for name, value in values.items():
        if value == attributes.get(name_in_xml(name, attributes) or "", "").strip():
            del changed[name]
    return changed
