"""A document's links after a log of edits."""

from collections.abc import Iterable

from annotator.editing.edits import Action, Edit
from annotator.editing.history import History
from annotator.timeml.document import Document
from annotator.timeml.links import Link, Pair, pair_of


class Draft(History):
    def __init__(self, document: Document, edits: Iterable[Edit] = ()) -> None:
        self.document = document
        self.links: dict[str, Link] = dict(document.links)
        super().__init__(edits)

    def apply(self, edit: Edit) -> None:
        super().apply(edit)
        for change in edit.changes:
            if change.after is None:
                self.links.pop(change.key, None)
            else:
                self.links[change.key] = change.after

    def links_on(self, pair: Pair) -> dict[str, Link]:
        """Every link between two mentions, whoever made it."""
        first, second = pair
        return {
            key: link
            for key, link in self.links.items()
            if (link.source == first and link.target == second)
            or (link.source == second and link.target == first)
        }

    def skipped(self) -> dict[Pair, int]:
        """The pairs put off for later, each with how recently."""
        skips = (edit.pair for edit in self.done if edit.action is Action.SKIP and edit.pair)
        return {pair_of(*pair): turn for turn, pair in enumerate(skips, 1)}
