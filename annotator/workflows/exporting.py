"""Writing a workspace's documents out: as TimeML, as one zip, or as a table of links."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypedDict, Unpack

from annotator.correction.drafts import load_draft
from annotator.editing.draft import Draft
from annotator.errors import OutputError
from annotator.files import as_unicode, write_atomically
from annotator.formats.timeml.finished import is_marked_finished, with_finished_mark
from annotator.formats.timeml.writer import is_visible_to_other_tools, write_document
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count
from annotator.workspace.assignments import TeamStatus, team_statuses
from annotator.workspace.records import ADJUDICATION, SOLE_ANNOTATOR
from annotator.workspace.store import Workspace

CSV_COLUMNS = (
    "document",
    "id",
    "source",
    "source_text",
    "relation",
    "target",
    "target_text",
    "origin",
    "model",
    "confidence",
    "in_conflict",
)


@dataclass(frozen=True, slots=True)
class Export:
    """An export is one owner's version of a document, ready to be written, with what it leaves out."""

    document: Document
    links: Mapping[str, Link]
    conflicts: int
    conflicting: frozenset[str]
    inferred: int
    """How many inferred links were added."""
    dropped: int
    """How many of the file's own inferred or proposed links were left out, as edits have outdated them."""
    withheld: int = 0
    """How many of the file's own inferred or proposed links were left out, as only reviewed ones were wanted."""
    finished: bool = False
    owner: str = SOLE_ANNOTATOR
    remark: str = ""
    """Which of a team's versions this is, and what to know about that."""

    @property
    def name(self) -> str:
        return self.document.name

    @property
    def hidden(self) -> int:
        """How many answers only tlinker will read."""
        in_comments = (link for link in self.links.values() if not is_visible_to_other_tools(link))
        return sum(link.by_person for link in in_comments)

    @property
    def unreviewed(self) -> int:
        return sum(not markable.reviewed for markable in self.document.markables.values())

    @property
    def tlinks(self) -> Counter[Origin]:
        """The number of TLINK elements of each origin. They are all that other tools will read as links."""
        return Counter(
            link.origin
            for link in self.links.values()
            if link.origin is Origin.FILE or is_visible_to_other_tools(link)
        )

    def timeml(self) -> bytes:
        content = write_document(self.document, self.links)
        if self.finished == is_marked_finished(self.document.markup):
            return content
        return with_finished_mark(content, self.name, finished=self.finished)

    def cautions(self) -> list[str]:
        """What the user should know before passing the file on."""
        proposed = self.tlinks[Origin.PROPOSED]
        notes = [
            (len(self.remark), self.remark),
            (self.conflicts, f"it still has {count(self.conflicts, 'conflict')}"),
            (proposed, f"it holds {count(proposed, 'proposed link')} that nobody has reviewed"),
            (self.withheld, f"{count(self.withheld, 'unreviewed link')} left out"),
            (self.unreviewed, f"{count(self.unreviewed, 'machine-made span')} still unreviewed"),
            (
                self.hidden,
                f"other tools will not see {count(self.hidden, 'answer')} that TimeML has no relType for",
            ),
            (
                self.dropped,
                f"{count(self.dropped, 'inferred or proposed link')} that your edits outdated left out",
            ),
        ]
        return [note for number, note in notes if number]


def tlinks_in_words(tlinks: Counter[Origin]) -> str:
    """Say how many TLINKs there are, and who stands behind them.

    >>> tlinks_in_words(Counter({Origin.FILE: 2, Origin.PROPOSED: 1}))
    '3 TLINKs: 2 as imported, 1 proposed and not reviewed'
    """
    kinds = {
        "as imported": tlinks[Origin.FILE],
        "chosen or accepted by a person": tlinks[Origin.PERSON] + tlinks[Origin.ACCEPTED],
        "accepted in bulk": tlinks[Origin.BULK],
        "inferred": tlinks[Origin.INFERRED],
        "proposed and not reviewed": tlinks[Origin.PROPOSED],
    }
    parts = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items() if number)
    return f"{count(tlinks.total(), 'TLINK')}: {parts}" if parts else "no TLINKs"


class UnadjudicatedError(OutputError):
    """Several people have a version of a document, and nobody has decided between them."""

    def __init__(self, name: str, status: TeamStatus) -> None:
        names = " and ".join(assignment.name for assignment in status.begun)
        if status.adjudication:
            problem = "its adjudication is unfinished. Finish it"
        else:
            problem = f"{names} each have a version, and it has not been adjudicated. Adjudicate it"
        super().__init__(f"{name}: {problem}, or export one person's work.")


