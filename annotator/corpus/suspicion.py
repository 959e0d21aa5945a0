"""Ranking the links of a corpus by how likely each is to be a mistake.

A slip either reverses a link or gives it some other label. So each source of evidence gives the odds that a link's
label came from a slip, against its being meant. A model's doubt counts only as far as the relations that it prefers
fit the document's other links.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from annotator.algebra.relations import Relation, converse
from annotator.corpus.cases import Case

Place = TypeVar("Place", bound=Hashable)

# These were chosen on the validation documents, with `benchmarks.mistakes`.
_LEAST_CHANCE = 0.0003
_ANY_LABEL, _LIKE_COMMON_LABELS = 0.075, 0.25
_LIKENESS_BESIDE_MODEL = 0.5
_IN_CONFLICT = 10
_SMOOTHING = 4
_UNFITTING = 0.01
DOUBTED = 0.3
"""A model doubts a link to whose relation it gives less than this."""
_FEWEST_ALIKE, _MAJORITY = 4, 0.7


class Source(StrEnum):
    """A source is one reason to suspect a link. Its value is what the screen shows."""

    CONFLICT = "In a conflict"
    DOUBT = "The model doubts it"
    UNLIKE = "Unlike similar cases"


class Opinion(NamedTuple):
    """An opinion is what a model says of a case, read in the case's direction."""

    own: float
    """This is the probability of the link's relation."""
    opposite: float
    others: float
    """These are the probabilities of its converse and of any other relation, as far as the other links allow them."""
    label: str
    confidence: float
    """These are the relation that the model prefers, and its probability."""


def opinion_from(
    case: Case, chances: Mapping[Relation, float], allowed: Relation, best: tuple[str, float]
) -> Opinion:
    """`chances` are a model's for each relation, and `allowed` is what the other links leave possible."""
    rivals = {
        relation: (chance + _LEAST_CHANCE) * (1 if relation & allowed else _UNFITTING)
        for relation, chance in chances.items()
        if not relation & case.meaning
    }
    own = sum(chance for relation, chance in chances.items() if relation & case.meaning)
    opposite = sum(chance for relation, chance in rivals.items() if relation & converse(case.meaning))
    return Opinion(
        round(own, 5), round(opposite, 5), round(sum(rivals.values()), 5), best[0], round(best[1], 2)
    )


class Evidence(NamedTuple):
    """This is all that is known of one version of a document. A model may have no opinions of it yet."""

    cases: Sequence[Case]
    opinions: Mapping[str, Opinion]


@dataclass(frozen=True, slots=True)
class Suspect(Generic[Place]):
    """A suspect is a link, with the reasons to look at it again."""

    place: Place
    case: Case
    score: float
    """These odds only order the suspects. They are not calibrated."""
    reasons: Mapping[Source, str]


class _Habits:
    """This counts how a corpus labels its links, overall and for each pattern."""

    def __init__(self, cases: Sequence[Case]) -> None:
        meanings = Counter(case.meaning for case in cases)
        self._shares = {
            meaning: (number + meanings[converse(meaning)]) / (2 * len(cases))
            for known, number in meanings.items()
            for meaning in (known, converse(known))
        }
        self._by_pattern: dict[str, Counter[Relation]] = defaultdict(Counter)
        for case in cases:
            if case.pattern:
                self._by_pattern[case.pattern][case.meaning] += 1
        names = Counter((case.meaning, case.label) for case in cases).most_common()
        self._names = dict(reversed([named for named, _ in names]))

    def odds(self, case: Case, own: float, opposite: float, others: float) -> float:
        """Return how much likelier the label is after a slip than without one, given an `Opinion`'s probabilities."""
        slip = _ANY_LABEL + _LIKE_COMMON_LABELS * self._shares[case.meaning]
        return (opposite + slip * others) / 2 / (own + _LEAST_CHANCE)

    def likeness(self, case: Case) -> tuple[float, str]:
        """Return the odds that the other cases of its pattern give, and a reason if most of them disagree."""
        if not case.pattern:
            return 1.0, ""
        others = self._by_pattern[case.pattern] - Counter([case.meaning])
        total = others.total()
        own, opposite = (
            (others[meaning] + _SMOOTHING * self._shares[meaning]) / (total + _SMOOTHING)
            for meaning in (case.meaning, converse(case.meaning))
        )
        usual, number = others.most_common(1)[0] if others else (case.meaning, 0)
        is_unlike = not usual & case.meaning and number >= max(_FEWEST_ALIKE, _MAJORITY * total)
        reason = f"{number:,} of {total:,} other links like it are {self._names[usual]}: {case.pattern}."
        odds = self.odds(case, own, opposite if converse(case.meaning) != case.meaning else 0, 1 - own)
        return odds, reason if is_unlike else ""


def rank_suspects(
    corpus: Mapping[Place, Evidence], sources: Collection[Source] = tuple(Source)
) -> list[Suspect[Place]]:
    """List the links that one of these sources has a reason against, the most suspect first."""
    habits = _Habits([case for evidence in corpus.values() for case in evidence.cases])
    known: dict[tuple[str, Relation], tuple[float, str]] = {}

    def likeness(case: Case) -> tuple[float, str]:
        if (key := (case.pattern, case.meaning)) not in known:
            known[key] = habits.likeness(case) if Source.UNLIKE in sources else (1.0, "")
        return known[key]

    def suspects(place: Place, evidence: Evidence) -> Iterator[Suspect[Place]]:
        sizes = Counter(case.conflict for case in evidence.cases)
        for case in evidence.cases:
            odds, unlike = likeness(case)
            reasons = {Source.UNLIKE: unlike} if unlike else {}
            if Source.DOUBT in sources and (opinion := evidence.opinions.get(case.key)):
                odds = (
                    habits.odds(case, opinion.own, opinion.opposite, opinion.others)
                    * odds**_LIKENESS_BESIDE_MODEL
                )
                if opinion.own < DOUBTED and odds > 1:
                    reasons = {Source.DOUBT: _doubt_in_words(case, opinion), **reasons}
            if Source.CONFLICT in sources and case.conflict is not None:
                odds *= _IN_CONFLICT
                reasons = {Source.CONFLICT: _conflict_in_words(sizes[case.conflict]), **reasons}
            if reasons:
                # With no model to say which of a conflict's links is wrong, the fewer there are the likelier each is.
                is_shared = Source.CONFLICT in reasons and not (Source.DOUBT in sources and evidence.opinions)
                yield Suspect(place, case, odds / sizes[case.conflict] if is_shared else odds, reasons)

    found = (suspect for place, evidence in corpus.items() for suspect in suspects(place, evidence))
    return sorted(found, key=lambda suspect: -suspect.score)


def _doubt_in_words(case: Case, opinion: Opinion) -> str:
    return f"The model gives {opinion.label} {opinion.confidence:.0%}, and {case.label} {opinion.own:.0%}."


def _conflict_in_words(links: int) -> str:
    return "It contradicts the dates." if links == 1 else f"It is one of {links} links that cannot all hold."
