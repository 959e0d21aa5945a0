"""Choosing one relation for each pair so that the whole graph stays consistent."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from annotator.algebra.algebras import TEMPEVAL
from annotator.algebra.closure import Closure
from annotator.algebra.conflicts import suspects
from annotator.algebra.points import PointGraph
from annotator.algebra.relations import Constraint, Relation
from annotator.relations.estimates import USUAL, Estimate, likeliest
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.wording import link_phrase, mention_name

# A fallback less likely than this is not worth a person's time.
_LEAST_FALLBACK = 0.1


@dataclass(frozen=True, slots=True)
class Option:
    """One relation for a pair. Labels that mean the same, like IDENTITY and SIMULTANEOUS, are one option."""

    label: str
    constraint: Constraint
    probability: float


@dataclass(frozen=True, slots=True, eq=False)
class Ranked:
    """An estimate with its options, likeliest first."""

    estimate: Estimate
    options: tuple[Option, ...]

    def chance(self, relation: Relation) -> float:
        """The probability that the pair's relation, read from the estimate's source, is among these."""
        return sum(option.probability for option in self.options if option.constraint.relation & relation)


@dataclass(frozen=True, slots=True)
class Proposal:
    """A proposal is a link that a model suggests, with the reason to show for it."""

    link: Link
    reason: str
    ranked: Ranked | None = None
    """This is None for a proposal that came in the file."""


@dataclass(frozen=True, slots=True)
class Decoding:
    """A decoding is a set of proposals that agree with the asserted links and with each other."""

    proposals: list[Proposal]
    closure: Closure
    """This is the closure of the asserted links and the proposals together."""
    backlog: int = 0
    """How many open pairs were put off."""


def rank(estimates: Iterable[Estimate], meanings: Mapping[str, Relation] = MEANINGS) -> list[Ranked]:
    """The estimates in the order of decoding: the most confident first."""
    ranked = [_ranked(estimate, meanings) for estimate in estimates]
    return sorted(ranked, key=lambda opinion: -opinion.options[0].probability)


def _ranked(estimate: Estimate, meanings: Mapping[str, Relation]) -> Ranked:
    options = _options(estimate, meanings)
    # Where DURING is read as inclusion, another label can come first than the one that the model explained.
    if estimate.reason and options[0].label != likeliest(estimate.probabilities):
        estimate = replace(estimate, reason=USUAL)
    return Ranked(estimate, options)


def _options(estimate: Estimate, meanings: Mapping[str, Relation]) -> tuple[Option, ...]:
    source, probabilities, target = estimate.source, estimate.probabilities, estimate.target
    labels: dict[Relation, list[str]] = {}
    for label in sorted(probabilities, key=lambda label: -probabilities[label]):
        labels.setdefault(meanings[label], []).append(label)
    options = (
        Option(
            same[0],
            Constraint(source, relation, target),
            min(1.0, sum(probabilities[label] for label in same)),
        )
        for relation, same in labels.items()
    )
    return tuple(sorted(options, key=lambda option: -option.probability))


def decode(
    graph: TemporalGraph,
    ranked: Iterable[Ranked],
    model: str,
    *,
    force: bool = False,
    previous: Decoding | None = None,
    most: int | None = None,
) -> Decoding:
    """Propose for each chosen pair the likeliest relation that fits the links and the earlier proposals.

    Pairs that have an answer, or whose relation already follows from the asserted links, get no proposal.
    Proposals that came in the file go first. With `force`, every estimate gets the best relation that fits.
    Of a `previous` decoding of the same estimates, the first choices that still fit are not decoded again.
    With `most`, only so many pairs are decoded, the first in the text: the cost of each grows with their number.
    """
    closure = graph.closure.copy()
    fixed = list(graph.trusted)
    # As much as can hold of the links in conflicts, so that no proposal takes a side against one.
    fixed += filter(closure.add, (graph.constraint(graph.links[key]) for key in sorted(graph.conflicting)))
    proposals = [] if force else _from_file(graph, closure)
    fixed += (graph.constraint(proposal.link) for proposal in proposals)
    taken = {proposal.link.pair for proposal in proposals}
    waiting = [
        opinion
        for opinion in ranked
        if force or (opinion.estimate.chosen and _is_open(graph, opinion.estimate, taken))
    ]
    backlog = max(0, len(waiting) - most) if most else 0
    if backlog:
        later = set(sorted(waiting, key=lambda opinion: _place(graph.document, opinion.estimate))[most:])
        waiting = [opinion for opinion in waiting if opinion not in later]
    if previous:
        standing, closure = _still_standing(previous, waiting, fixed)
        proposals += standing.values()
        waiting = [opinion for opinion in waiting if opinion not in standing]
    for opinion in waiting:
        estimate, first = opinion.estimate, opinion.options[0]
        for option in opinion.options:
            if not (force or option is first or option.probability >= _LEAST_FALLBACK):
                break
            if closure.add(option.constraint):
                link = Link(
                    estimate.source, option.label, estimate.target, Origin.PROPOSED, model, option.probability
                )
                reason = estimate.reason if option is first else _why_not(graph.document, first, option)
                proposals.append(Proposal(link, reason, opinion))
                break
    return Decoding(proposals, closure, backlog)


def _place(document: Document, estimate: Estimate) -> int:
    """The document's date stands at one end of the text or the other, and says nothing of where a pair is."""
    date, ends = document.creation_time, (estimate.source, estimate.target)
    return max(document.positions[end] for end in ends if not date or end != date.id)


