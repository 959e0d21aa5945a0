"""Placing a graph's nodes in time order, and bending its edges around them."""

import math
from collections import Counter
from collections.abc import Mapping

import networkx as nx

from annotator.algebra.algebras import BRUCE
from annotator.algebra.closure import Closure
from annotator.timeml.links import Pair, pair_of

_APART = BRUCE.classes["before"] | BRUCE.classes["after"]
_ROW, _GAP, _LETTER = 96, 90, 8
_BENDS = (0.0, 0.14, -0.14, 0.26, -0.26, 0.42, -0.42, 0.62, -0.62)
_SAMPLES = (0.15, 0.27, 0.39, 0.5, 0.61, 0.73, 0.85)
# Routing is quadratic, and in a picture that needs zooming nobody follows single edges anyway.
_MOST_NODES_ROUTED = 24

Point = tuple[float, float]


def lay_out(graph: nx.MultiDiGraph, order: Closure, positions: Mapping[str, int]) -> None:
    """Set each node's `x` and `y` and each edge's `bend`. What is before something stands to its left."""
    rows = max(4, round(math.sqrt(len(graph))))
    columns: list[list[str]] = []
    for node in sorted(graph, key=lambda node: (order.place(node), positions[node])):
        fits = columns and len(columns[-1]) < rows
        if fits and all(order.relation(other, node) & ~_APART for other in columns[-1]):
            columns[-1].append(node)
        else:
            columns.append([node])
    x = 0.0
    for number, column in enumerate(columns):
        width = max(_half_width(graph, node) for node in column)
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


def _half_width(graph: nx.MultiDiGraph, node: str) -> float:
    return float(max(map(len, graph.nodes[node]["label"].split("\n"))) * _LETTER / 2 + 10)


def _neighbours_height(graph: nx.MultiDiGraph, node: str) -> float:
    heights = [
        graph.nodes[other]["y"] for other in nx.all_neighbors(graph, node) if "y" in graph.nodes[other]
    ]
    return float(sum(heights) / len(heights)) if heights else 0.0


def _route(graph: nx.MultiDiGraph) -> None:
    boxes = {
        node: (data["x"], data["y"], _half_width(graph, node) + 28) for node, data in graph.nodes(data=True)
    }
    parallel: Counter[Pair] = Counter()
    for source, target, data in graph.edges(data=True):
        earlier = parallel[pair_of(source, target)]
        parallel[pair_of(source, target)] += 1
        if earlier or len(graph) > _MOST_NODES_ROUTED:
            data["bend"] = 0.08 + 0.2 * earlier
            continue
        others = [box for node, box in boxes.items() if node != source and node != target]
        hits = {}
        for bend in _BENDS:
            points = _curve(boxes[source][:2], boxes[target][:2], bend)
            hits[bend] = sum(
                abs(py - y) < 26 and abs(px - x) < half for px, py in points for x, y, half in others
            )
            if not hits[bend]:
                break
        data["bend"] = min(hits, key=hits.__getitem__)


def _curve(start: Point, end: Point, bend: float) -> list[Point]:
    """Points along the curve that vis-network draws for this roundness, clockwise if it is positive."""
    (x0, y0), (x2, y2) = start, end
    reach = (abs(bend) + 1) / 2 * math.dist(start, end)
    angle = math.atan2(y0 - y2, x2 - x0) + (bend + 1) / 2 * math.pi
    x1, y1 = x0 + reach * math.sin(angle), y0 + reach * math.cos(angle)
    return [
        (
            (1 - t) ** 2 * x0 + 2 * t * (1 - t) * x1 + t * t * x2,
            (1 - t) ** 2 * y0 + 2 * t * (1 - t) * y1 + t * t * y2,
        )
        for t in _SAMPLES
    ]
