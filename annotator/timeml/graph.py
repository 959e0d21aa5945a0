"""What a document's asserted links mean together: their conflicts, and what the rest imply."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from annotator.algebra.closure import Closure
from annotator.algebra.conflicts import MAX_CONFLICTS, find_conflicts
from annotator.algebra.explanation import explain
from annotator.algebra.points import PointGraph
from annotator.algebra.relations import ANYTHING, Constraint, Relation
from annotator.timeml.dates import calendar_facts
from annotator.timeml.document import Document
from annotator.timeml.labels import REL_TYPES, label_for
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.scheme import Scheme

_FIRST_FACT = 1 << 28
FIRST_SPARE = 1 << 29
"""In a graph's points, links are numbered from 0 and dates after them. Other constraints can be numbered from here."""
# Up to this share of the links may differ from those of a graph that is built upon.
_MOST_PATCHED = 0.25


@dataclass(frozen=True, slots=True)
class Conflict:
    """A conflict is a set of asserted links that cannot all hold, though they could without any one of them."""

    keys: tuple[str, ...]
    links: tuple[Link, ...]
    dates: tuple[str, ...] = ()
    """The time expressions whose values have a part in it."""


@dataclass(frozen=True, slots=True)
class Chain:
    """Asserted links, in order from one mention to the other, and dates, from which a relation follows."""

    keys: tuple[str, ...]
    dates: tuple[str, ...]