def _why_not(document: Document, first: Option, fallback: Option) -> str:
    """The reason for a fallback. A coarser algebra words close relations alike, so such a one is not named."""
    if TEMPEVAL.coarsen(first.constraint.relation) & fallback.constraint.relation:
        return "a close relation was likelier, but would contradict other links or proposals"
    source, target = (
        mention_name(document, end) for end in (first.constraint.source, first.constraint.target)
    )
    claim = f"“{source}” {link_phrase(first.label)} “{target}”"
    return f"the likelier reading, that {claim}, would contradict other links or proposals"


def _still_standing(
    previous: Decoding, waiting: list[Ranked], fixed: list[Constraint]
) -> tuple[dict[Ranked, Proposal], Closure]:
    """One linear check of them all, where adding them one by one would be too slow for every key press."""
    firsts = {
        proposal.ranked: proposal
        for proposal in previous.proposals
        if proposal.ranked and proposal.link.relation == proposal.ranked.options[0].label
    }
    kept = [opinion for opinion in waiting if opinion in firsts]
    points = PointGraph(enumerate([*fixed, *(opinion.options[0].constraint for opinion in kept)]))
    if not points.is_consistent():
        involved = suspects(points)
        kept = [opinion for at, opinion in enumerate(kept, len(fixed)) if at not in involved]
        points = PointGraph(enumerate([*fixed, *(opinion.options[0].constraint for opinion in kept)]))
    return {opinion: firsts[opinion] for opinion in kept}, Closure(points)


def _is_open(graph: TemporalGraph, estimate: Estimate, taken: set[Pair]) -> bool:
    pair = pair_of(estimate.source, estimate.target)
    if pair in graph.by_pair and (pair in taken or graph.asserted_on(*pair)):
        return False
    return graph.closure.relation(*pair).bit_count() > 1


def _from_file(graph: TemporalGraph, closure: Closure) -> list[Proposal]:
    waiting = {
        link.pair: link
        for link in graph.links.values()
        if link.origin is Origin.PROPOSED and graph.document.is_sound(link)
    }
    return [
        Proposal(link, "proposed in the imported file")
        for link in waiting.values()
        if not graph.asserted_on(link.source, link.target) and closure.add(graph.constraint(link))
    ]
