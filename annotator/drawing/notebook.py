"""The graph and the timeline of a document that is in no workspace, for a notebook."""

import uuid
from dataclasses import replace

from annotator.correction.review import Review
from annotator.drawing.drawings import Drawing
from annotator.drawing.export import GRAPH_CAPTION, graph_svg
from annotator.drawing.filters import Filters
from annotator.drawing.picture import MOST_EDGES, MOST_NODES
from annotator.drawing.timeline import MOST_ROWS, Timeline
from annotator.drawing.whole_graph import whole_graph
from annotator.editing.draft import Draft
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Origin
from annotator.timeml.pairs import PairPolicy
from annotator.timeml.wording import count
from annotator.workspace.records import Settings

_TRUSTED = "The proposals are taken as true."


def draw_graph(graph: TemporalGraph, *, trusts_proposals: bool) -> Drawing:
    drawn = whole_graph(_review(graph), Filters(proposed=True), None, MOST_NODES, MOST_EDGES)
    if not drawn:
        return Drawing(graph.document.name, "It has no links to draw.", graph_svg(drawn))
    notes = [
        (True, GRAPH_CAPTION),
        (trusts_proposals, _TRUSTED),
        (drawn.graph["hidden"], f"Left out, as the rest imply them: {count(drawn.graph['hidden'], 'link')}."),
        (drawn.graph["partial"], f"Only the first {MOST_NODES} mentions and {MOST_EDGES} links are drawn."),
    ]
    # A page holds many outputs, and a browser draws no arrowhead whose first definition is in a hidden one.
    svg = graph_svg(drawn, prefix=f"tlinker-{uuid.uuid4().hex[:8]}-")
    return Drawing(graph.document.name, " ".join(note for applies, note in notes if applies), svg)


def draw_timeline(graph: TemporalGraph, *, trusts_proposals: bool) -> Drawing:
    timeline = Timeline(_review(graph), Filters(), most=MOST_ROWS)
    unused = sum(link.origin is Origin.PROPOSED for link in graph.links.values())
    notes = [
        (True, timeline.caption),
        (trusts_proposals, _TRUSTED),
        (
            unused,
            f"Left out: {count(unused, 'proposed link')}. Make the graph with proposed=True to use them.",
        ),
    ]
    return Drawing(graph.document.name, " ".join(note for applies, note in notes if applies), timeline.svg())


def _review(graph: TemporalGraph) -> Review:
    """A drawing asks no questions, so the scheme's list of pairs is left out."""
    draft, scheme = Draft(graph.document), replace(graph.scheme, pairs=PairPolicy())
    draft.links = dict(graph.links)
    settings = Settings(
        model="",
        algebra=scheme.algebra.name,
        during_as_inclusion=scheme.during_as_inclusion,
        dates=scheme.dates,
        base=scheme,
    )
    return Review(draft, settings)
