"""What one visitor may do. The app reaches a workspace only through this, whichever screens it shows."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.correction.adjudication import Comment, comments_of
from annotator.correction.background import ModelRun
from annotator.correction.editor import Editor
from annotator.correction.requests import Finish, MergeWork, Reopen, Request
from annotator.correction.review import Review
from annotator.editing.edits import Edit
from annotator.errors import AccessError, OutputError
from annotator.rounds.overview import selectable_models
from annotator.timeml.pairs import Events
from annotator.timeml.scheme import Scheme
from annotator.workflows.changing_scheme import SchemeChange, change_scheme, preview_change
from annotator.workflows.corpus.mending import Mender
from annotator.workflows.corpus.release import Release, ReleaseOptions
from annotator.workflows.corpus.stored import StoredCorpus, Version
from annotator.workflows.exporting import Export, prepare_exports, try_exports
from annotator.workflows.guidelines import save_guidelines
from annotator.workflows.stored_tagging import insist_on_models, set_any_language
from annotator.workspace.assignments import Stage, TeamStatus, team_status, team_statuses
from annotator.workspace.overviews import Overview, overviews
from annotator.workspace.people import People, Person, Role
from annotator.workspace.records import ADJUDICATION, SOLE_ANNOTATOR, Listing
from annotator.workspace.selections import Selection, State, document_names, last_left
from annotator.workspace.standings import Standings
from annotator.workspace.store import Workspace

_NOT_YOURS = "This is not among your documents. Ask your lead if it should be."
_NOT_READY = "This document can be adjudicated once two people or more have all finished it."
_FINISH_FIRST = "Finish your own annotation of this document before you see anyone else's."


@dataclass(frozen=True, slots=True)
class Permit:
    """A permit lets a visitor read one log of one document, and says whether they may add to it."""

    listing: Listing
    owner: str
    """The id that names the log: a person's id, `SOLE_ANNOTATOR` or `ADJUDICATION`."""
    status: TeamStatus
    writable: bool

    @property
    def proposals(self) -> bool:
        assignment = self.status.of(self.owner)
        return self.writable and (assignment is None or assignment.proposals)


def admit(editor: Editor, cookie: str | None, *, local: bool) -> "Access":
    """`local` says that the app listens on this machine only, and that the visitor came through no proxy.

    Raises:
        AccessError: a sign-in is needed, and the cookie is missing, expired or revoked.
    """
    return Access(editor, People(editor.workspace.database).admit(cookie, local=local), local=local)


