"""Which pairs a model considers, and in which direction it reads each."""

from collections import defaultdict
from enum import StrEnum

from annotator.relations.analysis import Analysis, Node

# How far back a mention looks for partners. These bounds keep the candidates linear in the document's length.
_MENTIONS_IN_SENTENCE = 12
_MENTIONS_ACROSS = 10
_SENTENCES_ACROSS = 2
_NAMESAKES = 2
_FAR_NAMESAKES = 4

NodePair = tuple[Node, Node]


class PairKind(StrEnum):
    """A pair's kind says whether its ends are events, times or the document's date."""

    EVENT_EVENT = "event-event"
    EVENT_TIME = "event-time"
    EVENT_DATE = "event-date"
    TIME_TIME = "time-time"


def orient(a: Node, b: Node) -> NodePair:
    """An event comes before a time, the document's date last, and an event before one that it governs.

    Otherwise the text's order holds.
    """
    if a.is_event and b.is_event and a.sentence is b.sentence and a.token is not b.token:
        if a.token in b.path_to_root:
            return a, b
        if b.token in a.path_to_root:
            return b, a
    return (a, b) if (not a.is_event, a.is_date, a.rank) < (not b.is_event, b.is_date, b.rank) else (b, a)


def kind_of(source: Node, target: Node) -> PairKind:
    """The kind of an oriented pair."""
    if target.is_event:
        return PairKind.EVENT_EVENT
    if not source.is_event:
        return PairKind.TIME_TIME
    return PairKind.EVENT_DATE if target.is_date else PairKind.EVENT_TIME


def candidate_pairs(analysis: Analysis) -> list[NodePair]:
    """Pair near neighbours, repeated words, the main events of nearby sentences, and everything with the date."""
    nodes = [node for node in analysis.nodes.values() if not node.is_date]
    pairs: list[NodePair] = []
    namesakes: dict[str, list[Node]] = defaultdict(list)
    leading: list[Node] = []
    for position, node in enumerate(nodes):
        nearby = reversed(nodes[max(0, position - _MENTIONS_IN_SENTENCE) : position])
        partners = [
            earlier
            for distance, earlier in enumerate(nearby)
            if earlier.sentence_number == node.sentence_number
            or (distance < _MENTIONS_ACROSS and node.sentence_number - earlier.sentence_number == 1)
        ]
        word = node.token.lemma[:6] if node.is_event else node.mention.attributes.get("value", "")
        partners += namesakes[word][-_NAMESAKES:]
        namesakes[word].append(node)
        if not node.is_event or analysis.governor(node) is None:
            earliest = node.sentence_number - _SENTENCES_ACROSS
            leading = [leader for leader in leading if leader.sentence_number >= earliest]
            partners += leading[-_MENTIONS_ACROSS:]
            leading.append(node)
        if analysis.date:
            partners.append(analysis.date)
        pairs += [orient(node, partner) for partner in dict.fromkeys(partners)]
    return pairs


def namesake_pairs(analysis: Analysis) -> list[NodePair]:
    """Pair each event with the last few in earlier sentences whose words begin alike, however far back they are."""
    pairs: list[NodePair] = []
    earlier: dict[str, list[Node]] = defaultdict(list)
    for nodes in analysis.by_sentence.values():
        events = [node for node in nodes if node.is_event]
        pairs += (
            (other, node) for node in events for other in earlier[node.token.lemma[:4]][-_FAR_NAMESAKES:]
        )
        for node in events:
            earlier[node.token.lemma[:4]].append(node)
    return pairs
