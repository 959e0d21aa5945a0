"""The functions of the Python API. `annotator` gives each of them under the same name."""

from annotator.api.changing import with_links, without_links
from annotator.api.frames import links_frame, spans_frame
from annotator.api.graphs import Explanation, Graph, Repair, check, graph
from annotator.api.labels import SchemeChoice, load_scheme
from annotator.api.models import propose, tag
from annotator.api.reading import read, read_corpus
from annotator.api.scores import agreement, score
from annotator.api.writing import write, write_corpus
from annotator.drawing.drawings import Drawing
from annotator.proposals.own_models import LinkModel

__all__ = [
    "Drawing",
    "Explanation",
    "Graph",
    "LinkModel",
    "Repair",
    "SchemeChoice",
    "agreement",
    "check",
    "graph",
    "links_frame",
    "load_scheme",
    "propose",
    "read",
    "read_corpus",
    "score",
    "spans_frame",
    "tag",
    "with_links",
    "without_links",
    "write",
    "write_corpus",
]
