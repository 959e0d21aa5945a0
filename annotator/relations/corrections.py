"""What people asserted about a document, in a form that does not depend on how it was stored."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from annotator.algebra.conflicts import suspects
from annotator.algebra.points import PointGraph
from annotator.algebra.relations import ANYTHING, Constraint
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import NodePair, orient
from annotator.timeml.dates import calendar_facts
from annotator.timeml.document import Document
from annotator.timeml.labels import MEANINGS, UNLABELLED, VAGUE, label_name
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import LINKS_ONLY, Scheme

BULK_WEIGHT = 0.3
"""What a link accepted in bulk counts for, beside one that somebody looked at."""


@dataclass(frozen=True, slots=True)
class Answer:
    """An answer is what a person said about one pair."""

    label: str | None
    """This is None for a rejection: "no relation", "cannot tell" or VAGUE.

    A scheme that lists its pairs has no rejections. There, each of those answers has the label `VAGUE`.
    """
    in_bulk: bool = False

    @property
    def weight(self) -> float:
        return BULK_WEIGHT if self.in_bulk else 1.0


@dataclass(frozen=True, eq=False)
class Corrections:
    """Corrections are the answers that people gave about one document."""

    analysis: Analysis
    answers: Mapping[NodePair, Answer]
    """The keys are oriented pairs, in text order."""
    disputed: frozenset[NodePair]
    """These pairs have links in a conflict, so they teach nothing."""
    scheme: Scheme = LINKS_ONLY
    unsayable: int = 0
    """This many links are left out because the scheme has no label for them."""


def read_corrections(analysis: Analysis, links: Mapping[str, Link], scheme: Scheme) -> Corrections:
    """Keep the asserted links and the rejections. Proposed and inferred links are as if they were not there.

    If the scheme has its own labels, the answers are put into those. Implied answers are never stored, so none is here.
    """
    document, nodes, meanings = analysis.document, analysis.nodes, scheme.meanings
    asserted = [
        link
        for link in links.values()
        if link.asserted and link.relation != UNLABELLED and document.is_sound(link) and nodes
    ]
    claims = [link for link in asserted if meanings[link.relation] != ANYTHING]
    # Every link on a cycle, because which of them `check` reports depends on their order in the file.
    constraints = [Constraint(claim.source, meanings[claim.relation], claim.target) for claim in claims]
    tangled = suspects(
        PointGraph(enumerate([*constraints, *(calendar_facts(document) if scheme.dates else ())]))
    )
    disputed = frozenset(
        orient(nodes[claims[at].source], nodes[claims[at].target]) for at in tangled if at < len(claims)
    )
    given: dict[NodePair, list[Link]] = {}
    unsayable = 0
    for link in asserted:
        if scheme.pairs.lists and not document.off_timeline.isdisjoint(link.pair):
            continue
        pair = orient(nodes[link.source], nodes[link.target])
        forward = link.seen_from(pair[0].id)
        if label := scheme.translate(forward.relation) if scheme.has_own_labels else forward.relation:
            given.setdefault(pair, []).append(replace(forward, relation=label))
        else:
            unsayable += 1
    no_claim = VAGUE if scheme.pairs.lists else None
    answers = {}
    for pair in sorted(given.keys() - disputed, key=lambda pair: (pair[0].rank, pair[1].rank)):
        link = min(
            given[pair],
            key=lambda link: (meanings[link.relation].bit_count(), link.origin is Origin.BULK, link.relation),
        )
        label = no_claim if meanings[link.relation] == ANYTHING else link.relation
        answers[pair] = Answer(label, link.origin is Origin.BULK)
    return Corrections(analysis, answers, disputed, scheme, unsayable)


def fitting_labels(answer: str, labels: Sequence[str], scheme: Scheme = LINKS_ONLY) -> list[str]:
    """Return the labels that would be right. An answer in a coarser algebra allows each that it covers.

    One of a scheme's own labels allows each that falls within it and within no narrower one, since just those
    would be proposed as that label. So `VAGUE` allows those for which the scheme has no other label.

    >>> fitting_labels("bruce:before", ["AFTER", "BEFORE", "IBEFORE"])
    ['BEFORE', 'IBEFORE']
    """
    if scheme.has_own_labels:
        wanted = scheme.translate(answer)
        return [label for label in labels if (scheme.translate(label) or scheme.vague) == wanted]
    if scheme.pairs.lists and answer == VAGUE:
        return [label for label in labels if label == VAGUE]
    if MEANINGS[answer].bit_count() == 1 and label_name(answer) == answer:
        return [label for label in labels if label == answer]
    return [label for label in labels if not MEANINGS[label] & ~MEANINGS[answer]]


def text_digest(document: Document) -> str:
    """The same for a story whatever its file is called, and whichever links it has."""
    return hashlib.sha256("".join(document.text[slice(*document.body)].split()).encode()).hexdigest()
