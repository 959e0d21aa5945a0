"""A link, and who made it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

from annotator.timeml.labels import NON_ANSWERS, inverse, label_name

Pair = tuple[str, str]
NO_SIGNAL = "(none)"
"""A link has this as its `signal` once its signal has been taken off. No id in XML can be spelled so."""


class Origin(StrEnum):
    """An origin says who made a link. All but the proposed and the inferred count as asserted."""

    FILE = "file"
    PERSON = "person"
    ACCEPTED = "accepted"
    """A person accepted a model's proposal."""
    BULK = "bulk"
    """A person accepted every proposal above some confidence."""
    PROPOSED = "proposed"
    INFERRED = "inferred"


BY_PERSON = Origin.PERSON, Origin.ACCEPTED, Origin.BULK
_UNASSERTED = Origin.PROPOSED, Origin.INFERRED


def pair_of(first: str, second: str) -> Pair:
    """Two mentions' ids, without a direction."""
    return (first, second) if first <= second else (second, first)


@dataclass(frozen=True, slots=True)
class Link:
    """A link says that the mention `source` stands in `relation`, such as "BEFORE", to the mention `target`."""

    source: str
    relation: str
    target: str
    origin: Origin = Origin.FILE
    model: str | None = None
    confidence: float | None = None
    id: str | None = None
    """The `lid` that it has in its file."""
    signal: str | None = None
    """The id of the signal, such as the word "after", that states the relation.

    None means whichever signal the file's element has, so read it with `annotator.timeml.signals.signal_of`.
    """

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Link":
        # A defective link of the source file can lack any of these.
        fields: dict[str, Any] = {"source": "", "relation": "", "target": "", **record}
        return cls(**{**fields, "origin": Origin(record["origin"])})

    @property
    def pair(self) -> Pair:
        return pair_of(self.source, self.target)

    @property
    def asserted(self) -> bool:
        """Whether the file or a person stands behind it."""
        return self.origin not in _UNASSERTED

    @property
    def by_person(self) -> bool:
        return self.origin in BY_PERSON

    @property
    def claims_relation(self) -> bool:
        """False for the answers "no relation" and "cannot tell"."""
        return self.relation not in NON_ANSWERS

    def seen_from(self, source: str) -> "Link":
        """The same claim, with `source` as its source."""
        if source == self.source:
            return self
        return replace(self, source=self.target, relation=inverse(self.relation), target=self.source)


def has_own_labels(links: Iterable[Link]) -> bool:
    """Whether any of these links has a label that is some scheme's own."""
    return any(label_name(link.relation) != link.relation for link in links)


class Claim(NamedTuple):
    """A claim is what an SLINK or an ALINK says. It has no converse, so its direction matters."""

    kind: str
    """This is "SLINK" or "ALINK"."""
    source: str
    relation: str
    target: str


@dataclass(frozen=True, slots=True)
class OtherLink:
    """An SLINK or an ALINK. `annotator.timeml.subordination` lists a document's."""

    key: str
    kind: str
    source: str
    relation: str
    target: str
    origin: Origin = Origin.FILE
    id: str | None = None
    """The `lid` that it has in its file."""

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "OtherLink":
        fields: dict[str, Any] = {"source": "", "relation": "", "target": "", **record}
        return cls(**{**fields, "origin": Origin(record["origin"])})

    @property
    def pair(self) -> Pair:
        return pair_of(self.source, self.target)

    @property
    def claim(self) -> Claim:
        return Claim(self.kind, self.source, self.relation, self.target)
