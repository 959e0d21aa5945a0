"""Which documents to correct next: those of which the model is least sure."""

from dataclasses import dataclass
from functools import partial

from annotator.correction.background import run_model
from annotator.correction.counting import note_progress
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor, link_model_for
from annotator.correction.review import Review
from annotator.errors import ModelError, TlinkerError
from annotator.proposals.doubts import document_doubt, expected_mistakes
from annotator.workspace.doubts import DocumentDoubt, count_read, most_doubted, note_doubt, unread
from annotator.workspace.records import SOLE_ANNOTATOR, Settings

_SUGGESTED = 3
_BATCH = 30


@dataclass(frozen=True, slots=True)
class Suggestions:
    best: list[DocumentDoubt]
    """The most doubtful come first."""
    read: int
    unfinished: int
    pending: bool
    """Whether the model is still reading."""


class Suggester:
    """A suggester has the model read a batch of unfinished documents each time that it is asked for suggestions.

    So the work stops soon after nobody is looking at them, and does not slow down anyone's correcting.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._failed: set[tuple[Settings, int]] = set()

    def suggestions(self) -> Suggestions:
        workspace = self._editor.workspace
        settings = workspace.settings()
        if not (model := settings.model):
            return Suggestions([], 0, 0, pending=False)
        read, unfinished = count_read(workspace, model)
        failed = {number for failing, number in self._failed.copy() if failing == settings}
        waiting = [
            number for number in unread(workspace, model, _BATCH + len(failed)) if number not in failed
        ]
        # Failing on one document after another means that the model or spaCy is missing.
        pending = bool(waiting) and len(failed) <= read
        if pending:
            self._editor.predictor.when_idle(
                partial(self._try, settings, number) for number in waiting[:_BATCH]
            )
        return Suggestions(
            most_doubted(workspace, model, document_doubt, _SUGGESTED), read, unfinished, pending
        )

    def _try(self, settings: Settings, number: int) -> None:
        workspace = self._editor.workspace
        try:
            review = self._read(settings, number)
            proposals = review.open_proposals
            # A change of scheme clears the doubts, and this one may belong to the scheme before.
            if workspace.settings() == settings:
                if review.sheet:
                    note_progress(workspace, number, SOLE_ANNOTATOR, review)
                doubt = DocumentDoubt(number, len(proposals), expected_mistakes(proposals))
                note_doubt(workspace, settings.model, doubt)
        except TlinkerError:
            # Whoever opens the document is told why.
            self._failed.add((settings, number))

    def _read(self, settings: Settings, number: int) -> Review:
        workspace = self._editor.workspace
        draft = load_draft(workspace, number)
        model = link_model_for(workspace, number, draft.document, settings)
        run = run_model(draft.document, model, settings.scheme)
        if run.problem:
            raise ModelError(run.problem)
        return Review(draft, settings, run.prediction)