class TemporalGraph:
    """A graph says what one set of links implies under a scheme. Links in a conflict imply nothing."""

    def __init__(
        self,
        document: Document,
        scheme: Scheme,
        links: Mapping[str, Link] | None = None,
        *,
        limit: int = MAX_CONFLICTS,
        watch: Collection[str] = (),
        like: "TemporalGraph | None" = None,
    ) -> None:
        """`links` default to the file's own. For `limit` and the keys in `watch`, see `find_conflicts`.

        A graph `like` this one saves reading the links that the two share. It does not change the result.
        """
        self.document, self.scheme, self.watch = document, scheme, watch
        self.links = document.links if links is None else links
        self.meanings = scheme.meanings
        self.facts = calendar_facts(document) if scheme.dates else ()
        self.by_pair: dict[Pair, list[str]] = {}
        """The keys of the links that join each two mentions, whoever made them."""
        self.claims: dict[str, Constraint] = {}
        """What each asserted link says, if it says anything."""
        self._as_read = dict(self.links)
        differing = self._differences(like) if like else None
        self.all_points = self._patch(like, differing) if like and differing is not None else self._read_all()
        """This has the constraints that are in conflicts too."""
        self._fact_positions = range(_FIRST_FACT, _FIRST_FACT + len(self.facts))
        diagnosis = find_conflicts(
            self._numbered,
            limit=limit,
            watch={self._positions[key] for key in watch if key in self.claims},
            facts=self._fact_positions,
            graph=self.all_points,
        )
        self.conflicts = [
            Conflict(chain.keys, tuple(self.links[key] for key in chain.keys), chain.dates)
            for chain in map(self._chain, diagnosis.conflicts)
        ]
        self.truncated = diagnosis.truncated
        self.conflicting = {key for conflict in self.conflicts for key in conflict.keys}
        self._excluded = {self._keys[at] for at in diagnosis.excluded}

    def _read_all(self) -> PointGraph:
        self._keys = list(self.links)
        self._positions = {key: at for at, key in enumerate(self._keys)}
        for key, link in self.links.items():
            if self._joins_two(link):
                self.by_pair.setdefault(link.pair, []).append(key)
                if claim := self._claim(link):
                    self.claims[key] = claim
        self._numbered = self._number(self.claims) | dict(enumerate(self.facts, _FIRST_FACT))
        return PointGraph(self._numbered.items())

    def _differences(self, other: "TemporalGraph") -> list[str] | None:
        """Return the keys of the links that differ from another graph's, or None if that is of no use."""
        if other.document is not self.document or (other.meanings, other.facts) != (
            self.meanings,
            self.facts,
        ):
            return None
        before, now = other._as_read, self._as_read
        kept = [key for key in before if key in now]
        if len(kept) < (1 - _MOST_PATCHED) * len(before) or kept != list(now)[: len(kept)]:
            return None
        keys = [key for key, link in now.items() if before.get(key) is not link]
        keys += before.keys() - now.keys() if len(kept) < len(before) else ()
        return keys if len(keys) <= _MOST_PATCHED * len(now) else None

    def _patch(self, other: "TemporalGraph", keys: list[str]) -> PointGraph:
        """Take over another graph's reading of the links, and read only these again."""
        new = [key for key in keys if key not in other._as_read]
        self._keys = other._keys + new
        self._positions = other._positions | {key: at for at, key in enumerate(new, len(other._keys))}
        by_pair, claims = dict(other.by_pair), dict(other.claims)
        for key in keys:
            old, link = other._as_read.get(key), self.links.get(key)
            claims.pop(key, None)
            if old and self._joins_two(old):
                by_pair[old.pair] = [own for own in by_pair[old.pair] if own != key]
                if not by_pair[old.pair]:
                    del by_pair[old.pair]
            if link and self._joins_two(link):
                by_pair[link.pair] = sorted(
                    [*by_pair.get(link.pair, ()), key], key=self._positions.__getitem__
                )
                if claim := self._claim(link):
                    claims[key] = claim
        self.by_pair, self.claims = by_pair, {key: claims[key] for key in self.links if key in claims}
        dropped, added = other._number(keys), self._number(keys)
        self._numbered = dict(other._numbered)
        for at in dropped:
            del self._numbered[at]
        self._numbered |= added
        return other.all_points.changed(dropped, added)

    def _joins_two(self, link: Link) -> bool:
        mentions = self.document.mentions
        return link.source != link.target and link.source in mentions and link.target in mentions

    def _claim(self, link: Link) -> Constraint | None:
        """Return what a link says, or None if it is not asserted or allows every relation."""
        if link.asserted and (relation := self.meaning(link)) != ANYTHING:
            return Constraint(link.source, relation, link.target)
        return None

    def _number(self, keys: Iterable[str]) -> dict[int, Constraint]:
        return {self._positions[key]: self.claims[key] for key in keys if key in self.claims}

    @cached_property
    def trusted_keys(self) -> list[str]:
        """The keys of the claims that are in no conflict."""
        return [key for key in self.claims if key not in self._excluded]

    @cached_property
    def trusted(self) -> list[Constraint]:
        """The claims that are in no conflict, and then what the dates say."""
        return [*map(self.claims.__getitem__, self.trusted_keys), *self.facts]

    @cached_property
    def points(self) -> PointGraph:
        """The graph of the trusted constraints."""
        return (
            self.all_points.changed(self._number(self._excluded), {}) if self._excluded else self.all_points
        )

    @cached_property
    def closure(self) -> Closure:
        return Closure(self.points)

    def with_links(
        self,
        links: Mapping[str, Link],
        document: Document | None = None,
        *,
        watch: Collection[str] | None = None,
    ) -> "TemporalGraph":
        """Another graph, under the same scheme. By default it has the same document and watches the same keys."""
        watch = self.watch if watch is None else watch
        return TemporalGraph(document or self.document, self.scheme, links, watch=watch, like=self)

    def without(self, keys: Collection[str]) -> "TemporalGraph":
        return self.with_links({key: link for key, link in self.links.items() if key not in keys})

    def closure_without(self, keys: Collection[str]) -> Closure:
        """Links that only these were in conflict with count again."""
        if not self.conflicting.isdisjoint(keys):
            return self.without(keys).closure
        dropped = self._number(key for key in keys if key not in self._excluded)
        return Closure(self.points.changed(dropped, {})) if dropped else self.closure

    def why(self, source: str, target: str) -> Chain:
        """The shortest chain behind all that the closure says of a pair."""
        claim = Constraint(source, self.closure.relation(source, target), target)
        return self._chain(explain(self._numbered, claim, self.points, self._fact_positions), source)

    def meaning(self, link: Link) -> Relation:
        return self.meanings.get(link.relation, ANYTHING)

    def constraint(self, link: Link) -> Constraint:
        return Constraint(link.source, self.meaning(link), link.target)

    def asserted_on(self, first: str, second: str) -> dict[str, Link]:
        """The asserted links and other answers on a pair, in either direction."""
        keys = self.by_pair.get(pair_of(first, second), ())
        return {key: self.links[key] for key in keys if self.links[key].asserted}

    def inferred_links(self) -> Iterator[Link]:
        """A link for each unlinked pair whose relation follows from the rest and is a single relType."""
        linked = {end for constraint in self.trusted for end in (constraint.source, constraint.target)}
        for first, second in combinations(
            [mention for mention in self.document.mentions if mention in linked], 2
        ):
            relation = self.closure.relation(first, second)
            if relation.bit_count() == 1 and pair_of(first, second) not in self.by_pair:
                label = label_for(relation)
                if label in REL_TYPES:
                    yield Link(first, label, second, Origin.INFERRED)

    def outdated(self) -> list[str]:
        """Keys of the inferred links that no longer follow, and the proposed ones that no longer fit surer links."""
        keys = set()
        unasserted = {
            k: link for k, link in self.links.items() if not link.asserted and self.document.is_sound(link)
        }
        growing = self.closure.copy() if unasserted else Closure()
        for key, link in sorted(unasserted.items(), key=lambda item: -(item[1].confidence or 0)):
            if link.origin is Origin.INFERRED:
                if not self.closure.implies(self.constraint(link)):
                    keys.add(key)
            elif not growing.add(self.constraint(link)):
                keys.add(key)
        return [key for key in unasserted if key in keys]

    def _chain(self, positions: Collection[int], start: str = "") -> Chain:
        """Order the links so that each shares a mention with the one before, as far as they allow."""
        keys = [self._keys[at] for at in positions if at < _FIRST_FACT]
        dated = {self._numbered[at].source for at in positions if at >= _FIRST_FACT}
        keys.sort(key=lambda key: start not in self.links[key].pair)
        touching: dict[str, list[str]] = {}
        for key in keys:
            for end in self.links[key].pair:
                touching.setdefault(end, []).append(key)
        ordered: dict[str, Link] = {}
        for first in keys:
            following, at = None if first in ordered else first, self.links[first].source
            at = start if start in self.links[first].pair else at
            while following is not None:
                link = ordered[following] = self.links[following]
                at = link.target if at == link.source else link.source
                following = next((neighbour for neighbour in touching[at] if neighbour not in ordered), None)
        dates = sorted(dated & self.document.mentions.keys(), key=self.document.positions.__getitem__)
        return Chain(tuple(ordered), tuple(dates))
