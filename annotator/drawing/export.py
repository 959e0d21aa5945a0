"""The timeline and the whole graph as files that need nothing else to open."""

from html import escape

import networkx as nx

from annotator.correction.review import Review
from annotator.drawing.filters import Filters
from annotator.drawing.layout import control_point, half_width
from annotator.drawing.svg import Canvas
from annotator.drawing.timeline import Timeline
from annotator.drawing.whole_graph import whole_graph
from annotator.timeml.scheme import Scheme

FORMATS = {
    "html": ("a page", "text/html"),
    "svg": ("SVG", "image/svg+xml"),
    "graphml": ("GraphML", "application/xml"),
}
GRAPH_CAPTION = (
    "The text runs downward. An unlabelled arrow means “before”, a dashed one is only proposed, "
    "and ✕ marks a conflict. Mentions joined by = are simultaneous, "
    "and brackets give a link to a distant mention that has many."
)
_MARGIN, _LINE = 110, 17


def drawing(review: Review, panel: str, filters: Filters, extension: str) -> bytes:
    """Of the "timeline" or the "whole" graph, in one of `FORMATS`, however large it is."""
    if panel == "timeline":
        timeline = Timeline(review, filters)
        svg, caption = timeline.svg(), timeline.caption
    else:
        graph = whole_graph(review, filters, tagged=extension != "graphml")
        if extension == "graphml":
            return _graphml(graph, review.graph.scheme)
        svg, caption = graph_svg(graph), GRAPH_CAPTION
    if extension == "svg":
        return svg.encode()
    name = escape(review.document.name)
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{name}</title>\n'
        f'<body style="font-family: sans-serif; margin: 2rem"><h1>{name}</h1><p>{escape(caption)}</p>\n{svg}\n'
    ).encode()


def _graphml(graph: nx.MultiDiGraph, scheme: Scheme) -> bytes:
    plain = nx.MultiDiGraph()
    for node, data in graph.nodes(data=True):
        plain.add_node(
            node, **data | {"label": " ".join(data["label"].split()), "members": " ".join(data["members"])}
        )
    for number, (source, target, data) in enumerate(graph.edges(data=True)):
        shown = {name: data[name] for name in ("label", "relation", "kind", "origin")}
        plain.add_edge(source, target, number, **shown | {"relation": scheme.name_of(data["relation"])})
    return "\n".join(nx.generate_graphml(plain, named_key_ids=True)).encode()


def graph_svg(graph: nx.MultiDiGraph, prefix: str = "") -> str:
    """Draw a graph that has been laid out. `prefix` stands before the ids of the picture's own elements."""
    places = {node: (float(data["x"]), float(data["y"])) for node, data in graph.nodes(data=True)}
    right, bottom = (max((place[axis] for place in places.values()), default=0.0) for axis in (0, 1))
    canvas = Canvas(-_MARGIN / 2, -_MARGIN, right + 1.5 * _MARGIN, bottom + 2 * _MARGIN)
    for colour in ("ink", "faint", "bad"):
        tip = canvas.add(
            "marker",
            id=prefix + colour,
            viewBox="0 0 8 8",
            refX=8,
            refY=4,
            markerWidth=8,
            markerHeight=8,
            orient="auto",
        )
        canvas.add("path", None, tip, d="M0 0L8 4L0 8z", fill=colour)
    labels = []
    for source, target, data in graph.edges(data=True):
        (x0, y0), (x2, y2) = places[source], places[target]
        x1, y1 = control_point((x0, y0), (x2, y2), data["bend"])
        # Stop at the edge of the target's box.
        share = 1 / max(
            abs(x1 - x2) / half_width(graph, target), abs(y1 - y2) / _half_height(graph, target), 1
        )
        path = (
            f"M{x0:.0f} {y0:.0f}Q{x1:.0f} {y1:.0f} {x2 + share * (x1 - x2):.0f} {y2 + share * (y1 - y2):.0f}"
        )
        colour = {"conflict": "bad", "proposed": "faint"}.get(data["kind"], "ink")
        style = {
            "stroke_dasharray": "6 5" if data["kind"] == "proposed" else "none",
            "opacity": "0.4" if data["far"] and colour != "bad" else "1",
        }
        canvas.add(
            "path",
            d=path,
            fill="none",
            stroke=colour,
            marker_end=f"url(#{prefix}{colour})" if data["arrow"] else "none",
            **style,
        )
        words = (
            f"✕ {data['label']}" if colour == "bad" else "" if data["label"] == "before" else data["label"]
        )
        labels.append((words, (x0 + 2 * x1 + x2) / 4, (y0 + 2 * y1 + y2) / 4 + 4, colour))
    for words, x, y, colour in (label for label in labels if label[0]):
        canvas.add(
            "text",
            words,
            x=x,
            y=y,
            fill=colour,
            text_anchor="middle",
            font_size=12,
            stroke="paper",
            stroke_width=4,
            paint_order="stroke",
        )
    for node, data in graph.nodes(data=True):
        (x, y), wide, high = places[node], half_width(graph, node), _half_height(graph, node)
        rounding = 14 if data["kind"] == "time" else 3
        canvas.add(
            "rect",
            x=x - wide,
            y=y - high,
            width=2 * wide,
            height=2 * high,
            rx=rounding,
            fill=data["kind"],
            stroke="faint",
        )
        for number, line in enumerate(data["label"].split("\n"), 1):
            canvas.add(
                "text",
                line,
                x=x,
                y=y - high + 1 + number * _LINE,
                fill="ink",
                text_anchor="middle",
                font_size=14,
            )
    return canvas.text()


def _half_height(graph: nx.MultiDiGraph, node: str) -> float:
    return float(len(graph.nodes[node]["label"].split("\n")) * _LINE / 2 + 5)
