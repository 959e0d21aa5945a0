"""Finding the marker words that join two clauses, and telling their temporal uses from the others."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from annotator.markers.clauses import SUBJECTS
from annotator.markers.pairs import MARKERS
from annotator.nlp.tokens import Sentence, Token
from annotator.nlp.verbs import VerbGroup, verb_group

_MARKER_WORD = re.compile(rf"\b(?:{'|'.join(MARKERS)})\b", re.IGNORECASE)
_NEXT_WORDS = re.compile(r" (?:(?P<first>[\w'’]+)(?: (?P<second>[\w'’]+))?)?")
# Words around *as* that make it a preposition, a comparison or part of another connective.
_BEFORE_OTHER_AS = frozenset(
    "such well known long soon far much many same so insofar inasmuch serve serves served serving "
    "described regarded seen used referred to defined considered viewed classified identified recognized "
    "act acts acted acting early late high low little often".split()
)
_AFTER_OTHER_AS = frozenset(
    "if though of to for with in well part opposed follows such much many long soon far early late high low "
    "little good large often yet being having".split()
)
_STATES = frozenset(
    "be have seem appear know believe think want need require contain include consist lack mean depend "
    "remain own belong exist represent tend like prefer consider feel involve allow provide do".split()
)
_MANNER = frozenset(
    "say put call note point write describe show suggest explain report expect see state mention argue claim "
    "observe indicate demonstrate please wish happen turn tell term define recall remark plan predict".split()
)


@dataclass(frozen=True, slots=True)
class Use:
    """A marker that makes one clause subordinate to another."""

    marker: Token
    main: Token
    subordinate: Token


def may_hold_pair(sentence: str) -> bool:
    """A quick test that spares the parser most sentences."""
    return any(_may_join_clauses(sentence, found) for found in _MARKER_WORD.finditer(sentence))


def _may_join_clauses(sentence: str, found: re.Match[str]) -> bool:
    following = _NEXT_WORDS.match(sentence, found.end())
    if following is None:
        return False
    if found[0].lower() != "as":
        return True
    previous = sentence[max(0, found.start() - 20) : found.start()].lower().split()[-1:]
    first, second = ((following[name] or "").lower() for name in ("first", "second"))
    return not (
        _BEFORE_OTHER_AS.intersection(previous)
        or first in _AFTER_OTHER_AS
        or second == "as"
        or (first, second) in (("a", "result"), ("a", "whole"))
    )


def find_uses(text: str, sentence: Sentence) -> Iterator[Use]:
    """The markers in a parsed sentence that attach a clause, finite or not, to a verb."""
    starts = {found.start() for found in _MARKER_WORD.finditer(text) if _may_join_clauses(text, found)}
    for token in sentence:
        if token.start in starts and (use := use_of(token)):
            yield use


def use_of(token: Token) -> Use | None:
    """The two clauses that `token` joins, if it is a marker and joins any."""
    head = token.head
    if token.word not in MARKERS or head is None:
        return None
    if token.dep == "prep":
        gerunds = [child for child in token.dependents("pcomp") if child.is_verb]
        if head.is_verb and gerunds and token.word != "as":
            return Use(token, head, gerunds[0])
        return None
    opens_clause = token.dep == "mark" or (token.dep, token.word) == ("advmod", "when")
    if opens_clause and head.dep == "advcl" and head.is_verb and head.head and head.head.is_verb:
        return Use(token, head.head, head) if token.index < head.index else None
    return None


def is_temporal(use: Use, sentence: Sentence) -> bool:
    """Whether the marker speaks of time, rather than of a cause, a contrast or a manner."""
    main, subordinate = verb_group(use.main), verb_group(use.subordinate)
    previous = sentence[use.marker.index - 1].word if use.marker.index else ""
    match use.marker.word:
        case "as":
            return _temporal_as(use, main, subordinate, previous)
        case "while":
            return _temporal_while(use, main, subordinate, previous)
        case "since":
            return _temporal_since(use, main, subordinate, previous)
        case "once":
            return previous not in ("at", "than", "for") and subordinate.modality == "0"
    return True


def _is_state(verb: Token, group: VerbGroup) -> bool:
    return verb.lemma in _STATES and group.aspect != "progressive"


def _temporal_as(use: Use, main: VerbGroup, subordinate: VerbGroup, previous: str) -> bool:
    if subordinate.finite == "0" or subordinate.modality != "0" or subordinate.polarity == "negative":
        return False
    if subordinate.aspect == "progressive":
        return True
    return not (
        _is_state(use.subordinate, subordinate)
        or use.subordinate.lemma in _MANNER
        or subordinate.aspect == "perfective"
        or subordinate.voice == "passive"
        or main.polarity == "negative"
        or not use.subordinate.dependents(*SUBJECTS)
        or (previous == "," and _is_state(use.main, main))
    )


def _temporal_while(use: Use, main: VerbGroup, subordinate: VerbGroup, previous: str) -> bool:
    if subordinate.modality != "0" or subordinate.polarity == "negative":
        return False
    fronted = use.subordinate.index < use.main.index
    if subordinate.finite == "0":
        return previous != "," and not (fronted and _is_state(use.main, main))
    if subordinate.aspect == "progressive":
        return previous != "," or subordinate.finite == "past"
    if fronted:
        # "While he was in Rome, ..." locates; most other fronted clauses concede.
        located = use.subordinate.lemma == "be" and not use.subordinate.dependents("acomp", "attr")
        return located and subordinate.finite == "past"
    parallel = use.main.lemma == use.subordinate.lemma or (
        _has_figure(use.main.subtree({use.subordinate})) and _has_figure(use.subordinate.subtree())
    )
    return previous not in (",", ";") and not parallel and subordinate.aspect != "perfective"


def _has_figure(tokens: list[Token]) -> bool:
    return any(token.tag == "CD" for token in tokens)


def _temporal_since(use: Use, main: VerbGroup, subordinate: VerbGroup, previous: str) -> bool:
    if previous == "ever" or subordinate.non_finite == "ing-form":
        return True
    if subordinate.tense != "past" or subordinate.polarity == "negative":
        return False
    if subordinate.aspect == "perfective":
        return False
    if main.aspect == "perfective":
        return not (previous == "," and _is_state(use.subordinate, subordinate))
    counted = any(
        token.tag in ("JJS", "RBS") or token.word == "first" for token in use.main.subtree({use.subordinate})
    )
    return counted and previous != "," and not _is_state(use.subordinate, subordinate)
