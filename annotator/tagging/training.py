"""Training the linear and encoder taggers. Settings were chosen by cross-validation over documents."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from annotator.errors import TlinkerError
from annotator.learning.linear import Floats, LinearModel, Row, softmax
from annotator.learning.network_training import fit_network
from annotator.learning.soft_targets import Kinship, fit_soft
from annotator.markers.lexicon import Lexicon
from annotator.nlp.encoder import shared_encoder
from annotator.nlp.tokens import Sentence
from annotator.tagging.events import CLASSES, DECISIONS, EventModel, Job
from annotator.tagging.features import lemma_feature, word_features
from annotator.tagging.lessons import Lesson
from annotator.tagging.vectors import encode_words
from annotator.tagging.words import candidates

# The chance from which a span is proposed. F1 is best somewhat below a half.
_EVENT_FROM, _SIGNAL_FROM = 0.38, 0.35
_INVERSE_PENALTIES = {Job.EXTENTS: 0.08, Job.CLASSES: 0.2}
_PUPIL_INVERSE_PENALTY, _SIGNAL_INVERSE_PENALTY = 0.2, 0.15
_EPOCHS = {Job.EXTENTS: 5, Job.CLASSES: 10}
_NETWORK_SHARE = 0.6
# On annotated words, how much of the pupil's target is the teacher's opinion. It softens the annotators' slips.
_TEACHER_SHARE = 0.5
_KIN_STRENGTH = 1.8
_PARTS = "VNJ"


@dataclass(frozen=True, slots=True)
class _Examples:
    rows: list[Row]
    targets: Floats
    places: list[int]
    """Of each among all the annotated words."""


class EventTrainer:
    """Each method trains a model of events from the same lessons."""

    def __init__(self, lessons: Sequence[Lesson], lexicon: Lexicon, seed: int = 0) -> None:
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
            Job.EXTENTS: {at: int(event is not None) for at, (_, event) in enumerate(labelled)},
            Job.CLASSES: classes,
        }
        self._examples = {
            job: _Examples(
                [self._rows[at] for at in truth], np.eye(len(job.labels))[list(truth.values())], list(truth)
            )
            for job, truth in truths.items()
        }

    def linear(self) -> EventModel:
        """From the lessons alone. This is the only one that needs no encoder."""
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
        chances = {job: softmax(np.vstack([text_scores[job] for text_scores in scores])) for job in Job}
        likely = np.flatnonzero(chances[Job.EXTENTS][:, 1] > _EVENT_FROM)
        kinship = self._kinship([*self._rows, *rows])
        linear = {}
        for job, places in {Job.EXTENTS: np.arange(len(rows)), Job.CLASSES: likely}.items():
            known = self._examples[job]
            softened = known.targets + _TEACHER_SHARE * (opinions[job] - known.targets)
            linear[job] = fit_soft(
                [*known.rows, *(rows[at] for at in places)],
                np.vstack([softened, chances[job][places]]),
                job.labels,
                inverse_penalty=_PUPIL_INVERSE_PENALTY,
                kinship=kinship,
            )
        return _leaning(EventModel(self._lexicon, linear))

    def _fit(self, kinship: Kinship | None) -> dict[Job, LinearModel]:
        return {
            job: fit_soft(
                examples.rows,
                examples.targets,
                job.labels,
                inverse_penalty=_INVERSE_PENALTIES[job],
                kinship=kinship,
            )
            for job, examples in self._examples.items()
        }

    def _teacher(self) -> tuple[EventModel, dict[Job, Floats]]:
        """The encoder model, and its probabilities for each job's examples."""
        vectors = np.vstack(
            [
                encode_words(lesson.parsed, [word.head for word, _ in own], keep=True)
                for lesson, own in self._lessons
            ]
        ).astype(np.float32)
        linear, networks, opinions = self._fit(self._kinship(self._rows)), {}, {}
        for job, examples in self._examples.items():
            own, truth = vectors[examples.places], examples.targets.argmax(axis=1).tolist()
            network = fit_network(own, truth, len(job.labels), epochs=_EPOCHS[job], seed=self._seed)
            networks[job] = replace(network, output=network.output * np.float32(_NETWORK_SHARE))
            rest = np.float32(1 - _NETWORK_SHARE)
            linear[job] = replace(
                linear[job], weights=linear[job].weights * rest, bias=linear[job].bias * rest
            )
            opinions[job] = softmax(linear[job].scores(examples.rows) + networks[job].scores(own))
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


def train_signals(lessons: Iterable[Lesson]) -> LinearModel | None:
    """None if no lesson has a signal that a tagger could find."""
    cues = [cue for lesson in lessons for cue in lesson.cues()]
    if not any(signal for _, signal in cues):
        return None
    targets = np.eye(2)[[int(signal is not None) for _, signal in cues]]
    model = fit_soft(
        [cue.row for cue, _ in cues], targets, DECISIONS, inverse_penalty=_SIGNAL_INVERSE_PENALTY
    )
    return _from_chance(model, _SIGNAL_FROM)


def _leaning(model: EventModel) -> EventModel:
    return replace(
        model, linear={**model.linear, Job.EXTENTS: _from_chance(model.linear[Job.EXTENTS], _EVENT_FROM)}
    )


def _from_chance(model: LinearModel, chance: float) -> LinearModel:
    """The model whose better score is "yes" wherever this one gives "yes" that chance."""
    return replace(model, bias=model.bias + np.array([0, math.log(1 / chance - 1)], np.float32))
