"""Reading drafts back from a workspace. Old logs know some events by ids that the reader no longer gives them."""

from dataclasses import replace
from typing import TypeVar

from annotator.editing.disputes import LinkDispute, Merge, SpanDispute
from annotator.editing.draft import Draft
from annotator.editing.edits import Change, Edit, SpanChange
from annotator.formats.timeml.reader import read_document
from annotator.timeml.document import Document
from annotator.timeml.links import Link
from annotator.timeml.markables import Markable
from annotator.workspace.records import SOLE_ANNOTATOR
from annotator.workspace.store import Workspace

_Ends = TypeVar("_Ends", Link, LinkDispute)


def load_draft(workspace: Workspace, number: int, owner: str = SOLE_ANNOTATOR) -> Draft:
    name, content = workspace.source(number, owner)
    document = read_document(content, name)
    with workspace.log(number, owner=owner) as log:
        edits = log.since(0)
    return Draft(document, map(_Renamer(document).edit, edits) if document.former_ids else edits)


class _Renamer:
    """A renamer replaces each of a document's `former_ids` in an edit."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def edit(self, edit: Edit) -> Edit:
        return replace(
            edit,
            changes=tuple(map(self._change, edit.changes)),
            pair=edit.pair and (self._id(edit.pair[0]), self._id(edit.pair[1])),
            spans=tuple(map(self._span_change, edit.spans)),
            merge=edit.merge and self._merge(edit.merge),
        )

    def _id(self, key: str) -> str:
        return self._document.former_ids.get(key, key)

    def _ends(self, link: _Ends) -> _Ends:
        return replace(link, source=self._id(link.source), target=self._id(link.target))

    def _markable(self, key: str, markable: Markable) -> Markable:
        """An old edit lacks the attributes of the MAKEINSTANCE, which would otherwise count as removed."""
        if key not in self._document.former_ids:
            return markable
        instance = self._document.instances[self._id(key)]
        return replace(markable, attributes={**instance.attributes, **markable.attributes})

    def _change(self, change: Change) -> Change:
        return Change(change.key, *(link and self._ends(link) for link in (change.before, change.after)))

    def _span_change(self, change: SpanChange) -> SpanChange:
        versions = (span and self._markable(change.key, span) for span in (change.before, change.after))
        return SpanChange(self._id(change.key), *versions)

    def _merge(self, merge: Merge) -> Merge:
        return replace(
            merge, links=tuple(map(self._ends, merge.links)), spans=tuple(map(self._dispute, merge.spans))
        )

    def _dispute(self, dispute: SpanDispute) -> SpanDispute:
        sides = []
        for side in dispute.sides:
            spans = {self._id(key): self._markable(key, span) for key, span in side.markables.items()}
            sides.append(replace(side, markables=spans))
        return SpanDispute(tuple(sides))
