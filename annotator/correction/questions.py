"""The kinds of question that a review asks, and the order in which it asks them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from annotator.editing.disputes import LinkDispute
from annotator.proposals.decoding import Proposal
from annotator.proposals.doubts import Doubt
from annotator.proposals.ordering import order_pairs
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Pair
from annotator.timeml.sheet import Sheet

_LOOK_AHEAD = 12


@dataclass(frozen=True, slots=True)
class OpenPair:
    """An open pair is one that the scheme lists, but that has no proposal. Its link is unlabelled."""

    link: Link


Question = Proposal | Doubt | OpenPair


class QuestionOrder:
    """Questions come in reading order, and those that were skipped come last."""

    def __init__(self, graph: TemporalGraph, skipped: Mapping[Pair, int]) -> None:
        """Of two `skipped` pairs, the one with the lower number comes back first."""
        self.graph, self.document, self.skipped = graph, graph.document, skipped

    def turn(self, pair: Pair) -> tuple[int, ...]:
        """Return the key by which a pair is sorted."""
        return self.skipped.get(pair, 0), *self._reading_turn(pair)

    def dispute_turn(self, dispute: LinkDispute) -> tuple[int, ...]:
        """Reopened disputes come first, then the nearest pairs, which settle many distant ones."""
        mentions, sentence_at = self.document.mentions, self.document.sentence_at
        apart = abs(sentence_at(mentions[dispute.source].start) - sentence_at(mentions[dispute.target].start))
        skipped = self.skipped.get(dispute.pair, 0)
        return skipped, not dispute.reopened, max(apart, 1), *self._reading_turn(dispute.pair)

    def queue(self, questions: Iterable[Question]) -> list[Question]:
        """Sort questions. Among the next few, a proposal is held back if accepting those before it would settle it."""
        accepted = self.graph.closure.copy()

        def is_needed(question: Question) -> bool:
            if isinstance(question, Doubt):
                return True
            constraint = self.graph.constraint(question.link)
            if accepted.implies(constraint):
                return False
            accepted.add(constraint)
            return True

        rest = iter(sorted(questions, key=lambda question: self.turn(question.link.pair)))
        return [*islice(filter(is_needed, rest), _LOOK_AHEAD), *rest]

    def open_pairs(self, sheet: Sheet, proposals: Mapping[Pair, Proposal]) -> list[Pair]:
        """Sort a sheet's open pairs. If implied answers are filled in, those that settle others come first."""
        pairs = sorted(sheet.open, key=self.turn)
        if not self.graph.scheme.pairs.fill_implied:
            return pairs
        fresh = len(pairs) - len(sheet.open.keys() & self.skipped.keys())
        return [*order_pairs(self.graph, pairs[:fresh], proposals, self._newest, _LOOK_AHEAD), *pairs[fresh:]]

    def _newest(self, pair: Pair) -> str:
        """Return the end of a pair that a reader meets last."""
        first, last = self.document.in_text_order(*pair)
        return first if self.document.mentions[last] is self.document.creation_time else last

    def _reading_turn(self, pair: Pair) -> tuple[int, int]:
        """This key sorts pairs by where a reader has met both ends. The date is known from the start."""
        date, positions = self.document.creation_time, self.document.positions
        places = [positions[end] for end in pair if date is None or end != date.id]
        return max(places), -min(places)
