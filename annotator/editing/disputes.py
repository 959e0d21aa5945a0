"""What is left to decide after several people's work on a document has been merged."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from annotator.timeml.links import Link, Pair, pair_of
from annotator.timeml.markables import Markable


@dataclass(frozen=True, slots=True)
class Opinion:
    people: tuple[str, ...]
    """Empty for what the adjudicator had decided before the dispute was reopened."""
    relation: str
    linked: bool = True
    """False if they gave the pair nothing, so that this is what their other links imply, or NO_RELATION."""


@dataclass(frozen=True, slots=True)
class LinkDispute:
    source: str
    target: str
    opinions: tuple[Opinion, ...]
    key: str | None = None
    """Of the link that the file had on this pair, whose element the decision goes into."""

    @property
    def pair(self) -> Pair:
        return pair_of(self.source, self.target)

    @property
    def reopened(self) -> bool:
        return not self.opinions[-1].people


@dataclass(frozen=True, slots=True)
class Side:
    people: tuple[str, ...]
    """Empty for what the adjudicator had before the dispute was reopened."""
    markables: Mapping[str, Markable]
    """Empty if they tagged nothing here."""


@dataclass(frozen=True, slots=True)
class SpanDispute:
    """A stretch of text that people tagged differently."""

    sides: tuple[Side, ...]

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(key for side in self.sides for key in side.markables))

    @property
    def reopened(self) -> bool:
        return not self.sides[-1].people

    def spans_of(self, person: str) -> Mapping[str, Markable]:
        return next(side.markables for side in self.sides if person in side.people)


@dataclass(frozen=True)
class Merge:
    bases: Mapping[str, str]
    """By person, the state of their work that was merged."""
    links: tuple[LinkDispute, ...] = ()
    spans: tuple[SpanDispute, ...] = ()
    agreed: int = 0
    """Pairs whose links merged without a question."""
    left_out: int = 0
    """Spans that have no place in the shared text, or would overlap there. Their links are left out too."""
    overridden_links: Mapping[str, Link | None] = field(default_factory=dict)
    overridden_spans: Mapping[str, Markable | None] = field(default_factory=dict)
    """By key, what people's work merged to wherever the adjudicator's earlier work was kept in its place."""

    @cached_property
    def by_pair(self) -> dict[Pair, LinkDispute]:
        return {dispute.pair: dispute for dispute in self.links}

    @cached_property
    def by_span(self) -> dict[str, SpanDispute]:
        return {key: dispute for dispute in self.spans for key in dispute.ids}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Merge":
        links = tuple(
            LinkDispute(
                dispute["source"],
                dispute["target"],
                tuple(
                    Opinion(tuple(one["people"]), one["relation"], one["linked"])
                    for one in dispute["opinions"]
                ),
                dispute.get("key"),
            )
            for dispute in record["links"]
        )
        spans = tuple(SpanDispute(tuple(map(_side, dispute["markings"]))) for dispute in record["spans"])
        overridden_links, overridden_spans = (
            record.get(f"overridden_{name}", {}) for name in ("links", "spans")
        )
        return cls(
            record["bases"],
            links,
            spans,
            record["agreed"],
            record["left_out"],
            {key: link and Link.from_json(link) for key, link in overridden_links.items()},
            {key: span and Markable.from_json(span) for key, span in overridden_spans.items()},
        )


@dataclass(frozen=True, slots=True)
class Merged:
    """A merge with the links and the spans that it gives."""

    merge: Merge
    links: Mapping[str, Link]
    markables: Mapping[str, Markable]

    def every_span(self) -> Iterator[tuple[str, Markable]]:
        """Each version of each span, with its id. The sides of disputes are included."""
        for dispute in self.merge.spans:
            for side in dispute.sides:
                yield from side.markables.items()
        yield from self.markables.items()


def _side(record: dict[str, Any]) -> Side:
    markables = {key: Markable.from_json(span) for key, span in record["markables"].items()}
    return Side(tuple(record["people"]), markables)
