"""What a document's asserted links mean together: their conflicts, and what the rest imply."""

from collections.abc import Collection, Iterator, Mapping, Sequence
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
    ) -> None:
        """`links` default to the file's own. For `limit` and the keys in `watch`, see `find_conflicts`."""
        self.document, self.scheme = document, scheme
        self.links = document.links if links is None else links
        self.meanings = scheme.meanings
        self.by_pair: dict[Pair, list[str]] = {}
        """The keys of the links that join each two mentions, whoever made them."""
        self.claims: dict[str, Constraint] = {}
        """What each asserted link says, if it says anything."""
        self.facts = calendar_facts(document) if scheme.dates else ()
        mentions = document.mentions
        for key, link in self.links.items():
            if link.source != link.target and link.source in mentions and link.target in mentions:
                self.by_pair.setdefault(link.pair, []).append(key)
                if link.asserted and (relation := self.meaning(link)) != ANYTHING:
                    self.claims[key] = Constraint(link.source, relation, link.target)
        keys, constraints = list(self.claims), [*self.claims.values(), *self.facts]
        self.all_points = points = PointGraph(enumerate(constraints))
        """This has the constraints that are in conflicts too."""
        watched = {at for at, key in enumerate(keys) if key in watch}
        diagnosis = find_conflicts(
            constraints, limit=limit, watch=watched, facts=range(len(keys), len(constraints)), graph=points
        )
        self.conflicts = [
            Conflict(chain.keys, tuple(self.links[key] for key in chain.keys), chain.dates)
            for chain in (self._chain(keys, constraints, found) for found in diagnosis.conflicts)
        ]
        self.truncated = diagnosis.truncated
        self.conflicting = {key for conflict in self.conflicts for key in conflict.keys}
        self.trusted = [
            constraint for at, constraint in enumerate(constraints) if at not in diagnosis.excluded
        ]
        self.trusted_keys = [key for at, key in enumerate(keys) if at not in diagnosis.excluded]
        self._trusts_all = not diagnosis.excluded
        self.watch = watch

    @cached_property
    def points(self) -> PointGraph:
        """Of the trusted constraints."""
        return self.all_points if self._trusts_all else PointGraph(enumerate(self.trusted))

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
        return TemporalGraph(document or self.document, self.scheme, links, watch=watch)

    def without(self, keys: Collection[str]) -> "TemporalGraph":
        return self.with_links({key: link for key, link in self.links.items() if key not in keys})

    def closure_without(self, keys: Collection[str]) -> Closure:
        """Links that only these were in conflict with count again."""
        if not self.conflicting.isdisjoint(keys):
            return self.without(keys).closure
        dropped = {at for at, key in enumerate(self.trusted_keys) if key in keys} if keys else ()
        return (
            Closure(constraint for at, constraint in enumerate(self.trusted) if at not in dropped)
            if dropped
            else self.closure
        )

    def why(self, source: str, target: str) -> Chain:
        """The shortest chain behind all that the closure says of a pair."""
        claim = Constraint(source, self.closure.relation(source, target), target)
        facts = range(len(self.trusted_keys), len(self.trusted))
        return self._chain(
            self.trusted_keys, self.trusted, explain(self.trusted, claim, self.points, facts), source
        )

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

    def _chain(
        self,
        all_keys: Sequence[str],
        constraints: Sequence[Constraint],
        positions: Collection[int],
        start: str = "",
    ) -> Chain:
        """Order the links so that each shares a mention with the one before, as far as they allow."""
        keys = [all_keys[at] for at in positions if at < len(all_keys)]
        dated = {constraints[at].source for at in positions if at >= len(all_keys)}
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
