"""Explaining an inconsistency: minimal sets of constraints that cannot all hold."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from annotator.algebra.points import OWN, Edge, Numbered, PointGraph
from annotator.algebra.relations import Constraint

MAX_CONFLICTS = 100
# How many edges the search for a component's shortest cycle may visit before it settles for the best so far.
_SEARCH_BUDGET = 50_000


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """A diagnosis lists the conflicts among some constraints, each of which it names by its position."""

    conflicts: tuple[tuple[int, ...], ...]
    """Each cannot hold, but could without any one of its members."""
    excluded: frozenset[int]
    """Leaving these out makes the rest consistent."""
    truncated: bool
    """Whether there are more conflicts than the limit let through."""


def find_conflicts(
    constraints: Numbered,
    *,
    limit: int = MAX_CONFLICTS,
    watch: Collection[int] = (),
    facts: Collection[int] = (),
    graph: PointGraph | None = None,
) -> Diagnosis:
    """Find short conflicts that share no constraint, until what is left is consistent.

    A conflict that shares a constraint with a reported one shows once that is mended. The constraints in
    `watch` do not wait: each is also reported with the shortest contradiction through it, if that needs it.
    Those in `facts` must agree with each other; they are never excluded, and any number of conflicts may share
    them. Every constraint must join two different intervals. `graph` is theirs, if it has been built already.

    >>> from annotator.algebra.relations import BEFORE
    >>> find_conflicts([Constraint("a", BEFORE, "b"), Constraint("b", BEFORE, "a")]).conflicts
    ((0, 1),)
    """
    numbered = constraints.items() if isinstance(constraints, Mapping) else enumerate(constraints)
    involved = sorted(suspects(graph or PointGraph(numbered)))
    watched, firm = (
        frozenset(at for at, position in enumerate(involved) if position in chosen)
        for chosen in (watch, facts)
    )
    found = _diagnose(tuple(constraints[position] for position in involved), watched, firm, limit)
    conflicts = tuple(tuple(involved[at] for at in conflict) for conflict in found.conflicts)
    return Diagnosis(conflicts, frozenset(involved[at] for at in found.excluded), found.truncated)


# Most edits leave the tangled part of a graph as it was.
@lru_cache(maxsize=16)
def _diagnose(
    constraints: tuple[Constraint, ...], watch: frozenset[int], facts: frozenset[int], limit: int
) -> Diagnosis:
    graph = whole = PointGraph(enumerate(constraints))
    conflicts: list[tuple[int, ...]] = []
    taken: set[int] = set()
    while (witnesses := _witnesses(graph)) and len(conflicts) < limit:
        before = set(taken)
        for witness in witnesses:
            if taken.isdisjoint(witness) and len(conflicts) < limit:
                conflicts.append(_minimise(constraints, witness))
                taken.update(set(conflicts[-1]) - facts)
        graph = graph.changed({position: constraints[position] for position in taken - before}, {})
    excluded = suspects(graph) if witnesses else set()
    if conflicts and watch:
        extra = _through(constraints, whole, set(watch) - taken, limit)
        conflicts += extra
        taken.update(*extra)
    return Diagnosis(tuple(sorted(conflicts)), frozenset(excluded | taken) - facts, truncated=bool(witnesses))


def _subgraph(constraints: Sequence[Constraint], positions: Iterable[int]) -> PointGraph:
    return PointGraph((position, constraints[position]) for position in sorted(positions))


def suspects(graph: PointGraph) -> set[int]:
    """Every constraint that can be part of a conflict."""
    collapsed = {position for _, _, position in graph.collapsed_pairs()}
    # A component with no strict edge only makes points equal, which is harmless unless some pair must differ.
    parts = [part for part in graph.components if len(part) > 1] if collapsed else graph.cyclic_components()
    return {edge[2] for part in parts for _, edge in graph.inner_edges(part)} - {OWN} | collapsed


def _witnesses(graph: PointGraph) -> list[set[int]]:
    """Inconsistent sets, not yet minimal: one for each cyclic component, or else each collapsed pair."""
    if cyclic := graph.cyclic_components():
        return [_shortest_cycle(graph, component) for component in cyclic]
    return [_collapse(graph, *pair) for pair in graph.collapsed_pairs()]


def _collapse(graph: PointGraph, a: int, b: int, position: int) -> set[int]:
    journeys = (a, b), (b, a), (a + 1, b + 1), (b + 1, a + 1)
    return {position}.union(*(shortest_path(graph, *journey)[0] for journey in journeys))


def _shortest_cycle(graph: PointGraph, component: list[int]) -> set[int]:
    best: set[int] = set()
    budget = _SEARCH_BUDGET
    for point, (later, strict, position) in graph.inner_edges(component):
        if strict:
            back, visited = shortest_path(graph, later, point)
            cycle = (back | {position}) - {OWN}
            if not best or len(cycle) < len(best):
                best = cycle
            budget -= visited
            if len(best) <= 2 or budget < 0:
                break
    return best


def shortest_path(
    graph: PointGraph, start: int, goal: int, *, strict: bool = False, free: Collection[int] = ()
) -> tuple[set[int], int]:
    """The fewest constraints, not counting the `free`, that lead from one point to another, and the edges visited.

    With `strict`, the path has a strict edge. There must be such a path.
    """
    # Edges lead only to components of lower numbers, so nothing beyond the goal's can lead back to it.
    component = graph.component_of[goal]
    # A state is a point and whether the path still owes a strict edge.
    came_from: dict[tuple[int, bool], tuple[tuple[int, bool] | None, int]] = {}
    frontier: deque[tuple[tuple[int, bool], tuple[int, bool] | None, int]] = deque(
        [((start, strict), None, OWN)]
    )
    visited, queued, component_of = 0, (set[int](), set[int]()), graph.component_of
    while (goal, False) not in came_from:
        state, previous, position = frontier.popleft()
        if state in came_from:
            continue
        came_from[state] = previous, position
        point, owes = state
        visited += len(graph.edges[point])
        for later, is_strict, position in graph.edges[point]:
            still_owes = owes and not is_strict
            if position == OWN or position in free:
                if component_of[later] >= component:
                    frontier.appendleft(((later, still_owes), state, position))
            elif later not in queued[still_owes] and component_of[later] >= component:
                queued[still_owes].add(later)
                frontier.append(((later, still_owes), state, position))
    used = set()
    at: tuple[int, bool] | None = (goal, False)
    while at is not None:
        at, position = came_from[at]
        used.add(position)
    return used - {OWN}, visited


def _through(
    constraints: Sequence[Constraint], graph: PointGraph, watched: set[int], limit: int
) -> list[tuple[int, ...]]:
    """Conflicts that need a watched constraint, the latest constraints first."""
    leaving: dict[int, list[tuple[int, Edge]]] = defaultdict(list)
    for component in graph.cyclic_components():
        for point, edge in graph.inner_edges(component):
            leaving[edge[2]].append((point, edge))
    collapsed = {position: (a, b) for a, b, position in graph.collapsed_pairs()}
    found: list[tuple[int, ...]] = []
    for position in sorted(watched & (leaving.keys() | collapsed.keys()), reverse=True)[:limit]:
        if any(position in conflict for conflict in found):
            continue
        witnesses = [
            shortest_path(graph, later, point, strict=not strict)[0] | {position}
            for point, (later, strict, _) in leaving[position]
        ]
        if position in collapsed:
            witnesses.append(_collapse(graph, *collapsed[position], position))
        conflicts = (_minimise(constraints, witness, spare=position) for witness in witnesses)
        if needing := [conflict for conflict in conflicts if position in conflict]:
            found.append(min(needing, key=len))
    return found


def _minimise(constraints: Sequence[Constraint], witness: set[int], spare: int = OWN) -> tuple[int, ...]:
    """Drop constraints from an inconsistent set until each is needed, trying `spare` last.

    An interval that only one constraint touches can always be placed to satisfy it. So the links of an
    unbranched chain are needed together or not at all, and a plain cycle takes one check however long it is.
    """
    kept = set(witness)
    needed: set[int] = set()
    for candidate in sorted(witness, key=lambda position: (position == spare, position)):
        if candidate in kept and candidate not in needed:
            chain = _chain(constraints, kept, candidate)
            if _subgraph(constraints, kept - chain).is_consistent():
                needed |= chain
            else:
                kept -= chain
    return tuple(sorted(kept))


def _chain(constraints: Sequence[Constraint], kept: set[int], first: int) -> set[int]:
    """The constraints joined to `first` through intervals that exactly two of `kept` touch."""
    touching: dict[str, list[int]] = defaultdict(list)
    for position in kept:
        touching[constraints[position].source].append(position)
        touching[constraints[position].target].append(position)
    chain, frontier = {first}, [first]
    while frontier:
        constraint = constraints[frontier.pop()]
        for neighbours in (touching[constraint.source], touching[constraint.target]):
            if len(neighbours) == 2:
                frontier += [position for position in neighbours if position not in chain]
                chain.update(neighbours)
    return chain
