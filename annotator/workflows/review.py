"""One moment of a document's correction: its links, its conflicts and the questions that are left."""

from collections.abc import Sequence
from functools import cached_property

from annotator.algebra.algebras import ALGEBRAS
from annotator.algebra.closure import Closure
from annotator.editing import changes
from annotator.editing.draft import Draft
from annotator.proposals.decoding import Decoding, Proposal, Ranked, decode
from annotator.proposals.doubts import Doubt, find_doubts
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import MEANINGS, label_in
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.workspace.records import Progress, Settings

Question = Proposal | Doubt
_NOT_YET: Sequence[Ranked] = ()


class Review:
    """A snapshot: it does not change when the draft does. Each part is worked out when first asked for."""

    def __init__(
        self, draft: Draft, settings: Settings, ranked: Sequence[Ranked] | None = None, model: str = ""
    ) -> None:
        """`ranked` is None while no model has looked at the document."""
        self.document = draft.document
        self.settings = settings
        self.algebra = ALGEBRAS[settings.algebra]
        self.ranked, self.model = ranked, model
        self.revision, self.finished = draft.revision, draft.finished
        self.last_edit = draft.done[-1] if draft.done else None
        self.can_redo = bool(draft.undone)
        self.set_aside = len(changes.bring_back(draft))
        self._skipped = draft.skipped()
        links = dict(draft.links)
        self.own_keys = {key for key, link in links.items() if link.by_person}
        self.graph = TemporalGraph(
            self.document, links, during_as_inclusion=settings.during_as_inclusion, watch=self.own_keys
        )

    @cached_property
    def _decoding(self) -> Decoding:
        return decode(self.graph, self.ranked or _NOT_YET, self.model)

    @cached_property
    def proposals(self) -> dict[Pair, Proposal]:
        return {each.link.pair: self._in_algebra(each) for each in self._decoding.proposals}

    @property
    def likely_order(self) -> Closure:
        """What would follow if every proposal were accepted."""
        return self._decoding.closure

    @cached_property
    def doubts(self) -> dict[Pair, Doubt]:
        return {each.link.pair: each for each in find_doubts(self.graph, self.ranked or _NOT_YET)}

    @cached_property
    def questions(self) -> list[Question]:
        """In reading order, with those that were skipped at the end.

        A proposal is held back if accepting the ones before it would settle it. It is asked if they do not.
        """
        positions = self.document.positions
        date = self.document.creation_time.id if self.document.creation_time else None

        def turn(question: Question) -> tuple[int, int, int]:
            ranks = [positions[end] for end in question.link.pair if end != date]
            return self._skipped.get(question.link.pair, 0), max(ranks), -min(ranks)

        accepted = self.graph.closure.copy()

        def is_needed(question: Question) -> bool:
            if isinstance(question, Doubt):
                return True
            constraint = self.graph.constraint(question.link)
            if not accepted.relation(constraint.source, constraint.target) & ~constraint.relation:
                return False
            accepted.add(constraint)
            return True

        return list(filter(is_needed, sorted([*self.proposals.values(), *self.doubts.values()], key=turn)))

    @cached_property
    def open_proposals(self) -> list[Link]:
        """The proposals among the questions."""
        return [each.link for each in self.questions if isinstance(each, Proposal)]

    @cached_property
    def progress(self) -> Progress:
        links = self.graph.links
        return Progress(
            links=sum(link.asserted and link.claims_relation for link in links.values()),
            answered=len({links[key].pair for key in self.own_keys}),
            open=None if self.ranked is None else len(self.questions),
            conflicts=len(self.graph.conflicts),
            finished=self.finished,
        )

    def was_skipped(self, first: str, second: str) -> bool:
        return pair_of(first, second) in self._skipped

    def proposals_from(self, confidence: float) -> list[Link]:
        """The proposals whose confidence, as a whole percentage, is at least this."""
        return [link for link in self.open_proposals if percent(link.confidence or 0) >= percent(confidence)]

    def _in_algebra(self, proposal: Proposal) -> Proposal:
        """What is accepted is what was shown: in a coarser algebra, the coarser relation."""
        link = proposal.link
        name = self.algebra.simple(MEANINGS[link.relation])
        if name is None or self.algebra.classes[name] == MEANINGS[link.relation]:
            return proposal
        confidence = proposal.ranked.chance(self.algebra.classes[name]) if proposal.ranked else link.confidence
        label = self.document.dialect.spell(label_in(self.algebra, name))
        coarse = Link(link.source, label, link.target, Origin.PROPOSED, link.model, confidence)
        return Proposal(coarse, proposal.reason, proposal.ranked)


def percent(probability: float) -> int:
    return round(100 * probability)
