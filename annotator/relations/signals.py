"""Relations that the text states, and so are read rather than guessed: signal words, and time values."""

from dataclasses import dataclass

from annotator.algebra.algebras import BRUCE
from annotator.markers.uses import is_temporal, use_of
from annotator.nlp.tokens import Token
from annotator.relations.analysis import Node
from annotator.timeml.document import Document
from annotator.timeml.signals import is_signal
from annotator.timeml.values import compare_values

SIGNAL_WORDS = {
    "after": ("AFTER", "IAFTER"),
    "following": ("AFTER", "IAFTER"),
    "once": ("AFTER", "IAFTER"),
    "before": ("BEFORE", "IBEFORE"),
    "until": ("ENDED_BY", "BEFORE", "IBEFORE"),
    "till": ("ENDED_BY", "BEFORE", "IBEFORE"),
    "since": ("BEGUN_BY", "AFTER"),
    "during": ("IS_INCLUDED", "SIMULTANEOUS"),
    "while": ("IS_INCLUDED", "SIMULTANEOUS"),
}
LOCATING = ("on", "in", "at")
_SAYS = "the text says “"
# TimeBank's custom: Monday is BEFORE Tuesday and January IS_INCLUDED in its year, though their ends touch.
_CALENDAR = {
    "before": "BEFORE",
    "after": "AFTER",
    "includes": "INCLUDES",
    "included": "IS_INCLUDED",
    "equals": "SIMULTANEOUS",
}


@dataclass(frozen=True, slots=True)
class Signal:
    """A signal is something in the text that states a pair's relation."""

    name: str
    labels: tuple[str, ...]
    """The relations from source to target that it allows."""
    reason: str


def read_signal(source: Node, target: Node) -> Signal | None:
    """Return what the text says outright of an oriented pair, if anything."""
    if not source.is_event:
        return _from_values(source, target)
    if target.is_date or source.sentence is not target.sentence:
        return None
    kind = target.mention.attributes.get("type", "") if not target.is_event else "EVENT"
    word = _joining_word(source.token, target)
    if word is None or kind in ("DURATION", "SET"):
        return None
    if word in SIGNAL_WORDS:
        # "Did not leave until noon" says that the leaving comes after, not that it ends.
        if word in ("until", "till") and source.token.dependents("neg"):
            return None
        return Signal(word, SIGNAL_WORDS[word], quote_signal(word, target))
    is_dated = kind != "EVENT" and not target.mention.attributes.get("value", "").endswith("_REF")
    if is_dated and word in (*LOCATING, "") and source.token.is_verb:
        phrase = f"{word} {target.mention.text}".strip()
        return Signal(f"{word or 'bare'} date", ("IS_INCLUDED",), f"{_SAYS}{phrase}”")
    return None


def quote_signal(word: str, node: Node) -> str:
    """A reason that quotes a signal with the mention that it introduces, which shows which way it points."""
    earlier = [token.word for token in node.sentence if token.end <= node.mention.start]
    return f"{_SAYS}{word}{' ' if earlier[-1:] == [word] else ' … '}{node.mention.text}”"


def cited_signal(document: Document, pair: tuple[Node, Node], reason: str) -> str | None:
    """Return the id of the signal that a reason quotes, if the document marks that word as one.

    A word that introduces one end only joins the two if they are in one sentence.
    """
    if not reason.startswith(_SAYS) or pair[0].sentence is not pair[1].sentence:
        return None
    word, _, rest = reason.removeprefix(_SAYS).partition(" ")
    quoted = (node for node in reversed(pair) if rest.removeprefix("… ").startswith(f"{node.mention.text}”"))
    tokens = (
        token
        for node in quoted
        for token in reversed(list(node.sentence))
        if token.word == word and token.end <= node.mention.start
    )
    if (token := next(tokens, None)) is None:
        return None
    marked = (key for key, span in document.markables.items() if span.overlaps(token.start, token.end))
    return next((key for key in marked if is_signal(document, key)), None)


def _joining_word(governor: Token, target: Node) -> str | None:
    """The preposition or marker by which the target hangs straight from the governor; "" for a bare time."""
    token = target.token
    if token.head is None:
        return None
    if token.dep in ("pobj", "pcomp") and token.head.head is governor:
        use = use_of(token.head)
        return None if use and not is_temporal(use, target.sentence) else token.head.word
    if token.head is not governor:
        return None
    for child in token.children:
        if (use := use_of(child)) and use.subordinate is token:
            return child.word if is_temporal(use, target.sentence) else None
    return "" if token.dep == "npadvmod" and not target.is_event else None


def _from_values(source: Node, target: Node) -> Signal | None:
    first, second = (node.mention.attributes.get("value", "") for node in (source, target))
    relation = compare_values(first, second)
    label = _CALENDAR.get(BRUCE.simple(relation) or "") if relation else None
    if label is None:
        return None
    labels = (label, "IDENTITY") if label == "SIMULTANEOUS" else (label,)
    return Signal(f"values {label}", labels, f"their values are {first} and {second}")
