"""Applying people's requests to a workspace's documents, each once and in order."""

import threading
import uuid
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit
from annotator.editing.requests import Request, to_edit
from annotator.timeml.document import Document
from annotator.timeml.links import Link
from annotator.timeml.reader import read_document
from annotator.workflows.advising import TaggerAdvice
from annotator.workflows.estimating import BackgroundEstimates, Estimation
from annotator.workflows.review import Review
from annotator.workspace.records import Settings
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Log, Workspace

_OPEN_DOCUMENTS = 32


def load_draft(workspace: Workspace, number: int) -> Draft:
    name, content = workspace.source(number)
    with workspace.log(number) as log:
        return Draft(read_document(content, name), log.since(0))


@dataclass
class _Open:
    draft: Draft
    review: Review | None = None


class Desk:
    """Keeps drafts in memory for speed. The workspace stays the truth: every use first reads what is new."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.estimates = BackgroundEstimates()
        self._open: OrderedDict[int, _Open] = OrderedDict()
        self._lock = threading.RLock()

    def review(self, number: int, *, wait: bool = False) -> tuple[Review, Estimation]:
        """The document as it stands. Its proposals are missing until the model is done, unless you `wait`."""
        settings = self.workspace.settings()
        with self._lock:
            document = self._latest(number).draft.document
        estimation = self._estimation(number, document, settings, wait)
        with self._lock:
            opened = self._opened(number)
            estimation = estimation.suited_to(opened.draft.document)
            previous = opened.review
            review = _reviewed(opened, settings, estimation)
            if review.ranked is not None and (previous is None or previous.ranked is not review.ranked):
                self._note_progress(number, review)
        return review, estimation

    def submit(self, number: int, requests: Sequence[Request]) -> list[Edit]:
        """Apply the requests in one transaction, and return their edits once those are on disk.

        A request that was applied before returns the edit that it made then.
        """
        settings = self.workspace.settings()
        adviser = TaggerAdvice(Rounds(self.workspace).locate(settings.model))
        adviser.prepare(request.action for request in requests)
        with self._lock:
            opened = self._latest(number)
            draft = opened.draft
            needs_model = any(request.action is Action.ACCEPT_ALL for request in requests)
            estimation = self._estimation(number, draft.document, settings, needs_model)

            def proposals(confidence: float) -> list[Link]:
                return _reviewed(opened, settings, estimation).proposals_from(confidence)

            try:
                with self.workspace.log(number, write=True) as log:
                    _catch_up(draft, log)
                    before = draft.revision
                    for request in requests:
                        if request.id not in draft.by_id:
                            edit = to_edit(draft, request, proposals, adviser)
                            log.append(edit, draft.revision)
                            draft.apply(edit)
                    if draft.revision > before:
                        log.note_progress(_reviewed(opened, settings, estimation).progress, edited=True)
            except BaseException:
                # The draft in memory is now ahead of the disk.
                del self._open[number]
                raise
            return [draft.by_id[request.id] for request in requests]

    def reopen(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self.submit(number, [Request(uuid.uuid4().hex, Action.REOPEN)])

    def set_removed(self, numbers: Iterable[int], removed: bool) -> None:
        with self.workspace.shelf() as shelf:
            shelf.set_removed(numbers, removed)

    def read_during_as_inclusion(self, wanted: bool) -> None:
        self._read_anew(during_as_inclusion=wanted)

    def count_dates(self, wanted: bool) -> None:
        self._read_anew(dates=wanted)

    def _read_anew(self, **changed: bool) -> None:
        """Change a setting, and count each document's conflicts again."""
        self.workspace.change_settings(**changed)
        settings = self.workspace.settings()
        for listing in (*self.workspace.listings(), *self.workspace.listings(removed=True)):
            self._note_progress(listing.id, Review(load_draft(self.workspace, listing.id), settings))

    def _estimation(self, number: int, document: Document, settings: Settings, wait: bool) -> Estimation:
        model = Rounds(self.workspace).locate(settings.model)
        return self.estimates.get(
            number, document, model, wait=wait, during_as_inclusion=settings.during_as_inclusion
        )

    def _note_progress(self, number: int, review: Review) -> None:
        with self.workspace.log(number, write=True) as log:
            if not log.since(review.revision):
                log.note_progress(review.progress, edited=False)

    def _latest(self, number: int) -> _Open:
        with self._lock, self.workspace.log(number) as log:
            opened = self._opened(number)
            _catch_up(opened.draft, log)
            return opened

    def _opened(self, number: int) -> _Open:
        if number not in self._open:
            self._open[number] = _Open(load_draft(self.workspace, number))
            if len(self._open) > _OPEN_DOCUMENTS:
                self._open.popitem(last=False)
        self._open.move_to_end(number)
        return self._open[number]


def _catch_up(draft: Draft, log: Log) -> None:
    for edit in log.since(draft.revision):
        draft.apply(edit)


def _reviewed(opened: _Open, settings: Settings, estimation: Estimation) -> Review:
    known, estimation = opened.review, estimation.suited_to(opened.draft.document)
    is_current = known and (known.revision, known.settings) == (opened.draft.revision, settings)
    if known is None or not is_current or known.ranked is not estimation.ranked:
        known = opened.review = Review(
            opened.draft, settings, estimation.ranked, estimation.model, known, estimation.beliefs
        )
    return known
