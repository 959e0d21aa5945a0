"""The plan for placing a document's events, where the model has learned to order any two mentions.

Its confidence then chooses each mention's partners, which `placing_plan` chooses by rule for other models.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from annotator.algebra.relations import EQUALS
from annotator.proposals.decoding import Ranked
from annotator.proposals.placing_plan import (
    MOST_WAYS,
    Need,
    Purpose,
    Way,
    by_pair,
    events_at,
    repeat_needs,
    usual_needs,
    ways_from,
)
from annotator.proposals.repeats import likely_repeats
from annotator.proposals.sure_links import SURE, nearby_pairs, sure_links
from annotator.relations.analysis import Analysis, Node
from annotator.relations.estimates import Estimator
from annotator.timeml.dates import calendar_facts
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.scheme import Scheme

# Two events with different words are judged as a repeat only if they are this likely to be simultaneous.
_MAYBE_ONE = 0.25


def plan_by_confidence(
    model: Estimator,
    analysis: Analysis,
    scheme: Scheme,
    ranked: Sequence[Ranked],
    ask: Callable[[Collection[Pair]], Iterable[Ranked]],
) -> list[Need]:
    """List the repeats, the events of the times, the pairs that the model would link, and its `sure_links`.

    See `make_plan` for `ranked` and `ask`.
    """
    nodes, nearby = analysis.nodes, list(nearby_pairs(analysis))
    times = {
        time: events_at(analysis, time) for time in nodes.values() if not (time.is_event or time.is_date)
    }
    wanted = [*nearby, *((time.id, event.id) for time, events in times.items() for event in events)]
    opinions = by_pair(ranked)
    opinions |= by_pair(ask([pair for pair in wanted if pair_of(*pair) not in opinions]))
    near = {(nodes[a], nodes[b]): opinions[pair_of(a, b)] for a, b in nearby if pair_of(a, b) in opinions}
    alike = (pair for pair, opinion in near.items() if opinion.chance(EQUALS) >= _MAYBE_ONE)
    needs = [
        *repeat_needs(likely_repeats(model, analysis, alike), scheme),
        *_time_needs(times, opinions, scheme),
        *usual_needs(analysis, scheme, ranked),
    ]
    given = sorted(
        (need[0] for need in needs if need and need[0].purpose is not Purpose.DATE), key=_precedence
    )
    ways = sorted(_nearby_ways(near, scheme), key=_precedence)
    sure = sure_links(
        calendar_facts(analysis.document) if scheme.dates else (),
        [way.ranked.options[0] for way in given],
        (way.ranked.options[0] for way in ways),
    )
    return [need for need in (*needs, *_needs_for(sure, ways, analysis)) if need]


def _precedence(way: Way) -> tuple[bool, float]:
    return way.purpose is not Purpose.TIME, -way.ranked.options[0].probability


def _time_needs(
    times: Mapping[Node, Sequence[Node]], opinions: Mapping[Pair, Ranked], scheme: Scheme
) -> Iterator[Need]:
    for time, events in times.items():
        found = filter(None, (opinions.get(pair_of(time.id, event.id)) for event in events))
        yield tuple(ways_from(time.id, found, Purpose.TIME, scheme))


def _nearby_ways(near: Mapping[tuple[Node, Node], Ranked], scheme: Scheme) -> Iterator[Way]:
    """A pair places its later mention, but a time in the same sentence and the document's date place the event."""
    for (first, second), opinion in near.items():
        if second.is_date:
            mention, purpose = first, Purpose.DATE
        elif first.sentence is not second.sentence:
            mention, purpose = second, Purpose.ACROSS
        elif first.is_event and second.is_event:
            mention, purpose = second, Purpose.SENTENCE
        else:
            mention, purpose = first if first.is_event else second, Purpose.ANCHOR
        yield from ways_from(mention.id, [opinion], purpose, scheme, any_pair=True)


def _needs_for(sure: Collection[Pair], ways: Sequence[Way], analysis: Analysis) -> Iterator[Need]:
    """Yield a need for each sure link. Its other ways are the surest with the same mention and purpose.

    A main event keeps its link to the date even if that follows, since `placing` asks it once it no longer does.
    """
    others: dict[tuple[str, Purpose], list[Way]] = defaultdict(list)
    for way in ways:
        if way.pair not in sure:
            others[way.mention, way.purpose].append(way)
    for way in ways:
        is_main = way.purpose is Purpose.DATE and analysis.governor(analysis.nodes[way.mention]) is None
        if way.pair in sure:
            yield way, *others[way.mention, way.purpose][: MOST_WAYS - 1]
        elif is_main and way.ranked.options[0].probability >= SURE:
            yield (way,)
