"""What a person can ask of a draft. Each action has one type, which holds its fields and makes its edit.

To add an action, give it a name in `Action`, which is what a log stores, and write its class here.
"""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, TypeVar, dataclass_transform

from annotator.correction.review import Review
from annotator.editing import changes, deciding, spans
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Changes, Edit, Refusal, RefusedError, SpanChanges
from annotator.editing.merging import merge
from annotator.editing.span_merging import Work
from annotator.text.sentences import Span
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count

MOST_COMMENT_CHARACTERS = 5000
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

    def _edit(self, changes: Changes = (), spans: SpanChanges = ()) -> Edit:
        return Edit(self.id, self.action, changes, self.pair, tab=self.tab, spans=spans)


@dataclass_transform(kw_only_default=True, frozen_default=True)
def _request_for(action: Action) -> Callable[[_Type], _Type]:
    """Make a class a frozen dataclass, and register it as the type of the requests for an action."""

    def register(request_type: _Type) -> _Type:
        request_type.action = action
        REQUEST_TYPES[action] = dataclass(frozen=True, kw_only=True)(request_type)
        return request_type

    return register


_ALTER_NOTHING = (Action.REFUSED, Action.COMMENT)
_OVERTAKEN = "Another tab changed this first, so that was kept."
_OUT_OF_DATE = "Another tab has edited this {}. It is now up to date; try again if you meant to."


@dataclass(frozen=True, kw_only=True)
class _AboutPair(Request):
    source: str
    target: str

    @property
    def pair(self) -> Pair | None:
        return (self.source, self.target) if self.source and self.target else None

    def _check_after(self, edit: Edit, unseen: Sequence[Edit]) -> None:
        changed = (change for other in unseen for change in other.changes)
        touched = {link.pair for change in changed for link in (change.before, change.after) if link}
        if edit.changes and self.pair and pair_of(*self.pair) in touched:
            raise RefusedError(Refusal.OVERTAKEN, _OVERTAKEN)


@dataclass(frozen=True, kw_only=True)
class _AboutSpan(Request):
    span: str
    """The id of the event, time or signal."""

    def _check_after(self, edit: Edit, unseen: Sequence[Edit]) -> None:
        if edit.spans and any(change.key == self.span for other in unseen for change in other.spans):
            raise RefusedError(Refusal.OVERTAKEN, _OVERTAKEN)


class _AboutDocument(Request):
    """What such a request does depends on all of the document, so any unseen edit may change it."""

    def _check_after(self, edit: Edit, unseen: Sequence[Edit]) -> None:
        if unseen:
            raise RefusedError(Refusal.OUT_OF_DATE, _OUT_OF_DATE.format("document"))


class _InBulk(_AboutDocument):
    def _check_before(self, context: Context, unseen: Sequence[Edit]) -> None:
        if context.adjudicating:
            message = "In an adjudication, decide each dispute or say whose answers to take."
            raise RefusedError(Refusal.NOT_AVAILABLE, message)


class _AboutAdjudication(Request):
    def _check_before(self, context: Context, unseen: Sequence[Edit]) -> None:
        if not context.adjudicating:
            raise RefusedError(Refusal.NOT_AVAILABLE, "That can only be done in an adjudication.")
        if unseen:
            raise RefusedError(Refusal.OUT_OF_DATE, _OUT_OF_DATE.format("adjudication"))


@_request_for(Action.ANSWER)
class Answer(_AboutPair):
    relation: str
    key: str | None = None
    """The one link that is meant. Without it, the answer is for all the links of the pair."""
    proposed: str | None = None
    model: str | None = None
    confidence: int | None = None
    """These three describe the proposal that was on view. The confidence is a percentage."""

    def _carry_out(self, context: Context) -> Edit:
        link = Link(self.source, self.relation, self.target, Origin.PERSON)
        if self.relation == self.proposed:
            confidence = None if self.confidence is None else self.confidence / 100
            link = replace(link, origin=Origin.ACCEPTED, model=self.model, confidence=confidence)
        if not context.draft.document.is_sound(link):
            message = "That answer names a mention or a relation that this document does not have."
            raise RefusedError(Refusal.BAD_LINK, message)
        edit = self._edit(changes.answer(context.draft, link, self.key))
        return replace(edit, proposed=self.proposed, model=self.model)


@_request_for(Action.DELETE)
class DeleteLink(_AboutPair):
    key: str
    source: str = ""
    target: str = ""
    """A defective link is named by its key alone."""

    def _carry_out(self, context: Context) -> Edit:
        return self._edit(changes.delete_links(context.draft, [self.key]))


@_request_for(Action.REPAIR)
class RepairConflict(_AboutDocument, _AboutPair):
    keys: tuple[str, ...]
    relation: str | None = None
    """The links with these keys get this relation. Without one, they are deleted."""

    def _carry_out(self, context: Context) -> Edit:
        draft, keys = context.draft, dict.fromkeys(self.keys).keys()
        link = Link(self.source, self.relation, self.target, Origin.PERSON) if self.relation else None
        on_pair = draft.links_on((self.source, self.target))
        if not keys <= on_pair.keys() or (link and not draft.document.is_sound(link)):
            raise RefusedError(Refusal.GONE, "That repair no longer applies.")
        if link is None:
            return self._edit(changes.delete_links(draft, keys))
        return self._edit(tuple(change for key in keys for change in changes.answer(draft, link, key)))


@_request_for(Action.SKIP)
class Skip(_AboutPair):
    """Put off a question until the others have been asked."""


