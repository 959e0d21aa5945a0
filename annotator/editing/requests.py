"""Turning what a browser tab asks for into an edit, given that another tab may have got there first."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from annotator.editing import changes, deciding, spans
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit, RefusedError
from annotator.text.sentences import Span
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.markables import Kind

OVERTAKEN = "Another tab changed this first, so that was kept."
MOST_COMMENT_CHARACTERS = 5000
# What these do depends on all of a document, so any edit that the person has not seen may change it.
_ABOUT_THE_WHOLE = frozenset(
    {
        Action.UNDO,
        Action.REDO,
        Action.REPAIR,
        Action.ACCEPT_ALL,
        Action.CONFIRM_ALL,
        Action.SET_ASIDE,
        Action.BRING_BACK,
    }
)
_NO_DESCRIBER = spans.SpanDescriber()


@dataclass(frozen=True, slots=True)
class Request:
    id: str
    action: Action
    source: str = ""
    relation: str = ""
    target: str = ""
    key: str | None = None
    """The one link that is meant, where a pair has several or a link is defective."""
    proposed: str | None = None
    model: str | None = None
    confidence: float | None = None
    """Of the proposal on view; for ACCEPT_ALL, the least confidence to accept."""
    tab: str = ""
    seen: int | None = None
    """The draft's revision that the tab was showing. None means the latest."""
    keys: tuple[str, ...] = ()
    """The links that a repair gives `relation` or, without one, deletes; the spans to confirm; or the links
    that may be deleted with a span."""
    span: str = ""
    """The id of the event, time or signal that is meant."""
    kind: Kind = Kind.EVENT
    extent: Span = (0, 0)
    quote: str = ""
    """The text of `extent`."""
    attributes: Mapping[str, str] = field(default_factory=dict)
    comment: str = ""
    choice: int = 0
    """Which of a span dispute's sides is taken."""
    person: str = ""
    """Whose opinions are preferred."""
    count: int | None = None
    """How many proposals the person was told that they were accepting."""

    @property
    def pair(self) -> Pair | None:
        return (self.source, self.target) if self.source and self.target else None

    def refused(self, why: str) -> Edit:
        return Edit(self.id, Action.REFUSED, pair=self.pair, tab=self.tab, note=why)

    def link(self) -> Link:
        if self.relation == self.proposed:
            return Link(self.source, self.relation, self.target, Origin.ACCEPTED, self.model, self.confidence)
        return Link(self.source, self.relation, self.target, Origin.PERSON)


def to_edit(
    draft: Draft,
    request: Request,
    proposals: Callable[[float], Iterable[Link]] = lambda _: (),
    describer: spans.SpanDescriber = _NO_DESCRIBER,
) -> Edit:
    """The edit that carries out a request, or one that records why it was refused.

    `proposals` gives the open proposals of at least some confidence.
    """
    if request.action is Action.COMMENT:
        comment = request.comment.strip()[:MOST_COMMENT_CHARACTERS]
        return Edit(request.id, request.action, pair=request.pair, tab=request.tab, comment=comment)
    try:
        made, pair = _carry_out(draft, request, proposals)
        marked, unlinked = _mark(draft, request, describer)
        _check_not_overtaken(draft, request, made, marked)
    except RefusedError as refusal:
        return request.refused(str(refusal))
    return Edit(
        request.id,
        request.action,
        made + unlinked,
        pair,
        request.proposed,
        request.tab,
        model=request.model,
        spans=marked,
    )


def _carry_out(
    draft: Draft, request: Request, proposals: Callable[[float], Iterable[Link]]
) -> tuple[changes.Changes, Pair | None]:
    match request.action:
        case Action.ANSWER:
            if not draft.document.is_sound(request.link()):
                raise RefusedError(
                    "That answer names a mention or a relation that this document does not have."
                )
            return changes.answer(draft, request.link(), request.key), request.pair
        case Action.DELETE:
            return changes.delete(draft, request.key or ""), request.pair
        case Action.REPAIR:
            link = request.link() if request.relation else None
            on_pair = draft.links_on((request.source, request.target))
            if not on_pair.keys() >= set(request.keys) or (link and not draft.document.is_sound(link)):
                raise RefusedError("That repair no longer applies.")
            return changes.repair(draft, dict.fromkeys(request.keys), link), request.pair
        case Action.ACCEPT_ALL:
            accepted = list(proposals(request.confidence or 0.0))
            if request.count not in (None, len(accepted)):
                raise RefusedError(
                    "The proposals have changed since you were shown them, so none was accepted."
                )
            return changes.accept_all(draft, accepted), None
        case Action.SET_ASIDE:
            return changes.set_aside(draft), None
        case Action.BRING_BACK:
            return changes.bring_back(draft), None
        case Action.MERGE | Action.PREFER:
            raise RefusedError("That can only be done in an adjudication.")
        case Action.UNDO:
            if not draft.done:
                raise RefusedError("There is nothing to undo.")
            return changes.inverse(draft.done[-1]), draft.done[-1].pair
        case Action.REDO:
            if not draft.undone:
                raise RefusedError("There is nothing to redo.")
            return draft.undone[-1].changes, draft.undone[-1].pair
    return (), request.pair


def _mark(
    draft: Draft, request: Request, describer: spans.SpanDescriber
) -> tuple[spans.SpanChanges, changes.Changes]:
    """The changes to markables, and the links that go with a deleted one."""
    match request.action:
        case Action.ADD_SPAN:
            return spans.add(draft, request.kind, request.extent, request.quote, describer), ()
        case Action.MOVE_SPAN:
            return spans.move(draft, request.span, request.extent, request.quote, describer), ()
        case Action.CHANGE_SPAN:
            return spans.set_attributes(draft, request.span, request.attributes, describer), ()
        case Action.SET_DATE:
            return spans.set_date(draft, request.attributes.get("value", ""), describer), ()
        case Action.DELETE_SPAN:
            return spans.delete(draft, request.span, request.keys)
        case Action.DECIDE_SPAN:
            return deciding.decide_span(draft, request.span, request.choice)
        case Action.CONFIRM_SPANS:
            return spans.confirm(draft, request.keys), ()
        case Action.CONFIRM_ALL:
            return spans.confirm(draft, draft.markables, Origin.BULK), ()
        case Action.UNDO:
            return tuple(change.inverted() for change in draft.done[-1].spans), ()
        case Action.REDO:
            return draft.undone[-1].spans, ()
    return (), ()


def _check_not_overtaken(
    draft: Draft, request: Request, made: changes.Changes, marked: spans.SpanChanges
) -> None:
    unseen = [] if request.seen is None else draft.log[request.seen :]
    foreign = [
        edit
        for edit in unseen
        if edit.tab != request.tab and edit.action not in (Action.REFUSED, Action.COMMENT)
    ]
    if not foreign:
        return
    if request.action in _ABOUT_THE_WHOLE:
        raise RefusedError(
            "Another tab has edited this document. It is now up to date; try again if you meant to."
        )
    if marked and request.span in {change.key for edit in foreign for change in edit.spans}:
        raise RefusedError(OVERTAKEN)
    if request.action in (Action.ANSWER, Action.DELETE) and made and request.pair:
        touched = {
            link.pair
            for edit in foreign
            for change in edit.changes
            for link in (change.before, change.after)
            if link
        }
        if pair_of(*request.pair) in touched:
            raise RefusedError(OVERTAKEN)
