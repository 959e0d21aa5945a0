"""Applying people's requests to a workspace's documents, each once and in order."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from annotator.correction.adjudication import finished_works
from annotator.correction.background import BackgroundPredictor, ModelRun
from annotator.correction.counting import note_progress, recount
from annotator.correction.drafts import load_draft
from annotator.correction.predictions import predicting_models
from annotator.correction.requests import Context, MergeWork, Request
from annotator.correction.review import Review
from annotator.correction.span_attributes import TaggerDescriber
from annotator.editing.draft import Draft
from annotator.editing.edits import Edit
from annotator.editing.spans import SpanDescriber
from annotator.errors import WorkspaceError
from annotator.nlp.phrases import Phrases
from annotator.proposals.languages import unlinkable_language, untaggable_language
from annotator.timeml.document import Document
from annotator.workspace.records import ADJUDICATION, SOLE_ANNOTATOR, Settings
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Workspace

PROPOSALS_FOLDER = "proposals"
_OPEN_DOCUMENTS = 32
# A shorter text is parsed too quickly for anyone to notice the wait at their first correction.
_CHARACTERS_WORTH_PARSING_AHEAD = 10_000


@dataclass
class _Open:
    draft: Draft | None = None
    review: Review | None = None
    phrases: Phrases = field(default_factory=dict)
    """These are the latest phrases. After an edit to a span they stand until the new ones are there."""
    parsing: tuple[str, Future[Phrases]] | None = None
    """Where no model gives the phrases, this is the shape of the version that is parsed for them, and the task."""
    lock: threading.RLock = field(default_factory=threading.RLock)
    """Each draft has its own lock, so that nobody waits for someone else's long document."""

    def reviewed(self, draft: Draft, settings: Settings, run: ModelRun, proposing: bool) -> Review:
        known, run = self.review, run.suited_to(draft.document)
        if known and known.proposing != proposing:
            known = None
        is_current = known and (known.revision, known.settings) == (draft.revision, settings)
        prediction = run.prediction or run.early
        if known is None or not is_current or not known.rests_on(prediction):
            known = self.review = Review(
                draft, settings, prediction, known, proposing=proposing, is_early=bool(run.early)
            )
        return known


