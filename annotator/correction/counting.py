"""Counting a draft's progress for the lists of documents, with no model and no parser."""

from collections.abc import Collection
from contextlib import suppress

from annotator.correction.drafts import load_draft
from annotator.correction.review import Review
from annotator.editing.draft import Draft
from annotator.errors import InputError
from annotator.proposals.listing import list_pairs, needs_parse
from annotator.proposals.prediction import Prediction
from annotator.workspace.records import Settings
from annotator.workspace.store import Workspace


def quick_review(draft: Draft, settings: Settings) -> Review:
    """Review a draft without proposals. It has a sheet if the scheme's pairs can be listed without a parse."""
    policy = settings.scheme.pairs
    if policy.lists and not needs_parse(draft.document, policy):
        # Whoever opens a document that has too many pairs is told so.
        with suppress(InputError):
            return Review(draft, settings, Prediction(listed=list_pairs(draft.document, policy)))
    return Review(draft, settings)


def note_progress(workspace: Workspace, number: int, owner: str, review: Review) -> None:
    """Store a review's counts, unless its log has grown since."""
    with workspace.log(number, write=True, owner=owner) as log:
        if not log.since(review.revision):
            log.note_progress(review.progress, edited=False)


def recount(workspace: Workspace, among: Collection[int] | None = None) -> None:
    """Count every log's progress again, or only that of some documents."""
    settings = workspace.settings()
    for number, owner in workspace.logs():
        if among is None or number in among:
            review = quick_review(load_draft(workspace, number, owner), settings)
            note_progress(workspace, number, owner, review)
