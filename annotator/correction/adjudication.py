"""Carrying out the requests that only an adjudication has, and holding it to its rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from annotator.correction.drafts import load_draft
from annotator.correction.review import Review
from annotator.editing import deciding
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit, RefusedError
from annotator.editing.merging import merge
from annotator.editing.requests import Request
from annotator.editing.span_merging import Work
from annotator.scoring.alignment import align
from annotator.scoring.editions import carrier
from annotator.timeml.document import Document
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.wording import count, mention_name
from annotator.workspace.assignments import Assignment, team_status
from annotator.workspace.records import Settings
from annotator.workspace.store import Workspace

_UNSAID = (Action.ACCEPT_ALL, Action.CONFIRM_ALL, Action.SET_ASIDE, Action.BRING_BACK)


@dataclass(frozen=True, slots=True)
class Comment:
    person: str
    pair: Pair | None
    """None if it is about the document, or about words that the adjudication does not tag."""
    text: str


def finished_works(workspace: Workspace, number: int, shared_text: str) -> list[Work]:
    """Everyone's version of a document, or nobody's if it is not ready to be merged."""
    status = team_status(workspace.database, number)
    drafts = {given.owner: load_draft(workspace, number, given.owner) for given in status.assignments}
    if not (status.is_ready and all(draft.finished for draft in drafts.values())):
        return []
    return [
        Work(person, draft.document, draft.links, draft.basis, carrier(draft.document.text, shared_text))
        for person, draft in drafts.items()
    ]


@lru_cache(maxsize=32)
def comments_of(workspace: Workspace, number: int, work: Assignment, merged: Document) -> list[Comment]:
    """What an annotator says now, in the adjudication's ids. `work` differs after any edit, and so renews the cache."""
    draft = load_draft(workspace, number, work.owner)
    ids, comments = align(merged, draft.document), []
    for pair, text in draft.comments.items():
        if pair is None:
            comments.append(Comment(work.owner, None, text))
        elif pair[0] in ids and pair[1] in ids:
            comments.append(Comment(work.owner, pair_of(ids[pair[0]], ids[pair[1]]), text))
        else:
            words = " and ".join(f"“{mention_name(draft.document, end)}”" for end in pair)
            comments.append(Comment(work.owner, None, f"(about {words}) {text}"))
    return comments


def adjudicate(
    draft: Draft, request: Request, works: Sequence[Work], settings: Settings, review: Callable[[], Review]
) -> Edit | None:
    """The edit for a request, or None if it is to be treated as in any other draft."""
    try:
        _check_seen(draft, request)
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


def _check_seen(draft: Draft, request: Request) -> None:
    """Any edit can change what a bulk action does, and another merge can change a dispute's sides."""
    unseen = [] if request.seen is None else draft.log[request.seen :]
    foreign = {edit.action for edit in unseen if edit.tab != request.tab} - {Action.REFUSED, Action.COMMENT}
    if (request.action in (Action.MERGE, Action.PREFER) and foreign) or (
        request.action is Action.DECIDE_SPAN and foreign & {Action.MERGE, Action.UNDO, Action.REDO}
    ):
        raise RefusedError(
            "Another tab has edited this adjudication. It is now up to date; try again if you meant to."
        )


def _merge(draft: Draft, request: Request, works: Sequence[Work], settings: Settings) -> Edit:
    if not works and draft.merge:
        raise RefusedError("Merging again must wait until everyone who has this document has finished it.")
    if not works:
        raise RefusedError("Merging needs the work of two people or more, and each must have finished.")
    if draft.merge and draft.merge.bases == {work.owner: work.basis for work in works}:
        raise RefusedError("Nobody's work has changed since it was merged.")
    found, linked, marked = merge(draft, works, settings.scheme)
    return Edit(request.id, request.action, linked, tab=request.tab, spans=marked, merge=found)
