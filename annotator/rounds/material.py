"""The corrected documents that a round has to work with."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.correction.drafts import load_draft
from annotator.errors import InputError
from annotator.formats.names import story_name
from annotator.formats.sources import find_tallied, read_all
from annotator.formats.standoff.naming import Naming
from annotator.formats.standoff.report import Tally
from annotator.relations.corrections import text_digest
from annotator.tagging.lessons import body_markables
from annotator.timeml.document import Document
from annotator.timeml.labels import UNLABELLED
from annotator.timeml.links import Link, Origin
from annotator.timeml.wording import some_of
from annotator.workspace.assignments import TeamStatus, team_statuses
from annotator.workspace.store import Workspace


@dataclass(frozen=True, eq=False)
class Corrected:
    """A document with the links that people left in it."""

    document: Document
    links: Mapping[str, Link]
    path: str | None = None
    """This is None for a document of the workspace."""

    @property
    def has_answers(self) -> bool:
        return any(
            link.asserted and link.relation != UNLABELLED and self.document.is_sound(link)
            for link in self.links.values()
        )

    @property
    def has_spans(self) -> bool:
        """A file's own spans do not count if all that has been added to them is unreviewed."""
        spans = body_markables(self.document)
        origins = {span.origin for span in spans} - {Origin.PROPOSED}
        is_proposal = any(link.origin is Origin.PROPOSED for link in self.links.values())
        return bool(origins - {Origin.FILE} if is_proposal and self.path else origins)


@dataclass(frozen=True, slots=True)
class Material:
    """The material is the documents that a round learns from, with those that could not be read."""

    documents: list[Corrected]
    errors: list[InputError]
    notes: list[str]
    """These say what was left out, and why."""


def gather(workspace: Workspace, paths: Sequence[Path], names: Mapping[str, str] | None = None) -> Material:
    """The finished documents and the files given. A story that is there twice, by name and text, counts once.

    `names` maps the names in other tools' files to ours.
    """
    conversions = Tally(Naming(workspace.settings().scheme, names or {}))
    kept: dict[tuple[str, str], Corrected] = {}
    errors, notes, blank = [], [], []
    logs, disputed = _finished_logs(workspace)
    if disputed:
        notes.append(f"Left out, for having several versions and no adjudication: {some_of(disputed)}.")
    for found in _found(workspace, logs, paths, conversions):
        if isinstance(found, InputError):
            errors.append(found)
        elif not (found.has_answers or found.has_spans):
            blank.append(found.path or found.document.name)
        else:
            first = kept.setdefault((text_digest(found.document), story_name(found.document.name)), found)
            if first is not found:
                used = first.path or f"the workspace's {first.document.name}"
                notes.append(f"{found.path or found.document.name} is left out: {used} is the same story.")
    if blank:
        notes.append(f"Left out, for having no asserted link, rejection or reviewed span: {some_of(blank)}.")
    return Material([kept[key] for key in sorted(kept)], errors, [*conversions.lines(), *notes])


def finished_documents(workspace: Workspace) -> int:
    """Count the documents that a round would start from."""
    return len(_finished_logs(workspace)[0])


def _finished_logs(workspace: Workspace) -> tuple[dict[int, str], list[str]]:
    """The log to learn from for each finished document, and the names of those that await adjudication."""
    logs, disputed, known = {}, [], team_statuses(workspace.database)
    for listing in workspace.listings():
        status = known.get(listing.id, TeamStatus())
        if status.final is None:
            if any(assignment.progress.finished for assignment in status.assignments):
                disputed.append(listing.name)
        elif status.is_adjudicated or (status.of(status.final) or listing).progress.finished:
            logs[listing.id] = status.final
    return logs, disputed


def _found(
    workspace: Workspace, logs: Mapping[int, str], paths: Sequence[Path], conversions: Tally
) -> Iterator[Corrected | InputError]:
    for number, log in logs.items():
        if (draft := load_draft(workspace, number, log)).finished:
            yield Corrected(draft.document, draft.links)
    for found in read_all(find_tallied(paths, conversions), conversions.naming.scheme):
        yield found if isinstance(found, InputError) else Corrected(found[1], found[1].links, found[0].path)
