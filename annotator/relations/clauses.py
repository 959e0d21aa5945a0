"""Two events seen as a main and a subordinate clause, which is how the marker models see them."""

from annotator.markers.clauses import describe_pair
from annotator.markers.pairs import MARKERS, ClausePair
from annotator.markers.uses import Use, is_temporal, use_of
from annotator.nlp.tokens import Token
from annotator.relations.analysis import Node
from annotator.relations.candidates import NodePair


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
