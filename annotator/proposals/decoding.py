"""Choosing one relation for each pair so that the whole graph stays consistent."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from annotator.algebra.algebras import TEMPEVAL
from annotator.algebra.closure import Closure
from annotator.algebra.conflicts import suspects
from annotator.algebra.points import PointGraph
from annotator.algebra.relations import Constraint, Relation
from annotator.relations.estimates import USUAL, Estimate, likeliest
from annotator.timeml.document import Document
from annotator.timeml.graph import FIRST_SPARE, TemporalGraph
from annotator.timeml.labels import VAGUE, label_name
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.scheme import LINKS_ONLY, Scheme
from annotator.timeml.wording import exact_phrase, mention_name

# A fallback less likely than this is not worth a person's time.
LEAST_FALLBACK = 0.1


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
    parts: tuple[Option, ...] = ()
    """Where the options are in a scheme's own labels, these are the model's own, from which they were summed."""

    def chance(self, relation: Relation) -> float:
        """The probability that the pair's relation, read from the estimate's source, is among these."""
        options = self.parts or self.options
        return sum(option.probability for option in options if option.constraint.relation & relation)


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
    unpruned: "Decoding | None" = None
    """If some proposals were left out because others imply them, this is the decoding that has them all."""


def rank(estimates: Iterable[Estimate], scheme: Scheme = LINKS_ONLY) -> list[Ranked]:
    """The estimates in the order of decoding: the most confident first."""
    ranked = [_ranked(estimate, scheme) for estimate in estimates]
    return sorted(ranked, key=lambda opinion: -opinion.options[0].probability)


def _ranked(estimate: Estimate, scheme: Scheme) -> Ranked:
    if not scheme.has_own_labels:
        estimate = _without_foreign_labels(estimate, scheme)
    options, explained = _options(estimate, scheme.meanings), likeliest(estimate.probabilities)
    parts: tuple[Option, ...] = ()
    if scheme.has_own_labels:
        parts, options = options, _options(_translated(estimate, scheme), scheme.meanings)
        explained = scheme.translate(explained) or ""
    # Under the scheme, another label can come first than the one that the model explained.
    if estimate.reason and options[0].label != explained:
        estimate = replace(estimate, reason=USUAL, signal=None)
    return Ranked(estimate, options, parts)


def _without_foreign_labels(estimate: Estimate, scheme: Scheme) -> Estimate:
    """A round under another scheme can teach a model VAGUE and that scheme's own labels. They are not proposed."""
    foreign = [label for label in estimate.probabilities if label == VAGUE or label_name(label) != label]
    if not foreign:
        return estimate
    probabilities = {
        label: chance for label, chance in estimate.probabilities.items() if label not in foreign
    }
    if scheme.pairs.lists and VAGUE in foreign:
        probabilities[scheme.vague] = estimate.probabilities[VAGUE]
    if not probabilities:
        return estimate
    if likeliest(estimate.probabilities) in foreign:
        estimate = replace(estimate, reason=estimate.reason and USUAL, signal=None)
    return replace(estimate, probabilities=probabilities)


def _translated(estimate: Estimate, scheme: Scheme) -> Estimate:
    """Each label's probability goes to the scheme's nearest, or to its vague label if it has none."""
    probabilities: dict[str, float] = {}
    for label, probability in estimate.probabilities.items():
        own = scheme.translate(label) or scheme.vague
        probabilities[own] = probabilities.get(own, 0.0) + probability
    return replace(estimate, probabilities=probabilities)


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
    wanted: Mapping[Pair, Pair] | None = None,
) -> Decoding:
    """Propose for each chosen pair the likeliest relation that fits the links and the earlier proposals.

    Pairs that have an answer, or whose relation already follows from the asserted links, get no proposal.
    Proposals that came in the file go first. With `force`, every estimate gets the best relation that fits.
    Of a `previous` decoding of the same estimates, the first choices that still fit are not decoded again.
    With `most`, only so many pairs are decoded, the first in the text: the cost of each grows with their number.
    `wanted` are the open pairs of a `Sheet`. Just these get a proposal, however unlikely the best one that fits.
    """
    closure = graph.closure.copy()
    # As much as can hold of the links in conflicts, so that no proposal takes a side against one.
    fixed = [*filter(closure.add, (graph.constraint(graph.links[key]) for key in sorted(graph.conflicting)))]
    proposals = [] if force else _from_file(graph, closure, wanted)
    fixed += (graph.constraint(proposal.link) for proposal in proposals)
    taken = {proposal.link.pair for proposal in proposals}
    if wanted is None:
        waiting = [
            opinion
            for opinion in ranked
            if force or (opinion.estimate.chosen and _is_open(graph, opinion.estimate, taken))
        ]
    else:
        pairs = wanted.keys() - taken
        waiting = [
            opinion
            for opinion in ranked
            if pair_of(opinion.estimate.source, opinion.estimate.target) in pairs
        ]
    backlog = max(0, len(waiting) - most) if most else 0
    if backlog:
        later = set(sorted(waiting, key=lambda opinion: _place(graph.document, opinion.estimate))[most:])
        waiting = [opinion for opinion in waiting if opinion not in later]
    if previous:
        standing, closure = _still_standing(previous, waiting, graph.points, fixed)
        proposals += standing.values()
        waiting = [opinion for opinion in waiting if opinion not in standing]
    for opinion in waiting:
        estimate, first = opinion.estimate, opinion.options[0]
        for option in _tried(opinion, graph.scheme, exhaustive=force or wanted is not None):
            if closure.add(option.constraint):
                link = Link(
                    estimate.source, option.label, estimate.target, Origin.PROPOSED, model, option.probability
                )
                if option is first:
                    proposals.append(
                        Proposal(replace(link, signal=estimate.signal), estimate.reason, opinion)
                    )
                else:
                    proposals.append(Proposal(link, _why_not(graph, first, option), opinion))
                break
    return Decoding(proposals, closure, backlog)


