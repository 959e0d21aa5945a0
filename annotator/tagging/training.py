"""Training the linear and encoder taggers. Settings were chosen by cross-validation over documents."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from annotator.errors import TlinkerError
from annotator.learning.fitting import fit_network
from annotator.learning.linear import Floats, LinearModel, Row, softmax
from annotator.learning.soft_targets import Kinship, fit_soft
from annotator.markers.lexicon import Lexicon
from annotator.nlp.encoder import shared_encoder
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import CLASSES, DECISIONS, EventModel, Task, encode_words
from annotator.tagging.features import lemma_feature, word_features
from annotator.tagging.lessons import SpanLesson
from annotator.tagging.words import candidates

# The chance from which a span is proposed. F1 is best somewhat below a half.
_EVENT_FROM, _SIGNAL_FROM = 0.38, 0.35
_INVERSE_PENALTIES = {Task.EXTENTS: 0.08, Task.CLASSES: 0.2}
_STUDENT_INVERSE_PENALTY, _SIGNAL_INVERSE_PENALTY = 0.2, 0.15
_EPOCHS = {Task.EXTENTS: 5, Task.CLASSES: 10}
_NETWORK_SHARE = 0.6
# On annotated words, how much of the student's target is the teacher's opinion. It softens the annotators' slips.
_TEACHER_SHARE = 0.5
_KIN_STRENGTH = 1.8
_PARTS = "VNJ"


@dataclass(frozen=True, slots=True)
class _Examples:
    rows: list[Row]
    targets: Floats
    places: list[int]
    """These are the examples' places among all the annotated words."""


class EventTrainer:
    """Each method trains a model of events from the same lessons."""

    def __init__(self, lessons: Sequence[SpanLesson], lexicon: Lexicon, seed: int = 0) -> None:
        self._lexicon, self._seed = lexicon, seed
        self._lessons = [(lesson, lesson.words()) for lesson in lessons]
        labelled = [example for _, own in self._lessons for example in own]
        self._rows = word_features((word for word, _ in labelled), lexicon)
        classes = {
            at: CLASSES.index(given)
            for at, (_, event) in enumerate(labelled)
            if event and (given := event.attributes.get("class", "")) in CLASSES
        }
        if not classes:
            raise TlinkerError("These documents have no reviewed events with a class to learn from.")
        truths = {
            Task.EXTENTS: {at: int(event is not None) for at, (_, event) in enumerate(labelled)},
            Task.CLASSES: classes,
        }
        self._examples = {
            task: _Examples(
                [self._rows[at] for at in truth], np.eye(len(task.labels))[list(truth.values())], list(truth)
            )
            for task, truth in truths.items()
        }

    def linear(self) -> EventModel:
        """Train from the lessons alone. This is the only method that needs no encoder."""
        return _leaning(EventModel(self._lexicon, self._fit(None)))

    def with_encoder(self) -> EventModel:
        return _leaning(self._teacher()[0])

    def distilled(self, texts: Iterable[Sequence[Sentence]]) -> EventModel:
        """A linear model that also imitates the encoder model, on the lessons and on unannotated texts."""
        teacher, opinions = self._teacher()
        rows: list[Row] = []
        scores = []
        for sentences in texts:
            words = [word for sentence in sentences for word in candidates(sentence)]
            own = word_features(words, self._lexicon)
            rows += own
            scores.append(teacher.scores(sentences, words, own))
        chances = {task: softmax(np.vstack([text_scores[task] for text_scores in scores])) for task in Task}
        likely = np.flatnonzero(chances[Task.EXTENTS][:, 1] > _EVENT_FROM)
        kinship = self._kinship([*self._rows, *rows])
        linear = {}
        for task, places in {Task.EXTENTS: np.arange(len(rows)), Task.CLASSES: likely}.items():
            known = self._examples[task]
            softened = known.targets + _TEACHER_SHARE * (opinions[task] - known.targets)
            linear[task] = fit_soft(
                [*known.rows, *(rows[at] for at in places)],
                np.vstack([softened, chances[task][places]]),
                task.labels,
                inverse_penalty=_STUDENT_INVERSE_PENALTY,
                kinship=kinship,
            )
        return _leaning(EventModel(self._lexicon, linear))

    def _fit(self, kinship: Kinship | None) -> dict[Task, LinearModel]:
        return {
            task: fit_soft(
                examples.rows,
                examples.targets,
                task.labels,
                inverse_penalty=_INVERSE_PENALTIES[task],
                kinship=kinship,
            )
            for task, examples in self._examples.items()
        }

    def _teacher(self) -> tuple[EventModel, dict[Task, Floats]]:
        """The encoder model, and its probabilities for each task's examples."""
        vectors = np.vstack(
            [
                encode_words(lesson.parsed, [word.head for word, _ in own], keep=True)
                for lesson, own in self._lessons
            ]
        ).astype(np.float32)
        linear, networks, opinions = self._fit(self._kinship(self._rows)), {}, {}
        for task, examples in self._examples.items():
            own, truth = vectors[examples.places], examples.targets.argmax(axis=1).tolist()
            network = fit_network(own, truth, len(task.labels), epochs=_EPOCHS[task], seed=self._seed)
            networks[task] = replace(network, output=network.output * np.float32(_NETWORK_SHARE))
            rest = np.float32(1 - _NETWORK_SHARE)
            model = linear[task]
            linear[task] = replace(model, weights=model.weights * rest, bias=model.bias * rest)
            opinions[task] = softmax(linear[task].scores(examples.rows) + networks[task].scores(own))
        return EventModel(self._lexicon, linear, networks), opinions

    def _kinship(self, rows: Iterable[Row]) -> Kinship:
        """The encoder's embeddings let a lemma learn from those like it, even if no text had it."""
        encoder = shared_encoder()
        names = {row[0] for row in rows}
        names.update(lemma_feature(lemma, "V") for lemma in self._lexicon.verb_senses)
        names.update(
            lemma_feature(lemma, "N") for lemma in encoder.whole_words() & self._lexicon.noun_senses.keys()
        )
        features = tuple(sorted(names))
        lemmas, _, parts = zip(*(name.rpartition("/") for name in features), strict=True)
        vectors = encoder.embed(lemmas)
        vectors -= vectors.mean(axis=0)
        vectors *= _KIN_STRENGTH / np.linalg.norm(vectors, axis=1, keepdims=True)
        return Kinship(features, vectors, np.array([_PARTS.index(part) for part in parts]))


def train_signals(lessons: Iterable[SpanLesson]) -> LinearModel | None:
    """Return None if no lesson has a signal that a tagger could find."""
    phrases = [phrase for lesson in lessons for phrase in lesson.signals()]
    if not any(signal for _, signal in phrases):
        return None
    targets = np.eye(2)[[int(signal is not None) for _, signal in phrases]]
    model = fit_soft(
        [phrase.row for phrase, _ in phrases], targets, DECISIONS, inverse_penalty=_SIGNAL_INVERSE_PENALTY
    )
    return _from_chance(model, _SIGNAL_FROM)


def _leaning(model: EventModel) -> EventModel:
    return replace(
        model, linear={**model.linear, Task.EXTENTS: _from_chance(model.linear[Task.EXTENTS], _EVENT_FROM)}
    )


def _from_chance(model: LinearModel, chance: float) -> LinearModel:
    """The model whose better score is "yes" wherever this one gives "yes" that chance."""
    return replace(model, bias=model.bias + np.array([0, math.log(1 / chance - 1)], np.float32))
