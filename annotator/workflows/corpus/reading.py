"""Reading one document for the corpus's sake: its graph, its counts, and what a model thinks of its links."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from annotator.algebra.relations import ANYTHING, converse
from annotator.corpus.cases import Case
from annotator.corpus.counting import Counts, count_document
from annotator.corpus.hits import Hit, hit_on
from annotator.corpus.items import link_postings, span_postings
from annotator.corpus.queries import Matcher
from annotator.corpus.suspicion import DOUBTED, Opinion, opinion_from
from annotator.errors import InputError, ModelError
from annotator.proposals.listing import list_pairs
from annotator.proposals.prediction import Prediction
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import inverse
from annotator.timeml.links import Link
from annotator.timeml.scheme import Scheme
from annotator.timeml.sheet import Sheet

_MOST_LINKS_CROSS_CHECKED = 1000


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
    for name, turned in matcher.hits((span_postings if matcher.spans else link_postings)(graph)):
        if hit := hit_on(graph.document, graph.links, graph.scheme, name, turned=turned):
            yield hit


def opinions_on(graph: TemporalGraph, cases: Iterable[Case], prediction: Prediction) -> dict[str, Opinion]:
    """Return what a model says of each case on which it has an opinion."""
    links = {case: graph.links[case.key] for case in cases}
    said, opinions = prediction.about(link.pair for link in links.values()), {}
    for case, link in links.items():
        if ranked := said.get(link.pair):
            source, target = (link.target, link.source) if case.turned else (link.source, link.target)
            is_forward, best = ranked.estimate.source == source, ranked.options[0]
            relations = (
                (option.constraint.relation, option.probability) for option in ranked.parts or ranked.options
            )
            chances = {
                relation if is_forward else converse(relation): chance for relation, chance in relations
            }
            label = graph.scheme.name_of(best.label if is_forward else inverse(best.label))
            opinion = partial(opinion_from, case, chances, best=(label, best.probability))
            # What the other links allow takes a closure of its own, so it is worked out only where it can matter.
            is_suspect = case.conflict is not None or opinion(ANYTHING).own < DOUBTED
            is_checked = is_suspect and len(links) <= _MOST_LINKS_CROSS_CHECKED
            opinions[case.key] = opinion(
                graph.closure_without([case.key]).relation(source, target) if is_checked else ANYTHING
            )
    return opinions
