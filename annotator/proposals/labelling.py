"""Labelling every pair that a scheme lists, with nobody there to be asked."""

from dataclasses import dataclass, replace

from annotator.algebra.closure import Closure
from annotator.proposals.listing import PairList
from annotator.proposals.prediction import Prediction
from annotator.timeml.answers import with_answers
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.scheme import Scheme
from annotator.timeml.sheet import Sheet


@dataclass(frozen=True, slots=True)
class Labelling:
    """A labelling is a document's links with an answer on every listed pair."""

    links: dict[str, Link]
    listed: PairList


def label_listed_pairs(graph: TemporalGraph, prediction: Prediction) -> Labelling:
    """Keep the asserted links, add what they imply as inferred, and propose the rest.

    An earlier run's proposals stay where they still fit. Its other links go if they would contradict the result.
    """
    listed, scheme = prediction.listed or PairList(), graph.scheme
    sheet = Sheet(graph, listed.pairs)
    decoding = prediction.propose(graph, sheet=sheet)
    closure, proposed = (
        decoding.closure,
        {proposal.link.pair: proposal.link for proposal in decoding.proposals},
    )
    fresh = dict(sheet.implied)
    for pair, (source, target) in sheet.open.items():
        blank = Link(source, scheme.vague, target, Origin.PROPOSED, prediction.model)
        fresh[pair] = _sharpened(proposed.get(pair, blank).seen_from(source), scheme, closure)
    links = with_answers(graph.links, listed.pairs, (fresh[pair] for pair in sheet.pairs if pair in fresh))
    unfit = _unfit(graph, closure, {pair_of(*pair) for pair in listed.pairs})
    return Labelling({key: link for key, link in links.items() if key not in unfit}, listed)


def label_implied_pairs(graph: TemporalGraph, listed: PairList) -> Labelling:
    """Add what the asserted links imply as inferred, and leave the other pairs as they are."""
    implied = Sheet(graph, listed.pairs).implied
    return Labelling(with_answers(graph.links, list(implied), implied.values()), listed)


def _sharpened(link: Link, scheme: Scheme, closure: Closure) -> Link:
    """Give a proposal a narrower label if that follows from the others. The model's confidence is not about it."""
    label = scheme.implied(closure.relation(link.source, link.target))
    if label is None:
        return link
    implied, stated = scheme.meanings[label], scheme.meanings[link.relation]
    is_narrower = implied != stated and not implied & ~stated
    return replace(link, relation=label, confidence=None, signal=None) if is_narrower else link


def _unfit(graph: TemporalGraph, closure: Closure, listed: set[Pair]) -> set[str]:
    """Return the keys of the proposed and inferred links on other pairs that contradict the closure."""
    growing = closure.copy()
    return {
        key
        for key, link in graph.links.items()
        if not link.asserted
        and link.pair not in listed
        and graph.document.is_sound(link)
        and not growing.add(graph.constraint(link))
    }
