"""What is left to decide after several people's work on a document has been merged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from annotator.timeml.links import Link, Pair, pair_of
from annotator.timeml.markables import Markable


@dataclass(frozen=True, slots=True)
class Opinion:
    """An opinion is the relation that some people gave to a disputed pair."""

    people: tuple[str, ...]
    """This is empty for what the adjudicator had decided before the dispute was reopened."""
    relation: str
    linked: bool = True
    """False if they gave the pair nothing, so that this is what their other links imply, or NO_RELATION."""


@dataclass(frozen=True, slots=True)
class LinkDispute:
    """A link dispute is a pair of mentions on which people's graphs differ."""

    source: str
    target: str
    opinions: tuple[Opinion, ...]
    key: str | None = None
    """The key of the file's link on this pair. The decision is written into that link's element."""

    @property
    def pair(self) -> Pair:
        return pair_of(self.source, self.target)

    @property
    def reopened(self) -> bool:
        return not self.opinions[-1].people


@dataclass(frozen=True, slots=True)
class Side:
    """A side is the way in which some people tagged a disputed stretch of text."""

    people: tuple[str, ...]
    """This is empty for what the adjudicator had before the dispute was reopened."""
    markables: Mapping[str, Markable]
    """This is empty if they tagged nothing here."""


@dataclass(frozen=True, slots=True)
class SpanDispute:
    """A span dispute is a stretch of text that people tagged differently."""

    sides: tuple[Side, ...]

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(key for side in self.sides for key in side.markables))

    @property
    def reopened(self) -> bool:
        return not self.sides[-1].people

    def spans_of(self, owner: str) -> Mapping[str, Markable]:
        return next(side.markables for side in self.sides if owner in side.people)


@dataclass(frozen=True)
class Merge:
    """A merge records whose work was merged, and the disputes that this left."""

    bases: Mapping[str, str]
    """By owner, the `Draft.basis` of the work that was merged."""
    links: tuple[LinkDispute, ...] = ()
    spans: tuple[SpanDispute, ...] = ()
    agreed: int = 0
    """The number of pairs whose links merged without a question."""
    left_out: int = 0
    """The number of spans that have no place in the shared text, or would overlap there. Their links go too."""
    overridden_links: Mapping[str, Link | None] = field(default_factory=dict)
    overridden_spans: Mapping[str, Markable | None] = field(default_factory=dict)
    """By key, what people's work merged to wherever the adjudicator's earlier work was kept in its place."""

    @cached_property
    def by_pair(self) -> dict[Pair, LinkDispute]:
        return {dispute.pair: dispute for dispute in self.links}

    @cached_property
    def by_span(self) -> dict[str, SpanDispute]:
        return {key: dispute for dispute in self.spans for key in dispute.ids}

    def disputed_spans(self) -> list[tuple[str, Markable]]:
        return [span for dispute in self.spans for side in dispute.sides for span in side.markables.items()]

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Merge":
        links, spans = record.get("overridden_links", {}), record.get("overridden_spans", {})
        return cls(
            record["bases"],
            tuple(map(_link_dispute, record["links"])),
            tuple(SpanDispute(tuple(map(_side, dispute["markings"]))) for dispute in record["spans"]),
            record["agreed"],
            record["left_out"],
            {key: link and Link.from_json(link) for key, link in links.items()},
            {key: span and Markable.from_json(span) for key, span in spans.items()},
        )


@dataclass(frozen=True, slots=True)
class Merged:
    """A merge with the links and the spans that it gives."""

    merge: Merge
    links: Mapping[str, Link]
    markables: Mapping[str, Markable]

    def every_span(self) -> list[tuple[str, Markable]]:
        """List each version of each span with its id, including those on the sides of disputes."""
        return [*self.merge.disputed_spans(), *self.markables.items()]


def _link_dispute(record: dict[str, Any]) -> LinkDispute:
    opinions = (
        Opinion(tuple(said["people"]), said["relation"], said["linked"]) for said in record["opinions"]
    )
    return LinkDispute(record["source"], record["target"], tuple(opinions), record.get("key"))


def _side(record: dict[str, Any]) -> Side:
    markables = {key: Markable.from_json(span) for key, span in record["markables"].items()}
    return Side(tuple(record["people"]), markables)
