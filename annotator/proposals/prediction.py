"""The one way from a link model to proposals: `predict` for a document, then `propose` for its links."""

import logging
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

from annotator.algebra.relations import Constraint, converse
from annotator.errors import ModelError
from annotator.proposals.decoding import Decoding, Ranked, decode, rank
from annotator.proposals.listing import PairList, list_pairs
from annotator.proposals.placing import place_events
from annotator.proposals.placing_plan import Need, make_plan
from annotator.proposals.repeats import likely_repeats
from annotator.proposals.sure_plan import plan_by_confidence
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimate, Estimator, orders_any_pair, suited_to
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import inverse
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.pairs import Chooser, PairPolicy
from annotator.timeml.scheme import Scheme
from annotator.timeml.sheet import Sheet

_WHOLE_TIMELINE = Scheme(dates=False, pairs=PairPolicy(chooser=Chooser.TIMELINE))


class Prediction:
    """A prediction is what one model makes of one document's pairs, whichever links the document has.

    It is slow to make and quick to use, so the app keeps it while a person edits the links. With no arguments it
    stands for having no model: it has no opinion, and proposes only what came in the file.
    """

    def __init__(
        self,
        model: str = "",
        ranked: Sequence[Ranked] = (),
        ask: Callable[[Collection[Pair]], Iterable[Ranked]] = lambda _: (),
        *,
        given_pairs: bool = False,
        listed: PairList | None = None,
        plan: Sequence[Need] | None = None,
        at_any_distance: "Prediction | None" = None,
        any_pair: bool = False,
    ) -> None:
        """`ranked` is in the order of decoding, and `ask` puts further pairs to the model."""
        self.model, self.ranked, self._ask, self._given_pairs = model, ranked, ask, given_pairs
        self.listed = listed
        """The pairs that the scheme lists, if it does."""
        self.plan = plan
        """The ways of placing each event, if the scheme asks for a whole timeline."""
        self.any_pair = any_pair
        """Whether the model has learned to order any two mentions, however far apart."""
        self._at_any_distance = at_any_distance
        self._asked: dict[Pair, Ranked | None] = {}
        self._lock = threading.Lock()
        self._is_forgiving = False

    def forgive_failures(self) -> None:
        """From now on, log a model's failure on further pairs, and go on as if it had no opinion of them."""
        self._is_forgiving = self.at_any_distance._is_forgiving = True

    @property
    def at_any_distance(self) -> "Prediction":
        """What the model says when it orders the whole document. Some models then follow another convention."""
        return self._at_any_distance or self

    def sheet(self, graph: TemporalGraph) -> Sheet | None:
        """Return the state of the listed pairs, if the scheme lists them."""
        return Sheet(graph, self.listed.pairs) if self.listed else None

    def propose(
        self,
        graph: TemporalGraph,
        *,
        previous: Decoding | None = None,
        most: int | None = None,
        sheet: Sheet | None = None,
    ) -> Decoding:
        """Return proposals that agree with the graph and with each other. See `decode` for the options.

        A caller that has the graph's `sheet` passes it, to save working it out again.
        """
        if self.plan is not None:
            return place_events(graph, self.plan, self.about, self.model, previous=previous, most=most)
        sheet = sheet or self.sheet(graph)
        wanted = sheet.open if sheet else None
        return decode(
            graph,
            self.ranked,
            self.model,
            force=self._given_pairs,
            previous=previous,
            most=most,
            wanted=wanted,
        )

    def about(self, pairs: Iterable[Pair]) -> dict[Pair, Ranked]:
        """Return the model's opinion on each of any pairs, by `pair_of`, where it has one. It is asked only once."""
        wanted = [pair_of(*pair) for pair in pairs]
        with self._lock:
            if new := dict.fromkeys(pair for pair in wanted if pair not in self._asked):
                try:
                    opinions = self._ask(list(new))
                except ModelError as error:
                    if not self._is_forgiving:
                        raise
                    logging.getLogger(__name__).warning("%s Going on without its opinion.", error)
                    opinions = ()
                self._asked |= new | {
                    pair_of(said.estimate.source, said.estimate.target): said for said in opinions
                }
            return {pair: found for pair in wanted if (found := self._asked[pair])}

    def chance(self, claim: Constraint) -> float | None:
        """Return the probability that the claim holds, if the model has an opinion on its pair."""
        for ranked in self.about([(claim.source, claim.target)]).values():
            return ranked.chance(
                claim.relation if ranked.estimate.source == claim.source else converse(claim.relation)
            )
        return None


def predict(
    model: Estimator, analysis: Analysis, scheme: Scheme, asked: Iterable[Pair] = (), *, choose: bool = True
) -> Prediction:
    """Run a model on the `asked` pairs and, with `choose`, on those that the scheme wants labelled.

    Those are the pairs that it lists, or those that may place an event, or else those that the model would link.
    A list takes the place of `asked`. Without `choose`, the prediction proposes a label for every pair that was
    asked about, and no other.

    Raises:
        InputError: the scheme lists too many pairs.
    """
    model, ordering = suited_to(model, scheme), suited_to(model, _WHOLE_TIMELINE)
    ask = partial(_opinions, model, analysis, scheme)
    ask_ordering = partial(_opinions, ordering, analysis, scheme)
    distant = Prediction(model.name, (), ask_ordering, any_pair=orders_any_pair(ordering))
    prediction = partial(Prediction, model.name, ask=ask, at_any_distance=distant)
    if choose and scheme.pairs.chooser is Chooser.TIMELINE:
        ranked = ask(asked, choose)
        if orders_any_pair(model):
            return prediction(ranked, plan=plan_by_confidence(model, analysis, scheme, ranked, ask))
        return prediction(
            ranked, plan=make_plan(analysis, scheme, ranked, ask, likely_repeats(model, analysis))
        )
    if not (choose and scheme.pairs.lists):
        return prediction(ask(asked, choose), given_pairs=not choose)
    listed = list_pairs(analysis.document, scheme.pairs, analysis)
    forward = set(listed.pairs)
    estimates = (
        estimate if (estimate.source, estimate.target) in forward else _reversed(estimate)
        for estimate in model.estimate(analysis, listed.pairs, choose=False)
    )
    return prediction(rank(estimates, scheme), listed=listed)


def _opinions(
    model: Estimator, analysis: Analysis, scheme: Scheme, pairs: Iterable[Pair], choose: bool = False
) -> list[Ranked]:
    return rank(model.estimate(analysis, pairs, choose=choose), scheme)


def _reversed(estimate: Estimate) -> Estimate:
    probabilities = {inverse(label): probability for label, probability in estimate.probabilities.items()}
    return replace(estimate, source=estimate.target, target=estimate.source, probabilities=probabilities)
