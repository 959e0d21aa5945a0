"""Tagging a document that a workspace already has, and insisting on the English models for it."""

import uuid

from annotator.correction.counting import quick_review
from annotator.correction.drafts import load_draft
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit, SpanChange
from annotator.errors import InputError
from annotator.formats.timeml.plain import is_untagged
from annotator.timeml.document import Document
from annotator.timeml.wording import count
from annotator.workflows.tagging import confined_to, tag_document
from annotator.workspace.assignments import team_status
from annotator.workspace.records import Settings
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Log, Workspace

LEFT_ALONE = "It is finished or assigned to someone, so the tagger added nothing to it."


def insist_on_models(workspace: Workspace, number: int) -> str | None:
    """Use the English models on a document from now on, and tag it if it has no events and no times.

    Returns:
        A sentence on what the tagger did, if the document was untagged.

    Raises:
        InputError: it is too long, or was edited meanwhile. Nothing is then changed.
        ModelError: the model or the spaCy pipeline is missing or damaged. Nothing is then changed.
    """
    draft, note = load_draft(workspace, number), None
    if is_untagged(draft.document) and not may_add_spans(workspace, number, draft):
        note = LEFT_ALONE
    elif is_untagged(draft.document):
        with confined_to(draft.document.name):
            tagged, _ = tag_document(draft.document, Rounds(workspace).locate(workspace.settings().model))
        note = added_note(add_spans(workspace, number, draft, tagged))
    set_any_language(workspace, number, wanted=True)
    return note


def set_any_language(workspace: Workspace, number: int, *, wanted: bool) -> None:
    """Say whether the English models are used on a document whatever its language. No span or link changes."""
    with workspace.documents() as store:
        store.set_any_language(number, wanted)


def may_add_spans(workspace: Workspace, number: int, draft: Draft) -> bool:
    return not (draft.finished or team_status(workspace.database, number).assignments)


def add_spans(workspace: Workspace, number: int, draft: Draft, tagged: Document) -> int:
    """Add the spans that the draft lacks as one edit, so that it can be undone. Return how many there were."""
    added = [key for key in tagged.markables if key not in draft.markables]
    if added:
        spans = tuple(SpanChange(key, None, tagged.markables[key]) for key in added)
        settings = workspace.settings()
        with workspace.log(number, write=True) as log:
            if log.since(draft.revision):
                raise InputError(tagged.name, "it was edited while it was being tagged. Try again.")
            append_edit(log, draft, Edit(uuid.uuid4().hex, Action.ADD_SPAN, spans=spans), settings)
            log.note_spans(draft.document)
    return len(added)


def added_note(spans: int) -> str:
    return f"The tagger added {count(spans, 'span')} to it."


def append_edit(log: Log, draft: Draft, edit: Edit, settings: Settings) -> None:
    log.append(edit, draft.revision)
    draft.apply(edit)
    log.note_progress(quick_review(draft, settings).progress, edited=True)