class Editor:
    """The editor applies requests. It keeps drafts in memory for speed, but each use first reads what is new on disk.

    `owner` names a log. Whether someone may use it is for `Access` to say.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.predictor = BackgroundPredictor(workspace.folder / PROPOSALS_FOLDER)
        self._open: OrderedDict[tuple[int, str], _Open] = OrderedDict()
        self._lock = threading.Lock()

    def review(
        self, number: int, *, wait: bool = False, owner: str = SOLE_ANNOTATOR, proposals: bool = True
    ) -> tuple[Review, ModelRun]:
        """Review the draft as it stands. Its proposals are missing until the model is done, unless you `wait`."""
        settings, opened = self._settings(proposals), self._opened(number, owner)
        with opened.lock:
            draft = self._latest(opened, number, owner)
            settings = _beside_predictions(settings, draft)
            run = self._model_run(number, owner, draft, settings, wait)
            previous = opened.review
            if previous is None:
                self._parse_ahead(number, draft, settings)
            review = opened.reviewed(draft, settings, run, proposals)
            run = self._with_phrases(opened, review, run)
            is_noted = previous and previous.rests_on(review.prediction) and previous.settings == settings
            if not (review.rests_on(None) or review.is_early or is_noted) and (proposals or review.sheet):
                # Progress is only a cache, so a full disk does not keep anyone from reading and exporting.
                with suppress(WorkspaceError):
                    note_progress(self.workspace, number, owner, review)
        return review, run

    def submit(
        self,
        number: int,
        requests: Sequence[Request],
        *,
        owner: str = SOLE_ANNOTATOR,
        proposals: bool = True,
        author: str | None = None,
    ) -> list[Edit]:
        """Apply the requests in one transaction, and return their edits once those are on disk.

        A request that was applied before returns the edit that it made then.
        """
        settings, opened = self._settings(proposals), self._opened(number, owner)
        with opened.lock:
            document = (opened.draft or self._latest(opened, number, owner)).document
        describer = self._describer(number, document, settings, requests)
        with opened.lock:
            draft, adjudicating = self._latest(opened, number, owner), owner == ADJUDICATION
            settings = _beside_predictions(settings, draft)
            is_merging = adjudicating and any(isinstance(request, MergeWork) for request in requests)
            works = finished_works(self.workspace, number, draft.document.text) if is_merging else []
            wait = any(request.needs_proposals for request in requests)
            # Finishing many documents from a script must not set the model reading them all.
            run = self._model_run(number, owner, draft, settings, wait, start=False)
            review = partial(opened.reviewed, draft, settings, run, proposals)
            if any(request.reads_times(draft) for request in requests):
                describer.prepare_times(draft.document)
            context = Context(draft, settings.scheme, review, describer, adjudicating, works)
            try:
                with self.workspace.log(number, write=True, owner=owner) as log:
                    for edit in log.since(draft.revision):
                        draft.apply(edit)
                    before = draft.revision
                    for request in requests:
                        if request.id not in draft.by_id:
                            edit = replace(request.to_edit(context), author=author)
                            log.append(edit, draft.revision)
                            draft.apply(edit)
                    if draft.revision > before and (draft.merge or not adjudicating):
                        log.note_progress(review().progress, edited=True)
                    if any(edit.spans for edit in draft.log[before:]):
                        log.note_spans(draft.document)
            except BaseException:
                # The draft in memory is now ahead of the disk.
                opened.draft = opened.review = None
                raise
            return [draft.by_id[request.id] for request in requests]

    def set_removed(self, numbers: Iterable[int], removed: bool) -> None:
        with self.workspace.documents() as documents:
            documents.set_removed(numbers, removed)

    def change_settings(self, **changed: object) -> None:
        self.workspace.change_settings(**changed)

    def change_scheme(self, **changed: bool) -> None:
        """Change how the workspace's links are read, and count each draft's conflicts again."""
        self.workspace.change_settings(**changed)
        recount(self.workspace)

    def describer(self, number: int, document: Document) -> SpanDescriber:
        """Return what works out the values of times again, for an edit that is planned ahead."""
        return self._describer(number, document, self.workspace.settings(), ())

    def _settings(self, proposals: bool) -> Settings:
        settings = self.workspace.settings()
        return settings if proposals else replace(settings, model="")

    def _describer(
        self, number: int, document: Document, settings: Settings, requests: Sequence[Request]
    ) -> SpanDescriber:
        model = Rounds(self.workspace).locate(settings.model)
        if untaggable_language(document, model) and not self.workspace.allows_any_language(number):
            return SpanDescriber()
        describer = TaggerDescriber(model)
        if any(request.needs_taggers for request in requests):
            describer.prepare()
        return describer

    def _with_phrases(self, opened: _Open, review: Review, run: ModelRun) -> ModelRun:
        """Give the review its phrases. The run that is returned has them too, unless they are still to come."""
        document = review.document
        if run.phrases is None and not run.pending:
            if not opened.parsing or opened.parsing[0] != document.model_shape:
                if opened.parsing:
                    opened.parsing[1].cancel()
                opened.parsing = document.model_shape, self.predictor.phrases(document)
            if opened.parsing[1].done():
                run = replace(run, phrases=opened.parsing[1].result())
        if run.phrases is not None:
            opened.phrases = {**opened.phrases, **run.phrases} if run.early else run.phrases
        review.phrases = opened.phrases
        return run

    def _parse_ahead(self, number: int, draft: Draft, settings: Settings) -> None:
        """Parse a long text in the background, so that the first correction of a time need not wait for that."""
        document = draft.document
        if (
            len(document.text) > _CHARACTERS_WORTH_PARSING_AHEAD
            and draft.has_computed_times
            and not draft.finished
        ):
            self.predictor.in_turn(
                lambda: self._describer(number, document, settings, ()).prepare_times(document)
            )

    def _model_run(
        self, number: int, owner: str, draft: Draft, settings: Settings, wait: bool, start: bool = True
    ) -> ModelRun:
        document = draft.document
        model = link_model_for(self.workspace, number, document, settings)
        answered = next((edit.pair for edit in reversed(draft.done) if edit.pair and edit.changes), ())
        date = document.creation_time and document.creation_time.id
        near = next((end for end in answered if end != date), None)
        return self.predictor.get(
            (number, owner), document, model, settings.scheme, wait=wait, start=start, near=near
        )

    def _latest(self, opened: _Open, number: int, owner: str) -> Draft:
        if opened.draft:
            with self.workspace.log(number, owner=owner) as log:
                news = log.since(opened.draft.revision)
            # Until a log has its first edit, a file can still be imported as that person's version.
            if opened.draft.revision or not news:
                for edit in news:
                    opened.draft.apply(edit)
                return opened.draft
        opened.draft, opened.review = load_draft(self.workspace, number, owner), None
        return opened.draft

    def _opened(self, number: int, owner: str) -> _Open:
        with self._lock:
            opened = self._open.setdefault((number, owner), _Open())
            self._open.move_to_end((number, owner))
            if len(self._open) > _OPEN_DOCUMENTS:
                self._open.popitem(last=False)
            return opened


def link_model_for(workspace: Workspace, number: int, document: Document, settings: Settings) -> str:
    """Return the model that proposes a stored document's links. It is empty if the model cannot read the language."""
    model = Rounds(workspace).locate(settings.model)
    return "" if unlinkable_language(document, model) and not workspace.allows_any_language(number) else model


def _beside_predictions(settings: Settings, draft: Draft) -> Settings:
    """The workspace's model stays out of a document that has another's predictions, unless the lead lets it in."""
    return (
        settings if settings.mix_predictions or not predicting_models(draft) else replace(settings, model="")
    )
