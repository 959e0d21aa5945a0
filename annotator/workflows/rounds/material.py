"""The corrected documents that a round has to work with."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import InputError
from annotator.relations.corrections import text_digest
from annotator.tagging.lessons import body_markables
from annotator.timeml.document import Document
from annotator.timeml.labels import UNLABELLED
from annotator.timeml.links import Link, Origin
from annotator.timeml.names import story_name
from annotator.timeml.sources import find_files, read_all
from annotator.workflows.correcting import load_draft
from annotator.workspace.store import Workspace


@dataclass(frozen=True, eq=False)
class Corrected:
    document: Document
    links: Mapping[str, Link]
    path: str | None = None
    """None for a document of the workspace."""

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
        origins = {each.origin for each in spans} - {Origin.PROPOSED}
        is_proposal = any(link.origin is Origin.PROPOSED for link in self.links.values())
        return bool(origins - {Origin.FILE} if is_proposal and self.path else origins)


@dataclass(frozen=True, slots=True)
class Material:
    documents: list[Corrected]
    errors: list[InputError]
    notes: list[str]
    """What was left out, and why."""


def gather(workspace: Workspace, paths: Sequence[Path]) -> Material:
    """The finished documents and the files given. A story that is there twice, by name and text, counts once."""
    kept: dict[tuple[str, str], Corrected] = {}
    errors, notes, blank = [], [], []
    for each in _found(workspace, paths):
        if isinstance(each, InputError):
            errors.append(each)
        elif not (each.has_answers or each.has_spans):
            blank.append(each.path or each.document.name)
        else:
            first = kept.setdefault((text_digest(each.document), story_name(each.document.name)), each)
            if first is not each:
                used = first.path or f"the workspace's {first.document.name}"
                notes.append(f"{each.path or each.document.name} is left out: {used} is the same story.")
    if blank:
        more = f" and {len(blank) - 3:,} more" if len(blank) > 3 else ""
        notes.append(
            f"Left out, for having no asserted link, rejection or reviewed span: {', '.join(blank[:3])}{more}."
        )
    return Material([kept[key] for key in sorted(kept)], errors, notes)


def _found(workspace: Workspace, paths: Sequence[Path]) -> Iterator[Corrected | InputError]:
    for listing in workspace.listings():
        if listing.progress.finished and (draft := load_draft(workspace, listing.id)).finished:
            yield Corrected(draft.document, draft.links)
    for found in read_all(find_files(paths)):
        yield found if isinstance(found, InputError) else Corrected(found[1], found[1].links, found[0].path)
