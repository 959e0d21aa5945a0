"""What one visitor may do. The app reaches a workspace only through this, whichever screens it shows."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.correction.adjudication import Comment, comments_of
from annotator.correction.background import Estimation
from annotator.correction.editor import Editor
from annotator.correction.review import Review
from annotator.editing.edits import Action, Edit
from annotator.editing.requests import Request
from annotator.errors import AccessError
from annotator.rounds.overview import selectable_models
from annotator.workflows.exporting import Export, UnadjudicatedError, prepare_exports, try_exports
from annotator.workspace.assignments import Standing, standing_of, standings
from annotator.workspace.people import People, Person, Role
from annotator.workspace.records import ADJUDICATION, SOLE_ANNOTATOR, Listing
from annotator.workspace.selections import Selection, State, last_left
from annotator.workspace.store import Workspace

SIGNED_OUT = "You are not signed in. Open your personal link, or ask your lead for a new one."
_NOT_YOURS = "This is not among your documents. Ask your lead if it should be."
_FINISH_FIRST = "Finish your own annotation of this document before you see anyone else's."


@dataclass(frozen=True, slots=True)
class Seat:
    """One log of one document, as a visitor may use it."""

    listing: Listing
    log: str
    """A person's id, or `ADJUDICATION`."""
    standing: Standing
    writable: bool

    @property
    def proposals(self) -> bool:
        assignment = self.standing.of(self.log)
        return self.writable and (assignment is None or assignment.proposals)


def admit(editor: Editor, cookie: str | None, *, local: bool) -> "Access":
    """`local` says that the app listens on this machine only, and that the visitor came through no proxy.

    Raises:
        AccessError: a sign-in is needed, and the cookie is missing, expired or revoked.
    """
    people = People(editor.workspace.database)
    if cookie and (person := people.signed_in(cookie)):
        return Access(editor, person, local=local)
    if local and not people.demand_sign_in():
        return Access(editor, None, local=True)
    raise AccessError(SIGNED_OUT)


