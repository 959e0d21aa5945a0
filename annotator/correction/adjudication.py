"""Reading what an adjudication starts from: the annotators' finished work, and their comments."""

from dataclasses import dataclass
from functools import lru_cache

from annotator.correction.drafts import load_draft
from annotator.editing.span_merging import Work
from annotator.scoring.alignment import align, carrier
from annotator.timeml.document import Document
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.wording import mention_name
from annotator.workspace.assignments import Assignment, team_status
from annotator.workspace.store import Workspace


@dataclass(frozen=True, slots=True)
class Comment:
    """An annotator's comment, as an adjudication shows it."""

    owner: str
    pair: Pair | None
    """None if it is about the document, or about words that the adjudication does not tag."""
    text: str


def finished_works(workspace: Workspace, number: int, shared_text: str) -> list[Work]:
    """Everyone's version of a document, or nobody's if it is not ready to be merged."""
    status = team_status(workspace.database, number)
    drafts = {
        assignment.owner: load_draft(workspace, number, assignment.owner) for assignment in status.assignments
    }
    if not (status.is_ready and all(draft.finished for draft in drafts.values())):
        return []
    return [
        Work(owner, draft.document, draft.links, draft.basis, carrier(draft.document.text, shared_text))
        for owner, draft in drafts.items()
    ]


@lru_cache(maxsize=32)
def comments_of(workspace: Workspace, number: int, assignment: Assignment, merged: Document) -> list[Comment]:
    """Read an annotator's comments, in the adjudication's ids. Any edit changes `assignment`, and so the cache."""
    draft = load_draft(workspace, number, assignment.owner)
    ids, comments = align(merged, draft.document), []
    for pair, text in draft.comments.items():
        if pair is None:
            comments.append(Comment(assignment.owner, None, text))
        elif pair[0] in ids and pair[1] in ids:
            comments.append(Comment(assignment.owner, pair_of(ids[pair[0]], ids[pair[1]]), text))
        else:
            words = " and ".join(f"“{mention_name(draft.document, end)}”" for end in pair)
            comments.append(Comment(assignment.owner, None, f"(about {words}) {text}"))
    return comments
