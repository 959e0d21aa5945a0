"""Placing a graph's nodes in time order, and bending its edges around them."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby

import networkx as nx

from annotator.algebra.algebras import APART
from annotator.algebra.closure import Closure, allowed_by_orders
from annotator.algebra.relations import Relation
from annotator.timeml.links import Pair, pair_of

_ROW, _GAP, _LETTER, _LABEL = 96, 90, 8, 50
_BENDS = (0.0, 0.14, -0.14, 0.26, -0.26, 0.42, -0.42, 0.62, -0.62)
_LEAST_GAP, _WIDEST_ARC = 0.35, 190
_SAMPLES = (0.15, 0.27, 0.39, 0.5, 0.61, 0.73, 0.85)
_MIDDLE = _SAMPLES.index(0.5)
_MOST_NODES_UNSTACKED = 24
_TALL_ROW, _TALL_GAP = 84, 70
_STARTS_APART = allowed_by_orders(1, 7, 7, 7), allowed_by_orders(4, 7, 7, 7)

Point = tuple[float, float]


def lay_out(
    graph: nx.MultiDiGraph, order: Closure, positions: Mapping[str, int], *, by_starts: bool = False
) -> None:
    """Set each node's `x` and `y` and each edge's `bend`. What is before something stands to its left.

    With `by_starts`, so does what starts before it.
    """
    unstackable = _STARTS_APART if by_starts else (APART,)
    rows = max(3, round(math.sqrt(len(graph))))
    columns: list[list[str]] = []
    for node in sorted(graph, key=lambda node: (order.place(node), positions[node])):
        fits = columns and len(columns[-1]) < rows and not _would_skip(graph, columns[-1], node)
        if fits and all(_may_stack(graph, order, other, node, unstackable) for other in columns[-1]):
            columns[-1].append(node)
        else:
            columns.append([node])
    x = 0.0
    for number, column in enumerate(columns):
        width = max(half_width(graph, node) for node in column)
        # Lone nodes zigzag, so that an edge that skips one does not run through it.
        shift = (
            (0.9 if number % 2 else -0.9)
            * _ROW
            * (1 if len(column) == 1 else 0.3 if len(column) < rows else 0)
        )
        column.sort(key=lambda node: (_neighbours_height(graph, node), positions[node]))
        for row, node in enumerate(column):
            graph.nodes[node].update(
                x=round(x + width), y=round((row - (len(column) - 1) / 2) * _ROW + shift)
            )
        x += 2 * width + _GAP * (0.45 if len(columns) > 5 else 1)
    _route(graph)


def lay_out_in_text_order(graph: nx.MultiDiGraph, places: Mapping[str, tuple[int, int]]) -> None:
    """As `lay_out`, for a long document. `places` gives each node's sentence and rank.

    The text runs down the picture and, but for the `far` ones, arrows point right. Most links join neighbours.
    """
    arrows = nx.DiGraph()
    arrows.add_nodes_from(graph)
    arrows.add_edges_from(
        (a, b) for a, b, data in graph.edges(data=True) if data["arrow"] and not data["far"]
    )
    layers = nx.condensation(arrows)
    levels = {
        group: level for level, groups in enumerate(nx.topological_generations(layers)) for group in groups
    }
    for group in reversed(list(nx.topological_sort(layers))):
        if layers.out_degree(group) > layers.in_degree(group):
            levels[group] = min(levels[successor] for successor in layers.successors(group)) - 1
    columns = {node: levels[group] for node, group in layers.graph["mapping"].items()}
    widths: dict[int, float] = defaultdict(float)
    for node, column in columns.items():
        widths[column] = max(widths[column], half_width(graph, node))
    lefts = [0.0, *accumulate(2 * widths[column] + _TALL_GAP for column in range(max(widths, default=0)))]
    free: dict[int, int] = defaultdict(int)
    for _, nodes in groupby(sorted(graph, key=places.__getitem__), key=lambda node: places[node][0]):
        top = max(free.values(), default=1) - 1
        for node in nodes:
            column = columns[node]
            row = max(top, free[column])
            free[column] = row + 1
            graph.nodes[node].update(x=round(lefts[column] + widths[column]), y=row * _TALL_ROW)
    _route(graph)


def _may_stack(
    graph: nx.MultiDiGraph, order: Closure, first: str, second: str, unstackable: Sequence[Relation]
) -> bool:
    """Not if one is before the other, nor if two edges join them, whose labels would then collide."""
    if any(not order.relation(first, second) & ~ordered for ordered in unstackable):
        return False
    if len(graph) > _MOST_NODES_UNSTACKED:
        return True
    return bool(graph.number_of_edges(first, second) + graph.number_of_edges(second, first) < 2)


def _would_skip(graph: nx.MultiDiGraph, column: list[str], node: str) -> bool:
    """In a column of three that are all joined, one edge passes the middle node, which hides its label."""
    joined = set(nx.all_neighbors(graph, node)).intersection(column)
    return len(graph) <= _MOST_NODES_UNSTACKED and bool(graph.subgraph(joined).number_of_edges())


def half_width(graph: nx.MultiDiGraph, node: str) -> float:
    return float(max(map(len, graph.nodes[node]["label"].split("\n"))) * _LETTER / 2 + 10)


def _neighbours_height(graph: nx.MultiDiGraph, node: str) -> float:
    heights = [
        graph.nodes[other]["y"] for other in nx.all_neighbors(graph, node) if "y" in graph.nodes[other]
    ]
    return float(sum(heights) / len(heights)) if heights else 0.0


def _route(graph: nx.MultiDiGraph) -> None:
    boxes = {
        node: (data["x"], data["y"], half_width(graph, node) + 28) for node, data in graph.nodes(data=True)
    }
    taken: defaultdict[Pair, list[float]] = defaultdict(list)
    labels: list[Point] = []
    for source, target, data in graph.edges(data=True):
        # An edge that runs the other way bends to the other side.
        sign = 1 if source < target else -1
        parallel = taken[pair_of(source, target)]
        free = [bend for bend in _BENDS if all(abs(sign * bend - other) > _LEAST_GAP for other in parallel)]
        if not free or abs(boxes[source][1] - boxes[target][1]) > 3 * _WIDEST_ARC:
            data["bend"] = 0.08 + 0.2 * len(parallel)
        else:
            top, bottom = sorted((boxes[source][1], boxes[target][1]))
            others = [
                box
                for node, box in boxes.items()
                if top - _WIDEST_ARC < box[1] < bottom + _WIDEST_ARC and node != source and node != target
            ]
            ends = boxes[source][:2], boxes[target][:2]
            data["bend"] = _clearest(free, *ends, others, labels)
            labels.append(_curve(*ends, data["bend"])[_MIDDLE])
        parallel.append(sign * data["bend"])


def _clearest(
    bends: list[float], start: Point, end: Point, boxes: list[tuple[float, float, float]], labels: list[Point]
) -> float:
    """The first bend that misses every box and keeps its label off the others, or else the least bad."""
    depths = {}
    # A wide arc would leave the picture, which is framed by its nodes.
    for bend in [bend for bend in bends if abs(bend) * math.dist(start, end) <= _WIDEST_ARC] or bends[:1]:
        points = _curve(start, end, bend)
        mx, my = points[_MIDDLE]
        depths[bend] = sum(
            _LABEL - abs(mx - x) for x, y in labels if abs(my - y) < 15 and abs(mx - x) < _LABEL
        )
        depths[bend] += sum(
            half - abs(px - x)
            for px, py in points
            for x, y, half in boxes
            if abs(py - y) < 26 and abs(px - x) < half
        )
        if not depths[bend]:
            break
    return min(depths, key=depths.__getitem__)


def bounding_box(graph: nx.MultiDiGraph) -> tuple[float, float, float, float]:
    """Return the left, top, right and bottom of a graph that has been laid out, with its curved edges."""
    places = {node: (data["x"], data["y"]) for node, data in graph.nodes(data=True)}
    points = [
        point
        for source, target, bend in graph.edges(data="bend")
        for point in (_curve(places[source], places[target], bend) if bend else ())
    ]
    for node, (x, y) in places.items():
        wide, high = half_width(graph, node) + 12, 10 * graph.nodes[node]["label"].count("\n") + 18
        points += (x - wide, y - high), (x + wide, y + high)
    xs, ys = zip(*points or [(0, 0)], strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def control_point(start: Point, end: Point, bend: float) -> Point:
    """Of the quadratic curve that vis-network draws for this roundness, clockwise if it is positive."""
    (x0, y0), (x2, y2) = start, end
    reach = (abs(bend) + 1) / 2 * math.dist(start, end)
    angle = math.atan2(y0 - y2, x2 - x0) + (bend + 1) / 2 * math.pi
    return x0 + reach * math.sin(angle), y0 + reach * math.cos(angle)


def _curve(start: Point, end: Point, bend: float) -> list[Point]:
    (x0, y0), (x1, y1), (x2, y2) = start, control_point(start, end, bend), end
    return [
        (
            (1 - t) ** 2 * x0 + 2 * t * (1 - t) * x1 + t * t * x2,
            (1 - t) ** 2 * y0 + 2 * t * (1 - t) * y1 + t * t * y2,
        )
        for t in _SAMPLES
    ]
