"""Ways of resolving one conflict by changing what is said of one of its pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from annotator.algebra.algebras import ALLEN, Algebra
from annotator.algebra.conflicts import suspects
from annotator.algebra.relations import Constraint, converse
from annotator.proposals.prediction import Prediction
from annotator.timeml.graph import FIRST_SPARE, Conflict, TemporalGraph
from annotator.timeml.labels import inverse, label_in
from annotator.timeml.links import Link

# Of a long conflict, only the links that the model believes least are tried.
_MOST_TRIED = 6
_LEAST_BELIEF = 0.15


class Remedy(StrEnum):
    REVERSE = "reverse"
    RELABEL = "relabel"
    REMOVE = "remove"


@dataclass(frozen=True, slots=True)
class Repair:
    """A repair resolves a conflict by changing or removing what is said of one pair."""

    remedy: Remedy
    keys: tuple[str, ...]
    """A link, and any others that say the same of its pair."""
    old: Link
    new: Link | None
    belief: float | None
    """The model's probability for the new relation or, for a removal, that the old one is wrong."""
    conflicts_left: int
    """These are counted in the whole document. Each will need another link changed."""
    follows: bool = False
    """Whether the other links imply the new relation anyway."""


def find_repairs(
    graph: TemporalGraph, conflict: Conflict, prediction: Prediction, algebra: Algebra = ALLEN
) -> list[Repair]:
    """The fewest links changed first, counting those that remain to be; then what the model believes most."""
    prediction.about(link.pair for link in conflict.links)
    doubted = sorted(conflict.keys, key=lambda key: prediction.chance(graph.claims[key]) or 0.0)
    repairs = [
        repair for key in doubted[:_MOST_TRIED] for repair in _of_link(graph, key, prediction, algebra)
    ]

    def merit(repair: Repair) -> float:
        """A removal is right whenever the link is wrong, but it loses what a likely relation would keep."""
        belief = (0.6 if repair.follows else 0.5) if repair.belief is None else repair.belief
        return belief * (0.5 if repair.remedy is Remedy.REMOVE else 1.0)

    return sorted(repairs, key=lambda repair: (len(repair.keys) + repair.conflicts_left, -merit(repair)))


def _of_link(graph: TemporalGraph, key: str, prediction: Prediction, algebra: Algebra) -> Iterator[Repair]:
    old, claim = graph.links[key], graph.claims[key]
    alike = claim, Constraint(claim.target, converse(claim.relation), claim.source)
    keys = (
        key,
        *(other for other in graph.by_pair[old.pair] if other != key and graph.claims.get(other) in alike),
    )
    rest = graph.without(keys)
    possible = rest.closure.relation(old.source, old.target)
    for label in _labels(graph, old, algebra):
        new = replace(old, relation=label)
        stated = graph.constraint(new)
        belief, follows = prediction.chance(stated), not possible & ~stated.relation
        is_reversal = label == inverse(old.relation)
        is_worth_showing = is_reversal or follows or (belief or 0.0) >= _LEAST_BELIEF
        if is_worth_showing and stated.relation & possible and _makes_no_conflict(rest, stated):
            remedy = Remedy.REVERSE if is_reversal else Remedy.RELABEL
            yield Repair(remedy, keys, old, new, belief, len(rest.conflicts), follows)
    believed = prediction.chance(claim)
    yield Repair(
        Remedy.REMOVE, keys, old, None, None if believed is None else 1 - believed, len(rest.conflicts)
    )


def _labels(graph: TemporalGraph, old: Link, algebra: Algebra) -> Sequence[str]:
    """Return one label for each other meaning, the link's own inverse first."""
    spell = graph.document.dialect.spell
    reversal = inverse(old.relation)
    labels = [spell(label_in(algebra, name)) for name in algebra.classes]
    labels += [reversal] if reversal in labels or not graph.scheme.has_own_labels else []
    by_meaning = {graph.meanings[label]: label for label in labels}
    by_meaning.pop(graph.meaning(old), None)
    return sorted(by_meaning.values(), key=lambda label: label != reversal)


def _makes_no_conflict(rest: TemporalGraph, claim: Constraint) -> bool:
    """It fits the trusted links. It must not clash with those that are left in other conflicts either."""
    return not rest.conflicts or FIRST_SPARE not in suspects(
        rest.all_points.changed({}, {FIRST_SPARE: claim})
    )
