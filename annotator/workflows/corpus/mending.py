"""Carrying out a planned change in many logs, and undoing it as one.

Each document has a transaction of its own, so that a large change never keeps other people from saving.
"""

from collections.abc import Callable, Sequence

from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.correction.requests import FinishAgain, Mend, Request
from annotator.editing import mending
from annotator.editing.edits import Edit, Effects
from annotator.timeml.wording import count, some_of
from annotator.workflows.corpus.planning import Plan
from annotator.workspace.corpus_index import LogName
from annotator.workspace.mends import MendRecord, Mends

_LISTED = 10
_CHANGED_SINCE, _NOT_YOURS, _REOPENED = (
    "Left as they were, because they were edited after the preview",
    "Left as they were, because you may no longer change them",
    "Not finished any more, because a dispute is open again",
)


class Mender:
    """A mender changes many documents for one visitor, through their own rights. A finished one stays finished."""

    def __init__(
        self,
        editor: Editor,
        visitor: str,
        submit: Callable[[int, str, Sequence[Request]], list[Edit]],
        may_change: Callable[[int, str], bool],
    ) -> None:
        self._workspace, self._records = editor.workspace, Mends(editor.workspace.database, visitor)
        self._submit, self._may_change = submit, may_change

    def latest(self) -> list[MendRecord]:
        return self._records.latest(_LISTED)

    def carry_out(self, plan: Plan) -> None:
        """Make the plan's changes. The record among the `latest` says what came of it."""
        self._records.begin(plan.id, plan.description, [step.version.log for step in plan.steps])
        changed, remarks = 0, _Remarks()
        for step in plan.steps:
            log, name = step.version.log, step.version.name
            if remark := self._edit(_edit_id(plan.id, log), log, step.revision, step.effects, step.finished):
                remarks.add(remark, name)
            changed += mending.size_of(step.effects) if remark in ("", _REOPENED) else 0
        self._records.end(plan.id, f"{count(changed, plan.noun)} changed.{remarks}")

    def undo(self, mend: str) -> None:
        """Take back each of a change's edits that is still in force. Whatever was changed again since is left."""
        restored, left, remarks = 0, 0, _Remarks()
        for log in self._records.logs(mend):
            draft, made = load_draft(self._workspace, *log), _edit_id(mend, log)
            in_force = [edit for edit in draft.done if edit.id == made or edit.id.startswith(f"{made}/")]
            if len(in_force) != 1:
                continue
            effects, kept = mending.take_back(draft, in_force[0])
            left += kept
            if size := mending.size_of(effects):
                undoing = f"{made}/undo-{draft.revision}"
                if remark := self._edit(undoing, log, draft.revision, effects, draft.finished):
                    remarks.add(remark, draft.document.name)
                restored += size if remark in ("", _REOPENED) else 0
        since = f" Left as they are, because they have been edited again: {left:,}." if left else ""
        self._records.end(
            mend, f"Undone: {count(restored, 'change')} taken back.{since}{remarks}", undone=True
        )

    def _edit(self, edit: str, log: LogName, revision: int, effects: Effects, finished: bool) -> str:
        """Make one edit, and return what there is to remark on that, if anything."""
        if not self._may_change(*log):
            return _NOT_YOURS
        requests: list[Request] = [Mend(id=edit, tab=edit, seen=revision, effects=effects)]
        requests += [FinishAgain(id=f"{edit}/finish", tab=edit, after=edit)] if finished else []
        made, *finishing = self._submit(*log, requests)
        return _CHANGED_SINCE if made.refusal else _REOPENED if finishing and finishing[0].refusal else ""


class _Remarks(dict[str, list[str]]):
    """This holds the names of the documents to which each remark applies."""

    def add(self, remark: str, name: str) -> None:
        self.setdefault(remark, []).append(name)

    def __str__(self) -> str:
        return "".join(f" {remark}: {some_of(names)}." for remark, names in self.items())


def _edit_id(mend: str, log: LogName) -> str:
    return f"{mend}-{log[0]}-{log[1]}"
