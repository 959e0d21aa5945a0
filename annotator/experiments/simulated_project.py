"""A simulated project: gold links play the corrector, and the model is retrained in rounds."""

import random
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from annotator.algebra.closure import Closure
from annotator.errors import TlinkerError
from annotator.experiments.measures import awareness_of, proposals_of
from annotator.formats.names import story_name
from annotator.learning.shipped import find_model
from annotator.model_cache import keeping_readings
from annotator.proposals.doubts import document_doubt, expected_mistakes
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.corrections import Corrections, read_corrections
from annotator.relations.estimates import Estimator
from annotator.rounds.trial import try_round
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import NO_RELATION, label_for
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.annotating import reading_order
from annotator.workflows.results import Cell, Plot, Table
from annotator.workspace.rounds import Verdict

Picker = Callable[[Estimator, Sequence[Analysis]], list[Analysis]]
"""A picker puts the documents that are left in the order in which to correct them."""
_PARTS = ("corrections", "accepted", "relabelled", "rejected", "added")


@dataclass(frozen=True, slots=True)
class SimulatedCorrection:
    """The answers that gold links gave to one document's proposals, and how many there were of each sort."""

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


@dataclass(frozen=True, slots=True)
class Plan:
    """A plan gives the starting model and the size of a simulated project."""

    start: str
    rounds: int
    documents: int
    repeats: int
    seed: int


def simulated_project_tables(
    analyses: Sequence[Analysis], held_out: Collection[str] | None, plan: Plan
) -> Iterator[Table]:
    if held_out is None:
        held = random.Random(plan.seed).sample(list(analyses), len(analyses) // 5)
    else:
        held = [analysis for analysis in analyses if story_name(analysis.document.name) in held_out]
    pool = [analysis for analysis in analyses if analysis not in held]
    if not held or len(pool) < plan.rounds * plan.documents:
        raise TlinkerError(
            f"{plan.rounds} rounds of {plan.documents} need {plan.rounds * plan.documents} documents and some more "
            f"to score on, but there are {len(pool)} and {len(held)}. Lower --rounds or --documents."
        )
    shuffled = [_simulate(pool, held, plan, _at_random(plan.seed + repeat)) for repeat in range(plan.repeats)]
    orders = {
        "by doubt": np.array(_simulate(pool, held, plan, _by_doubt)),
        "at random": np.mean(shuffled, axis=0),
    }
    unaided = fmean(correct(analysis.document, []).corrections for analysis in held)
    rows: list[list[Cell]] = [
        [number, *(round(float(curve[number, 0]), 1) for curve in orders.values())]
        for number in range(plan.rounds + 1)
    ]
    falls = " and ".join(
        f"{1 - curve[-1, 0] / curve[0, 0]:.1%} {name}" for name, curve in orders.items() if curve[0, 0]
    )
    finals = [curve[-1][0] for curve in shuffled]
    yield Table(
        "bootstrap",
        "Corrections for each held-out document, by how the documents to correct are picked",
        ["round", *orders],
        rows,
        f"Starting from {plan.start} and scored on {len(held)} documents. They fall by {falls}. The random orders end "
        f"between {min(finals):.1f} and {max(finals):.1f}. With no proposals, {unaided:.1f} links must be added."
        + _caution(plan.start, held),
        Plot(list(orders), "corrections per document"),
    )
    yield Table(
        "bootstrap-parts",
        "What those corrections are",
        ["order", "round", *_PARTS, "given F1", "chosen F1", "corrections made"],
        [
            [name, number, *(round(float(value), 1) for value in row)]
            for name, curve in orders.items()
            for number, row in enumerate(curve)
        ],
        "F1 is temporal awareness. The last column counts all the corrector's work on the documents learned from.",
    )


def _caution(start: str, held: Sequence[Analysis]) -> str:
    """Only a tuned model's manifest lists the stories that it learned from."""
    stories = set(find_model(start).manifest().settings.get("stories", ()))
    seen = sum(story_name(analysis.document.name) in stories for analysis in held)
    return (
        f" {start} was trained on {seen} of the scored documents, so the figures flatter it." if seen else ""
    )


def _by_doubt(model: Estimator, left: Sequence[Analysis]) -> list[Analysis]:
    def doubt(analysis: Analysis) -> float:
        proposed = proposals_of(model, analysis)
        return document_doubt(expected_mistakes(proposed), len(proposed))

    return sorted(left, key=doubt, reverse=True)


def _at_random(seed: int) -> Picker:
    chance = random.Random(seed)
    return lambda _, left: chance.sample(list(left), len(left))


@keeping_readings()
def _simulate(
    pool: Sequence[Analysis], held: Sequence[Analysis], plan: Plan, pick: Picker
) -> list[list[float]]:
    """A round is promoted if it is no worse, even if it halves the proposals. A row describes the current model."""
    start = current = load_estimator(plan.start)
    left = list(pool)
    corrected: list[Corrections] = []
    spent = 0
    rows = [[*_measure(current, held), spent]]
    for _ in range(plan.rounds):
        ordered = pick(current, left)
        for analysis in ordered[: plan.documents]:
            outcome = correct(analysis.document, proposals_of(current, analysis))
            corrected.append(read_corrections(analysis, outcome.links, LINKS_ONLY))
            spent += outcome.corrections
        left = ordered[plan.documents :]
        trial = try_round(start, current, corrected)
        if trial.verdict is not Verdict.WORSE:
            current = trial.model
        rows.append([*_measure(current, held), spent])
    return rows


def _measure(model: Estimator, held: Sequence[Analysis]) -> list[float]:
    """Return the mean of each of `_PARTS`, and then awareness F1 on given pairs and on chosen ones."""
    documents = [analysis.document for analysis in held]
    given, chosen = (
        [proposals_of(model, analysis, given=task) for analysis in held] for task in (True, False)
    )
    outcomes = list(map(correct, documents, chosen))
    return [
        *(fmean(getattr(outcome, part) for outcome in outcomes) for part in _PARTS),
        100 * awareness_of(documents, given, given=True)[0].f1,
        100 * awareness_of(documents, chosen, given=False)[0].f1,
    ]
