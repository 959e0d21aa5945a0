"""How much a draft under `timeline` gets right and wrong: `python -m benchmarks.drafts MODEL [validation]`.

A draft is every proposal for a document that has its events and times, but no links. Its closure is compared with
each pair to which one of NarrativeTime's annotators gave a relation. MODEL was trained without the documents that
`benchmarks.splits` lists. Settings are chosen with `validation`; without it, the development documents are used.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from annotator.algebra.closure import Closure
from annotator.formats.names import story_name
from annotator.formats.schemes import preset
from annotator.proposals.prediction import predict
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.relations.examples import Lesson
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link
from annotator.tuning.annotated import order_of
from annotator.workflows.training import Recipe, extra_links
from benchmarks.splits import development, timelines_of, unseen_documents, validation
from benchmarks.support import data_folder, documents_in

NEAR_SENTENCES = 2
Story = tuple[Analysis, Sequence[Sequence[Link]]]
"""A document, and the links of each of its annotators."""


def unseen_stories(model: str, options: Collection[str]) -> list[Story]:
    """Return NarrativeTime's development documents, or its validation documents if that word is among the options."""
    documents = unseen_documents(model, validation() if "validation" in options else development())
    return [(Analysis(document), links) for document in documents if (links := timelines_of(document))]


def linear_without(names: Collection[str]) -> Estimator:
    """Train `linear` on the documents of `tbaq-cleaned` that have none of these names."""
    documents, tables = (
        documents_in(data_folder() / "timeml" / "tbaq-cleaned"),
        extra_links(data_folder() / "links"),
    )
    others = (document for document in documents if story_name(document.name) not in names)
    return Recipe(False, 0).train([Lesson(Analysis(document), tables) for document in others])["linear"]


def verdicts(analysis: Analysis, closure: Closure, links: Iterable[Link]) -> Counter[tuple[str, str]]:
    """Count the definite pairs by their group, and by whether the closure has them right, wrong or open."""
    document, counts = analysis.document, Counter[tuple[str, str]]()
    for link in {link.pair: link for link in links}.values():
        if truth := order_of(MEANINGS[link.relation]):
            said = order_of(closure.relation(link.source, link.target))
            verdict = "open" if said is None else "right" if said == truth else "wrong"
            first, second = (document.sentence_at(document.mentions[end].start) for end in link.pair)
            counts["all pairs", verdict] += 1
            if any(analysis.nodes[end].is_date for end in link.pair):
                counts["with the date", verdict] += 1
            elif abs(first - second) <= NEAR_SENTENCES:
                counts["near pairs", verdict] += 1
    return counts


def report(name: str, model: Estimator, stories: Sequence[Story]) -> None:
    scheme, counts, proposals = preset("timeline"), Counter[tuple[str, str]](), 0
    for analysis, timelines in stories:
        graph = TemporalGraph(analysis.document, scheme, {})
        draft = predict(model, analysis, scheme).propose(graph)
        closure = Closure(
            [*graph.trusted, *(graph.constraint(proposal.link) for proposal in draft.proposals)]
        )
        proposals += len(draft.proposals)
        for links in timelines:
            counts += verdicts(analysis, closure, links)
    events = sum(node.is_event for analysis, _ in stories for node in analysis.nodes.values())
    print(f"{name}: {proposals:,} proposals for {events:,} events")
    for group in ("near pairs", "with the date", "all pairs"):
        right, wrong, left = (counts[group, verdict] for verdict in ("right", "wrong", "open"))
        total = right + wrong + left
        print(
            f"  {group}: {right / total:.1%} right and {wrong / total:.1%} wrong of {total:,}; "
            f"{right / max(wrong, 1):.2f} right for each wrong"
        )


def main() -> None:
    if not sys.argv[1:]:
        raise SystemExit(__doc__)
    name, *options = sys.argv[1:]
    stories = unseen_stories(name, options)
    print(f"{len(stories)} documents")
    report(name, load_estimator(name), stories)
    report("`linear`", linear_without(validation() | development()), stories)


if __name__ == "__main__":
    main()
