"""The state of each pair that a scheme lists: answered, implied by other answers, or still open."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin, Pair, pair_of


class Sheet:
    """A sheet holds a document's listed pairs with their answers, in the scheme's labels.

    An implied answer is worked out here and never stored, so it goes when its premises do. The dictionaries are
    keyed by `pair_of`, and their values run in the direction in which the pair was listed.
    """

    def __init__(self, graph: TemporalGraph, listed: Iterable[Pair]) -> None:
        """Pairs with an end that is off the timeline are left out."""
        scheme, off = graph.scheme, graph.document.off_timeline
        self.pairs = {pair_of(*pair): pair for pair in listed if off.isdisjoint(pair)}
        self.answered: dict[Pair, Link] = {}
        self.implied: dict[Pair, Link] = {}
        self.open: dict[Pair, Pair] = {}
        relation = graph.closure.relation
        for pair, (source, target) in self.pairs.items():
            if pair in graph.by_pair and (answer := answer_on(graph, source, target)):
                self.answered[pair] = answer
            elif scheme.pairs.fill_implied and (label := scheme.implied(relation(source, target))):
                self.implied[pair] = Link(source, label, target, Origin.INFERRED)
            else:
                self.open[pair] = source, target

    def links(self) -> Iterator[Link]:
        """Yield the answers, given and implied, in the order of the list."""
        return filter(None, (self.answered.get(pair) or self.implied.get(pair) for pair in self.pairs))


def answer_on(graph: TemporalGraph, source: str, target: str) -> Link | None:
    """Return what is asserted of a pair as a link from `source`, in the scheme's labels, if it can be said in them.

    Of several links, a person's comes before the file's.
    """
    for link in sorted(graph.asserted_on(source, target).values(), key=lambda link: not link.by_person):
        forward = link.seen_from(source)
        if label := graph.scheme.translate(forward.relation):
            return forward if label == forward.relation else replace(forward, relation=label)
    return None
