"""Adjudicating many documents at once, as far as that takes no judgement."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass

from annotator.access import Access
from annotator.editing.edits import Action, Edit
from annotator.editing.requests import Request
from annotator.timeml.wording import count
from annotator.workspace.assignments import Standing
from annotator.workspace.people import Person
from annotator.workspace.records import ADJUDICATION, Progress


@dataclass(frozen=True, slots=True)
class Settled:
    name: str
    finished: bool
    followed: int
    """How many disputes were decided just now by following one person."""
    disputes: int
    conflicts: int
    """Both still open."""
    notes: tuple[str, ...]


def settle(adjudicator: Access, follow: Person | None = None) -> Iterator[Settled]:
    """Merge each ready document, and finish it if no dispute or conflict is left.

    An adjudication that is finished is never changed, and is reported only if it is out of date.
    """
    for listing, standing in adjudicator.to_adjudicate():
        if standing.is_adjudicated and standing.is_stale:
            note = "the annotators' work has changed since it was adjudicated; merge it again in the app"
            yield Settled(listing.name, False, 0, 0, 0, (note,))
        elif standing.is_ready and not standing.is_adjudicated:
            yield _settle(adjudicator, listing.id, listing.name, standing, follow)


def _settle(
    adjudicator: Access, number: int, name: str, standing: Standing, follow: Person | None
) -> Settled:
    notes = []

    def do(action: Action, person: str = "") -> Edit:
        (edit,) = adjudicator.submit(number, ADJUDICATION, [Request(uuid.uuid4().hex, action, person=person)])
        notes.extend([edit.note] if edit.note else [])
        return edit

    def progress() -> Progress:
        return adjudicator.seat(number, ADJUDICATION).standing.adjudication or Progress(0, 0, None, 0, False)

    if standing.adjudication is None or standing.is_stale:
        merge = do(Action.MERGE).merge
        if merge is None:
            return Settled(name, False, 0, 0, 0, tuple(notes))
        reopened = sum(link.reopened for link in merge.links) + sum(span.reopened for span in merge.spans)
        if reopened:
            notes.append(f"{count(reopened, 'earlier decision')} reopened by merging again")
        if merge.left_out:
            notes.append(f"{count(merge.left_out, 'span')} with no place in the shared text left out")
    before = progress().open or 0
    if before and follow:
        if standing.of(follow.id):
            do(Action.PREFER, follow.id)
        else:
            notes.append(f"{follow.name} did not annotate it")
    left = progress()
    if not (left.open or left.conflicts):
        do(Action.FINISH)
    disputes = left.open or 0
    return Settled(
        name, progress().finished, max(0, before - disputes), disputes, left.conflicts, tuple(notes)
    )
