"""What moving events in a chronology, or confirming their places, would do to the links."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from annotator.algebra import relations as allen
from annotator.algebra.closure import Closure
from annotator.algebra.points import PointGraph
from annotator.algebra.relations import Constraint
from annotator.chronology.building import SAME_EVENT, Chronology, same_events
from annotator.chronology.evidence import Evidence
from annotator.chronology.marks import marks_of
from annotator.chronology.places import Tie
from annotator.editing.edits import Refusal, RefusedError
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link, Origin, Pair
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import exact_phrase

# An event that is simultaneous with a date is already under it.
_ENOUGH = {"IS_INCLUDED": Tie.WITHIN.value}


@dataclass(frozen=True, kw_only=True)
class Move:
    """A move says where some events are to stand. With neither `to` nor `chain`, it confirms where they are."""

    events: tuple[tuple[str, ...], ...]
    """Each event is given by all its mentions that move."""
    to: tuple[tuple[str, str], ...] = ()
    """Each event gets each of these relTypes to these mentions."""
    chain: str | None = None
    """Each event gets this relType to the next one."""

    @property
    def confirms(self) -> bool:
        return not (self.to or self.chain)


@dataclass(frozen=True)
class Plan:
    """A plan is the links that a move would make, and by their keys those that would give way."""

    made: Sequence[Link]
    giving_way: Mapping[str, Link]

    @cached_property
    def digest(self) -> str:
        """A request carries this, so that it is refused if it would do anything other than its preview said."""
        claims = [
            (link.source, link.relation, link.target) for link in (*self.made, *self.giving_way.values())
        ]
        return hashlib.sha256(ascii([claims, list(self.giving_way)]).encode()).hexdigest()[:16]


def plan_confirming(chronology: Chronology, move: Move) -> Plan:
    """Accept the proposals behind what the chronology shows of some entries, and no others."""
    entries = (chronology.entries.get(mentions[0]) for mentions in move.events if mentions)
    claims = (claim for entry in entries if entry and entry.proposed for claim in entry.claims)
    return Plan(
        [replace(link, origin=Origin.BULK) for link in chronology.evidence.proposals_behind(claims)], {}
    )


def plan_move(evidence: Evidence, move: Move) -> Plan:
    """Make the links that do not follow already. Of those that they contradict, the moved events' own give way.

    `evidence` must have every asserted link, whatever is on view.

    Raises:
        RefusedError: a mention is gone, the scheme has no label for the move, or it cannot hold.
    """
    graph, document = evidence.graph, evidence.document
    moved = {mention for mentions in move.events for mention in mentions}
    if (
        not (move.events and all(move.events))
        or {*moved, *(to for _, to in move.to)} - document.mentions.keys()
    ):
        raise RefusedError(Refusal.GONE, "One of those events or times is no longer in the document.")
    wanted = _wanted(evidence, move)
    new = list(map(graph.constraint, wanted.values()))
    others = [graph.claims[key] for key, link in evidence.asserted.items() if moved.isdisjoint(link.pair)]
    rest = PointGraph(enumerate([*graph.facts, *others, *new]))
    if not rest.is_consistent():
        raise RefusedError(Refusal.BAD_LINK, "The dates, or the links of other events, leave no such place.")
    growing = Closure(rest)
    own = [key for key, link in evidence.asserted.items() if not moved.isdisjoint(link.pair)]
    own.sort(key=lambda key: (not moved.issuperset(graph.links[key].pair), _weakness(graph.links[key])))
    giving_way = {key: graph.links[key] for key in own if not growing.add(graph.claims[key])}
    kept = graph.closure_without(giving_way.keys()).copy()
    same = same_events(link for key, link in evidence.asserted.items() if key not in giving_way)
    made = []
    for pair, link in wanted.items():
        claim = Constraint(link.source, _ENOUGH.get(link.relation, graph.meaning(link)), link.target)
        if not kept.implies(claim) or (link.relation == SAME_EVENT and same[pair[0]] != same[pair[1]]):
            made.append(link)
            kept.add(graph.constraint(link))
            giving_way |= graph.asserted_on(*pair)
    return Plan(made, giving_way)


def _weakness(link: Link) -> int:
    """What a person said of that very pair is the last to give way."""
    return [Origin.PERSON, Origin.ACCEPTED, Origin.FILE, Origin.BULK].index(link.origin)


def _wanted(evidence: Evidence, move: Move) -> dict[Pair, Link]:
    """A link that the model had proposed just so is recorded as accepted."""
    proposed = {link.pair: link for link in evidence.proposals}
    links = {}
    for source, relation, target in _claims(evidence, move):
        link = Link(source, _label(evidence.graph.scheme, relation), target, Origin.PERSON)
        offer = proposed.get(link.pair)
        if offer and offer.seen_from(source).relation == link.relation:
            link = replace(offer.seen_from(source), origin=Origin.ACCEPTED)
        if source != target:
            links[link.pair] = link
    return links


def _claims(evidence: Evidence, move: Move) -> Iterator[tuple[str, str, str]]:
    firsts = [mentions[0] for mentions in move.events]
    for first, second in pairwise(firsts) if move.chain else ():
        yield first, str(move.chain), second
    for relation, target in move.to:
        twins = _with_the_same_date(evidence, target)
        for first in firsts:
            yield first, relation, _nearest(evidence, first, twins)
    for first, *others in move.events:
        yield from ((first, SAME_EVENT, other) for other in others)


def _with_the_same_date(evidence: Evidence, time: str) -> list[str]:
    dates = {mark.mention: mark.date for mark in marks_of(evidence.document) if mark.is_whole}
    return [other for other, date in dates.items() if date == dates.get(time)] or [time]


def _nearest(evidence: Evidence, event: str, among: Collection[str]) -> str:
    mentions = evidence.document.mentions
    return min(among, key=lambda other: abs(mentions[other].start - mentions[event].start))


def _label(scheme: Scheme, relation: str) -> str:
    """Return the scheme's label for a relType, if that keeps what the move is about."""
    if relation not in MEANINGS:
        raise RefusedError(Refusal.BAD_LINK, f"“{relation}” is not a relation.")
    label = relation if relation == SAME_EVENT and not scheme.has_own_labels else scheme.translate(relation)
    apart = allen.BEFORE | allen.AFTER
    if label is None or scheme.meanings[label] & apart != MEANINGS[relation] & apart:
        problem = f"The scheme has no label to say that an event {exact_phrase(relation)} something."
        raise RefusedError(Refusal.NOT_AVAILABLE, problem)
    return label
