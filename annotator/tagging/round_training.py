"""Learning from a project's corrected spans, on top of a tagger."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from annotator.learning.adjusting import Evidence, row_of
from annotator.learning.linear import LinearModel, Row, combine
from annotator.learning.network import Weights
from annotator.learning.refitting import fit_correction
from annotator.learning.vector_heads import VectorHead
from annotator.tagging.adjustment import SpanAdjustment
from annotator.tagging.events import CLASSES, NO, YES, Task
from annotator.tagging.lessons import SpanLesson
from annotator.tagging.model import ScoredText, ScoringTagger
from annotator.tagging.phrases import Phrases, has_room, occurrences, phrase_of
from annotator.tagging.words import covered
from annotator.timeml.attributes import CHOICES, attribute_problem
from annotator.timeml.dates import day_of
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.values import period_of

_INVERSE_PENALTY, _CAUTION = 0.15, 8.0
# A span that was only left alone says less than one that somebody made, confirmed or deleted.
_UNTOUCHED_WEIGHT = 0.3
# Words that are plainly no events are many and alike: one in a few stands for all. It is drawn at random, since
# taking every fourth would always miss the same words in documents that follow one template.
_PLAIN_MARGIN, _ONE_IN = 4.0, 4
# F1 is best where a word is proposed from a probability of about 0.4. A head learns that line if events weigh this.
_EVENT_WEIGHT = 1.5
# A rule is a correction made in this many documents, and at this share of the chances to make it.
_LEAST_DOCUMENTS, _LEAST_SHARE = 3, 0.8
_OVERRULING = 40.0
_UNKNOWN_VALUES = {"DATE": "XXXX-XX-XX", "TIME": "XXXX-XX-XXTXX:XX", "DURATION": "PXX", "SET": "PXX"}


@dataclass
class _Tally:
    """How people labelled each word or phrase, and where that went against the tagger."""

    given: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    agreed: Counter[str] = field(default_factory=Counter)
    corrected_in: dict[tuple[str, str], set[int]] = field(default_factory=lambda: defaultdict(set))

    def add(self, key: str, given: str, proposed: str, document: int) -> None:
        self.given[key][given] += 1
        if given == proposed:
            self.agreed[key] += 1
        else:
            self.corrected_in[key, given].add(document)

    def rules(self) -> dict[str, str]:
        """Return the label of each key for which always giving that label would clearly beat the tagger."""
        return {
            key: label
            for (key, label), documents in sorted(self.corrected_in.items())
            if min(len(documents), self.given[key][label] - self.agreed[key]) >= _LEAST_DOCUMENTS
            and self.given[key][label] >= _LEAST_SHARE * self.given[key].total()
        }


class _TaskEvidence:
    """This gathers the evidence for one task."""

    def __init__(self, task: Task) -> None:
        self.labels, self.evidence, self.tally = task.labels, Evidence(task.labels), _Tally()
        self._chance = random.Random(0)

    def add(
        self,
        row: Row,
        vector: Weights | None,
        scores: list[float],
        given: str,
        *,
        untouched: bool,
        document: int,
    ) -> None:
        self.tally.add(row[0], given, self.labels[scores.index(max(scores))], document)
        weight = _UNTOUCHED_WEIGHT if untouched else 1.0
        if given == YES and vector is not None:
            weight *= _EVENT_WEIGHT
        if given == NO and scores[0] - scores[1] > _PLAIN_MARGIN:
            weight *= 0 if self._chance.randrange(_ONE_IN) else _ONE_IN
        if weight:
            self.evidence.add(
                row, scores, [label == given for label in self.labels], weight, document, vector
            )

    def learn(self) -> tuple[LinearModel, VectorHead | None]:
        """Return a shift over all features, which is cautious except for a lemma that has a rule, and any head."""
        rules = self.tally.rules()
        table = np.array([[known == label for known in self.labels] for label in rules.values()], np.float32)
        weights = _OVERRULING * table.reshape(-1, len(self.labels))
        overruling = LinearModel(self.labels, tuple(rules), weights, np.zeros(len(self.labels), np.float32))
        shift, head = fit_correction(self.evidence, inverse_penalty=_INVERSE_PENALTY, caution=_CAUTION)
        return combine(shift, overruling), head


def learn_adjustment(start: ScoringTagger, scored: Iterable[tuple[SpanLesson, ScoredText]]) -> SpanAdjustment:
    """Learn from lessons, each of which comes with its text as `start` scored it."""
    evidence = {task: _TaskEvidence(task) for task in Task}
    drafts = []
    for number, (lesson, text) in enumerate(scored):
        _add_events(evidence, lesson, text, number)
        drafts.append((lesson, start.decide(text)))
    learned = {task: own.learn() for task, own in evidence.items() if own.evidence.rows}
    return SpanAdjustment(
        {task: shift for task, (shift, _) in learned.items()},
        _learn_phrases(Kind.TIME, drafts),
        _learn_phrases(Kind.SIGNAL, drafts),
        {task: head for task, (_, head) in learned.items() if head},
    )


def _add_events(
    evidence: Mapping[Task, _TaskEvidence], lesson: SpanLesson, text: ScoredText, number: int
) -> None:
    places = {word.head: at for at, word in enumerate(text.words)}
    extents, classes = (text.scores[task].tolist() for task in Task)
    for word, event in lesson.words():
        at = places[word.head]
        row, vector, (against, towards) = text.rows[at], row_of(text.vectors, at), extents[at]
        untouched = event.origin is Origin.BULK if event else lesson.is_draft and against >= towards
        evidence[Task.EXTENTS].add(
            row, vector, extents[at], YES if event else NO, untouched=untouched, document=number
        )
        if event and (given := event.attributes.get("class", "")) in CLASSES:
            evidence[Task.CLASSES].add(row, vector, classes[at], given, untouched=untouched, document=number)


def _learn_phrases(kind: Kind, drafts: Sequence[tuple[SpanLesson, Sequence[Markable]]]) -> Phrases:
    own = [
        (lesson, [span for span in found if span.kind is kind])
        for lesson, found in drafts
        if kind in lesson.kinds
    ]
    examples: dict[str, list[tuple[Markable, date | None]]] = defaultdict(list)
    for lesson, _ in own:
        for span, tokens in lesson.of_kind(kind):
            examples[phrase_of(tokens)].append((span, day_of(lesson.document)))
    common = {phrase for phrase, found in examples.items() if len(found) >= _LEAST_DOCUMENTS}
    adding, dropping = _Tally(), _Tally()
    for number, (lesson, found) in enumerate(own):
        wanted = {(tokens[0], tokens[-1]) for _, tokens in lesson.of_kind(kind)}
        for tokens in occurrences(lesson.sentences, common):
            if has_room(tokens, found):
                adding.add(phrase_of(tokens), YES if (tokens[0], tokens[-1]) in wanted else NO, NO, number)
        marked = {token for _, tokens in lesson.of_kind(kind) for token in tokens}
        for _, tokens in covered(lesson.sentences, found):
            if tokens:
                dropping.add(phrase_of(tokens), NO if marked.isdisjoint(tokens) else YES, YES, number)
    added = {
        phrase: _time_attributes(examples[phrase]) if kind is Kind.TIME else {} for phrase in adding.rules()
    }
    return Phrases(added, frozenset(dropping.rules()))


def _time_attributes(examples: Sequence[tuple[Markable, date | None]]) -> dict[str, str]:
    """The commonest type, and the value if it is always the same and not just because the date is."""
    types = Counter(time.attributes.get("type", "") for time, _ in examples)
    kind = max(_UNKNOWN_VALUES, key=lambda name: types[name])
    value, *others = {time.attributes.get("value", "") for time, _ in examples}
    is_fixed = not others and (not period_of(value[:4]) or len({day for _, day in examples}) > 1)
    is_usable = is_fixed and not attribute_problem("value", value, CHOICES[Kind.TIME])
    return {"type": kind, "value": value if is_usable else _UNKNOWN_VALUES[kind]}
