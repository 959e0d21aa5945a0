"""What is left to decide after several people's work on a document has been merged."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from annotator.timeml.links import Pair, pair_of
from annotator.timeml.markables import Markable


@dataclass(frozen=True, slots=True)
class Opinion:
    people: tuple[str, ...]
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


@dataclass(frozen=True, slots=True)
class Marking:
    people: tuple[str, ...]
    markables: Mapping[str, Markable]
    """Empty if they tagged nothing here."""


@dataclass(frozen=True, slots=True)
class SpanDispute:
    """A stretch of text that people tagged differently."""

    markings: tuple[Marking, ...]

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(key for each in self.markings for key in each.markables))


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
    comments: tuple[tuple[str, Pair | None, str], ...] = ()
    """Who said it, of which pair, and what."""

    @cached_property
    def by_pair(self) -> dict[Pair, LinkDispute]:
        return {each.pair: each for each in self.links}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Merge":
        links = tuple(
            LinkDispute(
                each["source"],
                each["target"],
                tuple(
                    Opinion(tuple(one["people"]), one["relation"], one["linked"]) for one in each["opinions"]
                ),
                each.get("key"),
            )
            for each in record["links"]
        )
        spans = tuple(SpanDispute(tuple(map(_marking, each["markings"]))) for each in record["spans"])
        comments = tuple((person, pair and tuple(pair), text) for person, pair, text in record["comments"])
        return cls(record["bases"], links, spans, record["agreed"], record["left_out"], comments)


def _marking(record: dict[str, Any]) -> Marking:
    markables = {key: Markable.from_json(each) for key, each in record["markables"].items()}
    return Marking(tuple(record["people"]), markables)
