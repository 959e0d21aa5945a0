"""Carrying out the requests that only an adjudication has, and holding it to its rules."""

from collections.abc import Callable, Sequence

from annotator.editing import deciding
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit, RefusedError
from annotator.editing.merging import merge
from annotator.editing.requests import Request
from annotator.editing.span_merging import Work
from annotator.scoring.carrying import carrier
from annotator.timeml.wording import count
from annotator.workflows.drafts import load_draft
from annotator.workflows.review import Review
from annotator.workspace.assignments import standing_of
from annotator.workspace.records import Settings
from annotator.workspace.store import Workspace

_UNSAID = (Action.ACCEPT_ALL, Action.CONFIRM_ALL, Action.SET_ASIDE, Action.BRING_BACK)


def finished_works(workspace: Workspace, number: int, shared_text: str) -> list[Work]:
    """Everyone's version of a document; nobody's unless there are several and all are finished."""
    people = [each.person for each in standing_of(workspace.database, number).assignments]
    drafts = {person: load_draft(workspace, number, person) for person in people}
    if len(drafts) < 2 or not all(each.finished for each in drafts.values()):
        return []
    return [
        Work(
            person,
            each.document,
            each.links,
            each.basis,
            carrier(each.document.text, shared_text),
            each.comments,
        )
        for person, each in drafts.items()
    ]


def adjudicate(
    draft: Draft, request: Request, works: Sequence[Work], settings: Settings, review: Callable[[], Review]
) -> Edit | None:
    """The edit for a request, or None if it is to be treated as in any other draft."""
    try:
        if request.action is Action.MERGE:
            return _merge(draft, request, works, settings)
        if request.action is Action.PREFER:
            marked, linked = deciding.prefer(draft, request.person, review().graph)
            return Edit(request.id, request.action, linked, tab=request.tab, spans=marked)
        if request.action in _UNSAID:
            raise RefusedError("In an adjudication, decide each dispute or say whose answers to take.")
        if request.action is Action.FINISH and (left := review().progress.open):
            raise RefusedError(f"Finishing needs a decision on {count(left, 'more dispute')}.")
    except RefusedError as refusal:
        return request.refused(str(refusal))
    return None


def _merge(draft: Draft, request: Request, works: Sequence[Work], settings: Settings) -> Edit:
    if not works:
        raise RefusedError("Merging needs the work of two people or more, and each must have finished.")
    if draft.merge and draft.merge.bases == {each.person: each.basis for each in works}:
        raise RefusedError("Nobody's work has changed since it was merged.")
    found, linked, marked = merge(
        draft, works, during_as_inclusion=settings.during_as_inclusion, dates=settings.dates
    )
    return Edit(request.id, request.action, linked, tab=request.tab, spans=marked, merge=found)
