"""Gold links playing a person who corrects a model's proposals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotator.algebra.closure import Closure
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import NO_RELATION, label_for
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.annotating import reading_order


@dataclass(frozen=True, slots=True)
class SimulatedCorrection:
    """What was done to one document."""

    links: dict[str, Link]
    accepted: int
    relabelled: int
    rejected: int
    added: int

    @property
    def corrections(self) -> int:
        return self.relabelled + self.rejected + self.added


def correct(document: Document, proposals: Sequence[Link]) -> SimulatedCorrection:
    """Answer the proposals in reading order, then add the gold links that do not yet follow.

    A proposal is accepted if the gold graph implies it, relabelled if that graph gives its pair another
    relation, and rejected if that graph leaves the pair open. As in the app, one whose pair the earlier
    answers have settled is not asked. Gold links that are in a conflict are ignored.
    """
    gold = TemporalGraph(document, LINKS_ONLY)
    trusted = set(gold.trusted)
    stated = {link.pair: link for link in gold.links.values() if gold.constraint(link) in trusted}
    known = Closure()
    answers: list[Link] = []
    for proposal in sorted(proposals, key=lambda link: reading_order(document, link)):
        source, target = proposal.source, proposal.target
        if known.relation(source, target).bit_count() == 1:
            continue
        truth = gold.closure.relation(source, target)
        if truth == gold.meaning(proposal):
            answer = replace(proposal, origin=Origin.ACCEPTED)
        elif proposal.pair in stated:
            answer = replace(stated[proposal.pair], origin=Origin.PERSON)
        else:
            label = label_for(truth) if truth.bit_count() == 1 else None
            answer = Link(source, label or NO_RELATION, target, Origin.PERSON)
        answers.append(answer)
        known.add(gold.constraint(answer))
    accepted = sum(link.origin is Origin.ACCEPTED for link in answers)
    rejected = sum(link.relation == NO_RELATION for link in answers)
    asked = len(answers)
    for link in sorted(stated.values(), key=lambda link: reading_order(document, link)):
        if not known.implies(gold.constraint(link)):
            answers.append(replace(link, origin=Origin.PERSON))
            known.add(gold.constraint(link))
    links = {str(at): link for at, link in enumerate(answers)}
    return SimulatedCorrection(links, accepted, asked - accepted - rejected, rejected, len(answers) - asked)
