"""Proposing what it takes to place every event, given a plan and the answers so far."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import numpy as np
from networkx.utils import UnionFind

from annotator.algebra.closure import Closure
from annotator.algebra.matrices import Orders
from annotator.algebra.relations import ANYTHING, compose, converse
from annotator.proposals.decoding import LEAST_FALLBACK, Decoding, Proposal, Ranked, decode
from annotator.proposals.placing_plan import DISTANT, Need, Purpose, Way, ways_from
from annotator.relations.estimates import USUAL
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import UNLABELLED
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.markables import Kind
from annotator.timeml.wording import mention_name

MOST_TRIES = 3
"""After this many answers that claim no relation, a mention is asked about only against the document's date."""
_NEIGHBOURS = 3
_compose = cache(compose)

Opinions = Callable[[Iterable[Pair]], Mapping[Pair, Ranked]]


def place_events(
    graph: TemporalGraph,
    plan: Iterable[Need],
    about: Opinions,
    model: str,
    *,
    previous: Decoding | None = None,
    most: int | None = None,
) -> Decoding:
    """Propose a way of meeting each open need, and whatever else connects the events that are on the timeline.

    Links to the document's date are decoded with the rest, since the model is surest of them, and then left out
    where the rest imply them. `about` gives the model's opinion on pairs that the plan did not foresee. See
    `decode` for the options.
    """
    choice = _Choice(graph)
    for need in plan:
        choice.meet(need)
    choice.connect(about)
    ranked = [way.ranked for way in sorted(choice.ways.values(), key=_precedence)]
    unpruned = decode(graph, ranked, model, previous=previous.unpruned if previous else None, most=most)
    due = list(filter(choice.is_due, unpruned.proposals))
    proposals = [choice.explained(proposal) for proposal in _without_implied_dates(graph, due)]
    return Decoding(proposals, unpruned.closure, unpruned.backlog, unpruned)


def _precedence(way: Way) -> tuple[bool, bool, float]:
    """Where they disagree, an event's own time wins, and a guess about distant events loses, however sure it is."""
    return way.purpose is not Purpose.TIME, way.purpose in DISTANT, -way.ranked.options[0].probability


