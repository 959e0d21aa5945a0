"""Each document of a workspace as a lead sees it in a list, whether a team has it or not."""

from collections.abc import Collection
from dataclasses import dataclass

from annotator.workspace.assignments import Stage, TeamStatus, team_statuses
from annotator.workspace.records import ADJUDICATION, Listing, Progress
from annotator.workspace.store import Workspace


@dataclass(frozen=True, slots=True)
class Overview:
    """An overview joins a document's listing with the state of everyone's work on it."""

    listing: Listing
    status: TeamStatus

    @property
    def versions(self) -> list[Progress]:
        """These versions count: the adjudication, else each person's, else the workspace's own."""
        if self.status.adjudication:
            return [self.status.adjudication]
        return [assignment.progress for assignment in self.status.assignments] or [self.listing.progress]

    @property
    def finished(self) -> bool:
        return len(self.versions) == 1 and self.versions[0].finished

    def owner_to_open(self, lead_id: str) -> str | None:
        """Return the owner of the log that this lead most likely wants to open, or None for their own."""
        status = self.status
        if status.stage is Stage.UNASSIGNED or status.awaits(lead_id):
            return None
        if status.adjudication or status.is_ready:
            return ADJUDICATION
        return None if status.of(lead_id) else (status.begun or status.assignments)[0].owner

    def finishable_by(self, lead_id: str) -> Progress | None:
        """Return the unfinished version that a lead may finish: their own, an adjudication, or one that is nobody's."""
        status = self.status
        if own := status.of(lead_id) if status.awaits(lead_id) else None:
            return own.progress
        shared = status.adjudication or (None if status.assignments else self.listing.progress)
        return None if shared is None or shared.finished else shared

    def may_reopen(self, lead_id: str) -> bool:
        """Someone else's work is theirs to reopen."""
        reopenable = ADJUDICATION if self.status.adjudication else None
        return self.finished and self.owner_to_open(lead_id) == reopenable


def overviews(
    workspace: Workspace, *, search: str = "", removed: bool = False, among: Collection[int] | None = None
) -> list[Overview]:
    statuses = team_statuses(workspace.database, among)
    listings = workspace.listings(search=search, removed=removed, among=among)
    return [Overview(listing, statuses.get(listing.id, TeamStatus())) for listing in listings]
