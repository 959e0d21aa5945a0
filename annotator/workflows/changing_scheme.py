"""Giving a workspace another scheme. No answer is rewritten or deleted, so changing back restores everything."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from annotator.correction.counting import note_progress, quick_review
from annotator.correction.drafts import load_draft
from annotator.errors import InputError
from annotator.timeml.scheme import Scheme
from annotator.workflows.scheme_effects import Effects
from annotator.workspace.assignments import TeamStatus, team_statuses
from annotator.workspace.records import SOLE_ANNOTATOR
from annotator.workspace.scheme_versions import Succession
from annotator.workspace.schemes import UnreadableSchemeError, scheme_of
from annotator.workspace.store import Workspace

_EARLIER = "The app keeps the earlier text under Scheme, in Documents."


@dataclass(frozen=True, slots=True)
class SchemeChange:
    """A scheme change describes a step from one scheme to another, whether it has been taken or not."""

    succession: Succession
    effects: Effects | None
    """It is None if the labels, the pairs and the attributes all stay as they are."""
    mends: bool = False
    """Whether the scheme that was stored could not be read."""

    @property
    def changes_anything(self) -> bool:
        return bool(self.effects) or self.succession.before.guidelines != self.succession.after.guidelines

    def lines(self) -> list[str]:
        """Say in plain sentences what happens to the existing work. There are none if nothing changes."""
        if not self.effects:
            return list(self._guideline_lines()) if self.changes_anything else []
        before, after = self.succession.before, self.succession.after
        details = [*self.effects.lines(), *self._table_lines(), *self._guideline_lines()]
        heading = (
            f"The scheme changes from “{before.name}” to “{after.name}”."
            if before.name != after.name
            else f"The scheme “{after.name}” changes."
        )
        if self.mends:
            heading = f"The stored scheme could not be read, and “{after.name}” takes its place."
        closing = (
            ["Nothing is deleted, and changing back restores everything."]
            if details and not self.mends
            else []
        )
        return [heading, *details, *closing]

    def _guideline_lines(self) -> Iterator[str]:
        before, supplied, after = self.succession.before, self.succession.supplied, self.succession.after
        present = (
            "The guidelines that were edited in the app" if before.has_edited_guidelines else "The guidelines"
        )
        if before.guidelines == after.guidelines:
            if after.guidelines and after.has_edited_guidelines:
                yield "The guidelines that were edited in the app are kept. Check that they still fit."
        elif not after.guidelines:
            yield f"{present} are put aside, because the new scheme has none. {_EARLIER}"
        else:
            is_resumed = after.guidelines != supplied.guidelines
            source = (
                f"those that “{after.name}” last had here" if is_resumed else "those in the scheme's file"
            )
            if before.guidelines:
                yield f"{present} are replaced by {source}. {_EARLIER}"
            else:
                yield f"The guidelines become {source}."

    def _table_lines(self) -> Iterator[str]:
        before, after = self.succession.before, self.succession.after
        imported = before.imported_pairs
        if imported and not self.succession.keeps_imported_pairs:
            yield (
                f"The pairs that imported tables list for {_stories(len(imported))} are put aside "
                f"until the scheme is “{before.name}” again."
            )
        if imported := after.imported_pairs:
            yield f"The pairs that imported tables list for {_stories(len(imported))} stay with the scheme."


def preview_change(workspace: Workspace, scheme: Scheme) -> SchemeChange:
    """Work out what `change_scheme` would do, and store nothing."""
    return _describe(workspace, workspace.plan_succession(scheme), _is_readable(workspace), store=False)


def change_scheme(workspace: Workspace, scheme: Scheme) -> SchemeChange:
    """Make this the workspace's scheme, and count each log's progress again.

    Guidelines that were edited in the app stay unless the scheme brings new ones, and so do imported pairs that
    suit it. The workspace keeps its own settings for DURING and dates, whatever the scheme's are.
    """
    was_readable = _is_readable(workspace)
    return _describe(workspace, workspace.adopt_scheme(scheme), was_readable, store=True)


def _is_readable(workspace: Workspace) -> bool:
    try:
        workspace.settings()
    except UnreadableSchemeError:
        return False
    return True


def _describe(
    workspace: Workspace, succession: Succession, was_readable: bool, *, store: bool
) -> SchemeChange:
    if was_readable and succession.after.asks_as(succession.before):
        return SchemeChange(succession, None)
    settings = workspace.settings(scheme_of(succession.after))
    try:
        old = workspace.settings(scheme_of(succession.before)).scheme
    except InputError:
        old = settings.scheme
    effects, statuses = Effects(old, settings.scheme), team_statuses(workspace.database)
    present = {listing.id for listing in workspace.listings()}
    for number, logs in groupby(sorted(workspace.logs()), key=itemgetter(0)):
        if not (store or number in present):
            continue
        reviews = {owner: quick_review(load_draft(workspace, number, owner), settings) for _, owner in logs}
        for owner, review in reviews.items() if store else ():
            note_progress(workspace, number, owner, review)
        status = statuses.get(number, TeamStatus())
        if status.assignments and not status.of(SOLE_ANNOTATOR):
            del reviews[SOLE_ANNOTATOR]
        if number in present:
            effects.add(reviews)
    return SchemeChange(succession, effects, mends=not was_readable)


def _stories(number: int) -> str:
    return "1 story" if number == 1 else f"{number:,} stories"
