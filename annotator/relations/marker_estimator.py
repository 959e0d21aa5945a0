"""The `markers` model: event pairs within a sentence, labelled through the marker that would join them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from annotator.markers.clauses import describe_pair
from annotator.markers.mapping import RELATIONS, relation_probabilities
from annotator.markers.model import MarkerModel
from annotator.markers.pairs import MARKERS, ClausePair
from annotator.markers.uses import Use, is_temporal, use_of
from annotator.nlp.tokens import Token
from annotator.relations.analysis import Analysis, Node
from annotator.relations.candidates import NodePair
from annotator.relations.estimates import Estimate, likeliest
from annotator.relations.signals import quote_signal
from annotator.timeml.links import Pair

# A marker in the text outweighs the model's guess, but the parse or the temporal reading may be wrong.
_TRUST_IN_OVERT_MARKER = 0.8


@dataclass(eq=False)
class MarkerEstimator:
    model: MarkerModel
    name: str = "markers"
    description: str = ""

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        nodes = analysis.nodes
        chosen = dict.fromkeys(_syntactic_pairs(analysis) if choose else ())
        events = ((nodes[a], nodes[b]) for a, b in asked if a in nodes and b in nodes)
        pairs = list(chosen | dict.fromkeys(main_first(a, b) for a, b in events if a.is_event and b.is_event))
        return [
            Estimate(pair[0].id, pair[1].id, relations, reason, pair in chosen)
            for pair, (relations, reason) in zip(pairs, self.judge(pairs), strict=True)
        ]

    def judge(self, pairs: Sequence[NodePair]) -> Iterator[tuple[dict[str, float], str]]:
        """For each main and subordinate event, the probability of each relation, and the reason."""
        described = [clause_pair(*pair) for pair in pairs]
        spreads = self.model.probabilities([clauses for clauses, _ in described])
        for (main, subordinate), (_, overt), spread in zip(pairs, described, spreads.tolist(), strict=True):
            markers = dict(zip(self.model.labels, spread, strict=True))
            if overt:
                markers = {marker: p * (1 - _TRUST_IN_OVERT_MARKER) for marker, p in markers.items()}
                markers[overt] += _TRUST_IN_OVERT_MARKER
            relations = relation_probabilities(markers)
            label = likeliest(relations)
            behind = max(
                (marker for marker in markers if label in RELATIONS[marker]), key=markers.__getitem__
            )
            reason = (
                quote_signal(behind, subordinate)
                if behind == overt
                else reads_like(main, behind, subordinate)
            )
            yield relations, reason


def reads_like(main: Node, marker: str, subordinate: Node) -> str:
    """The reason for a relation that rests on a marker which the text does not have."""
    return f"reads like “{main.mention.text} {marker} {subordinate.mention.text}”"


def main_first(a: Node, b: Node) -> NodePair:
    """The governing event plays the main clause, or else the earlier one."""
    earlier, later = sorted((a, b), key=lambda node: node.rank)
    return (later, earlier) if later.token in earlier.path_to_root[1:] else (earlier, later)


def clause_pair(main: Node, subordinate: Node) -> tuple[ClausePair, str | None]:
    """Two events as clauses, and the temporal marker that joins them in the text, if one does."""
    use = _overt_use(main, subordinate)
    clauses = describe_pair(main.token, subordinate.token, *([use.marker] if use else []))
    return clauses, use.marker.word if use and is_temporal(use, subordinate.sentence) else None


def _overt_use(main: Node, subordinate: Node) -> Use | None:
    head = subordinate.token.head
    nearby: list[Token] = [*subordinate.token.children, *([head] if head else [])]
    for token in nearby:
        use = use_of(token)
        if use and use.subordinate is subordinate.token and use.main in main.path_to_root:
            return use
    # "fell after the announcement": the paper mines only clauses, but an event can be a noun.
    if head and head.dep == "prep" and head.head is main.token and head.word in MARKERS and head.word != "as":
        return Use(head, main.token, subordinate.token)
    return None


def _syntactic_pairs(analysis: Analysis) -> Iterator[NodePair]:
    """Each event with the event that governs it, and a sentence's ungoverned events with each other."""
    for nodes in analysis.by_sentence.values():
        previous = None
        for node in (node for node in nodes if node.is_event):
            if governor := analysis.governor(node):
                yield governor, node
            else:
                if previous and previous.token is not node.token:
                    yield previous, node
                previous = node
