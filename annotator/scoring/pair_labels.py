"""Scoring a system's labels on the pairs of a reference, as papers on MATRES and TimeBank-Dense do."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from annotator.algebra.closure import Closure
from annotator.algebra.conflicts import find_conflicts
from annotator.algebra.relations import ANYTHING, Constraint
from annotator.scoring.bootstrap import Bootstrap, Confusion
from annotator.scoring.graphs import Tally
from annotator.scoring.naming import reported_name
from annotator.timeml.links import Link, Pair
from annotator.timeml.scheme import Measure, Scheme

NO_LABEL = "(none)"
"""In a confusion matrix, the system has this for a pair that it left unlabelled."""


@dataclass(frozen=True, slots=True)
class LabelScore:
    """A label score holds one document's counts. Each confusion has the reference's label first."""

    stated: Confusion
    """The reference's pairs that the system labelled itself."""
    implied: Confusion
    """The reference's other pairs, with the label that the system's links imply or `NO_LABEL`."""
    outside: int
    """The system labelled this many pairs that the reference does not have."""
    relabelled: tuple[int, int]
    """The pairs to which the reference, and the system, gives more than one label."""
    system_consistent: bool

    @property
    def confusion(self) -> Confusion:
        return self.stated + self.implied


def score_pair_labels(gold: Iterable[Link], system: Sequence[Link], scheme: Scheme) -> LabelScore:
    """Compare links that name their mentions alike. Each pair is read in the reference's direction.

    A link for which the scheme has no label gives its pair none, but the system's still imply others.
    """
    (expected, gold_twice), (found, system_twice) = _labelled(gold, scheme), _labelled(system, scheme)
    claims = [
        Constraint(link.source, scheme.meanings[link.relation], link.target)
        for link in system
        if scheme.meanings[link.relation] != ANYTHING
    ]
    excluded = find_conflicts(claims).excluded
    closure = Closure(claim for at, claim in enumerate(claims) if at not in excluded)
    stated: Confusion = Counter()
    implied: Confusion = Counter()
    for pair, link in expected.items():
        name = reported_name(link.relation, scheme)
        if pair in found:
            stated[name, reported_name(found[pair].seen_from(link.source).relation, scheme)] += 1
        else:
            label = scheme.implied(closure.relation(link.source, link.target))
            implied[name, reported_name(label, scheme) if label else NO_LABEL] += 1
    outside = len(found.keys() - expected.keys())
    return LabelScore(stated, implied, outside, (gold_twice, system_twice), not excluded)


def _labelled(links: Iterable[Link], scheme: Scheme) -> tuple[dict[Pair, Link], int]:
    """Return each pair's link in the scheme's labels, and the number of pairs whose links differ.

    As in the app, a person's link comes before the file's, and that before a proposal. Then the first counts.
    """
    chosen: dict[Pair, Link] = {}
    differing = set()
    for link in sorted(links, key=lambda link: (not link.by_person, not link.asserted)):
        if label := scheme.translate(link.relation):
            own = Link(link.source, label, link.target)
            if chosen.setdefault(link.pair, own).seen_from(link.source) != own:
                differing.add(link.pair)
    return chosen, len(differing)


def label_tally(confusion: Confusion, *, without: str | None = None) -> Tally:
    """Count for micro-F1. The label `without` is read as no relation, on either side.

    >>> confusion = Counter({("BEFORE", "BEFORE"): 3, ("VAGUE", "AFTER"): 1, ("AFTER", NO_LABEL): 2})
    >>> label_tally(confusion, without="VAGUE").score
    Score(precision=0.75, recall=0.6)
    """
    names = {name for cell in confusion for name in cell} - {without, NO_LABEL}
    return sum((_tally_of(name, confusion) for name in names), Tally())


def _tally_of(name: str, confusion: Confusion) -> Tally:
    right = confusion[name, name]
    gold, system = (sum(times for cell, times in confusion.items() if cell[side] == name) for side in (0, 1))
    return Tally(right, system, right, gold)


def customary_tally(confusion: Confusion, scheme: Scheme) -> Tally:
    """Count for the scheme's own micro-F1."""
    ignores_vague = scheme.measure is Measure.LABELS_WITHOUT_VAGUE
    return label_tally(confusion, without=reported_name(scheme.vague, scheme) if ignores_vague else None)


def summarise_labels(scores: Sequence[LabelScore], scheme: Scheme) -> dict[str, Any]:
    """Pool the documents' counts, as JSON."""
    tallies = [customary_tally(score.confusion, scheme) for score in scores]
    stated = sum((score.stated for score in scores), Confusion())
    implied = sum((score.implied for score in scores), Confusion())
    confusion, unstated = stated + implied, Confusion()
    for (name, _), times in implied.items():
        unstated[name, NO_LABEL] += times
    unlabelled = sum(times for (_, name), times in implied.items() if name == NO_LABEL)
    used = sorted({name for cell in confusion for name in cell} - {NO_LABEL})
    names = list(dict.fromkeys([*(choice.name for choice in scheme.choices), *used]))
    sample = Bootstrap(len(scores))
    f1 = sample.ratio([(2 * tally.gold_credit, tally.gold + tally.system) for tally in tallies])
    return {
        **sum(tallies, Tally()).score.to_json(),
        "f1_interval": f1.to_json("f1")["f1_interval"],
        "stated_only": customary_tally(stated + unstated, scheme).score.to_json(),
        "pairs": {
            "gold": confusion.total(),
            "stated": stated.total(),
            "implied": implied.total() - unlabelled,
            "unlabelled": unlabelled,
            "outside": sum(score.outside for score in scores),
        },
        "labels": {
            name: tally.score.to_json() | {"gold": tally.gold, "system": tally.system}
            for name in names
            if (tally := _tally_of(name, confusion)).gold or tally.system
        },
        "confusion": {
            name: row
            for name in names
            if (
                row := {
                    other: confusion[name, other] for other in (*names, NO_LABEL) if confusion[name, other]
                }
            )
        },
    }
