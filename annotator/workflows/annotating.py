"""Adding a model's proposals to files in batch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from annotator.errors import InputError, OutputError
from annotator.files import write_atomically
from annotator.proposals.decoding import Proposal, decode, rank
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import UNLABELLED
from annotator.timeml.links import Link
from annotator.timeml.writer import write_document
from annotator.workflows.copying import copies


@dataclass(frozen=True, slots=True)
class Annotated:
    path: str
    target: Path
    proposed: int
    unlabelled: int
    """With given pairs, how many the model could not label."""
    conflicts: int
    """Among the file's own links."""


def propose_links(
    graph: TemporalGraph, estimator: Estimator, analysis: Analysis | None = None
) -> list[Proposal]:
    """New proposals, in text order, for the pairs that have no link of any kind."""
    document = graph.document
    estimates = estimator.estimate(analysis or Analysis(document))
    proposals = decode(graph, rank(estimates, graph.meanings), estimator.name).proposals
    fresh = (each for each in proposals if each.link.pair not in graph.by_pair)
    return sorted(fresh, key=lambda each: reading_order(document, each.link))


def reading_order(document: Document, link: Link) -> list[int]:
    """Sorts links by the point at which a reader has met both ends."""
    return sorted(map(document.positions.__getitem__, link.pair), reverse=True)


def label_given_pairs(
    graph: TemporalGraph, estimator: Estimator, analysis: Analysis | None = None
) -> dict[str, Link]:
    """A proposal, by key, in place of each TLINK whose relType is NONE."""
    document = graph.document
    blanks = {
        key: link
        for key, link in graph.links.items()
        if link.relation == UNLABELLED and document.is_sound(link)
    }
    asked = [link.pair for link in blanks.values()]
    estimates = estimator.estimate(analysis or Analysis(document), asked, choose=False)
    labelled = {
        each.link.pair: each.link
        for each in decode(graph, rank(estimates, graph.meanings), estimator.name, force=True).proposals
    }
    return {
        key: replace(labelled[link.pair].seen_from(link.source), id=link.id)
        for key, link in blanks.items()
        if link.pair in labelled
    }


def with_proposals(document: Document, proposals: Sequence[Link]) -> dict[str, Link]:
    return {**document.links, **{f"new {at}": link for at, link in enumerate(proposals)}}


def annotate_files(
    paths: Sequence[Path],
    folder: Path,
    estimator: Estimator,
    *,
    given_pairs: bool = False,
    during_as_inclusion: bool = False,
) -> Iterator[Annotated | InputError | OutputError]:
    """Write a copy of each file under `folder`, with all that it had and the model's proposals."""
    for found in copies(paths, folder):
        if isinstance(found, InputError | OutputError):
            yield found
            continue
        source, document, target = found
        graph = TemporalGraph(document, during_as_inclusion=during_as_inclusion)
        if given_pairs:
            labelled = label_given_pairs(graph, estimator)
            links, proposed = {**document.links, **labelled}, len(labelled)
        else:
            proposals = [each.link for each in propose_links(graph, estimator)]
            links, proposed = with_proposals(document, proposals), len(proposals)
        try:
            write_atomically(target, write_document(document, links))
        except OutputError as error:
            yield error
            continue
        unlabelled = sum(link.relation == UNLABELLED for link in links.values()) if given_pairs else 0
        yield Annotated(source.path, target, proposed, unlabelled, len(graph.conflicts))