class Access:
    """These are one visitor's rights. They are read anew for each use, so a revoked link or new role counts at once."""

    def __init__(self, editor: Editor, person: Person | None, *, local: bool) -> None:
        """With no `person`, it is someone who works alone on their own machine."""
        self._editor, self._workspace = editor, editor.workspace
        self.person, self.local = person, local
        self.role = person.role if person else Role.LEAD
        self.id = person.id if person else SOLE_ANNOTATOR

    @property
    def outbox(self) -> str:
        """This names the requests that a browser holds, so that one person's are never sent as another's."""
        return f"{self._workspace.id}-{self.id}" if self.id else self._workspace.id

    @property
    def may_use_paths(self) -> bool:
        return self.local and self.role is Role.LEAD

    def as_lead(self) -> Editor:
        """Only a lead may use the whole workspace: imports, exports, settings, rounds, studies and the team."""
        if self.role is not Role.LEAD:
            raise AccessError("Only a lead can do this.")
        return self._editor

    def as_adjudicator(self) -> Workspace:
        """A lead or an adjudicator may read finished work, and the agreement on it."""
        if self.role is Role.ANNOTATOR:
            raise AccessError("Only a lead or an adjudicator can see other people's work.")
        return self._workspace

    def server_path(self, path: Path) -> Path:
        if not self.may_use_paths:
            raise AccessError(
                "The server's files cannot be used from here. Upload the file, or use the command line."
            )
        return path

    def people(self) -> list[Person]:
        """List the team in the order in which they joined. It is empty for someone who works alone."""
        return People(self.as_lead().workspace.database).all()

    def overviews(
        self, *, search: str = "", removed: bool = False, among: Collection[int] | None = None
    ) -> list[Overview]:
        return overviews(self.as_lead().workspace, search=search, removed=removed, among=among)

    def reopen(self, documents: Iterable[Overview]) -> None:
        for document in documents:
            self.submit(document.listing.id, document.owner_to_open(self.id), [Reopen()])

    def finish(self, documents: Iterable[Overview]) -> list[str]:
        """Finish the visitor's own work, or an adjudication. Return a sentence for each that stays unfinished."""
        notes = []
        for document in documents:
            (edit,) = self.submit(document.listing.id, document.owner_to_open(self.id), [Finish()])
            notes += [f"{document.listing.name}: {edit.note}"] if edit.refusal else []
        return notes

    def standings(self, search: str = "") -> Standings:
        return Standings(self.as_lead().workspace.database, search)

    def adjudications(self, search: str = "") -> Standings:
        """The documents that everyone has finished, and those whose adjudication has begun."""
        return Standings(self.as_adjudicator().database, search, to_adjudicate=True)

    def everything(self, search: str = "", *, removed: bool = False) -> Selection:
        return Selection(self.as_lead().workspace.database, search=search, removed=removed)

    def own(self, search: str = "") -> Selection:
        return Selection(self._workspace.database, search=search, owner=self.id)

    def assigned(
        self, search: str = "", state: State = State.ANY, part: slice | None = None
    ) -> list[Listing]:
        """The visitor's own documents, with their own progress."""
        return self._workspace.listings(owner=self.id, among=self.own(search).numbers(state, part))

    def last_left(self, *, or_unassigned: bool = False) -> Listing | None:
        or_unassigned = or_unassigned and self.role is Role.LEAD
        number = last_left(self._workspace.database, self.id, or_unassigned=or_unassigned)
        return None if number is None else self._workspace.listing(number)

    def to_adjudicate(
        self, search: str = "", stages: Collection[Stage] = tuple(Stage), part: slice | None = None
    ) -> list[tuple[Listing, TeamStatus]]:
        """List the `adjudications` that are at these stages."""
        found = overviews(self.as_adjudicator(), among=self.adjudications(search).numbers(stages, part))
        return [(row.listing, row.status) for row in found]

    def permit(self, number: int, owner: str | None = None) -> Permit:
        """The default log is the visitor's own. Nobody can change another person's, and only some can read it.

        Raises:
            AccessError: it does not exist, or is not theirs to see. An annotator is not told which.
        """
        listing, status = self._workspace.listing(number), team_status(self._workspace.database, number)
        is_lead = self.role is Role.LEAD
        if listing is None:
            raise AccessError("This workspace has no such document." if is_lead else _NOT_YOURS)
        if owner is None:
            owner = SOLE_ANNOTATOR if is_lead and not status.of(self.id) else self.id
        right = self._right(status, owner)
        if isinstance(right, str):
            raise AccessError(right)
        return Permit(listing, owner, status, writable=right)

    def _right(self, status: TeamStatus, owner: str) -> bool | str:
        """Return whether the visitor may add to a log that they may read, or else why they may not read it."""
        is_lead = self.role is Role.LEAD
        if owner == self.id and status.of(owner):
            return True
        # Once the first lead is assigned, the workspace's own log is an annotator's like any other.
        if owner == SOLE_ANNOTATOR and is_lead and not status.of(owner):
            return not status.assignments
        if self.role is Role.ANNOTATOR:
            return _NOT_YOURS
        if status.awaits(self.id):
            return _FINISH_FIRST
        if owner == ADJUDICATION:
            return bool(status.is_ready or status.adjudication) or _NOT_READY
        return False if status.of(owner) and (is_lead or status.is_ready) else _NOT_YOURS

    def corpus(self) -> StoredCorpus:
        """Return every version of every document that the visitor may read, for searching and counting."""
        database = self._workspace.database
        statuses, unassigned = team_statuses(database), TeamStatus()
        versions = [
            version
            for number, name in document_names(database)
            for version in self._versions(number, name, statuses.get(number, unassigned))
        ]
        return StoredCorpus(self._editor, versions)

    def _versions(self, number: int, name: str, status: TeamStatus) -> list[Version]:
        """Work that nobody has begun is the imported file, so it is listed only for its owner, or if it is all."""
        owners = [given.owner for given in status.assignments if given.edited_at or given.owner == self.id]
        owners += [ADJUDICATION] if status.adjudication else []
        final = self.id if self.role is Role.ANNOTATOR else status.final
        if final is not None and not (status.begun or status.adjudication):
            owners = owners or [final]
            final = owners[0]
        versions = []
        for owner in owners:
            if not isinstance(right := self._right(status, owner), str):
                given = status.of(owner)
                author = given.name if given and given.edited_at else ""
                is_blind = right and given is not None and not given.proposals
                versions.append(Version(number, name, owner, author, right, owner == final, is_blind))
        return versions

    def mender(self) -> Mender:
        return Mender(self._editor, self.id, self.submit, self._may_change)

    def _may_change(self, number: int, owner: str) -> bool:
        return self._right(team_status(self._workspace.database, number), owner) is True

    def review(self, number: int, owner: str | None = None) -> tuple[Permit, Review, ModelRun]:
        """Opening an adjudication for the first time merges the work.

        Raises:
            AccessError: as `permit` does, or the document has been removed.
        """
        permit = self.permit(number, owner)
        if permit.listing.removed:
            raise AccessError("This document has been removed. Your work on it is kept.")
        if permit.owner == ADJUDICATION and permit.status.adjudication is None:
            self.submit(number, permit.owner, [MergeWork()])
            permit = self.permit(number, owner)
        return permit, *self._editor.review(number, owner=permit.owner, proposals=permit.proposals)

    def submit(self, number: int, owner: str | None, requests: Sequence[Request]) -> list[Edit]:
        permit = self.permit(number, owner)
        if not permit.writable:
            raise AccessError("This is someone else's work, which you can read but not change.")
        author = self.id if permit.owner != self.id else None
        return self._editor.submit(
            number, requests, owner=permit.owner, proposals=permit.proposals, author=author
        )

    def export(
        self, number: int, owner: str | None = None, *, inferred: bool = False, reviewed_only: bool = False
    ) -> Export:
        """Whoever can see a version can download it."""
        owner = self.permit(number, owner).owner
        (export,) = prepare_exports(
            self._workspace, [number], inferred=inferred, reviewed_only=reviewed_only, owner=owner
        )
        return export

    def exports(
        self, numbers: Sequence[int], *, inferred: bool = False, reviewed_only: bool = False
    ) -> Iterator[Export | OutputError | AccessError]:
        """The version of each document that counts, unless it is others' work that this lead may not see yet."""
        workspace = self.as_lead().workspace
        known = team_statuses(workspace.database, numbers)
        exports = try_exports(workspace, numbers, inferred=inferred, reviewed_only=reviewed_only)
        for number, export in zip(numbers, exports, strict=True):
            status = known.get(number, TeamStatus())
            is_others = status.is_adjudicated or any(begun.owner != self.id for begun in status.begun)
            if isinstance(export, Export) and is_others and status.awaits(self.id):
                yield AccessError(f"{export.name}: {_FINISH_FIRST}")
            else:
                yield export

    def release(self, options: ReleaseOptions) -> tuple[Release, Iterator[int]]:
        """Return an empty release of what this lead may export, and the steps that fill it."""
        documents = document_names(self.as_lead().workspace.database)
        exports = self.exports([number for number, _ in documents], reviewed_only=options.reviewed_only)
        release = Release(self.corpus(), options)
        return release, release.gather(zip(documents, exports, strict=True))

    def next_unfinished(self, permit: Permit) -> int | None:
        """The next document of the same kind of work, going round to the start."""
        if permit.owner == ADJUDICATION:
            waiting = [listing for listing, status in self.to_adjudicate() if not status.is_adjudicated]
        elif permit.status.assignments or self.role is not Role.LEAD:
            waiting = self.assigned(state=State.UNFINISHED)
        else:
            unassigned = (row.listing for row in self.overviews() if not row.status.assignments)
            waiting = [listing for listing in unassigned if not listing.progress.finished]
        others = [listing for listing in waiting if listing.id != permit.listing.id]
        return min(others, key=lambda listing: listing.name < permit.listing.name).id if others else None

    def names(self, permit: Permit) -> dict[str, str]:
        """Return by id the names of the people whose work is in a log."""
        if permit.owner != ADJUDICATION:
            assignment = permit.status.of(permit.owner)
            return {permit.owner: assignment.name} if assignment else {}
        return {person.id: person.name for person in People(self._workspace.database).all()}

    def annotators_comments(self, permit: Permit, review: Review) -> list[Comment]:
        """Only an adjudication shows them. They are read as they stand, whether made before its merge or after."""
        assignments = permit.status.assignments if permit.owner == ADJUDICATION else ()
        return [
            comment
            for assignment in assignments
            if assignment.progress.comments
            for comment in comments_of(self._workspace, permit.listing.id, assignment, review.document)
        ]

    def has_documents(self) -> bool:
        """Removed documents count too, because the work on them is kept."""
        return any(self.everything(removed=removed).totals().documents for removed in (False, True))

    @property
    def lists_pairs(self) -> bool:
        """Whether the scheme lists its pairs, so that progress counts those."""
        return self._workspace.settings().base.pairs.lists

    def preview_scheme(self, scheme: Scheme) -> SchemeChange:
        return preview_change(self.as_lead().workspace, scheme)

    def change_scheme(self, scheme: Scheme) -> SchemeChange:
        return change_scheme(self.as_lead().workspace, scheme)

    def save_guidelines(self, text: str, replacing: str) -> None:
        save_guidelines(self.as_lead().workspace, text, replacing)

    def use_english_models(self, number: int, *, wanted: bool) -> str | None:
        """Only a lead decides this, for everyone who has the document. Return what the tagger did, if anything."""
        workspace = self.as_lead().workspace
        if wanted:
            return insist_on_models(workspace, number)
        set_any_language(workspace, number, wanted=False)
        return None

    def selectable_models(self) -> list[str]:
        return selectable_models(self._workspace) if self.role is Role.LEAD else []

    def retry_model(self) -> None:
        self._editor.predictor.forget_failures()

    def warm_up(self) -> None:
        settings = self._workspace.settings()
        if settings.model or any(
            rule.events is not Events.ALL for rule in settings.base.pairs.rules.values()
        ):
            self._editor.predictor.warm_up()
