"""The figures of a study's report."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotator.errors import StudyError
from annotator.markers.items import Item
from annotator.markers.pairs import MARKERS
from annotator.scoring import agreement
from annotator.scoring.agreement import MISSING, Agreement, Floats, Ratings
from annotator.study.participants import Participant

COMPATIBLE = "when: after as before once since\nas: since while"
"""The paper's examples of markers that can stand for each other. It gives no full list."""
_CODES = {marker: code for code, marker in enumerate(MARKERS)}
Counts = dict[str, dict[str, int]]


@dataclass(frozen=True, slots=True)
class Group:
    """A group has the agreement on some items, in percent. A figure is None if nobody has answered."""

    items: int
    answers: int
    human_human: float | None
    human_gold: float | None
    model_gold: float | None


@dataclass(frozen=True, slots=True)
class ItemResult:
    item: Item
    model: str | None
    choices: dict[str, int]
    figures: Group


@dataclass(frozen=True, slots=True)
class Analysis:
    """An analysis holds every figure that is computed from a study's responses."""

    strict: dict[str, Agreement]
    lenient: dict[str, Agreement]
    """Both are keyed by "human_human", "human_gold", "model_human" and "model_gold"."""
    fleiss_kappa: float | None
    krippendorff_alpha: float | None
    between_participants: Counts
    """How often one participant chose the first marker and another chose the second for the same item."""
    against_gold: Counts
    markers: dict[str, Group]
    """The items of each gold marker."""
    items: list[ItemResult]


def read_compatible(text: str) -> Floats:
    """Each line has a marker and then those that agree with it, which also holds the other way round."""
    matches = np.eye(len(MARKERS))
    for number, line in enumerate(text.lower().splitlines(), 1):
        words = re.findall(r"\w+", line)
        if unknown := [word for word in words if word not in _CODES]:
            raise StudyError(
                f"Line {number} of the compatible markers has “{unknown[0]}”, which is none of {', '.join(MARKERS)}."
            )
        for word in words[1:]:
            matches[_CODES[words[0]], _CODES[word]] = matches[_CODES[word], _CODES[words[0]]] = 1
    return matches


def analyse(
    items: Sequence[Item],
    participants: Sequence[Participant],
    choices: Sequence[str | None],
    compatible: Floats,
    seed: int = 0,
) -> Analysis:
    """`choices` are the model's, for each item."""
    columns = {item.id: at for at, item in enumerate(items)}
    ratings = np.full((len(participants), len(items)), MISSING)
    for row, participant in zip(ratings, participants, strict=True):
        for response in participant.responses:
            if response.turn.item:
                row[columns[response.turn.item]] = _CODES[response.marker]
    gold, model = (
        np.array([_CODES.get(marker or "", MISSING) for marker in own])
        for own in ([i.gold for i in items], choices)
    )
    strict, lenient = (
        {
            "human_human": agreement.among(ratings, matches, seed),
            "human_gold": agreement.against(ratings, gold, matches, seed),
            "model_human": agreement.against(ratings, model, matches, seed),
            "model_gold": agreement.between(model, gold, matches, seed),
        }
        for matches in (np.eye(len(MARKERS)), compatible)
    )
    counts = agreement.tallies(ratings, len(MARKERS))
    return Analysis(
        strict,
        lenient,
        agreement.fleiss_kappa(counts),
        agreement.krippendorff_alpha(counts),
        _by_marker(agreement.rater_pairs(counts).sum(axis=0)),
        _by_marker(np.array([counts[gold == code].sum(axis=0) for code in _CODES.values()])),
        {
            marker: _group(counts[gold == code], gold[gold == code], model[gold == code])
            for marker, code in _CODES.items()
        },
        [
            ItemResult(item, choices[at], _named(counts[at]), _group(counts[[at]], gold[[at]], model[[at]]))
            for at, item in enumerate(items)
        ],
    )


def _named(row: Floats) -> dict[str, int]:
    return dict(zip(MARKERS, map(int, row), strict=True))


def _by_marker(table: Floats) -> Counts:
    return dict(zip(MARKERS, map(_named, table), strict=True))


def _group(counts: Floats, gold: Ratings, model: Ratings) -> Group:
    pairs = agreement.rater_pairs(counts).sum(axis=0)
    known = gold != MISSING
    judged = known & (model != MISSING)
    return Group(
        len(counts),
        int(counts.sum()),
        _percent(np.trace(pairs), pairs.sum()),
        _percent(counts[known, gold[known]].sum(), counts[known].sum()),
        _percent((model == gold)[judged].sum(), judged.sum()),
    )


def _percent(part: float, whole: float) -> float | None:
    return float(100 * part / whole) if whole else None
