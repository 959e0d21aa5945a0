"""What it takes to place a document's events: each thing to find out, and the pairs that could tell it.

A plan does not depend on the links, so it is made once, with the prediction. `placing` follows it after each edit.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

from annotator.algebra.relations import ANYTHING
from annotator.nlp.verbs import verb_group
from annotator.proposals.decoding import Ranked, rank
from annotator.proposals.repeats import Repeats, tense_of
from annotator.relations.analysis import Analysis, Node
from annotator.relations.estimates import Estimate
from annotator.relations.narration import reports_speech
from annotator.timeml.dates import definite_value
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.scheme import Scheme

MOST_WAYS = 3
# An event looks this many events back for a partner in an earlier sentence.
_LOOK_BACK = 30


class Purpose(StrEnum):
    """A purpose says why a pair is asked. It names the mention that is being placed, and perhaps the other."""

    REPEAT = "“{mention}” seems to mention the event “{other}” again"
    ANCHOR = "this anchors “{mention}” to a time"
    TIME = "this anchors “{other}” to its time"
    SENTENCE = "this places “{mention}” within its sentence"
    ACROSS = "this places “{mention}” against an earlier sentence"
    DATE = "nothing else places “{mention}” against the document's date"
    USUAL = "such pairs are often linked"
    STRAY = "nothing else connects “{mention}” to the rest"


DISTANT = frozenset({Purpose.ACROSS, Purpose.STRAY})
"""For these purposes most models are asked about pairs unlike those that they learned from."""


@dataclass(frozen=True, slots=True)
class Way:
    """A way of placing a mention is a pair that it is in, with an opinion on that pair and the purpose of asking."""

    mention: str
    pair: Pair
    ranked: Ranked
    purpose: Purpose


Need = tuple[Way, ...]
"""A need is one thing to find out about a mention. Its ways are tried in turn, until a person can answer one."""


def ways_from(
    mention: str, opinions: Iterable[Ranked], purpose: Purpose, scheme: Scheme, *, any_pair: bool = False
) -> Iterator[Way]:
    """Yield a way for each opinion. A vague label would place nothing, so it is never among the options.

    Only a repeat is proposed as IDENTITY. Models give that label to any two nouns that stand far apart, and cite
    signals that join neither to the other, because annotators have linked few such pairs for another reason.
    So the reason for a distant pair is dropped, unless the model has learned to order `any_pair`.
    """
    same_time = "IDENTITY" if purpose is Purpose.REPEAT else scheme.translate("SIMULTANEOUS") or "IDENTITY"
    for opinion in opinions:
        estimate = replace(opinion.estimate, chosen=True)
        telling = [option for option in opinion.options if option.constraint.relation != ANYTHING]
        if not telling:
            continue
        if (purpose in DISTANT and not any_pair) or telling[0] is not opinion.options[0]:
            estimate = replace(estimate, reason="", signal=None)
        options = tuple(
            replace(option, label=same_time) if option.label == "IDENTITY" else option for option in telling
        )
        pair = pair_of(estimate.source, estimate.target)
        yield Way(mention, pair, Ranked(estimate, options, opinion.parts), purpose)


def make_plan(
    analysis: Analysis,
    scheme: Scheme,
    ranked: Sequence[Ranked],
    ask: Callable[[Collection[Pair]], Iterable[Ranked]],
    repeats: Repeats,
) -> list[Need]:
    """List the needs of a document, with partners that are chosen by rule.

    `ranked` has the pairs that the model would link, and `ask` puts further pairs to it. A pair on which the model
    has no opinion is not a way. Of two needs that want the same pair, the earlier gives the proposal and its reason.
    """
    wanted = list(_partners(analysis))
    opinions = by_pair(ranked)
    pairs = dict.fromkeys(pair_of(node.id, other.id) for node, others, _ in wanted for other in others)
    opinions |= by_pair(ask([pair for pair in pairs if pair not in opinions]))
    needs = list(repeat_needs(repeats, scheme))
    for node, others, purpose in wanted:
        found = filter(None, (opinions.get(pair_of(node.id, other.id)) for other in others))
        needs.append(tuple(ways_from(node.id, found, purpose, scheme)))
    return [need for need in (*needs, *usual_needs(analysis, scheme, ranked)) if need]


def usual_needs(analysis: Analysis, scheme: Scheme, ranked: Iterable[Ranked]) -> Iterator[Need]:
    """Yield a need for each pair that the model would link under any scheme."""
    date = analysis.date.id if analysis.date else None
    for opinion in (opinion for opinion in ranked if opinion.estimate.chosen):
        source, target = opinion.estimate.source, opinion.estimate.target
        purpose = Purpose.DATE if date in (source, target) else Purpose.USUAL
        yield tuple(ways_from(target if source == date else source, [opinion], purpose, scheme))


def by_pair(ranked: Iterable[Ranked]) -> dict[Pair, Ranked]:
    return {pair_of(opinion.estimate.source, opinion.estimate.target): opinion for opinion in ranked}


def repeat_needs(repeats: Repeats, scheme: Scheme) -> Iterator[Need]:
    for node, earlier in repeats.items():
        estimates = (
            Estimate(other.id, node.id, {"IDENTITY": chance}, "", True) for other, chance in earlier[:2]
        )
        yield tuple(ways_from(node.id, rank(estimates, scheme), Purpose.REPEAT, scheme))


def _partners(analysis: Analysis) -> Iterator[tuple[Node, Sequence[Node], Purpose]]:
    """Yield each mention with the partners that would serve each purpose, the best first."""
    earlier: list[Node] = []
    kind = cache(_kind)
    for nodes in analysis.by_sentence.values():
        events = [node for node in nodes if node.is_event]
        dates = [node for node in nodes if definite_value(node.mention)]
        for time in (node for node in nodes if not node.is_event):
            yield time, events_at(analysis, time), Purpose.TIME
        for node in events:
            governor = analysis.governor(node)
            if governor is None or (node.token.is_verb and verb_group(node.token).finite != "0"):
                yield node, _nearest(node, dates), Purpose.ANCHOR
            if governor:
                yield node, _nearest(node, events, governor), Purpose.SENTENCE
            elif analysis.date:
                yield node, [analysis.date], Purpose.DATE
            if governor and not node.token.is_verb:
                continue  # With no tense of its own, it is best placed through its governor.
            # Events of one kind tend to be close in time, and a link between close events settles the most.
            alike_first = sorted(
                earlier[-_LOOK_BACK:], key=lambda other: (kind(other) != kind(node), -other.rank)
            )
            yield node, alike_first[:MOST_WAYS], Purpose.ACROSS
        earlier += events


def events_at(analysis: Analysis, time: Node) -> list[Node]:
    """Return the events that a time may date: the one that governs it, then the nearest in its sentence."""
    events = (node for node in analysis.by_sentence[time.sentence_number] if node.is_event)
    return _nearest(time, events, analysis.governor(time))


def _nearest(node: Node, others: Iterable[Node], first: Node | None = None) -> list[Node]:
    apart = (other for other in others if other.token is not node.token)
    return sorted(apart, key=lambda other: (other is not first, abs(other.rank - node.rank)))[:MOST_WAYS]


def _kind(event: Node) -> tuple[bool, str]:
    return reports_speech(event), tense_of(event.token) if event.token.is_verb else ""
