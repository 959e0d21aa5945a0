"""One moment of a document's correction: its links, its conflicts and the questions that are left."""

from collections.abc import Sequence
from functools import cached_property

from annotator.algebra.algebras import ALLEN
from annotator.algebra.closure import Closure
from annotator.algebra.matrices import settled_share
from annotator.correction.predictions import predicting_models
from annotator.correction.questions import OpenPair, Question, QuestionOrder
from annotator.editing import changes, deciding, details
from annotator.editing.disputes import Detail, LinkDispute, SpanDispute
from annotator.editing.draft import Draft
from annotator.editing.edits import Edit
from annotator.nlp.phrases import Phrases
from annotator.proposals.decoding import Decoding, Proposal, open_in_file
from annotator.proposals.doubts import Doubt, find_doubts
from annotator.proposals.offers import offer_answer
from annotator.proposals.prediction import Prediction
from annotator.proposals.question_selection import BestQuestion, Knowledge, best_question
from annotator.proposals.repairs import Repair, find_repairs
from annotator.timeml.graph import Conflict, TemporalGraph
from annotator.timeml.labels import UNLABELLED, label_in
from annotator.timeml.links import Link, Origin, Pair, pair_of
from annotator.timeml.sheet import Sheet
from annotator.workspace.records import Progress, Settings, joint_basis

MOST_PROPOSALS = 600
"""A review has at most this many. In a longer document, the later ones come as the earlier ones are answered."""
_NOT_YET = Prediction()