@_request_for(Action.ACCEPT_ALL)
class AcceptAll(_InBulk):
    needs_proposals = True
    confidence: int = 0
    """The least percentage to accept."""
    count: int | None = None
    """How many proposals the person was told that they were accepting."""

    def _carry_out(self, context: Context) -> Edit:
        accepted = context.review().proposals_from(self.confidence / 100)
        if self.count not in (None, len(accepted)):
            message = "The proposals have changed since you were shown them, so none was accepted."
            raise RefusedError(Refusal.OUT_OF_DATE, message)
        return self._edit(changes.accept_all(context.draft, accepted))


@_request_for(Action.SET_ASIDE)
class SetAside(_InBulk):
    def _carry_out(self, context: Context) -> Edit:
        return self._edit(changes.set_aside(context.draft))


@_request_for(Action.BRING_BACK)
class BringBack(_InBulk):
    def _carry_out(self, context: Context) -> Edit:
        return self._edit(changes.bring_back(context.draft))


@_request_for(Action.ADD_SPAN)
class AddSpan(Request):
    needs_taggers = True
    kind: Kind
    extent: Span
    quote: str

    def _carry_out(self, context: Context) -> Edit:
        added = spans.add(context.draft, self.kind, self.extent, self.quote, context.describer)
        return self._edit(spans=added)


@_request_for(Action.MOVE_SPAN)
class MoveSpan(_AboutSpan):
    needs_taggers = True
    extent: Span
    quote: str

    def _carry_out(self, context: Context) -> Edit:
        moved = spans.move(context.draft, self.span, self.extent, self.quote, context.describer)
        return self._edit(spans=moved)


@_request_for(Action.CHANGE_SPAN)
class ChangeSpan(_AboutSpan):
    attributes: Mapping[str, str]

    def _carry_out(self, context: Context) -> Edit:
        changed = spans.set_attributes(context.draft, self.span, self.attributes, context.describer)
        return self._edit(spans=changed)


@_request_for(Action.DELETE_SPAN)
class DeleteSpan(_AboutSpan):
    keys: tuple[str, ...] = ()
    """The links that the person has agreed to lose with the span."""

    def _carry_out(self, context: Context) -> Edit:
        return self._edit(*spans.delete(context.draft, self.span, self.keys))


@_request_for(Action.CONFIRM_SPANS)
class ConfirmSpans(Request):
    keys: tuple[str, ...]

    def _carry_out(self, context: Context) -> Edit:
        return self._edit(spans=spans.confirm(context.draft, self.keys, Origin.ACCEPTED))


@_request_for(Action.CONFIRM_ALL)
class ConfirmAll(_InBulk):
    def _carry_out(self, context: Context) -> Edit:
        return self._edit(spans=spans.confirm(context.draft, context.draft.markables, Origin.BULK))


@_request_for(Action.SET_DATE)
class SetDate(Request):
    needs_taggers = True
    attributes: Mapping[str, str]

    def _carry_out(self, context: Context) -> Edit:
        value = self.attributes.get("value", "")
        return self._edit(spans=spans.set_date(context.draft, value, context.describer))


@_request_for(Action.COMMENT)
class SetComment(Request):
    comment: str
    about: Pair | None = None
    """Without a pair, the comment is about the document."""

    def _carry_out(self, context: Context) -> Edit:
        return replace(self._edit(), pair=self.about, comment=self.comment.strip()[:MOST_COMMENT_CHARACTERS])


@_request_for(Action.MERGE)
class MergeWork(_AboutAdjudication):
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
        merged, links, markables = merge(context.draft, works, context.scheme)
        return replace(self._edit(links, markables), merge=merged)


@_request_for(Action.DECIDE_SPAN)
class DecideSpan(_AboutSpan):
    choice: int
    """The position of the chosen side among those of the span's dispute."""

    def _check_before(self, context: Context, unseen: Sequence[Edit]) -> None:
        # Another merge can change a dispute's sides, and so can undoing or redoing one.
        if context.adjudicating and {edit.action for edit in unseen} & {
            Action.MERGE,
            Action.UNDO,
            Action.REDO,
        }:
            raise RefusedError(Refusal.OUT_OF_DATE, _OUT_OF_DATE.format("adjudication"))

    def _carry_out(self, context: Context) -> Edit:
        return self._edit(*deciding.decide_span(context.draft, self.span, self.choice))


@_request_for(Action.PREFER)
class Prefer(_AboutAdjudication):
    person: str

    def _carry_out(self, context: Context) -> Edit:
        return self._edit(*deciding.prefer(context.draft, self.person, context.review().graph))


@_request_for(Action.UNDO)
class Undo(_AboutDocument):
    def _carry_out(self, context: Context) -> Edit:
        if not context.draft.done:
            raise RefusedError(Refusal.NOTHING_TO_DO, "There is nothing to undo.")
        last = context.draft.done[-1]
        links = tuple(change.inverted() for change in reversed(last.changes))
        return replace(self._edit(links, tuple(change.inverted() for change in last.spans)), pair=last.pair)


@_request_for(Action.REDO)
class Redo(_AboutDocument):
    def _carry_out(self, context: Context) -> Edit:
        if not context.draft.undone:
            raise RefusedError(Refusal.NOTHING_TO_DO, "There is nothing to redo.")
        last = context.draft.undone[-1]
        return replace(self._edit(last.changes, last.spans), pair=last.pair)


@_request_for(Action.FINISH)
class Finish(Request):
    def _check_before(self, context: Context, unseen: Sequence[Edit]) -> None:
        if context.adjudicating and (left := context.review().progress.open):
            message = f"Finishing needs a decision on {count(left, 'more dispute')}."
            raise RefusedError(Refusal.UNFINISHED, message)


@_request_for(Action.REOPEN)
class Reopen(Request):
    """Make a finished document unfinished again."""
