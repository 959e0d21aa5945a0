"""What an annotated document teaches a network."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from networkx.utils import UnionFind

from annotator.neural.tasks import Output
from annotator.relations.candidates import NodePair, namesake_pairs
from annotator.relations.examples import Lesson, Source
from annotator.relations.pair_model import DocumentPairs
from annotator.tagging.events import CLASSES, NO, YES
from annotator.tagging.lessons import SpanLesson
from annotator.timeml.dates import definite_value
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS, VAGUE
from annotator.timeml.links import Link
from annotator.timeml.scheme import LINKS_ONLY
from annotator.tuning.samples import Sample, SampleBuilder, Vocabulary, one_hot, taught_pairs

_COVERS = {
    "BEFORE": ("BEFORE", "IBEFORE"),
    "AFTER": ("AFTER", "IAFTER"),
    "INCLUDES": ("INCLUDES", "BEGUN_BY", "ENDED_BY"),
    "IS_INCLUDED": ("IS_INCLUDED", "BEGINS", "ENDS"),
    "SIMULTANEOUS": ("SIMULTANEOUS",),
}
_ORDERS = {order: sum(MEANINGS[label] for label in labels) for order, labels in _COVERS.items()}
# A whole timeline has a label for every two mentions, and they repeat each other. So it weighs only this much for
# each mention, and a pair that is this many mentions apart has half the weight of neighbours.
_TIMELINE_WEIGHT, _HALVING = 8.0, 10.0


@dataclass(frozen=True, eq=False)
class Annotated:
    """This is one document with everything that people have said about it."""

    links: Lesson
    spans: SpanLesson
    timelines: Sequence[Sequence[Link]] = ()
    """Each holds one annotator's or one corpus's links between distant mentions."""


def order_of(relation: int) -> str | None:
    """Return the one of the five plain orders that covers a relation, if any does."""
    return next((order for order, covered in _ORDERS.items() if relation and not relation & ~covered), None)


def annotated_sample(annotated: Annotated, document: DocumentPairs, vocabulary: Vocabulary) -> Sample:
    builder, lesson = SampleBuilder(document, vocabulary), annotated.links
    add_spans(builder, annotated.spans)
    for source, labels in lesson.labels.items():
        builder.labelled(Output(source), labels)
    builder.labelled(Output.CHOICE, lesson.choices)
    pairs, answers = taught_pairs(lesson.analysis), list(_timeline_answers(annotated))
    implied = _implied(lesson, pairs)
    builder.labelled(Output.FOLLOWS, implied)
    _add_timelines(builder, lesson, answers)
    different = {pair for pair, order in (*implied.items(), *answers) if order in ("BEFORE", "AFTER")}
    _add_sameness(builder, lesson, pairs, different)
    return builder.build()


def add_spans(builder: SampleBuilder, lesson: SpanLesson) -> None:
    words = [((word.head.start, word.head.end), event) for word, event in lesson.words()]
    classes = {span: event.attributes.get("class", "") for span, event in words if event}
    tasks = {
        Output.EXTENTS: {span: YES if event else NO for span, event in words},
        Output.CLASSES: {span: given for span, given in classes.items() if given in CLASSES},
        Output.SIGNALS: {
            (phrase.start, phrase.end): YES if signal else NO for phrase, signal in lesson.signals()
        },
    }
    for output, labels in tasks.items():
        builder.words(output, list(labels), one_hot(output, labels.values()))


def _implied(lesson: Lesson, pairs: Sequence[NodePair]) -> dict[NodePair, str]:
    closure = TemporalGraph(lesson.analysis.document, LINKS_ONLY).closure
    orders = {pair: order_of(closure.relation(pair[0].id, pair[1].id)) for pair in pairs}
    return {pair: order for pair, order in orders.items() if order}


def _add_sameness(
    builder: SampleBuilder, lesson: Lesson, pairs: Sequence[NodePair], different: Collection[NodePair]
) -> None:
    """Events are one if IDENTITY links join them, and two if they are `different` in time.

    Other pairs count as two only in a document that has IDENTITY links across sentences, since they were sought there.
    """
    groups = UnionFind()
    identical = [pair for pair, label in lesson.labels[Source.FILES].items() if label == "IDENTITY"]
    for pair in identical:
        groups.union(*pair)
    apart = [
        (a, b) for a, b in dict.fromkeys([*pairs, *identical]) if b.is_event and a.sentence is not b.sentence
    ]
    same = {(a, b) for a, b in apart if groups[a] == groups[b]}
    labels = {pair: YES if pair in same else NO for pair in apart if same or pair in different}
    # Annotators link few repeats, so two events with one name and no link say little.
    unsure = set(namesake_pairs(lesson.analysis)).difference(same, different)
    weights = [0.3 if pair in unsure else 1.0 for pair in labels]
    builder.pairs(Output.SAME, labels, one_hot(Output.SAME, labels.values()) * np.c_[weights])


def _timeline_answers(annotated: Annotated) -> Iterator[tuple[NodePair, str]]:
    """Yield each answer as one of the timeline's labels, leaving out times that are no stretch of the calendar.

    NarrativeTime puts an event at the same place as its date, where TimeML has the date include it.
    """
    for links in annotated.timelines:
        for (a, b), label in annotated.links.oriented(links).items():
            if all(end.is_event or end.is_date or definite_value(end.mention) for end in (a, b)):
                order = order_of(MEANINGS[label]) or VAGUE
                is_dated = order == "SIMULTANEOUS" and a.is_event and not (b.is_event or b.is_date)
                yield (a, b), "IS_INCLUDED" if is_dated else order


def _add_timelines(builder: SampleBuilder, lesson: Lesson, answers: Sequence[tuple[NodePair, str]]) -> None:
    if answers:
        gaps = np.array([0 if b.is_date else abs(a.rank - b.rank) for (a, b), _ in answers])
        weights = 1 / (1 + gaps / _HALVING)
        weights *= min(1.0, _TIMELINE_WEIGHT * len(lesson.analysis.nodes) / weights.sum())
        targets = one_hot(Output.TIMELINE, (label for _, label in answers))
        builder.pairs(Output.TIMELINE, (pair for pair, _ in answers), targets * weights[:, None])