class ExportOptions(TypedDict, total=False):
    """These options say which links an export holds. Both are off by default."""

    inferred: bool
    """Add the links that follow from the others."""
    reviewed_only: bool
    """Leave out the proposed and inferred links that came in an imported file."""


def prepare_exports(
    workspace: Workspace, numbers: Iterable[int], owner: str | None = None, **options: Unpack[ExportOptions]
) -> Iterator[Export]:
    """Do as `try_exports` does, but raise its errors."""
    for export in try_exports(workspace, numbers, owner, **options):
        if isinstance(export, UnadjudicatedError):
            raise export
        yield export


def try_exports(
    workspace: Workspace, numbers: Iterable[int], owner: str | None = None, **options: Unpack[ExportOptions]
) -> Iterator[Export | UnadjudicatedError]:
    """Yield one owner's version of each document: by default the adjudicated one, or else the only one."""
    numbers = list(numbers)
    settings, known = workspace.settings(), team_statuses(workspace.database, numbers)
    for number in numbers:
        status = known.get(number, TeamStatus())
        chosen = status.final if owner is None else owner
        if chosen is None:
            yield UnadjudicatedError(workspace.source(number)[0], status)
        else:
            export = _prepare(load_draft(workspace, number, chosen), settings.scheme, **options)
            yield replace(export, owner=chosen, remark=_remark(status, chosen, owner is None))


def _prepare(draft: Draft, scheme: Scheme, inferred: bool = False, reviewed_only: bool = False) -> Export:
    """Conflicts are counted as in the app. Inferred links rest on links alone, so that any reader can check them."""
    document = draft.document
    undated = cache(lambda: TemporalGraph(document, replace(scheme, dates=False), draft.links))
    is_edited = draft.links != document.links or document.as_read
    unasserted = {key for key, link in draft.links.items() if not link.asserted}
    withheld = unasserted if reviewed_only else set()
    outdated = set(undated().outdated() if is_edited and unasserted - withheld else ())
    left_out = withheld | outdated
    links = {key: link for key, link in draft.links.items() if key not in left_out}
    found = (undated().with_links(links) if left_out else undated()).inferred_links() if inferred else ()
    extra = {f"inferred {at}": link for at, link in enumerate(found)}
    own = {key for key, link in links.items() if link.by_person}
    graph = TemporalGraph(document, scheme, links, watch=own)
    return Export(
        document,
        links | extra,
        len(graph.conflicts),
        frozenset(graph.conflicting),
        len(extra),
        len(outdated),
        len(withheld),
        draft.finished,
    )


def _remark(status: TeamStatus, owner: str, is_default: bool) -> str:
    if owner == ADJUDICATION and not status.is_adjudicated:
        return "its adjudication is unfinished"
    if owner == ADJUDICATION and status.is_stale:
        return "the annotators' work has changed since it was adjudicated"
    if is_default and len(status.assignments) > 1 and (theirs := status.of(owner)) and theirs.edited_at:
        return f"this is the work of {theirs.name} alone, as nobody else has begun"
    if not is_default and owner != ADJUDICATION and status.assignments and not status.of(owner):
        return "this version is by someone who is not assigned to it"
    return ""


def export_to_folder(
    workspace: Workspace, folder: Path, owner: str | None = None, **options: Unpack[ExportOptions]
) -> Iterator[Export | OutputError]:
    """Write every document, or all of one person's, under `folder`, except over a file from which one was imported."""
    sources = workspace.locations()
    numbers = [listing.id for listing in workspace.listings(owner=owner or SOLE_ANNOTATOR)]
    for export in try_exports(workspace, numbers, owner, **options):
        if isinstance(export, UnadjudicatedError):
            yield export
            continue
        target = folder / export.name
        try:
            if as_unicode(target.resolve()) in sources and target.exists():
                raise OutputError(
                    f"{target}: this file was imported, so it is not overwritten. Choose another folder."
                )
            write_atomically(target, export.timeml())
        except OutputError as error:
            yield error
        else:
            yield export


def as_zip(exports: Iterable[Export]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for export in exports:
            archive.writestr(export.name, export.timeml())
    return buffer.getvalue()


def link_rows(export: Export) -> Iterator[Sequence[str]]:
    """A row of `CSV_COLUMNS` for each link and each other answer."""
    mentions = export.document.mentions
    for key, link in export.links.items():
        source, target = (mentions[end].text if end in mentions else "" for end in (link.source, link.target))
        confidence = "" if link.confidence is None else f"{link.confidence:.2f}"
        ends = link.source, source, link.relation, link.target, target
        conflicting = "yes" if key in export.conflicting else "no"
        yield export.name, link.id or "", *ends, link.origin, link.model or "", confidence, conflicting
