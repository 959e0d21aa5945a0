"""Correcting the parse of a clause that is known to follow a marker.

The parser often reads a short clause as a compound noun ("the phone rang"), and then hangs the marker on the
main verb, or finds one clause only.
"""

from dataclasses import replace
from itertools import takewhile

from annotator.markers.clauses import SUBJECTS
from annotator.nlp.parsing import lemmatise
from annotator.nlp.tokens import Sentence, Token

_CLAUSE_ENDS = frozenset(",;:.!?")
_OF_A_NOUN = ("det", "poss", "amod", "nummod", "compound")


def repair_clause(sentence: Sentence, marker: Token) -> None:
    """Make the words from `marker` to the next punctuation its clause, if one verb heads them all."""
    words = list(takewhile(lambda token: token.text not in _CLAUSE_ENDS, sentence[marker.index + 1 :]))
    heads = [token for token in words if token.head not in words and token.dep != "punct"]
    if len(heads) != 1 or heads[0].dep.startswith("csubj"):
        return
    (verb,) = heads
    # Without a comma, the words run on into the main clause, and the marker's own verb is among them.
    if marker.head in words and marker.head is not verb:
        return
    subject = sentence[verb.index - 1]
    is_compound = subject.dep == "compound" and subject.head is verb and not verb.dependents(*SUBJECTS)
    if is_compound and verb.dep == "advcl" and not verb.is_verb:
        _read_as_verb(verb)
    if not verb.is_verb:
        return
    if verb.head is marker:
        _attach(verb, marker.head, "advcl")
    _attach(marker, verb, "mark")
    if is_compound:
        _attach(subject, verb, "nsubj")
        for modifier in verb.dependents(*_OF_A_NOUN):
            _attach(modifier, subject, modifier.dep)


def _read_as_verb(token: Token) -> None:
    """Retag a word that can be a past or a present form of a verb. Any other is left as it is."""
    verb = replace(token, tag="VBZ" if token.word.endswith("s") else "VBD")
    lemmatise([verb])
    if verb.lemma != token.word:
        token.tag, token.lemma = verb.tag, verb.lemma


def _attach(token: Token, head: Token | None, dep: str) -> None:
    if token.head:
        token.head.children.remove(token)
    token.head, token.dep = head, dep
    if head:
        head.children = sorted([*head.children, token], key=lambda child: child.index)
