"""What is left to decide after several people's work on a document has been merged."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from annotator.timeml.labels import NO_RELATION
from annotator.timeml.links import Claim, Link, Pair, pair_of
from annotator.timeml.markables import Markable


class Topic(StrEnum):
    """A topic is one of the things that can be said about a pair, each of which is decided on its own."""

    RELATION = "relation"
    OTHER_LINKS = "other-links"
    SIGNAL = "signal"

    def on(self, pair: Pair) -> "Subject":
        return (self, *pair_of(*pair))


Subject = tuple[Topic, str, str]
"""A subject is one topic on one pair."""


def subjects_from_json(records: Iterable[Sequence[str]]) -> tuple[Subject, ...]:
    return tuple((Topic(topic), first, second) for topic, first, second in records)


@dataclass(frozen=True, slots=True)
class Opinion:
    """An opinion is the relation that some people gave to a disputed pair."""

    people: tuple[str, ...]
    """This is empty for what the adjudicator had decided before the dispute was reopened."""
    relation: str
    linked: bool = True
    """False if they gave the pair nothing, so that this is what their other links imply, or NO_RELATION."""
    overrules: bool = False
    """True if their own answers imply another label than the one that they gave, which may be a vaguer one."""

    @property
    def is_absent(self) -> bool:
        """Whether they have no answer for the pair, either given or implied."""
        return not self.linked and self.relation == NO_RELATION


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


@dataclass(frozen=True, slots=True)
class Version:
    """A version is the SLINKs and ALINKs that some people gave a pair, or the signal that they gave its link."""

    people: tuple[str, ...]
    """This is empty for what the adjudicator had before the dispute was reopened."""
    claims: tuple[Claim, ...] = ()
    signal: str | None = None

    @property
    def said(self) -> tuple[tuple[Claim, ...], str | None]:
        return self.claims, self.signal


@dataclass(frozen=True, slots=True)
class Detail:
    """A detail is what people said of a pair besides its relation. With several versions, it is a dispute."""

    source: str
    target: str
    topic: Topic
    versions: tuple[Version, ...]

    @property
    def pair(self) -> Pair:
        return pair_of(self.source, self.target)

    @property
    def subject(self) -> Subject:
        return self.topic.on(self.pair)

    @property
    def is_disputed(self) -> bool:
        return len(self.versions) > 1

    @property
    def reopened(self) -> bool:
        return not self.versions[-1].people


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
    details: tuple[Detail, ...] = ()
    """The agreed ones are here too, so that merging again can tell which have changed."""
    settled: tuple[Subject, ...] = ()
    """The subjects that the adjudicator has decided, where the links alone would not show it."""

    @property
    def size(self) -> int:
        """The number of disputes, whether open or decided."""
        return len(self.links) + len(self.spans) + sum(detail.is_disputed for detail in self.details)

    @property
    def reopened(self) -> int:
        """The number of earlier decisions that this merge has put in question."""
        return sum(dispute.reopened for kind in (self.links, self.spans, self.details) for dispute in kind)

    @cached_property
    def by_subject(self) -> dict[Subject, Detail]:
        return {detail.subject: detail for detail in self.details}

    def has_settled(self, topic: Topic, pair: Pair) -> bool:
        return topic.on(pair) in self._settled

    @cached_property
    def _settled(self) -> frozenset[Subject]:
        return frozenset(self.settled)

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
            tuple(map(_detail, record.get("details", ()))),
            subjects_from_json(record.get("settled", ())),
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
    opinions = (Opinion(**{**said, "people": tuple(said["people"])}) for said in record["opinions"])
    return LinkDispute(record["source"], record["target"], tuple(opinions), record.get("key"))


def _detail(record: dict[str, Any]) -> Detail:
    versions = (
        Version(tuple(said["people"]), tuple(Claim(*claim) for claim in said["claims"]), said.get("signal"))
        for said in record["versions"]
    )
    return Detail(record["source"], record["target"], Topic(record["topic"]), tuple(versions))


def _side(record: dict[str, Any]) -> Side:
    markables = {key: Markable.from_json(span) for key, span in record["markables"].items()}
    return Side(tuple(record["people"]), markables)
