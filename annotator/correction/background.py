"""Running a model over documents in the background, so that a screen never waits for one."""

import gc
import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from annotator.correction.early_proposals import LONG_MENTIONS, EarlyProposals, ProposalStore, part_around
from annotator.errors import TlinkerError
from annotator.model_cache import keeping_readings
from annotator.nlp.parsing import pipeline
from annotator.nlp.phrases import Phrases, phrases_from_neighbours
from annotator.proposals.listing import list_pairs, needs_parse
from annotator.proposals.prediction import Prediction, predict
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.timeml.document import Document
from annotator.timeml.language import foreign_language
from annotator.timeml.pairs import Chooser
from annotator.timeml.scheme import Scheme

_KEPT = 32
_DROPPED_PER_COLLECTION = 16
# Loading spaCy would slow down the showing of stored proposals, so it waits this long.
_HEAD_START_SECONDS = 1.0
_Key = tuple[Hashable, str, Hashable, str]
# Beyond this many, a file's links are so dense that a model trained on TimeBank has no useful second opinion.
MOST_LINKS_CHECKED = 3000


@dataclass(frozen=True, slots=True)
class ModelRun:
    """A model's run on a document has a `prediction` once it is done, and a `problem` if it failed."""

    prediction: Prediction | None = None
    problem: str = ""
    shape: str | None = None
    """The `Document.model_shape` of the version that the model saw."""
    phrases: Phrases | None = None
    """A model needs the parse, so its run gives the events' phrases too."""
    early: Prediction | None = None
    """While the run is pending, this may hold proposals to begin with. The phrases are then those that go with it."""

    def suited_to(self, document: Document) -> "ModelRun":
        """Return this run, or a pending one if the document's spans have been edited since."""
        return self if self.shape in (None, document.model_shape) else ModelRun()

    @property
    def pending(self) -> bool:
        return self.prediction is None and not self.problem


_NO_MODEL = ModelRun(Prediction())


@dataclass(slots=True)
class _Job:
    """A job is a run that has been asked for, with the proposals to show until it is done."""

    future: Future[ModelRun] = field(default_factory=Future)
    early: EarlyProposals | None = None


@keeping_readings()
def estimate(document: Document, model: str, scheme: Scheme) -> ModelRun:
    """Predict the pairs that the scheme wants, and the model's view of the pairs that the file links.

    With no model, the scheme's pairs are only listed.
    """
    if not model:
        return ModelRun(Prediction(listed=list_pairs(document, scheme.pairs)), shape=document.model_shape)
    estimator = load_estimator(model)
    linked = [link.pair for link in document.links.values() if document.is_sound(link)]
    asked = linked if len(linked) <= MOST_LINKS_CHECKED else []
    analysis = Analysis(document)
    prediction = predict(estimator, analysis, scheme, asked)
    # The screen puts further pairs to the model, and must still be drawn if a lab's model then fails.
    prediction.forgive_failures()
    phrases = phrases_from_neighbours(document) if foreign_language(document) else analysis.phrases()
    return ModelRun(prediction, shape=document.model_shape, phrases=phrases)


