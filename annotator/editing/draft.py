"""Replaying a log: which of its edits are in force, and the links and markables that they leave."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from annotator.editing.disputes import Merge
from annotator.editing.edits import Action, Edit
from annotator.timeml.document import Document
from annotator.timeml.links import Link, Origin, OtherLink, Pair, pair_of
from annotator.timeml.markables import Markable
from annotator.timeml.retagging import with_anchoring, with_markables
from annotator.timeml.subordination import other_links_as_read, with_other_links


class History:
    """A history follows undo and redo through a log, to know which edits are in force."""

    def __init__(self, edits: Iterable[Edit] = ()) -> None:
        self.log: list[Edit] = []
        self.by_id: dict[str, Edit] = {}
        self.done: list[Edit] = []
        """The edits in force, the next to be undone last."""
        self.undone: list[Edit] = []
        self.finished = False
        self.merge: Merge | None = None
        """In an adjudication, the latest merge that is in force, with all that has been settled since."""
        self._first_merge: Merge | None = None
        for edit in edits:
            self.apply(edit)

    @property
    def revision(self) -> int:
        return len(self.log)

    def apply(self, edit: Edit) -> None:
        self.log.append(edit)
        self.by_id[edit.id] = edit
        match edit.action:
            case Action.REFUSED | Action.COMMENT:
                return
            case Action.MERGE if self._first_merge is None:
                # An adjudication starts here, so this one cannot be undone.
                self._first_merge = edit.merge
                self.done.clear()
                self.undone.clear()
            case Action.UNDO:
                self.undone.append(self.done.pop())
            case Action.REDO:
                self.done.append(self.undone.pop())
            case Action.FINISH | Action.REOPEN:
                pass
            case _:
                self.done.append(edit)
                self.undone.clear()
        self.finished = edit.action is Action.FINISH
        if self._first_merge and (edit.settles or edit.action in (Action.MERGE, Action.UNDO, Action.REDO)):
            self.merge = self._latest_merge(self._first_merge)

    def _latest_merge(self, first: Merge) -> Merge:
        merge = next((edit.merge for edit in reversed(self.done) if edit.merge), first)
        since = takewhile(lambda edit: not edit.merge, reversed(self.done))
        settled = {subject for edit in since for subject in edit.settles}
        return replace(merge, settled=tuple(sorted({*merge.settled, *settled}))) if settled else merge


class Draft(History):
    """A draft is an imported document with a log of edits applied to it."""

    def __init__(self, document: Document, edits: Iterable[Edit] = ()) -> None:
        self._document = document
        self._is_stale = False
        self.markables: dict[str, Markable] = dict(document.markables)
        self.links: dict[str, Link] = dict(document.links)
        self.other_links: dict[str, OtherLink] = other_links_as_read(document)
        """The SLINKs and ALINKs. Those of a deleted event stay here, so that they come back with it."""
        self.anchoring = document.anchoring
        self.comments: dict[Pair | None, str] = {}
        """The comments by pair. The document's own comment is under None."""
        self.alterations = 0
        super().__init__(edits)

    @property
    def document(self) -> Document:
        """The document has the markables, SLINKs and ALINKs as they stand. If finished, all spans count as reviewed."""
        if self._is_stale:
            markables = {
                key: replace(span, origin=Origin.BULK) if self.finished and not span.reviewed else span
                for key, span in self.markables.items()
            }
            if markables != self._document.markables:
                self._document = with_markables(self._document, markables)
            self._document = with_anchoring(
                with_other_links(self._document, self.other_links), self.anchoring
            )
            self._is_stale = False
        return self._document

    def apply(self, edit: Edit) -> None:
        was_finished = self.finished
        super().apply(edit)
        self._is_stale |= bool(edit.spans or edit.others or edit.anchoring) or self.finished != was_finished
        self.alterations += bool(edit.changes or edit.spans or edit.others or edit.anchoring)
        if edit.anchoring:
            self.anchoring = edit.anchoring[1]
        if edit.action is Action.COMMENT:
            about = pair_of(*edit.pair) if edit.pair else None
            self.comments = {
                pair: text for pair, text in {**self.comments, about: edit.comment}.items() if text
            }
        for span in edit.spans:
            span.apply_to(self.markables)
        for change in edit.changes:
            change.apply_to(self.links)
        for other in edit.others:
            other.apply_to(self.other_links)

    @property
    def basis(self) -> str:
        """This value changes whenever the links or the markables do."""
        return str(self.alterations or "")

    @property
    def has_computed_times(self) -> bool:
        return any(span.computed for span in self.markables.values())

    def used_ids(self) -> Iterator[str]:
        """The ids that a new span must not get, as undo or a dispute's decision can bring their spans back."""
        for edit in self.log:
            spans = [(change.key, change.after) for change in edit.spans]
            spans += edit.merge.disputed_spans() if edit.merge else ()
            for key, span in spans:
                yield key
                yield span.attributes.get("eid", key) if span else key

    def links_on(self, pair: Pair) -> dict[str, Link]:
        """Every link between two mentions, whoever made it."""
        both_ways = pair, pair[::-1]
        return {key: link for key, link in self.links.items() if (link.source, link.target) in both_ways}

    def skipped(self) -> dict[Pair, int]:
        """The pairs put off for later, each with how recently. A merge asks everything afresh."""
        start = max((at for at, edit in enumerate(self.done) if edit.merge), default=0) if self.merge else 0
        skips = (edit.pair for edit in self.done[start:] if edit.action is Action.SKIP and edit.pair)
        return {pair_of(*pair): turn for turn, pair in enumerate(skips, 1)}