def _tried(opinion: Ranked, scheme: Scheme, *, exhaustive: bool) -> Iterator[Option]:
    """Yield the options that may be proposed. The last resorts of a scheme that lists its pairs are all its labels."""
    first, *others = opinion.options
    yield first
    yield from (option for option in others if exhaustive or option.probability >= LEAST_FALLBACK)
    if exhaustive and (scheme.pairs.lists or scheme.has_own_labels):
        for label in (*scheme.by_label, scheme.vague):
            yield Option(label, replace(first.constraint, relation=scheme.meanings[label]), 0.0)


def _place(document: Document, estimate: Estimate) -> int:
    """The document's date stands at one end of the text or the other, and says nothing of where a pair is."""
    date, ends = document.creation_time, (estimate.source, estimate.target)
    return max(document.positions[end] for end in ends if not date or end != date.id)


def _why_not(graph: TemporalGraph, first: Option, fallback: Option) -> str:
    """The reason for a fallback. A coarser algebra words close relations alike, so such a one is not named."""
    scheme = graph.scheme
    if (
        not scheme.has_own_labels
        and TEMPEVAL.coarsen(first.constraint.relation) & fallback.constraint.relation
    ):
        return "a close relation was likelier, but would contradict other links or proposals"
    source, target = (
        mention_name(graph.document, end) for end in (first.constraint.source, first.constraint.target)
    )
    claim = f"“{source}” {exact_phrase(first.label, scheme.algebra)} “{target}”"
    return f"the likelier reading, that {claim}, would contradict other links or proposals"


def _still_standing(
    previous: Decoding, waiting: list[Ranked], trusted: PointGraph, fixed: list[Constraint]
) -> tuple[dict[Ranked, Proposal], Closure]:
    """One linear check of them all, where adding them one by one would be too slow for every key press."""
    firsts = {
        proposal.ranked: proposal
        for proposal in previous.proposals
        if proposal.ranked and proposal.link.relation == proposal.ranked.options[0].label
    }
    kept = [opinion for opinion in waiting if opinion in firsts]
    added = dict(enumerate([*fixed, *(opinion.options[0].constraint for opinion in kept)], FIRST_SPARE))
    points = trusted.changed({}, added)
    if not points.is_consistent():
        first = FIRST_SPARE + len(fixed)
        involved = {at: added[at] for at in suspects(points) if at >= first}
        kept = [opinion for at, opinion in enumerate(kept, first) if at not in involved]
        points = points.changed(involved, {})
    return {opinion: firsts[opinion] for opinion in kept}, Closure(points)


def _is_open(graph: TemporalGraph, estimate: Estimate, taken: set[Pair]) -> bool:
    pair = pair_of(estimate.source, estimate.target)
    if pair in graph.by_pair and (pair in taken or graph.asserted_on(*pair)):
        return False
    if not graph.document.off_timeline.isdisjoint(pair):
        return False
    possible = graph.closure.relation(*pair)
    return not graph.scheme.implied(possible) if graph.scheme.has_own_labels else possible.bit_count() > 1


def open_in_file(graph: TemporalGraph, wanted: Mapping[Pair, Pair] | None = None) -> dict[Pair, list[Link]]:
    """Return the file's proposals on the pairs that are still open, in the scheme's labels and likeliest first.

    Several on one pair are alternatives. `wanted` is as for `decode`.
    """
    document, waiting = graph.document, dict[Pair, list[Link]]()
    proposed = (link for link in graph.links.values() if link.origin is Origin.PROPOSED)
    for link in sorted(filter(document.is_sound, proposed), key=lambda link: -(link.confidence or 0)):
        label = graph.scheme.translate(link.relation) if graph.scheme.has_own_labels else link.relation
        pair = link.pair
        if wanted is None:
            is_open = document.off_timeline.isdisjoint(pair) and not graph.asserted_on(*pair)
        else:
            is_open = pair in wanted
        if label and is_open:
            link = link if label == link.relation else replace(link, relation=label)
            others = waiting.setdefault(pair, [])
            others.append(link.seen_from(wanted[pair][0] if wanted else (others or [link])[0].source))
    return waiting


def _from_file(graph: TemporalGraph, closure: Closure, wanted: Mapping[Pair, Pair] | None) -> list[Proposal]:
    """Decode the file's proposals as a model's are: the surest pair first, with its next relation as a fallback."""
    proposals = []
    for first, *others in open_in_file(graph, wanted).values():
        if closure.add(graph.constraint(first)):
            proposals.append(Proposal(first, "proposed in the imported file"))
            continue
        for link in others:
            is_likely = wanted is not None or link.confidence is None or link.confidence >= LEAST_FALLBACK
            if is_likely and closure.add(graph.constraint(link)):
                options = (Option(own.relation, graph.constraint(own), 0.0) for own in (first, link))
                proposals.append(Proposal(link, _why_not(graph, *options)))
                break
    return proposals