class Review:
    """A review is a draft at one revision, with its graph and its questions. Each part is computed on first use."""

    def __init__(
        self,
        draft: Draft,
        settings: Settings,
        prediction: Prediction | None = None,
        previous: "Review | None" = None,
        *,
        proposing: bool = True,
        is_early: bool = False,
    ) -> None:
        """`prediction` is None while no model has looked at the document. A `previous` review saves decoding.

        Unless `proposing`, even the proposals that came in the file are left out. An adjudication has none.
        A prediction that `is_early` may cover only part of the document, so its questions are not counted.
        """
        self.is_early = is_early
        self.proposing, self.merge, self.comments = proposing, draft.merge, draft.comments
        self._basis = joint_basis(draft.merge.bases) if draft.merge else draft.basis
        self.document = draft.document
        self.settings = settings
        self.scheme = settings.scheme
        self.algebra = self.scheme.algebra
        self.revision: int = draft.revision
        self.finished = draft.finished
        self.prediction = prediction or _NOT_YET
        self.phrases: Phrases = {}
        """These are the events' phrases. The editor sets them once the text has been parsed."""
        self._repairs: dict[Conflict, list[Repair]] = {}
        if (
            previous
            and previous.document is not self.document
            and previous.document.model_shape != self.document.model_shape
        ):
            previous = None
        self._earlier = previous._decoding if previous and previous.prediction is self.prediction else None
        self.last_edit = draft.done[-1] if draft.done else None
        self.can_redo = bool(draft.undone)
        self.set_aside = len(changes.bring_back(draft))
        self.predicted_by = predicting_models(draft) if proposing and not draft.merge else []
        """The models, other than tlinker's, whose predictions came in the file."""
        self._skipped = draft.skipped()
        edited = draft.done if draft.merge else ()
        self.touched = {pair_of(*edit.pair) for edit in edited if edit.pair and edit.changes}
        """In an adjudication, the pairs that have been edited one by one."""
        links = dict(draft.links)
        self.own_keys = {key for key, link in links.items() if link.by_person}
        like = previous.graph if previous else None
        self.graph: TemporalGraph = TemporalGraph(
            self.document, self.scheme, links, watch=self.own_keys, like=like
        )
        self._order = QuestionOrder(self.graph, self._skipped)
        # A link that drops out of the conflicts is trusted again, and the earlier proposals may not fit it.
        alike = previous and (previous.settings, previous.graph.conflicting) == (
            settings,
            self.graph.conflicting,
        )
        self._news = draft.log[previous.revision :] if previous and alike else None

    def rests_on(self, prediction: Prediction | None) -> bool:
        return self.prediction is (prediction or _NOT_YET)

    @cached_property
    def sheet(self) -> Sheet | None:
        """The state of the scheme's pairs. It is None unless the scheme lists them, and until they are listed."""
        return self.prediction.sheet(self.graph)

    @cached_property
    def _decoding(self) -> Decoding:
        if self.merge or not self.proposing:
            return Decoding([], self.graph.closure)
        if (
            self._earlier
            and not (self._earlier.backlog or self._earlier.unpruned)
            and self._news is not None
            and (rest := _after_accepting(self._earlier, self._news))
        ):
            return rest
        return self.prediction.propose(
            self.graph, previous=self._earlier, most=MOST_PROPOSALS, sheet=self.sheet
        )

    @cached_property
    def proposals(self) -> dict[Pair, Proposal]:
        if self.scheme.pairs.lists and not self.sheet:
            return {}
        proposals = {proposal.link.pair: self._in_algebra(proposal) for proposal in self._decoding.proposals}
        return (
            {pair: proposals[pair] for pair in self.sheet.open if pair in proposals}
            if self.sheet
            else proposals
        )

    @cached_property
    def unfit_predictions(self) -> int:
        """The number of open pairs on which the file's predictions contradict the links or surer proposals."""
        pairs = open_in_file(self.graph, self.sheet.open if self.sheet else None)
        return len(pairs.keys() - {found.link.pair for found in self._decoding.proposals if not found.ranked})

    @property
    def backlog(self) -> int:
        """This counts the proposals that wait for earlier ones to be answered."""
        return self._decoding.backlog

    @property
    def likely_order(self) -> Closure:
        """What would follow if every proposal were accepted."""
        return self._decoding.closure

    @cached_property
    def doubts(self) -> dict[Pair, Doubt]:
        ranked = () if self.merge else self.prediction.ranked
        doubts, off = find_doubts(self.graph, ranked, self.algebra), self.document.off_timeline
        return {doubt.link.pair: doubt for doubt in doubts if off.isdisjoint(doubt.link.pair)}

    @cached_property
    def disputes(self) -> dict[Pair, LinkDispute]:
        """The open disputes about links, in the order in which they are asked."""
        found = deciding.open_links(self.merge, self.graph) if self.merge else []
        return {dispute.pair: dispute for dispute in sorted(found, key=self._order.dispute_turn)}

    @cached_property
    def span_disputes(self) -> list[SpanDispute]:
        return deciding.open_spans(self.merge, self.document.markables) if self.merge else []

    @cached_property
    def detail_disputes(self) -> list[Detail]:
        """The open disputes about SLINKs, ALINKs and signals."""
        found = details.open_details(self.merge, self.graph) if self.merge else []
        return sorted(found, key=lambda detail: self._order.turn(detail.pair))

    @cached_property
    def questions(self) -> list[Question]:
        """The questions, in the order in which they are asked.

        With a sheet, doubts come after the open pairs, and do not count as open, because those pairs have an answer.
        """
        if not self.sheet:
            return self._order.queue([*self.proposals.values(), *self.doubts.values()])
        asked = map(self.question_on, self._order.open_pairs(self.sheet, self.proposals))
        doubted = sorted(self.doubts.keys() - self.sheet.open.keys(), key=self._order.turn)
        return [*filter(None, asked), *(self.doubts[pair] for pair in doubted)]

    def question_on(self, pair: Pair) -> Question | None:
        """Return the question about a pair, keyed by `pair_of`, if there is one."""
        if pair not in self.proposals and self.sheet and pair in self.sheet.open:
            source, target = self.sheet.open[pair]
            return OpenPair(Link(source, UNLABELLED, target))
        return self.proposals.get(pair) or self.doubts.get(pair)

    @cached_property
    def open_proposals(self) -> list[Link]:
        """The proposals among the questions."""
        return [question.link for question in self.questions if isinstance(question, Proposal)]

    @cached_property
    def progress(self) -> Progress:
        links, claims = self.graph.links, self.graph.claims
        others = (link for key, link in links.items() if key not in claims)
        if self.merge:
            left: int | None = len(self.disputes) + len(self.span_disputes) + len(self.detail_disputes)
            answered = self.merge.size - (left or 0)
        elif self.sheet and not self.is_early:
            left, answered = len(self.sheet.open), len(self.sheet.answered) + len(self.sheet.implied)
        else:
            is_counted = not (self.is_early or self.prediction is _NOT_YET)
            left = len(self.questions) + self._decoding.backlog if is_counted else None
            answered = len({links[key].pair for key in self.own_keys})
        return Progress(
            links=len(claims) + sum(link.asserted and link.claims_relation for link in others),
            answered=answered,
            open=left,
            conflicts=len(self.graph.conflicts),
            finished=self.finished,
            comments=len(self.comments),
            basis=self._basis,
        )

    @cached_property
    def best_question(self) -> BestQuestion | None:
        """The next question for completing the timeline."""
        graph = self.graph
        linked = {graph.links[key].pair for key in graph.claims}
        others = (link for key, link in graph.links.items() if key not in graph.claims and link.asserted)
        untold = {
            link.pair for link in others if link.relation != UNLABELLED and self.document.is_sound(link)
        }
        known = Knowledge(graph.closure, linked, untold - linked, self._skipped)
        return best_question(known, self._on_timeline, self.algebra)

    @cached_property
    def offer(self) -> Proposal | None:
        """The model's answer to the `best_question`. If the pair has an open proposal, the two are the same."""
        if self.merge or not self.proposing or not self.best_question:
            return None
        pair = pair_of(self.best_question.source, self.best_question.target)
        proposal = self.proposals.get(pair)
        if proposal and proposal.ranked and proposal.link.claims_relation:
            return proposal
        offered = offer_answer(self.graph, pair, self.prediction.at_any_distance)
        return offered and self._in_algebra(offered)

    @cached_property
    def settled(self) -> float:
        """The share of all pairs of mentions whose relation is known."""
        return settled_share(self.graph.closure, self._on_timeline, self.algebra)

    @cached_property
    def _on_timeline(self) -> list[str]:
        return [mention for mention in self.document.mentions if mention not in self.document.off_timeline]

    def repairs(self, conflict: Conflict) -> list[Repair]:
        if conflict not in self._repairs:
            self._repairs[conflict] = find_repairs(self.graph, conflict, self.prediction, self.algebra)
        return self._repairs[conflict]

    def was_skipped(self, first: str, second: str) -> bool:
        return pair_of(first, second) in self._skipped

    def proposals_from(self, confidence: float) -> list[Link]:
        """The proposals whose confidence, as a whole percentage, is at least this."""
        return [link for link in self.open_proposals if percent(link.confidence or 0) >= percent(confidence)]

    def _in_algebra(self, proposal: Proposal) -> Proposal:
        """What is accepted is what was shown: in a coarser algebra, the coarser relation."""
        if self.algebra is ALLEN or self.scheme.has_own_labels:
            return proposal
        link = proposal.link
        meaning = self.graph.meaning(link)
        name = self.algebra.simple(meaning)
        if name is None or self.algebra.classes[name] == meaning:
            return proposal
        confidence = (
            proposal.ranked.chance(self.algebra.classes[name]) if proposal.ranked else link.confidence
        )
        label = self.document.dialect.spell(label_in(self.algebra, name))
        coarse = Link(
            link.source, label, link.target, Origin.PROPOSED, link.model, confidence, signal=link.signal
        )
        return Proposal(coarse, proposal.reason, proposal.ranked)


def _after_accepting(decoding: Decoding, edits: Sequence[Edit]) -> Decoding | None:
    """If the edits only accept proposals as they were decoded, the others stand and nothing is decoded."""
    if any(edit.spans for edit in edits):
        return None
    accepted = {}
    for change in (change for edit in edits for change in edit.changes):
        if change.before or not change.after:
            return None
        accepted[change.after.source, change.after.target] = change.after.relation
    rest = [
        proposal
        for proposal in decoding.proposals
        if accepted.get((proposal.link.source, proposal.link.target)) != proposal.link.relation
    ]
    return Decoding(rest, decoding.closure) if len(rest) + len(accepted) == len(decoding.proposals) else None


def percent(probability: float) -> int:
    return round(100 * probability)
