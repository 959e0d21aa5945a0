"""Finding the events that a text mentions more than once, by a model that has learned it, or else by rule."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from annotator.nlp.tokens import Token
from annotator.nlp.verbs import verb_group
from annotator.relations.analysis import Analysis, Node
from annotator.relations.candidates import NodePair, namesake_pairs
from annotator.relations.estimates import Estimator, sameness
from annotator.relations.narration import is_narrative, reports_speech
from annotator.timeml.dates import definite_value

PRECISION = 0.69
"""The share of repeats that people placed at the same time as the earlier mention: `benchmarks.timeline tuning`."""
# Annotators link few of a text's repeats, so a model's odds are too low for those that the rule finds too.
_RULE_ODDS = 4.0
# A narrative moves on, so more sentences back than this a word mostly names another event.
_NARRATIVE_REACH = 3
_LOOK_BACK = 6
# These verbs name no event by themselves, so their repetition says nothing.
_LIGHT = frozenset("be have do make take get give go come put see include continue begin start use".split())
_ANOTHER = frozenset("another other second third again new further more next previous similar".split())
_NOUN_ENDING = re.compile(r"(?<=\w{3})(ation|ition|ion|ment|ance|ence|ure|ing|al)$")
_IRREGULAR = {
    "birth": "bear",
    "choice": "choose",
    "death": "die",
    "flight": "fly",
    "growth": "grow",
    "loss": "lose",
    "marriage": "marry",
    "sale": "sell",
    "theft": "steal",
}


@dataclass(frozen=True, slots=True)
class _Traits:
    """These are what tell two events with one name apart. An empty trait agrees with any other."""

    date: str
    tense: str = ""
    subject: str = ""
    object: str = ""
    number: str = ""
    name: str = ""
    """This is the first proper name in a noun's phrase, like "Atlanta" in "the bombing in Atlanta"."""

    def agree_with(self, other: "_Traits") -> bool:
        return all(
            not (ours and theirs) or ours == theirs
            for ours, theirs in ((getattr(self, name), getattr(other, name)) for name in self.__slots__)
        )


Repeats = dict[Node, list[tuple[Node, float]]]
"""Each repeated event has its earlier mentions, the best first, each with the probability that it is that event."""


def likely_repeats(model: Estimator, analysis: Analysis, further: Iterable[NodePair] = ()) -> Repeats:
    """Return the mentions that the model takes for one event, or those that the rule finds if it cannot say.

    The model judges the events with similar words, and the `further` pairs, which have the earlier mention first.
    """
    by_rule = dict.fromkeys(
        (other, node) for node, others in find_repeats(analysis).items() for other in others
    )
    pairs = _possible_repeats(analysis, dict.fromkeys([*by_rule, *namesake_pairs(analysis), *further]))
    chances = sameness(model, analysis, [(earlier.id, node.id) for earlier, node in pairs])
    if chances is None:
        found = dict.fromkeys(by_rule, PRECISION)
    else:
        found = {
            pair: _RULE_ODDS * chance / (1 + (_RULE_ODDS - 1) * chance) if pair in by_rule else chance
            for pair, chance in zip(pairs, chances, strict=True)
        }
    repeats: Repeats = defaultdict(list)
    for (earlier, node), chance in sorted(found.items(), key=lambda item: -item[1]):
        if chance >= 0.5:
            repeats[node].append((earlier, chance))
    return repeats


def _possible_repeats(analysis: Analysis, pairs: Iterable[NodePair]) -> list[NodePair]:
    """Leave out the pairs on which a model that learned from TimeBank is too sure.

    That corpus has IDENTITY between many verbs of speech, and each of its stories is about one attack or one battle.
    """
    dates, reach = _dates(analysis), _NARRATIVE_REACH if is_narrative(analysis) else math.inf

    @cache
    def traits(node: Node) -> _Traits:
        date = dates.get(node, "")
        return _Traits(date, name=_traits(node.token, date).name)

    return [
        (earlier, node)
        for earlier, node in pairs
        if 0 < node.sentence_number - earlier.sentence_number <= reach
        and all(end.is_event and not reports_speech(end) for end in (earlier, node))
        and not _is_another(node)
        and traits(earlier).agree_with(traits(node))
    ]


def find_repeats(analysis: Analysis) -> dict[Node, list[Node]]:
    """Map each event that seems to have been mentioned before to those earlier mentions, the nearest first.

    Two mentions have one word, or are a verb and its noun. Neither is negated or reports speech, and they differ
    in none of date, tense, subject, object, number and name.
    """
    dates = _dates(analysis)
    namesakes: dict[str, list[tuple[Node, _Traits]]] = defaultdict(list)
    repeats = {}
    for node in filter(_names_an_event, analysis.nodes.values()):
        traits, earlier = _traits(node.token, dates.get(node, "")), namesakes[_stem(node.token)]
        same = [
            other
            for other, other_traits in reversed(earlier[-_LOOK_BACK:])
            if other.sentence is not node.sentence and traits.agree_with(other_traits)
        ]
        if same and not _is_another(node):
            repeats[node] = same
        earlier.append((node, traits))
    return repeats


def _dates(analysis: Analysis) -> dict[Node, str]:
    return {
        event: value
        for node in analysis.nodes.values()
        if not node.is_date and (value := definite_value(node.mention)) and (event := analysis.governor(node))
    }


def _is_another(node: Node) -> bool:
    return not _ANOTHER.isdisjoint(child.word for child in node.token.children)


def _names_an_event(node: Node) -> bool:
    token = node.token
    return (
        node.is_event
        and (token.is_verb or token.tag.startswith("NN"))
        and token.lemma not in _LIGHT
        and not reports_speech(node)
        and not any(child.dep == "neg" or child.word == "no" for child in token.children)
    )


def _stem(token: Token) -> str:
    """Return what a verb and its noun have in common: "explo" for both "explode" and "explosion"."""
    word = token.lemma.lower()
    if not token.is_verb:
        word = _IRREGULAR.get(word) or re.sub(r"(?<=[aeiou])sion$", "d", word)
        word = _NOUN_ENDING.sub("", word)
    return re.sub(r"(\w)\1$", r"\1", re.sub(r"(?<=\w{3})(ate|e)$", "", word))


def _traits(token: Token, date: str) -> _Traits:
    if not token.is_verb:
        name = next((word.text for word in token.subtree() if word.tag.startswith("NNP")), "")
        return _Traits(number="plural" if token.tag.endswith("S") else "singular", date=date, name=name)
    subject, direct = (
        next((child.lemma.lower() for child in token.dependents(*roles) if child.tag[:2] in ("NN", "CD")), "")
        for roles in (("nsubj",), ("dobj", "nsubjpass"))
    )
    return _Traits(tense=tense_of(token), date=date, subject=subject, object=direct)


def tense_of(verb: Token) -> str:
    """A perfect counts as past, and an infinitive as still to come. A bare participle has no tense."""
    group = verb_group(verb)
    if group.tense in ("future", "modal", "infinitive"):
        return "future"
    return "past" if group.aspect == "perfective" else "" if group.finite == "0" else group.finite
