"""A document's mentions placed in their dependency trees."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from annotator.nlp.parsing import parse_text
from annotator.nlp.phrases import Phrases, phrases_from_parse
from annotator.nlp.tokens import Sentence, Token
from annotator.timeml.document import Document, Mention
from annotator.timeml.markables import Kind

# A longer "sentence" is a table or a text without full stops. It is parsed in pieces.
_MAX_SENTENCE_CHARACTERS = 2000


@dataclass(eq=False)
class Node:
    """A mention with the word that heads it."""

    mention: Mention
    token: Token
    sentence: Sentence = field(repr=False)
    sentence_number: int
    """Only the sentences that hold a mention are counted."""
    rank: int
    is_date: bool
    """Whether it is the document's creation time."""

    @property
    def id(self) -> str:
        return self.mention.id

    @property
    def is_event(self) -> bool:
        return self.mention.kind is Kind.EVENT

    @cached_property
    def path_to_root(self) -> list[Token]:
        return [self.token, *self.token.ancestors()]


class Analysis:
    """An analysis is a document with the parses of its sentences that hold a mention. Link models read this.

    A mention that covers no word borrows the next word. Sentences that are among `parsed` are not parsed again.
    """

    def __init__(self, document: Document, parsed: Iterable[Sentence] = ()) -> None:
        self.document = document
        mentions = list(document.mentions.values())
        wanted = {document.sentence_at(_anchor(document, mention)) for mention in mentions}
        ready = [sentence for sentence in parsed if document.sentence_at(sentence[0].start) in wanted]
        numbers = sorted(wanted - {document.sentence_at(sentence[0].start) for sentence in ready})
        spans = [
            (at, min(end, at + _MAX_SENTENCE_CHARACTERS))
            for start, end in (document.sentences[number] for number in numbers if document.sentences)
            for at in range(start, end, _MAX_SENTENCE_CHARACTERS)
        ]
        edges = [at for mention in mentions for at in (mention.start, mention.end)]
        fresh = filter(None, parse_text(document.text, spans, edges))
        self.sentences = sorted([*ready, *fresh], key=lambda sentence: sentence[0].start)
        starts = [sentence[0].start for sentence in self.sentences]
        self.nodes: dict[str, Node] = {}
        self.by_sentence: dict[int, list[Node]] = defaultdict(list)
        self.by_token: dict[Token, Node] = {}
        for mention in mentions if self.sentences else ():
            number = max(0, bisect_right(starts, _anchor(document, mention)) - 1)
            sentence = self.sentences[number]
            is_date = mention is document.creation_time
            node = Node(mention, _head(mention, sentence), sentence, number, len(self.nodes), is_date)
            self.nodes[mention.id] = node
            if not is_date:
                self.by_sentence[number].append(node)
                self.by_token.setdefault(node.token, node)
        self.date = self.nodes.get(document.creation_time.id) if document.creation_time else None

    def phrases(self) -> Phrases:
        """Return the few words around each event that say what happened."""
        return phrases_from_parse(self.document, {key: node.token for key, node in self.nodes.items()})

    def governor(self, node: Node) -> Node | None:
        """The nearest event above a mention in its tree."""
        above = (self.by_token.get(token) for token in node.path_to_root[1:])
        return next((ancestor for ancestor in above if ancestor and ancestor.is_event), None)


def _anchor(document: Document, mention: Mention) -> int:
    covered = document.text[mention.start : mention.end]
    return mention.start + len(covered) - len(covered.lstrip())


def _head(mention: Mention, sentence: Sentence) -> Token:
    inside = [token for token in sentence if token.start < mention.end and token.end > mention.start]
    if not inside:
        return next((token for token in sentence if token.start >= mention.start), sentence[-1])
    return min(reversed(inside), key=lambda token: (token.dep == "punct", len(list(token.ancestors()))))
