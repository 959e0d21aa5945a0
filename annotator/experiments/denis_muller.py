"""Denis & Muller's (2010) event-event classifiers, their training set-ups and their two decoders."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from annotator.algebra.algebras import Algebra
from annotator.algebra.closure import Closure
from annotator.algebra.points import is_consistent
from annotator.algebra.relations import Constraint, Relation
from annotator.learning.fitting import fit_logistic
from annotator.learning.linear import LinearModel
from annotator.relations.standoff import LinkTable
from annotator.timeml.document import Document
from annotator.timeml.labels import MEANINGS
from annotator.timeml.links import Link, Pair
from annotator.timeml.markables import Kind

_ATTRIBUTES = {
    "aspect": "NONE",
    "class": "OCCURRENCE",
    "modality": "NONE",
    "polarity": "POS",
    "tense": "NONE",
}
_BINS = (0, 1, 2, 3, 5, 10, 20)
# Megam, which the paper used, stops here too.
_ITERATIONS = 100


@dataclass(frozen=True, slots=True)
class SetUp:
    """A set-up says which links a classifier is trained on."""

    bethard: bool
    saturated: bool

    def __str__(self) -> str:
        return " + ".join(["OTC", *["Bethard"] * self.bethard, *["saturation"] * self.saturated])


SET_UPS = [SetUp(bethard, saturated) for saturated in (False, True) for bethard in (False, True)]


class Story:
    """A document as the paper reads it: of several links from one mention to another, only the last counts."""

    def __init__(self, document: Document, bethard: LinkTable) -> None:
        self.document = document
        last = {
            (link.source, link.target): link for link in document.links.values() if link.asserted
        }.values()
        self.links = [link for link in last if document.is_sound(link)]
        self.bethard = list(bethard.links(document))
        events = [mention.id for mention in document.mentions.values() if mention.kind is Kind.EVENT]
        self.event_ranks = {event: rank for rank, event in enumerate(events)}
        self.gold = self._between_events(self.links)
        """The event-event links, each read from the event that comes first in the text."""
        self.annotated = sum(link.source.startswith("e") and link.target.startswith("e") for link in last)
        """How many event-event links the paper would count, which includes the defective ones."""
        self.consistent = is_consistent(map(_constraint, self.links))

    def _between_events(self, links: Iterable[Link]) -> list[Constraint]:
        ranks = self.event_ranks
        pairs = (link for link in links if link.source in ranks and link.target in ranks)
        return [_constraint(link.seen_from(min(link.pair, key=ranks.__getitem__))) for link in pairs]

    @cached_property
    def pairs(self) -> list[Pair]:
        """The linked event pairs in reading order."""
        ranks = self.event_ranks
        return sorted(
            {(constraint.source, constraint.target) for constraint in self.gold},
            key=lambda pair: (ranks[pair[0]], ranks[pair[1]]),
        )

    def training_relations(self, set_up: SetUp) -> list[Constraint]:
        """An inconsistent document cannot be saturated, so it gives only its own links."""
        linked = {link.pair for link in self.links}
        extra = [link for link in self.bethard if link.pair not in linked] if set_up.bethard else []
        if not (set_up.saturated and self.consistent):
            return self.gold + self._between_events(extra)
        closure = Closure(map(_constraint, self.links))
        for link in extra:
            closure.add(_constraint(link))
        return [Constraint(a, closure.relation(a, b), b) for a, b in combinations(self.event_ranks, 2)]

    def features(self, first: str, second: str) -> tuple[str, ...]:
        """The paper's section 5.2: each event's word and five attributes, their agreement, and two distances."""
        a, b = self.document.mentions[first], self.document.mentions[second]
        values = [
            {
                "word": event.text.lower(),
                **{name: event.attributes.get(name, usual).upper() for name, usual in _ATTRIBUTES.items()},
            }
            for event in (a, b)
        ]
        sentences = self.document.sentence_at(b.start) - self.document.sentence_at(a.start)
        events = self.event_ranks[second] - self.event_ranks[first] - 1
        return (
            *(
                f"{side} {name}={value}"
                for side, attributes in enumerate(values, 1)
                for name, value in attributes.items()
            ),
            *(f"same {name}={values[0][name] == values[1][name]}" for name in values[0]),
            *(
                f"{name}={next((b for b in _BINS if distance <= b), 'far')}"
                for name, distance in (("sentences", sentences), ("events", events))
            ),
        )


def _constraint(link: Link) -> Constraint:
    return Constraint(link.source, MEANINGS[link.relation], link.target)


def instances(story: Story, algebra: Algebra, set_up: SetUp) -> Counter[tuple[tuple[str, ...], str]]:
    """Features and label for each pair that has one simple relation in the algebra."""
    labelled = (
        (constraint, algebra.simple(constraint.relation)) for constraint in story.training_relations(set_up)
    )
    return Counter(
        (story.features(constraint.source, constraint.target), name) for constraint, name in labelled if name
    )


def train_classifier(counts: Mapping[tuple[tuple[str, ...], str], int]) -> LinearModel:
    rows, labels = [row for row, _ in counts], [label for _, label in counts]
    return fit_logistic(rows, labels, weights=list(counts.values()), iterations=_ITERATIONS)


def rank_relations(story: Story, classifier: LinearModel, algebra: Algebra) -> dict[Pair, list[Relation]]:
    """For each linked pair, the algebra's simple relations from the likeliest down."""
    order = (-classifier.scores(story.features(*pair) for pair in story.pairs)).argsort(axis=1)
    return {
        pair: [algebra.classes[classifier.labels[at]] for at in row]
        for pair, row in zip(story.pairs, order, strict=True)
    }


def decode_plainly(ranked: Mapping[Pair, Sequence[Relation]]) -> list[Constraint]:
    return [Constraint(source, relations[0], target) for (source, target), relations in ranked.items()]


def decode_in_reading_order(ranked: Mapping[Pair, Sequence[Relation]]) -> list[Constraint]:
    """Give each pair in turn the likeliest relation that keeps the graph consistent."""
    closure = Closure()
    options = (
        (Constraint(source, relation, target) for relation in relations)
        for (source, target), relations in ranked.items()
    )
    return [chosen for option in options if (chosen := next(filter(closure.add, option), None))]
