"""Adjudicating many documents at once, as far as that takes no judgement."""

from collections.abc import Iterator
from dataclasses import dataclass

from annotator.access import Access
from annotator.correction.requests import Finish, MergeWork, Prefer, Request
from annotator.editing.edits import Edit
from annotator.timeml.wording import count
from annotator.workspace.assignments import TeamStatus
from annotator.workspace.people import Person
from annotator.workspace.records import ADJUDICATION, Progress


@dataclass(frozen=True, slots=True)
class Adjudicated:
    """This reports how far one document could be adjudicated without a person."""

    name: str
    finished: bool
    followed: int
    """How many disputes were decided just now by following one person."""
    disputes: int
    conflicts: int
    """These disputes and conflicts are still open."""
    notes: tuple[str, ...]


def adjudicate_all(adjudicator: Access, follow: Person | None = None) -> Iterator[Adjudicated]:
    """Merge each ready document, and finish it if no dispute or conflict is left.

    An adjudication that is finished is never changed, and is reported only if it is out of date.
    """
    for listing, status in adjudicator.to_adjudicate():
        if status.is_adjudicated and status.is_stale:
            note = "the annotators' work has changed since it was adjudicated; merge it again in the app"
            yield Adjudicated(listing.name, False, 0, 0, 0, (note,))
        elif status.is_ready and not status.is_adjudicated:
            yield _adjudicate(adjudicator, listing.id, listing.name, status, follow)


def _adjudicate(
    adjudicator: Access, number: int, name: str, status: TeamStatus, follow: Person | None
) -> Adjudicated:
    notes = []

    def do(request: Request) -> Edit:
        (edit,) = adjudicator.submit(number, ADJUDICATION, [request])
        notes.extend([edit.note] if edit.note else [])
        return edit

    def progress() -> Progress:
        return adjudicator.permit(number, ADJUDICATION).status.adjudication or Progress(0, 0, None, 0, False)

    if status.adjudication is None or status.is_stale:
        merge = do(MergeWork()).merge
        if merge is None:
            return Adjudicated(name, False, 0, 0, 0, tuple(notes))
        if merge.reopened:
            notes.append(f"{count(merge.reopened, 'earlier decision')} reopened by merging again")
        if merge.left_out:
            notes.append(f"{count(merge.left_out, 'span')} with no place in the shared text left out")
    before = progress().open or 0
    if before and follow:
        if status.of(follow.id):
            do(Prefer(person=follow.id))
        else:
            notes.append(f"{follow.name} did not annotate it")
    left = progress()
    if not (left.open or left.conflicts):
        do(Finish())
        if unanswered := adjudicator.export(number, ADJUDICATION).answers.open:
            notes.append(f"{count(unanswered, 'listed pair')} with no answer")
    disputes = left.open or 0
    return Adjudicated(
        name, progress().finished, max(0, before - disputes), disputes, left.conflicts, tuple(notes)
    )
