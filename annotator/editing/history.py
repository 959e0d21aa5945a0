"""Which of a log's edits are in force."""

from collections.abc import Iterable

from annotator.editing.disputes import Merge
from annotator.editing.edits import Action, Edit


class History:
    def __init__(self, edits: Iterable[Edit] = ()) -> None:
        self.log: list[Edit] = []
        self.by_id: dict[str, Edit] = {}
        self.done: list[Edit] = []
        """The edits in force, the next to be undone last."""
        self.undone: list[Edit] = []
        self.finished = False
        self.merge: Merge | None = None
        """In an adjudication, the latest that is in force."""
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
        if self._first_merge and edit.action in (Action.MERGE, Action.UNDO, Action.REDO):
            self.merge = next((done.merge for done in reversed(self.done) if done.merge), self._first_merge)
