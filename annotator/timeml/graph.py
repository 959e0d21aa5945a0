"""What a document's asserted links mean together: their conflicts, and what the rest imply."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from annotator.algebra.closure import Closure
from annotator.algebra.conflicts import MAX_CONFLICTS, find_conflicts
from annotator.algebra.relations import ANYTHING, Constraint, Relation
from annotator.timeml.document import Document
from annotator.timeml.labels import REL_TYPES, label_for, meanings
from annotator.timeml.links import Link, Origin, Pair, pair_of


@dataclass(frozen=True, slots=True)
class Conflict:
    """Asserted links that cannot all hold, though they could without any one of them."""

    keys: tuple[str, ...]
    links: tuple[Link, ...]


class TemporalGraph:
    """The reasoner's view of one set of links. Those in a conflict imply nothing; the others still do."""

    def __init__(
        self,
        document: Document,
        links: Mapping[str, Link] | None = None,
        *,
        during_as_inclusion: bool = False,
        limit: int = MAX_CONFLICTS,
        watch: Collection[str] = (),
    ) -> None:
        """`links` default to the file's own. For `limit` and the keys in `watch`, see `find_conflicts`."""
        self.document = document
        self.links = document.links if links is None else links
        self.meanings = meanings(during_as_inclusion=during_as_inclusion)
        self.by_pair: dict[Pair, list[str]] = {}
        """The keys of the links that join each two mentions, whoever made them."""
        keys, constraints = [], []
        mentions = document.mentions
        for key, link in self.links.items():
            if link.source != link.target and link.source in mentions and link.target in mentions:
                self.by_pair.setdefault(link.pair, []).append(key)
                if link.asserted and (relation := self.meaning(link)) != ANYTHING:
                    keys.append(key)
                    constraints.append(Constraint(link.source, relation, link.target))
        watched = {at for at, key in enumerate(keys) if key in watch}
        diagnosis = find_conflicts(constraints, limit=limit, watch=watched)
        self.conflicts = [self._conflict([keys[at] for at in found]) for found in diagnosis.conflicts]
        self.truncated = diagnosis.truncated
        self.conflicting = {key for conflict in self.conflicts for key in conflict.keys}
        self.trusted = [each for at, each in enumerate(constraints) if at not in diagnosis.excluded]

    @cached_property
    def closure(self) -> Closure:
        return Closure(self.trusted)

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
        for first, second in combinations([each for each in self.document.mentions if each in linked], 2):
            relation = self.closure.relation(first, second)
            if relation.bit_count() == 1 and pair_of(first, second) not in self.by_pair:
                label = label_for(relation)
                if label in REL_TYPES:
                    yield Link(first, label, second, Origin.INFERRED)

    def outdated(self) -> list[str]:
        """Keys of the inferred links that no longer follow, and the proposed ones that no longer fit."""
        keys = []
        unasserted = {
            k: link for k, link in self.links.items() if not link.asserted and self.document.is_sound(link)
        }
        growing = self.closure.copy() if unasserted else Closure()
        for key, link in unasserted.items():
            if link.origin is Origin.INFERRED:
                if not self.closure.implies(self.constraint(link)):
                    keys.append(key)
            elif not growing.add(self.constraint(link)):
                keys.append(key)
        return keys

    def _conflict(self, keys: list[str]) -> Conflict:
        """Order the links so that each shares a mention with the one before, as far as they allow."""
        touching: dict[str, list[str]] = {}
        for key in keys:
            for end in self.links[key].pair:
                touching.setdefault(end, []).append(key)
        ordered: dict[str, Link] = {}
        for first in keys:
            following, at = None if first in ordered else first, self.links[first].source
            while following is not None:
                link = ordered[following] = self.links[following]
                at = link.target if at == link.source else link.source
                following = next((each for each in touching[at] if each not in ordered), None)
        return Conflict(tuple(ordered), tuple(ordered.values()))
