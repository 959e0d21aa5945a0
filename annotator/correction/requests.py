"""What a person can ask of a draft. Each action has one type, which holds its fields and makes its edit.

The requests about a whole document are here. Importing this module registers those about links, spans and the
chronology too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotator.correction import arranging, link_requests, span_requests
from annotator.correction.request import (
    OUT_OF_DATE,
    REQUEST_TYPES,
    AboutAdjudication,
    AboutDocument,
    AboutPair,
    AboutSpan,
    Context,
    Request,
    request_for,
)
from annotator.editing import deciding, details
from annotator.editing.disputes import Topic
from annotator.editing.edits import Action, Edit, Effects, Refusal, RefusedError
from annotator.editing.merging import merge, merged_anchoring
from annotator.timeml.links import Pair
from annotator.timeml.wording import count

__all__ = [
    "REQUEST_TYPES",
    "Context",
    "Finish",
    "FinishAgain",
    "Mend",
    "MergeWork",
    "Prefer",
    "Reopen",
    "Request",
    "arranging",
    "link_requests",
    "span_requests",
]

MOST_COMMENT_CHARACTERS = 5000


@request_for(Action.COMMENT)
class SetComment(Request):
    comment: str
    about: Pair | None = None
    """Without a pair, the comment is about the document."""

    def _carry_out(self, context: Context) -> Edit:
        return replace(self._edit(), pair=self.about, comment=self.comment.strip()[:MOST_COMMENT_CHARACTERS])


@request_for(Action.MERGE)
class MergeWork(AboutAdjudication):
    def _carry_out(self, context: Context) -> Edit:
        earlier, works = context.draft.merge, context.works
        if not works and earlier:
            message = "Merging again must wait until everyone who has this document has finished it."
            raise RefusedError(Refusal.UNFINISHED, message)
        if not works:
            message = "Merging needs the work of two people or more, and each must have finished."
            raise RefusedError(Refusal.UNFINISHED, message)
        if earlier and earlier.bases == {work.owner: work.basis for work in works}:
            raise RefusedError(Refusal.NOTHING_TO_DO, "Nobody's work has changed since it was merged.")
        merged, effects = merge(context.draft, works, context.scheme)
        old, new = context.draft.anchoring, merged_anchoring(context.draft, works)
        return replace(self._edit(*effects), merge=merged, anchoring=None if new is old else (old, new))


@dataclass(frozen=True, kw_only=True)
class _TakeSide(Request):
    choice: int
    """The position of the chosen side among those of the dispute."""

    def _check_before(self, context: Context, unseen: Sequence[Edit]) -> None:
        # Another merge can change a dispute's sides, and so can undoing or redoing one.
        if context.adjudicating and {edit.action for edit in unseen} & {
            Action.MERGE,
            Action.UNDO,
            Action.REDO,
        }:
            raise RefusedError(Refusal.OUT_OF_DATE, OUT_OF_DATE.format("adjudication"))


@request_for(Action.DECIDE_SPAN)
class DecideSpan(_TakeSide, AboutSpan):
    def _carry_out(self, context: Context) -> Edit:
        return self._edit(*deciding.decide_span(context.draft, self.span, self.choice))


@request_for(Action.DECIDE_DETAIL)
class DecideDetail(_TakeSide, AboutPair):
    topic: Topic = Topic.OTHER_LINKS

    def _carry_out(self, context: Context) -> Edit:
        subject, graph = self.topic.on((self.source, self.target)), context.review().graph
        return self._edit(*details.decide_detail(context.draft, graph, subject, self.choice))


@request_for(Action.PREFER)
class Prefer(AboutAdjudication):
    person: str

    def _carry_out(self, context: Context) -> Edit:
        return self._edit(*deciding.prefer(context.draft, self.person, context.review().graph))


@request_for(Action.UNDO)
class Undo(AboutDocument):
    def _carry_out(self, context: Context) -> Edit:
        if not context.draft.done:
            raise RefusedError(Refusal.NOTHING_TO_DO, "There is nothing to undo.")
        last = context.draft.done[-1]
        links = tuple(change.inverted() for change in reversed(last.changes))
        spans = tuple(change.inverted() for change in last.spans)
        others = tuple(change.inverted() for change in last.others)
        anchoring = last.anchoring and last.anchoring[::-1]
        return replace(self._edit(links, spans, others), pair=last.pair, anchoring=anchoring)


@request_for(Action.REDO)
class Redo(AboutDocument):
    def _carry_out(self, context: Context) -> Edit:
        if not context.draft.undone:
            raise RefusedError(Refusal.NOTHING_TO_DO, "There is nothing to redo.")
        last = context.draft.undone[-1]
        return replace(
            self._edit(last.changes, last.spans, last.others), pair=last.pair, anchoring=last.anchoring
        )


@request_for(Action.FINISH)
class Finish(Request):
    def _check_before(self, context: Context, unseen: Sequence[Edit]) -> None:
        if context.adjudicating and (left := context.review().progress.open):
            message = f"Finishing needs a decision on {count(left, 'more dispute')}."
            raise RefusedError(Refusal.UNFINISHED, message)


@request_for(Action.REOPEN)
class Reopen(Request):
    """Make a finished document unfinished again."""


@dataclass(frozen=True, kw_only=True)
class Mend(AboutDocument):
    """Make changes that were planned on the revision `seen`. It is not registered, so no browser can send it."""

    action = Action.MEND
    effects: Effects

    def _carry_out(self, context: Context) -> Edit:
        return self._edit(*self.effects)


@dataclass(frozen=True, kw_only=True)
class FinishAgain(Finish):
    """Any edit reopens a document. This finishes it again, if the edit with the id `after` was its latest."""

    after: str

    def _check_before(self, context: Context, unseen: Sequence[Edit]) -> None:
        if not context.draft.done or context.draft.done[-1].id != self.after:
            raise RefusedError(Refusal.NOTHING_TO_DO, "The document was not changed.")
        super()._check_before(context, unseen)
