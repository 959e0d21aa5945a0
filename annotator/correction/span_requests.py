"""The requests that add, change and confirm events, times and signals."""

from collections.abc import Mapping
from dataclasses import replace

from annotator.correction.request import AboutSpan, Context, InBulk, Request, request_for
from annotator.editing import spans
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit
from annotator.text.sentences import Span
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.links import Origin, Pair
from annotator.timeml.markables import Kind


@request_for(Action.ADD_SPAN)
class AddSpan(Request):
    needs_taggers = True
    kind: Kind
    extent: Span
    quote: str

    def reads_times(self, draft: Draft) -> bool:
        return self.kind is Kind.TIME

    def _carry_out(self, context: Context) -> Edit:
        added = spans.add(context.draft, self.kind, self.extent, self.quote, context.describer)
        return self._edit(spans=added)


@request_for(Action.ADD_INSTANCE)
class AddInstance(AboutSpan):
    def _carry_out(self, context: Context) -> Edit:
        return self._edit(spans=spans.add_instance(context.draft, self.span))


@request_for(Action.MOVE_SPAN)
class MoveSpan(AboutSpan):
    needs_taggers = True
    extent: Span
    quote: str

    def reads_times(self, draft: Draft) -> bool:
        return _is_time(draft, self.span)

    def _carry_out(self, context: Context) -> Edit:
        moved = spans.move(context.draft, self.span, self.extent, self.quote, context.describer)
        return self._edit(spans=moved)


@request_for(Action.CHANGE_SPAN)
class ChangeSpan(AboutSpan):
    attributes: Mapping[str, str]
    about: Pair | None = None
    """The pair on whose card the change was made, to which undo goes back."""

    @property
    def pair(self) -> Pair | None:
        return self.about

    def reads_times(self, draft: Draft) -> bool:
        return _is_time(draft, self.span) and draft.has_computed_times

    def _carry_out(self, context: Context) -> Edit:
        changed = spans.set_attributes(
            context.draft, self.span, self.attributes, context.describer, context.scheme.attributes
        )
        return self._edit(spans=changed)


@request_for(Action.DELETE_SPAN)
class DeleteSpan(AboutSpan):
    keys: tuple[str, ...] = ()
    """The links that the person has agreed to lose with the span."""

    def reads_times(self, draft: Draft) -> bool:
        return _is_time(draft, self.span) and draft.has_computed_times

    def _carry_out(self, context: Context) -> Edit:
        return self._edit(*spans.delete(context.draft, self.span, self.keys, context.describer))


@request_for(Action.CONFIRM_SPANS)
class ConfirmSpans(Request):
    keys: tuple[str, ...]

    def _carry_out(self, context: Context) -> Edit:
        return self._edit(spans=spans.confirm(context.draft, self.keys, Origin.ACCEPTED))


@request_for(Action.CONFIRM_ALL)
class ConfirmAll(InBulk):
    def _carry_out(self, context: Context) -> Edit:
        return self._edit(spans=spans.confirm(context.draft, context.draft.markables, Origin.BULK))


@request_for(Action.SET_DATE)
class SetDate(Request):
    attributes: Mapping[str, str]

    def reads_times(self, draft: Draft) -> bool:
        return draft.has_computed_times

    def _carry_out(self, context: Context) -> Edit:
        value = self.attributes.get("value", "")
        return self._edit(spans=spans.set_date(context.draft, value, context.describer))


@request_for(Action.SET_ANCHORING)
class SetAnchoring(Request):
    anchoring: Anchoring

    def reads_times(self, draft: Draft) -> bool:
        return draft.has_computed_times

    def _carry_out(self, context: Context) -> Edit:
        changed = spans.set_anchoring(context.draft, self.anchoring, context.describer)
        return replace(self._edit(spans=changed), anchoring=(context.draft.anchoring, self.anchoring))


def _is_time(draft: Draft, key: str) -> bool:
    return key in draft.markables and draft.markables[key].kind is Kind.TIME
