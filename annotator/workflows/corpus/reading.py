"""Reading one document for the corpus's sake: its graph, its counts, and what a model thinks of its links."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from annotator.algebra.relations import converse
from annotator.corpus.cases import Case
from annotator.corpus.counting import Counts, count_document
from annotator.corpus.hits import Hit, hit_on
from annotator.corpus.items import items_of
from annotator.corpus.queries import Matcher
from annotator.corpus.suspicion import Opinion
from annotator.errors import InputError, ModelError
from annotator.proposals.listing import list_pairs
from annotator.proposals.prediction import Prediction
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import inverse
from annotator.timeml.links import Link
from annotator.timeml.scheme import Scheme
from annotator.timeml.sheet import Sheet


def graph_of(document: Document, links: Mapping[str, Link], scheme: Scheme) -> TemporalGraph:
    """Return the graph with the conflicts that the correction screen shows."""
    return TemporalGraph(
        document, scheme, links, watch={key for key, link in links.items() if link.by_person}
    )


def counts_of(graph: TemporalGraph, *, finished: bool) -> Counts:
    """A document whose pairs cannot be listed is counted as such."""
    sheet = None
    if graph.scheme.pairs.lists:
        with suppress(InputError, ModelError):
            sheet = Sheet(graph, list_pairs(graph.document, graph.scheme.pairs).pairs)
    return count_document(graph, sheet, finished=finished)


def hits_in(graph: TemporalGraph, matcher: Matcher) -> Iterator[Hit]:
    """Search one document that has no index."""
    for item in items_of(graph):
        if (turned := matcher.reading_of(item)) is not None and (
            hit := hit_on(graph.document, graph.links, graph.scheme, item.name, turned=bool(turned))
        ):
            yield hit


def opinions_on(graph: TemporalGraph, cases: Iterable[Case], prediction: Prediction) -> dict[str, Opinion]:
    """Return what a model says of each case on which it has an opinion."""
    links = {case: graph.links[case.key] for case in cases}
    said, opinions = prediction.about(link.pair for link in links.values()), {}
    for case, link in links.items():
        if ranked := said.get(link.pair):
            is_forward = ranked.estimate.source == (link.target if case.turned else link.source)
            meaning, best = case.meaning if is_forward else converse(case.meaning), ranked.options[0]
            label = graph.scheme.name_of(best.label if is_forward else inverse(best.label))
            own, opposite = (round(ranked.chance(relation), 4) for relation in (meaning, converse(meaning)))
            opinions[case.key] = Opinion(own, opposite, label, round(best.probability, 4))
    return opinions
