"""What a model doubts: links of the source file with which it firmly disagrees, and its own proposals."""

from collections.abc import Iterable
from dataclasses import dataclass

from annotator.algebra.algebras import ALLEN, BRUCE, Algebra
from annotator.algebra.relations import converse
from annotator.proposals.decoding import Ranked
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin, pair_of

FIRM = 0.8
"""How sure the model must be of its own relation."""
IMPLAUSIBLE = 0.1
"""How unlikely it must find the file's. Near relations, such as BEGINS and IS_INCLUDED, count together."""
# Counting this many sure proposals with a document's own keeps very short documents from looking the most doubtful.
_BALLAST = 10


@dataclass(frozen=True, slots=True)
class Doubt:
    """A doubt is a link of the source file with which the model firmly disagrees."""

    key: str
    link: Link
    ranked: Ranked


def find_doubts(graph: TemporalGraph, ranked: Iterable[Ranked], algebra: Algebra = ALLEN) -> list[Doubt]:
    """Return at most one doubt for each pair, and none that a person has answered. `ranked` is surest first.

    The model does not disagree with a link if `algebra` has one name for both their relations.
    """
    doubts = []
    for opinion in ranked:
        if opinion.options[0].probability < FIRM:
            break
        source, target = opinion.estimate.source, opinion.estimate.target
        if pair_of(source, target) not in graph.by_pair:
            continue
        links = graph.asserted_on(source, target)
        if any(link.origin is not Origin.FILE for link in links.values()):
            continue
        for key, link in links.items():
            meaning = graph.meaning(link) if link.source == source else converse(graph.meaning(link))
            if opinion.chance(algebra.coarsen(BRUCE.coarsen(meaning))) < IMPLAUSIBLE:
                doubts.append(Doubt(key, link, opinion))
                break
    return doubts


def expected_mistakes(proposals: Iterable[Link]) -> float:
    """How many of its proposals have the wrong relation, by the model's own confidence."""
    return sum(1 - link.confidence for link in proposals if link.confidence is not None)


def document_doubt(mistakes: float, proposals: int) -> float:
    """The higher this is, the more each answer about a document is likely to teach."""
    return mistakes / (proposals + _BALLAST)
