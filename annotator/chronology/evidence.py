"""The links from which a timeline is drawn."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from annotator.algebra.closure import Closure
from annotator.algebra.explanation import explain
from annotator.algebra.points import PointGraph
from annotator.algebra.relations import ANYTHING, Constraint
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link


class Evidence:
    """The evidence is the links on view, without those in a conflict, and the calendar.

    A timeline shows dates in their order, so they count here even if they do not in the graph's scheme.
    """

    def __init__(
        self,
        graph: TemporalGraph,
        proposals: Iterable[Link] = (),
        admits: Callable[[Link], bool] = lambda _: True,
    ) -> None:
        if not graph.scheme.dates:
            graph = TemporalGraph(graph.document, replace(graph.scheme, dates=True), graph.links)
        self.graph, self.document = graph, graph.document
        self.asserted = {key: graph.links[key] for key in graph.trusted_keys if admits(graph.links[key])}
        self._constraints = [*graph.facts, *(graph.claims[key] for key in self.asserted)]
        self._first_proposal = len(self._constraints)
        self.sure = (
            graph.closure if len(self.asserted) == len(graph.trusted_keys) else Closure(self._constraints)
        )
        """This is what follows without any proposal."""
        self.proposals = [link for link in proposals if admits(link) and graph.meaning(link) != ANYTHING]
        self.points = self._with_proposals()
        if not self.points.is_consistent():
            growing = self.sure.copy()
            self.proposals = [link for link in self.proposals if growing.add(graph.constraint(link))]
            self.points = self._with_proposals()

    def _with_proposals(self) -> PointGraph:
        self._constraints[self._first_proposal :] = map(self.graph.constraint, self.proposals)
        return PointGraph(enumerate(self._constraints))

    @cached_property
    def likely(self) -> Closure:
        """This is what follows if the proposals are true too."""
        return Closure(self.points) if self.proposals else self.sure

    def proposals_behind(self, claims: Iterable[Constraint]) -> list[Link]:
        """Return few proposals from which, with the asserted links, these likely claims follow."""
        growing, found = self.sure.copy(), {}
        free = set(range(self._first_proposal))
        for claim in claims:
            if not growing.implies(claim):
                for at in set(explain(self._constraints, claim, self.points, free)) - free:
                    found[at] = self.proposals[at - self._first_proposal]
                    growing.add(self._constraints[at])
                    free.add(at)
        return [found[at] for at in sorted(found)]
