"""Which of a merge's disputes are still open, and what deciding them would change."""

from collections.abc import Mapping
from dataclasses import replace

from annotator.algebra.closure import Closure
from annotator.algebra.relations import ANYTHING, Constraint
from annotator.editing.changes import delete_links, fresh_change
from annotator.editing.disputes import LinkDispute, Merge, Side, SpanDispute
from annotator.editing.draft import Draft
from annotator.editing.edits import Changes, Refusal, RefusedError, SpanChange, SpanChanges
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Markable
from annotator.timeml.retagging import with_markables


def open_spans(merge: Merge, markables: Mapping[str, Markable]) -> list[SpanDispute]:
    return [
        dispute
        for dispute in merge.spans
        if any(key in markables and not markables[key].reviewed for key in dispute.ids)
    ]


def open_links(merge: Merge, graph: TemporalGraph) -> list[LinkDispute]:
    """List the disputes with no answer, where the decisions so far neither imply one opinion nor rule out them all."""
    mentions = graph.document.mentions
    return [
        dispute
        for dispute in merge.links
        if dispute.source in mentions
        and dispute.target in mentions
        and dispute.pair not in graph.by_pair
        and _is_undecided(dispute, graph, graph.closure)
    ]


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


def prefer(draft: Draft, owner: str, graph: TemporalGraph) -> tuple[Changes, SpanChanges]:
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
    changes = list(_orphans(draft, spans))
    if spans:
        markables, links = dict(draft.markables), dict(draft.links)
        for span in spans:
            span.apply_to(markables)
        for change in changes:
            change.apply_to(links)
        graph = graph.with_links(links, with_markables(draft.document, markables))
    closure = graph.closure.copy()
    waiting = open_links(merge, graph)
    # All that the person said goes in first, so that nobody else's opinion can rule it out.
    for is_last_round in (False, True):
        unfit = []
        for dispute in waiting:
            labels = (said.relation for said in dispute.opinions if is_last_round or owner in said.people)
            offered = (Link(dispute.source, label, dispute.target, Origin.BULK) for label in labels)
            if link := next((link for link in offered if closure.add(graph.constraint(link))), None):
                changes.append(fresh_change(draft, link))
            else:
                unfit.append(dispute)
        waiting = unfit
    return tuple(changes), spans


def _is_undecided(dispute: LinkDispute, graph: TemporalGraph, closure: Closure) -> bool:
    possible = closure.relation(dispute.source, dispute.target)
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