class _Choice:
    """A choice is the set of pairs to ask about, given one graph."""

    def __init__(self, graph: TemporalGraph) -> None:
        self.graph, self.document = graph, graph.document
        self.date = self.document.creation_time.id if self.document.creation_time else None
        self.linked = {graph.links[key].pair for key in graph.claims}
        asserted = (
            graph.links[key] for keys in graph.by_pair.values() for key in keys if key not in graph.claims
        )
        self.untold = {link.pair: link for link in asserted if link.asserted and link.pair not in self.linked}
        tries = Counter(
            end for pair, link in self.untold.items() if link.relation != UNLABELLED for end in pair
        )
        self.given_up = {mention for mention, count in tries.items() if count >= MOST_TRIES}
        self.ways: dict[Pair, Way] = {}
        self.retried: set[Pair] = set()

    def meet(self, need: Need) -> None:
        """Choose the need's first way that can still be asked, unless the links have settled an earlier one."""
        is_retry = False
        for way in need:
            if way.pair in self.untold:
                is_retry = True
            elif self.document.off_timeline.isdisjoint(way.pair):
                if way.pair in self.linked or way.pair in self.ways:
                    return
                estimate = way.ranked.estimate
                possible = self.graph.closure.relation(estimate.source, estimate.target)
                if self.graph.scheme.implied(possible):
                    return
                if self._may_ask(way.pair) and any(
                    option.constraint.relation & possible
                    for at, option in enumerate(way.ranked.options)
                    if not at or option.probability >= LEAST_FALLBACK
                ):
                    self.ways[way.pair] = way
                    if is_retry:
                        self.retried.add(way.pair)
                    return

    def connect(self, about: Opinions) -> None:
        """Join the parts that are still separate: by events that are neighbours in the text, or else by the date."""
        parts = UnionFind()
        for pair in (*self.linked, *self.ways, *((fact.source, fact.target) for fact in self.graph.facts)):
            parts.union(*pair)
        mentions, off = self.document.mentions, self.document.off_timeline
        events = [key for key, mention in mentions.items() if mention.kind is Kind.EVENT and key not in off]
        sizes = Counter(parts[event] for event in events)
        if len(sizes) < 2:
            return
        size_of = {event: sizes[parts[event]] for event in events}

        def join(stray: str, other: str) -> None:
            if parts[stray] != parts[other] and self._may_ask(pair := pair_of(stray, other)):
                for way in ways_from(stray, about([pair]).values(), Purpose.STRAY, self.graph.scheme):
                    self.ways[pair] = way
                    parts.union(stray, other)

        askable = [event for event in events if event not in self.given_up]
        for gap in range(1, _NEIGHBOURS + 1):
            for first, second in zip(askable, askable[gap:], strict=False):
                join(*sorted((second, first), key=size_of.__getitem__))
        rest = max(events, key=size_of.__getitem__)
        for event in events:
            if self.date and parts[event] != parts[rest]:
                join(event, self.date)

    def _may_ask(self, pair: Pair) -> bool:
        return pair not in self.untold and (self.date in pair or self.given_up.isdisjoint(pair))

    def is_due(self, proposal: Proposal) -> bool:
        """Whether to ask now. A fallback waits if only proposals stand against the likeliest relation.

        Its ends are connected by those proposals, and the answers to them will settle it or make way for a better
        one. A proposal that came in the file is not asked once the links have settled it.
        """
        link, closure = proposal.link, self.graph.closure
        if proposal.ranked is None:
            return not self.graph.scheme.implied(closure.relation(link.source, link.target))
        first = proposal.ranked.options[0]
        return link.relation == first.label or not (
            closure.relation(link.source, link.target) & first.constraint.relation
        )

    def explained(self, proposal: Proposal) -> Proposal:
        """Put the purpose of asking before the reason for the relation. The file's proposals keep their reason."""
        if proposal.ranked is None:
            return proposal
        pair = proposal.link.pair
        way = self.ways[pair]
        mention, other = (
            mention_name(self.document, end) for end in (pair if pair[0] == way.mention else pair[::-1])
        )
        if pair in self.retried and way.purpose is not Purpose.REPEAT:
            reason = f"this is another way to place “{mention}”"
        else:
            reason = way.purpose.format(mention=mention, other=other)
        if proposal.reason not in ("", USUAL):
            reason = f"{reason}; {proposal.reason}"
        return Proposal(proposal.link, reason, proposal.ranked)


def _without_implied_dates(graph: TemporalGraph, proposals: Sequence[Proposal]) -> Sequence[Proposal]:
    """Leave out each link to the document's date that follows from the links, the dates and the proposals that stay.

    A chain of endpoints reaches the date by one link, so it is enough to look at the other links to it one by one.
    Of several that imply each other, the surest stays.
    """
    if not graph.document.creation_time:
        return proposals
    date = graph.document.creation_time.id
    to_date = sorted(
        (proposal.link for proposal in proposals if date in proposal.link.pair),
        key=lambda link: link.confidence or 0,
    )
    if not to_date:
        return proposals
    others = (graph.constraint(proposal.link) for proposal in proposals if date not in proposal.link.pair)
    closure = Closure([*graph.trusted, *others])
    ends = [link.source if link.target == date else link.target for link in to_date]
    claims = [
        graph.meaning(link) if link.target == date else converse(graph.meaning(link)) for link in to_date
    ]
    between, stays = Orders(closure, ends).relations, np.ones(len(ends), dtype=bool)
    for at, end in enumerate(ends):
        stays[at] = False
        possible = closure.relation(end, date)
        for other in np.flatnonzero(stays & (between[at] != ANYTHING)).tolist():
            possible &= _compose(int(between[at, other]), claims[other])
        stays[at] = not graph.scheme.implied(possible)
    implied = {link.pair for link, kept in zip(to_date, stays, strict=True) if not kept}
    return [proposal for proposal in proposals if proposal.link.pair not in implied]
