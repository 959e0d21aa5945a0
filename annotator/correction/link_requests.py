"""The requests that answer for pairs and change links."""

from dataclasses import replace

from annotator.correction.request import AboutDocument, AboutPair, Context, InBulk, request_for
from annotator.editing import changes, deciding, details
from annotator.editing.disputes import Topic
from annotator.editing.edits import Action, Edit, Refusal, RefusedError
from annotator.timeml.labels import CANNOT_TELL, NO_RELATION
from annotator.timeml.links import Claim, Link, Origin
from annotator.timeml.scheme import Scheme
from annotator.timeml.signals import is_signal


@request_for(Action.ANSWER)
class Answer(AboutPair):
    relation: str
    key: str | None = None
    """The one link that is meant. Without it, the answer is for all the links of the pair."""
    proposed: str | None = None
    model: str | None = None
    confidence: int | None = None
    signal: str | None = None
    """These four describe the proposal that was on view. The confidence is a percentage."""

    def _carry_out(self, context: Context) -> Edit:
        link = Link(self.source, _stored(self.relation, context.scheme), self.target, Origin.PERSON)
        is_unanswered = self.relation == NO_RELATION and context.scheme.pairs.lists
        if is_unanswered and deciding.can_leave_open(context.draft, link.pair):
            return self._edit(settles=(Topic.RELATION.on(link.pair),))
        if link.relation == self.proposed:
            confidence = None if self.confidence is None else self.confidence / 100
            signal = self.signal if is_signal(context.draft.document, self.signal) else None
            link = replace(
                link, origin=Origin.ACCEPTED, model=self.model, confidence=confidence, signal=signal
            )
        if not context.draft.document.is_sound(link):
            message = "That answer names a mention or a relation that this document does not have."
            raise RefusedError(Refusal.BAD_LINK, message)
        edit = self._edit(changes.answer(context.draft, link, self.key))
        return replace(edit, proposed=self.proposed, model=self.model)


def _stored(answer: str, scheme: Scheme) -> str:
    """Return the label for an answer. A pair that the scheme lists cannot be left without a relation."""
    return scheme.vague if answer == CANNOT_TELL or (answer == NO_RELATION and scheme.pairs.lists) else answer


@request_for(Action.DELETE)
class DeleteLink(AboutPair):
    key: str
    source: str = ""
    target: str = ""
    """A defective link is named by its key alone."""

    def _carry_out(self, context: Context) -> Edit:
        if self.key in context.draft.other_links:
            return self._edit(*details.delete_other_link(context.draft, self.key))
        return self._edit(changes.delete_links(context.draft, [self.key]))


@request_for(Action.SET_DETAILS)
class SetDetails(AboutPair):
    claims: tuple[Claim, ...] | None = None
    """All the SLINKs and ALINKs that the pair is to have. Without this, they stay as they are."""
    signal: str | None = None
    """The signal of the pair's link, or "" for none. Without this, it stays as it is."""

    def _carry_out(self, context: Context) -> Edit:
        return self._edit(
            *details.set_details(context.draft, (self.source, self.target), self.claims, self.signal)
        )


@request_for(Action.REPAIR)
class RepairConflict(AboutDocument, AboutPair):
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


@request_for(Action.SKIP)
class Skip(AboutPair):
    """Put off a question until the others have been asked."""


@request_for(Action.ACCEPT_ALL)
class AcceptAll(InBulk):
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


@request_for(Action.SET_ASIDE)
class SetAside(InBulk):
    def _carry_out(self, context: Context) -> Edit:
        return self._edit(changes.set_aside(context.draft))


@request_for(Action.BRING_BACK)
class BringBack(InBulk):
    def _carry_out(self, context: Context) -> Edit:
        return self._edit(changes.bring_back(context.draft))
