"""The live reasoner on OTC, beside path consistency and tieval's closure. Needs the `benchmarks` extra."""

import subprocess
import sys
import warnings
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations

from tieval.closure import temporal_closure
from tieval.links import TLink

from annotator.algebra.closure import Closure
from annotator.algebra.points import PointGraph
from annotator.algebra.relations import ANYTHING, EQUALS, Constraint, compose, converse
from annotator.algebra.saturation import InconsistentError, saturate
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import LINKS_ONLY
from benchmarks.support import documents_in, otc_folders, seconds


def textbook(constraints: Sequence[Constraint]) -> bool:
    """Allen's algorithm: a matrix, a queue of changed pairs, and every third interval tried for each."""
    numbers = {
        name: at
        for at, name in enumerate({end: 0 for each in constraints for end in (each.source, each.target)})
    }
    known = [[EQUALS if i == j else ANYTHING for j in numbers.values()] for i in numbers.values()]
    queue: deque[tuple[int, int]] = deque()

    def narrow(i: int, relation: int, j: int) -> bool:
        if (new := known[i][j] & relation) != known[i][j]:
            known[i][j], known[j][i] = new, converse(new)
            queue.append((i, j))
        return bool(new)

    if not all(narrow(numbers[each.source], each.relation, numbers[each.target]) for each in constraints):
        return False
    while queue:
        i, j = queue.popleft()
        for k in numbers.values():
            if not (
                narrow(i, _composed(known[i][j], known[j][k]), k)
                and narrow(k, _composed(known[k][i], known[i][j]), j)
            ):
                return False
    return True


_composed = cache(compose)


def live(constraints: Sequence[Constraint]) -> Closure | None:
    graph = PointGraph(enumerate(constraints))
    return Closure(graph) if graph.is_consistent() else None


def listed(constraints: Sequence[Constraint]) -> list[int]:
    """The app never needs every pair's relation spelled out, but the others give that."""
    ends = {end: 0 for each in constraints for end in (each.source, each.target)}
    return (
        [closure.relation(*pair) for pair in combinations(ends, 2)] if (closure := live(constraints)) else []
    )


def sparse(constraints: Sequence[Constraint]) -> None:
    with suppress(InconsistentError):
        saturate(constraints)


def main() -> None:
    warnings.simplefilter("ignore")
    graphs = [TemporalGraph(each, LINKS_ONLY) for each in documents_in(*otc_folders())]
    totals: dict[str, float] = {}
    for graph in graphs:
        constraints = list(graph.claims.values())
        links = {
            TLink(link.source, link.target, link.relation) for link in map(graph.links.get, graph.claims)
        }
        jobs = {
            "the live reasoner": (live, constraints),
            "the same, listing every pair": (listed, constraints),
            "textbook path consistency": (textbook, constraints),
            "`saturate`, which skips pairs of which nothing is known": (sparse, constraints),
            "tieval's closure": (temporal_closure, links),
        }
        for name, (job, given) in jobs.items():
            totals[name] = totals.get(name, 0) + seconds(lambda: job(given))  # noqa: B023
        assert textbook(constraints) == (not graph.conflicts)
    print(f"{len(graphs)} documents, with the same verdict on each")
    for name, total in totals.items():
        print(f"  {name}: {total:.2f} s, {total / totals['the live reasoner']:.0f} times")
    command = [sys.executable, "-m", "annotator", "check", *otc_folders()]
    checking = seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL))
    print(
        f"`tlinker check`: {checking:.2f} s, {checking / totals['textbook path consistency']:.2f} of path consistency"
    )


if __name__ == "__main__":
    main()