class Access:
    """Holds for one request. It is made anew for the next, so a revoked link or a new role counts at once."""

    def __init__(self, editor: Editor, person: Person | None, *, local: bool) -> None:
        """With no `person`, it is someone who works alone on their own machine."""
        self._editor, self._workspace = editor, editor.workspace
        self.person, self.local = person, local
        self.role = person.role if person else Role.LEAD
        self.id = person.id if person else SOLE_ANNOTATOR

    @property
    def outbox(self) -> str:
        """Names the edits that a browser holds, so that one person's are never sent as another's."""
        return f"{self._workspace.id}-{self.id}" if self.id else self._workspace.id

    @property
    def may_use_paths(self) -> bool:
        return self.local and self.role is Role.LEAD

    def as_lead(self) -> Editor:
        """The whole workspace: importing, exporting, settings, rounds, studies and the team."""
        if self.role is not Role.LEAD:
            raise AccessError("Only a lead can do this.")
        return self._editor

    def as_adjudicator(self) -> Workspace:
        """For reading finished work, and the agreement on it."""
        if self.role is Role.ANNOTATOR:
            raise AccessError("Only a lead or an adjudicator can see other people's work.")
        return self._workspace

    def server_path(self, path: Path) -> Path:
        if not self.may_use_paths:
            raise AccessError(
                "The server's files cannot be used from here. Upload the file, or use the command line."
            )
        return path

    def everything(self, search: str = "", *, removed: bool = False) -> Selection:
        return Selection(self.as_lead().workspace.database, search=search, removed=removed)

    def own(self, search: str = "") -> Selection:
        return Selection(self._workspace.database, search=search, holder=self.id)

    def assigned(
        self, search: str = "", state: State = State.ANY, part: slice | None = None
    ) -> list[Listing]:
        """The visitor's own documents, with their own progress."""
        return self._workspace.listings(person=self.id, among=self.own(search).numbers(state, part))

    def last_left(self, *, or_unassigned: bool = False) -> Listing | None:
        or_unassigned = or_unassigned and self.role is Role.LEAD
        number = last_left(self._workspace.database, self.id, or_unassigned=or_unassigned)
        return None if number is None else self._workspace.listing(number)

    def to_adjudicate(self, search: str = "") -> list[tuple[Listing, Standing]]:
        """The documents that everyone has finished, and those whose adjudication has begun."""
        known = standings(self.as_adjudicator().database)
        found = ((each, known.get(each.id, Standing())) for each in self._workspace.listings(search=search))
        return [(listing, each) for listing, each in found if each.is_ready or each.adjudication]

    def seat(self, number: int, log: str | None = None) -> Seat:
        """By default the visitor's own work. Nobody can change another's, and only some can read it.

        Raises:
            AccessError: it does not exist, or is not theirs to see. An annotator is not told which.
        """
        listing, standing = self._workspace.listing(number), standing_of(self._workspace.database, number)
        is_lead = self.role is Role.LEAD
        if listing is None:
            raise AccessError("This workspace has no such document." if is_lead else _NOT_YOURS)
        if log is None:
            log = SOLE_ANNOTATOR if is_lead and not standing.of(self.id) else self.id
        if log == self.id and standing.of(log):
            return Seat(listing, log, standing, writable=True)
        # Once the first lead is assigned, the workspace's own log is an annotator's like any other.
        if log == SOLE_ANNOTATOR and is_lead and not standing.of(log):
            return Seat(listing, log, standing, writable=not standing.assignments)
        if self.role is Role.ANNOTATOR:
            raise AccessError(_NOT_YOURS)
        if standing.awaits(self.id):
            raise AccessError(_FINISH_FIRST)
        if log == ADJUDICATION:
            if not (standing.is_ready or standing.adjudication):
                raise AccessError(
                    "This document can be adjudicated once two people or more have all finished it."
                )
            return Seat(listing, log, standing, writable=True)
        if standing.of(log) and (is_lead or standing.is_ready):
            return Seat(listing, log, standing, writable=False)
        raise AccessError(_NOT_YOURS)

    def review(self, number: int, log: str | None = None) -> tuple[Seat, Review, Estimation]:
        """Opening an adjudication for the first time merges the work.

        Raises:
            AccessError: as `seat` does, or the document has been removed.
        """
        seat = self.seat(number, log)
        if seat.listing.removed:
            raise AccessError("This document has been removed. Your work on it is kept.")
        if seat.log == ADJUDICATION and seat.standing.adjudication is None:
            self.submit(number, seat.log, [Request(uuid.uuid4().hex, Action.MERGE)])
            seat = self.seat(number, log)
        return seat, *self._editor.review(number, person=seat.log, proposals=seat.proposals)

    def submit(self, number: int, log: str | None, requests: Sequence[Request]) -> list[Edit]:
        seat = self.seat(number, log)
        if not seat.writable:
            raise AccessError("This is someone else's work, which you can read but not change.")
        author = self.id if seat.log != self.id else None
        return self._editor.submit(number, requests, person=seat.log, proposals=seat.proposals, author=author)

    def export(
        self, number: int, log: str | None = None, *, inferred: bool = False, reviewed_only: bool = False
    ) -> Export:
        """Whoever can see a version can download it."""
        (export,) = prepare_exports(
            self._workspace,
            [number],
            inferred=inferred,
            reviewed_only=reviewed_only,
            person=self.seat(number, log).log,
        )
        return export

    def exports(
        self, numbers: Sequence[int], *, inferred: bool = False, reviewed_only: bool = False
    ) -> Iterator[Export | UnadjudicatedError | AccessError]:
        """The version of each document that counts, unless it is others' work that this lead may not see yet."""
        workspace = self.as_lead().workspace
        known = standings(workspace.database, numbers)
        exports = try_exports(workspace, numbers, inferred=inferred, reviewed_only=reviewed_only)
        for number, each in zip(numbers, exports, strict=True):
            standing = known.get(number, Standing())
            is_others = standing.is_adjudicated or any(one.person != self.id for one in standing.begun)
            if isinstance(each, Export) and is_others and standing.awaits(self.id):
                yield AccessError(f"{each.name}: {_FINISH_FIRST}")
            else:
                yield each

    def next_unfinished(self, seat: Seat) -> int | None:
        """The next document of the same kind of work, going round to the start."""
        if seat.log == ADJUDICATION:
            waiting = [listing for listing, standing in self.to_adjudicate() if not standing.is_adjudicated]
        elif seat.standing.assignments or self.role is not Role.LEAD:
            waiting = self.assigned(state=State.UNFINISHED)
        else:
            given = {
                number for number, each in standings(self._workspace.database).items() if each.assignments
            }
            waiting = [
                each
                for each in self._workspace.listings()
                if not (each.progress.finished or each.id in given)
            ]
        others = [each for each in waiting if each.id != seat.listing.id]
        return min(others, key=lambda each: each.name < seat.listing.name).id if others else None

    def names(self, seat: Seat) -> dict[str, str]:
        """By id, the people whose work a seat shows."""
        if seat.log != ADJUDICATION:
            return {each.person: each.name for each in seat.standing.assignments if each.person == seat.log}
        return {each.id: each.name for each in People(self._workspace.database).all()}

    def annotators_comments(self, seat: Seat, review: Review) -> list[Comment]:
        """Only an adjudication shows them. They are read as they stand, whether made before its merge or after."""
        works = seat.standing.assignments if seat.log == ADJUDICATION else ()
        return [
            comment
            for work in works
            if work.progress.comments
            for comment in comments_of(self._workspace, seat.listing.id, work, review.document)
        ]

    def selectable_models(self) -> list[str]:
        return selectable_models(self._workspace) if self.role is Role.LEAD else []

    def retry_model(self) -> None:
        self._editor.estimates.forget_failures()

    def warm_up(self) -> None:
        if self._workspace.settings().model:
            self._editor.estimates.warm_up()
