"""Comparing two temporal graphs by what they mean: temporal awareness, and strict and relaxed scores."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import fmean

from annotator.algebra.algebras import Algebra
from annotator.algebra.closure import Closure
from annotator.algebra.relations import ANYTHING, Constraint, Relation, converse


@dataclass(frozen=True, slots=True)
class Score:
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    def to_json(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1}


@dataclass(frozen=True, slots=True)
class Tally:
    """Credit earned by the system's items and by the reference's, and how many items each has."""

    system_credit: float = 0
    system: int = 0
    gold_credit: float = 0
    gold: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.system_credit + other.system_credit,
            self.system + other.system,
            self.gold_credit + other.gold_credit,
            self.gold + other.gold,
        )

    @property
    def score(self) -> Score:
        return Score(
            self.system_credit / self.system if self.system else 0.0,
            self.gold_credit / self.gold if self.gold else 0.0,
        )


def micro(tallies: Iterable[Tally]) -> Score:
    return sum(tallies, Tally()).score


def macro(tallies: Sequence[Tally]) -> Score:
    """The mean precision of the documents where the system says something, and likewise for recall."""
    precisions = [tally.score.precision for tally in tallies if tally.system]
    recalls = [tally.score.recall for tally in tallies if tally.gold]
    return Score(fmean(precisions or [0]), fmean(recalls or [0]))


class ScoredGraph:
    """This is one side of a comparison of two graphs.

    As in TempEval-3's scorer, a link that contradicts earlier ones implies nothing, but it counts and can match.
    """

    def __init__(self, constraints: Iterable[Constraint]) -> None:
        self.closure = Closure()
        self.informative: list[Constraint] = []
        self.contradicting: list[Constraint] = []
        self._stated: set[Constraint] = set()
        for constraint in constraints:
            if (
                constraint.relation == ANYTHING
                or constraint.source == constraint.target
                or constraint in self._stated
            ):
                continue
            if not self.closure.implies(constraint):
                (self.informative if self.closure.add(constraint) else self.contradicting).append(constraint)
            self._stated |= {
                constraint,
                Constraint(constraint.target, converse(constraint.relation), constraint.source),
            }

    def confirms(self, constraint: Constraint) -> bool:
        return constraint in self._stated or self.closure.implies(constraint)

    @cached_property
    def reduced(self) -> list[Constraint]:
        """The links without any that follows from the others."""
        return [*_reduce(Closure(), self.informative), *self.contradicting]

    @cached_property
    def saturated(self) -> dict[tuple[str, str], Relation]:
        """The relation of every pair, in sorted order, about which anything is known."""
        intervals = sorted(
            {end for constraint in self.informative for end in (constraint.source, constraint.target)}
        )
        relations = ((pair, self.closure.relation(*pair)) for pair in combinations(intervals, 2))
        return {pair: relation for pair, relation in relations if relation != ANYTHING}


def _reduce(given: Closure, constraints: list[Constraint]) -> list[Constraint]:
    """Halving keeps this near-linear, where leaving out each link in turn would be quadratic."""
    if len(constraints) <= 1:
        return [constraint for constraint in constraints if not given.implies(constraint)]

    def assuming(more: list[Constraint]) -> Closure:
        closure = given.copy()
        for constraint in more:
            closure.add(constraint)
        return closure

    first, second = constraints[: len(constraints) // 2], constraints[len(constraints) // 2 :]
    kept = _reduce(assuming(second), first)
    return kept + _reduce(assuming(kept), second)


def awareness_by_relation(gold: ScoredGraph, system: ScoredGraph) -> dict[Relation, Tally]:
    """Temporal awareness (UzZaman & Allen 2011): each side's reduced links against the other's closure.

    A relation and its converse are counted together, under whichever sorts first.
    """
    tallies: dict[Relation, Tally] = {}
    for is_system, own, other in ((True, system, gold), (False, gold, system)):
        for constraint in own.reduced:
            credit, relation = (
                other.confirms(constraint),
                min(constraint.relation, converse(constraint.relation)),
            )
            one = Tally(credit, 1) if is_system else Tally(0, 0, credit, 1)
            tallies[relation] = tallies.get(relation, Tally()) + one
    return tallies


def awareness(gold: ScoredGraph, system: ScoredGraph) -> Tally:
    return sum(awareness_by_relation(gold, system).values(), Tally())


def awareness_in_file_order(gold: ScoredGraph, system: ScoredGraph) -> Tally:
    """As the TempEval-3 scorer reduces: a link is dropped only if the links before it imply it."""
    found, expected = ([*side.informative, *side.contradicting] for side in (system, gold))
    return Tally(
        sum(map(gold.confirms, found)), len(found), sum(map(system.confirms, expected)), len(expected)
    )


def narrowest_labels(gold: ScoredGraph, system: ScoredGraph, labels: Algebra) -> Tally:
    """Compare the narrowest label that each saturated graph implies for each pair. The labels may overlap."""
    expected, found = (
        {(pair, label) for pair, relation in graph.saturated.items() if (label := labels.nearest(relation))}
        for graph in (gold, system)
    )
    return Tally(len(expected & found), len(found), len(expected & found), len(expected))


def strict_and_relaxed(gold: ScoredGraph, system: ScoredGraph, algebra: Algebra) -> tuple[Tally, Tally]:
    """Denis & Muller's section 3.2, on the saturated graphs converted into `algebra`.

    Strict compares the pairs that have one simple relation. Relaxed gives a pair with the relations S and G
    the precision |S ∩ G| / |S| and the recall |S ∩ G| / |G|, and nothing if the other graph leaves it open.
    """
    pairs = gold.saturated.keys() | system.saturated.keys()
    cases = Counter(
        (gold.saturated.get(pair, ANYTHING), system.saturated.get(pair, ANYTHING)) for pair in pairs
    )
    strict = relaxed = Tally()
    for relations, number in cases.items():
        expected, found = (
            set(names) if len(names := algebra.names(relation)) < len(algebra.classes) else set()
            for relation in relations
        )
        exact = number * (len(found) == 1 and found == expected)
        strict += Tally(exact, number * (len(found) == 1), exact, number * (len(expected) == 1))
        shared = number * len(found & expected)
        relaxed += Tally(
            shared / max(1, len(found)),
            number * bool(found),
            shared / max(1, len(expected)),
            number * bool(expected),
        )
    return strict, relaxed
