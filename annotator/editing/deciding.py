"""Which of a merge's disputes are still open, and what deciding them would change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from annotator.algebra.closure import Closure
from annotator.algebra.relations import ANYTHING, Constraint
from annotator.editing.changes import delete_links, fresh_change
from annotator.editing.details import open_details, take_version
from annotator.editing.disputes import LinkDispute, Merge, Side, SpanDispute, Topic
from annotator.editing.draft import Draft
from annotator.editing.edits import Changes, Effects, Refusal, RefusedError, SpanChange, SpanChanges
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin, Pair
from annotator.timeml.markables import Markable
from annotator.timeml.retagging import with_markables


def open_spans(merge: Merge, markables: Mapping[str, Markable]) -> list[SpanDispute]:
    return [
        dispute
        for dispute in merge.spans
        if any(key in markables and not markables[key].reviewed for key in dispute.ids)
    ]


def open_links(merge: Merge, graph: TemporalGraph) -> list[LinkDispute]:
    """List the disputes with no answer that the decisions so far do not settle. None is off the timeline."""
    mentions, off = graph.document.mentions, graph.document.off_timeline
    return [
        dispute
        for dispute in merge.links
        if dispute.source in mentions
        and dispute.target in mentions
        and off.isdisjoint(dispute.pair)
        and dispute.pair not in graph.by_pair
        and not merge.has_settled(Topic.RELATION, dispute.pair)
        and _is_undecided(dispute, graph, graph.closure)
    ]


def can_leave_open(draft: Draft, pair: Pair) -> bool:
    """Whether one side of the pair's dispute is to have no answer, and that side can still be taken."""
    dispute = draft.merge.by_pair.get(pair) if draft.merge else None
    return bool(dispute and any(said.is_absent for said in dispute.opinions) and not draft.links_on(pair))


def decide_span(draft: Draft, key: str, choice: int) -> tuple[Changes, SpanChanges]:
    """Take one of the sides of the dispute in which a span is."""
    dispute = draft.merge.by_span.get(key) if draft.merge else None
    if dispute is None or not 0 <= choice < len(dispute.sides):
        raise RefusedError(Refusal.GONE, "That dispute no longer stands.")
    side = dispute.sides[choice]
    if _is_blocked(draft, dispute, side):
        message = "That would overlap a span that was added since. Shorten or delete that one first."
        raise RefusedError(Refusal.BAD_EXTENT, message)
    spans = _take(draft, dispute, side, Origin.ACCEPTED)
    return _orphans(draft, spans), spans


def prefer(draft: Draft, owner: str, graph: TemporalGraph) -> Effects:
    """Decide every open dispute as one person did, unless that would make a conflict.

    Where it would, another opinion that fits is taken, or else the pair is left without a link.
    """
    merge = draft.merge
    if merge is None or owner not in merge.bases:
        raise RefusedError(Refusal.GONE, "That person's work is not part of this adjudication.")
    spans = tuple(
        change
        for dispute in open_spans(merge, draft.markables)
        for side in dispute.sides
        if owner in side.people and not _is_blocked(draft, dispute, side)
        for change in _take(draft, dispute, side, Origin.BULK)
    )
    steps = [Effects(_orphans(draft, spans), spans)]
    graph = _after(graph, draft, steps)
    steps.append(_prefer_relations(draft, owner, graph, open_links(merge, graph)))
    graph = _after(graph, draft, steps)
    for detail in open_details(merge, graph):
        # Someone who did not link a pair has no view on its signal.
        theirs = next((version for version in detail.versions if owner in version.people), detail.versions[0])
        steps.append(take_version(draft, graph, detail, theirs))
    return Effects(*(tuple(chain(*parts)) for parts in zip(*steps, strict=True)))


def _after(graph: TemporalGraph, draft: Draft, steps: Sequence[Effects]) -> TemporalGraph:
    """Return the graph that the draft would have after these steps. `graph` is the one before the last step."""
    if not (steps[-1].changes or steps[-1].spans):
        return graph
    markables, links = dict(draft.markables), dict(draft.links)
    for step in steps:
        for span in step.spans:
            span.apply_to(markables)
        for change in step.changes:
            change.apply_to(links)
    return graph.with_links(links, with_markables(draft.document, markables))


def _prefer_relations(draft: Draft, owner: str, graph: TemporalGraph, waiting: list[LinkDispute]) -> Effects:
    """In a scheme that lists its pairs, "no relation" would count as VAGUE, so a pair with no answer is left open."""
    closure, changes, lists = graph.closure.copy(), [], graph.scheme.pairs.lists
    unanswered = {
        dispute.pair
        for dispute in waiting
        if lists and any(said.is_absent and owner in said.people for said in dispute.opinions)
    }
    waiting = [dispute for dispute in waiting if dispute.pair not in unanswered]
    # All that the person said goes in first, so that nobody else's opinion can rule it out.
    for is_last_round in (False, True):
        unfit = []
        for dispute in waiting:
            opinions = (said for said in dispute.opinions if not (lists and said.is_absent))
            labels = (said.relation for said in opinions if is_last_round or owner in said.people)
            offered = (Link(dispute.source, label, dispute.target, Origin.BULK) for label in labels)
            if link := next((link for link in offered if closure.add(graph.constraint(link))), None):
                changes.append(fresh_change(draft, link))
            else:
                unfit.append(dispute)
        waiting = unfit
    unanswered |= {dispute.pair for dispute in waiting if lists}
    return Effects(tuple(changes), settles=tuple(map(Topic.RELATION.on, sorted(unanswered))))


def _is_undecided(dispute: LinkDispute, graph: TemporalGraph, closure: Closure) -> bool:
    """A listed pair is undecided until a label follows. Any other is until one opinion follows, or none fits."""
    possible = closure.relation(dispute.source, dispute.target)
    if graph.scheme.pairs.lists:
        insists = (
            dispute.reopened or len(dispute.opinions) == 1 or any(said.overrules for said in dispute.opinions)
        )
        return insists or not (graph.scheme.pairs.fill_implied and graph.scheme.implied(possible))
    if dispute.reopened or len(dispute.opinions) == 1:
        # A decision or an agreed link was taken out, so the pair is asked even if other links imply an answer.
        return any(graph.meanings[opinion.relation] & possible for opinion in dispute.opinions)
    meanings = (graph.meanings[opinion.relation] for opinion in dispute.opinions)
    fitting = [claim for claim in meanings if claim != ANYTHING and claim & possible]
    # A coarse opinion that follows does not settle a finer one.
    return any(not closure.implies(Constraint(dispute.source, claim, dispute.target)) for claim in fitting)


def _is_blocked(draft: Draft, dispute: SpanDispute, side: Side) -> bool:
    ids, source = dispute.ids, draft.document.source.markables
    others = [span for key, span in draft.markables.items() if key not in ids and source.get(key) != span]
    return any(other.overlaps(span.start, span.end) for span in side.markables.values() for other in others)


def _take(draft: Draft, dispute: SpanDispute, side: Side, origin: Origin) -> SpanChanges:
    chosen = {key: replace(span, origin=origin) for key, span in side.markables.items()}
    changes = (SpanChange(key, draft.markables.get(key), chosen.get(key)) for key in dispute.ids)
    return tuple(change for change in changes if change.before != change.after)


def _orphans(draft: Draft, spans: SpanChanges) -> Changes:
    deleted = {change.key for change in spans if change.after is None}
    return delete_links(draft, (key for key, link in draft.links.items() if deleted.intersection(link.pair)))