class BackgroundPredictor:
    """The predictor runs models in one thread, and keeps the latest runs."""

    def __init__(self, folder: Path | None = None) -> None:
        """Predictions are stored in the `folder`, so that a later visit need not wait for the model."""
        self._store = folder and ProposalStore(folder)
        self._pool = ThreadPoolExecutor(1, "estimates")
        self._jobs: OrderedDict[_Key, _Job] = OrderedDict()
        self._awaited: list[_Key] = []
        self._chores: list[Future[None]] = []
        self._lock = threading.Lock()
        self._warmed = False
        self._dropped = 0

    def warm_up(self) -> None:
        """Load spaCy ahead of the first document. A failure is reported when that document is opened."""
        if not self._warmed:
            self._warmed = True
            self._pool.submit(_load_pipeline)

    def get(
        self,
        draft: Hashable,
        document: Document,
        model: str,
        scheme: Scheme,
        *,
        wait: bool = False,
        start: bool = True,
        near: str | None = None,
    ) -> ModelRun:
        """`draft` is any key for the draft. Without `start` or `wait`, no new run is started.

        In a long document, the first proposals are for the text `near` this mention.
        """
        if not (model or scheme.pairs.lists):
            return _NO_MODEL
        reading = tuple(scheme.meanings.items()), scheme.has_own_labels and scheme.algebra, scheme.pairs
        # The plan for a timeline leaves out what the dates imply.
        dates = scheme.dates and scheme.pairs.chooser is Chooser.TIMELINE
        key = draft, model, (*reading, dates), document.model_shape
        is_watched = bool(model) and start and not wait and key not in self._jobs
        stored = self._store.read(draft, document, model, scheme) if self._store and is_watched else None
        with self._lock:
            if key not in self._jobs and not (model or needs_parse(document, scheme.pairs)):
                # Listing alone is quick, so it need not wait behind other people's documents.
                self._jobs[key] = _Job()
                self._jobs[key].future.set_result(run_model(document, model, scheme))
            elif key not in self._jobs:
                if not (start or wait):
                    return ModelRun()
                self._make_way(key)
                is_long = is_watched and not stored and len(document.mentions) > LONG_MENTIONS
                part = part_around(document, near) if is_long else None
                job = self._jobs[key] = _Job(early=stored)
                job.future = self._pool.submit(_run_job, job, document, model, scheme, part)
                if is_watched and not stored:
                    self._pool.submit(self._keep, key, job.future, document, scheme)
            self._jobs.move_to_end(key)
            job = self._jobs[key]
            if len(self._jobs) > _KEPT:
                self._drop_oldest()
            if job.future.done():
                job.early = None
                return job.future.result()
            if not wait:
                if early := job.early:
                    return ModelRun(shape=key[-1], phrases=early.phrases, early=early.prediction)
                return ModelRun()
            self._awaited.append(key)
        try:
            return job.future.result()
        finally:
            self._awaited.remove(key)

    def _make_way(self, key: _Key) -> None:
        """Cancel the chores, and the runs on the draft's earlier versions that have not begun."""
        for chore in self._chores:
            chore.cancel()
        # Each edit to a span makes a new version, and only the latest is worth the model's time.
        for other in [known for known in self._jobs if known[:-1] == key[:-1]]:
            if other not in self._awaited and self._jobs[other].future.cancel():
                del self._jobs[other]

    def _drop_oldest(self) -> None:
        self._jobs.popitem(last=False)
        self._dropped += 1
        # A parse has cycles, and Python would not look among objects so old until thousands of documents later.
        if not self._dropped % _DROPPED_PER_COLLECTION:
            self._pool.submit(gc.collect)

    def _keep(self, key: _Key, future: Future[ModelRun], document: Document, scheme: Scheme) -> None:
        run = ModelRun() if future.cancelled() else future.result()
        if self._store and run.prediction and not run.problem:
            early = EarlyProposals.of(run.prediction, run.phrases or {})
            self._store.write(key[0], document, key[1], scheme, early)

    def phrases(self, document: Document) -> Future[Phrases]:
        """Start to parse a document that no model reads, for its events' phrases."""
        if not foreign_language(document):
            return self._pool.submit(_parsed_phrases, document)
        done: Future[Phrases] = Future()
        done.set_result(phrases_from_neighbours(document))
        return done

    def in_turn(self, task: Callable[[], None]) -> None:
        """Do a task after the runs that have already been asked for."""
        self._pool.submit(task)

    def when_idle(self, chores: Iterable[Callable[[], None]]) -> None:
        """Do these chores, unless earlier ones remain. They are dropped as soon as someone waits for a document."""
        with self._lock:
            if all(chore.done() for chore in self._chores):
                self._chores = [self._pool.submit(chore) for chore in chores]

    def forget_failures(self) -> None:
        with self._lock:
            for key, job in list(self._jobs.items()):
                if job.future.done() and job.future.result().problem:
                    del self._jobs[key]


def _run_job(job: _Job, document: Document, model: str, scheme: Scheme, part: Document | None) -> ModelRun:
    """Read the `part` first, if there is one, and then the whole document."""
    if job.early and not _load_pipeline.cache_info().currsize:
        time.sleep(_HEAD_START_SECONDS)
    if part and (first := _attempt(part, model, scheme)).prediction:
        job.early = EarlyProposals.of(first.prediction, first.phrases or {})
    return run_model(document, model, scheme)


@cache
def _load_pipeline() -> None:
    pipeline()
    # spaCy brings a million objects that never die. Collecting garbage among them would stall a key press.
    gc.freeze()
    # Reasoning about a dense graph makes tens of thousands of short-lived tuples, and no cycles.
    gc.set_threshold(50_000)


def _parsed_phrases(document: Document) -> Phrases:
    """The screen works without spaCy, so the neighbouring words do if there is no parse."""
    try:
        _load_pipeline()
        return Analysis(document).phrases()
    except Exception as error:
        logging.getLogger(__name__).warning("%s has no phrases from a parse: %s", document.name, error)
        return phrases_from_neighbours(document)


def run_model(document: Document, model: str, scheme: Scheme) -> ModelRun:
    """Call `estimate`, and return any failure as the run's `problem`.

    If only the model failed, the scheme's pairs are still listed, so that they can be answered without proposals.
    """
    run = _attempt(document, model, scheme)
    if run.problem and model and scheme.pairs.lists:
        bare = _attempt(document, "", scheme)
        if bare.prediction and (listed := bare.prediction.listed):
            remark = f"The model could not run, so the pairs have no proposals. {run.problem} {listed.remark}"
            prediction = Prediction(listed=replace(listed, remark=remark.strip()))
            return replace(bare, prediction=prediction, problem=run.problem)
    return run


def _attempt(document: Document, model: str, scheme: Scheme) -> ModelRun:
    try:
        if model or needs_parse(document, scheme.pairs):
            _load_pipeline()
        return estimate(document, model, scheme)
    except TlinkerError as error:
        return ModelRun(problem=str(error))
    except Exception as error:  # a fault in a model must not stop anyone correcting by hand
        logging.getLogger(__name__).exception("Proposing for %s failed", document.name)
        return ModelRun(problem=f"The model failed on this document ({error!r}). You can still link by hand.")
