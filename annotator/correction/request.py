"""What all requests share: their context, and the checks against other tabs' edits."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, TypeVar, dataclass_transform

from annotator.correction.review import Review
from annotator.editing import spans
from annotator.editing.disputes import Subject, Topic
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Changes, Edit, OtherChanges, Refusal, RefusedError, SpanChanges
from annotator.editing.span_merging import Work
from annotator.timeml.links import Pair
from annotator.timeml.scheme import Scheme

REQUEST_TYPES: dict[Action, type["Request"]] = {}
_Type = TypeVar("_Type", bound=type["Request"])


@dataclass(frozen=True, slots=True)
class Context:
    """A context is all that a request may consult. No request changes any of it."""

    draft: Draft
    scheme: Scheme
    review: Callable[[], Review]
    describer: spans.SpanDescriber
    adjudicating: bool = False
    works: Sequence[Work] = ()
    """The annotators' finished versions. They are loaded only for a request to merge them."""


@dataclass(frozen=True, kw_only=True)
class Request:
    """A request asks for one edit to the draft as a browser tab was showing it."""

    action: ClassVar[Action]
    needs_taggers: ClassVar[bool] = False
    needs_proposals: ClassVar[bool] = False
    """The editor gets what a request needs before it locks the workspace, because that can be slow."""

    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    tab: str = ""
    seen: int | None = None
    """The draft's revision that the tab was showing. None means the latest."""

    @property
    def pair(self) -> Pair | None:
        return None

    def reads_times(self, draft: Draft) -> bool:
        """Whether the rules will read the document's times, for which the editor first has its text parsed."""
        return False

    def to_edit(self, context: Context) -> Edit:
        """Make the edit that carries out this request, or one that records why it was refused."""
        log = [] if self.seen is None else context.draft.log[self.seen :]
        unseen = [edit for edit in log if edit.tab != self.tab and edit.action not in _ALTER_NOTHING]
        try:
            self._check_before(context, unseen)
            edit = self._carry_out(context)
            self._check_after(edit, unseen)
        except RefusedError as error:
            return replace(self._edit(), action=Action.REFUSED, refusal=error.code, note=str(error))
        return edit

    def _check_before(self, context: Context, unseen: Sequence[Edit]) -> None:
        """Refuse a request that cannot be tried. `unseen` are other tabs' edits that this tab had not shown."""

    def _carry_out(self, context: Context) -> Edit:
        return self._edit()

    def _check_after(self, edit: Edit, unseen: Sequence[Edit]) -> None:
        """Refuse an edit that might undo the work of another tab."""

    def _edit(
        self,
        changes: Changes = (),
        spans: SpanChanges = (),
        others: OtherChanges = (),
        settles: tuple[Subject, ...] = (),
    ) -> Edit:
        return Edit(
            self.id,
            self.action,
            changes,
            self.pair,
            tab=self.tab,
            spans=spans,
            others=others,
            settles=settles,
        )


@dataclass_transform(kw_only_default=True, frozen_default=True)
def request_for(action: Action) -> Callable[[_Type], _Type]:
    """Make a class a frozen dataclass, and register it as the type of the requests for an action."""

    def register(request_type: _Type) -> _Type:
        request_type.action = action
        REQUEST_TYPES[action] = dataclass(frozen=True, kw_only=True)(request_type)
        return request_type

    return register


_ALTER_NOTHING = (Action.REFUSED, Action.COMMENT)
_OVERTAKEN = "Another tab changed this first, so that was kept."
OUT_OF_DATE = "Another tab has edited this {}. It is now up to date; try again if you meant to."


@dataclass(frozen=True, kw_only=True)
class AboutPair(Request):
    source: str
    target: str

    @property
    def pair(self) -> Pair | None:
        return (self.source, self.target) if self.source and self.target else None

    def _check_after(self, edit: Edit, unseen: Sequence[Edit]) -> None:
        if self.pair and _subjects(edit) & {subject for other in unseen for subject in _subjects(other)}:
            raise RefusedError(Refusal.OVERTAKEN, _OVERTAKEN)


def _subjects(edit: Edit) -> set[Subject]:
    """Return what an edit changes or settles. A signal is part of its link, so the two count as one here."""
    links = (link for change in edit.changes for link in (change.before, change.after) if link)
    others = (link for change in edit.others for link in (change.before, change.after) if link)
    return {
        *(Topic.RELATION.on(link.pair) for link in links),
        *(Topic.OTHER_LINKS.on(link.pair) for link in others),
        *(
            (Topic.RELATION if topic is Topic.SIGNAL else topic, first, second)
            for topic, first, second in edit.settles
        ),
    }


@dataclass(frozen=True, kw_only=True)
class AboutSpan(Request):
    span: str
    """The id of the event, time or signal."""

    def _check_after(self, edit: Edit, unseen: Sequence[Edit]) -> None:
        if edit.spans and any(change.key == self.span for other in unseen for change in other.spans):
            raise RefusedError(Refusal.OVERTAKEN, _OVERTAKEN)


class AboutDocument(Request):
    """What such a request does depends on all of the document, so any unseen edit may change it."""

    def _check_after(self, edit: Edit, unseen: Sequence[Edit]) -> None:
        if unseen:
            raise RefusedError(Refusal.OUT_OF_DATE, OUT_OF_DATE.format("document"))


class InBulk(AboutDocument):
    def _check_before(self, context: Context, unseen: Sequence[Edit]) -> None:
        if context.adjudicating:
            message = "In an adjudication, decide each dispute or say whose answers to take."
            raise RefusedError(Refusal.NOT_AVAILABLE, message)


class AboutAdjudication(Request):
    def _check_before(self, context: Context, unseen: Sequence[Edit]) -> None:
        if not context.adjudicating:
            raise RefusedError(Refusal.NOT_AVAILABLE, "That can only be done in an adjudication.")
        if unseen:
            raise RefusedError(Refusal.OUT_OF_DATE, OUT_OF_DATE.format("adjudication"))
