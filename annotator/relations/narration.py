"""Telling a narrative, such as a history, from the news on which models are trained.

News reports what people say and jumps about in time. A narrative mostly tells events in their order, and uses one
word, like "battle", for many of them.
"""

from annotator.relations.analysis import Analysis, Node
from annotator.relations.candidates import NodePair
from annotator.relations.profiles import form_of

IN_ORDER_ODDS = 4.0
"""In histories, four of five nearby events with dates are told in their order. In news it is about one of two."""
IN_ORDER = "the text is a narrative, and tells them in this order"
"""The reason for a relation that these odds support."""
_MOST_REPORTING = 0.1
_REPORTING = frozenset(
    "say tell report add note state explain write claim insist comment argue warn ask acknowledge confirm "
    "quote cite".split()
)


def reports_speech(node: Node) -> bool:
    return node.token.is_verb and (
        node.token.lemma in _REPORTING or node.mention.attributes.get("class") == "REPORTING"
    )


def is_narrative(analysis: Analysis) -> bool:
    """Return whether fewer than a tenth of the document's verb events report speech."""
    verbs = [node for node in analysis.nodes.values() if node.is_event and node.token.is_verb]
    return sum(map(reports_speech, verbs)) < _MOST_REPORTING * len(verbs)


def are_steps(pair: NodePair) -> bool:
    """Return whether two mentions could be steps of a narrative: verbs in the simple past, in different sentences."""
    return pair[0].sentence is not pair[1].sentence and all(
        node.is_event and form_of(node.token) == "past" for node in pair
    )
