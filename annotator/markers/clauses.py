"""Describing the clauses of a dependency tree."""

from collections.abc import Sequence

from annotator.markers.pairs import MARKERS, Clause, ClausePair
from annotator.nlp.tokens import Token
from annotator.nlp.verbs import auxiliaries, verb_group

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_INSIDE_NOUN_PHRASE = frozenset(["compound", "nmod", "amod", "nummod", "poss", "det", "quantmod"])
_ROLES = frozenset(
    "nsubj nsubjpass expl dobj dative attr acomp oprd prep agent prt advmod npadvmod neg ccomp xcomp".split()
)
_TITLES = frozenset(
    "mr mrs ms miss dr prof sir lord lady king queen prince princess president senator sen rep gov governor "
    "general gen judge justice minister secretary chairman pope emperor captain colonel saint".split()
)
_ORGANIZATIONS = frozenset(
    "inc corp co cos ltd plc ag sa nv llc company corporation group bank banks university college institute "
    "association committee commission council congress senate house parliament department ministry agency "
    "party union army navy court board bureau office church airlines industries systems laboratories "
    "international fund service administration organization organisation club times post exchange".split()
)
_PLACES = frozenset(
    "north south east west new san los city county state states republic kingdom island islands river lake "
    "sea ocean gulf bay mountains valley street coast america africa asia europe u.s u.k britain england "
    "scotland ireland wales france germany italy spain japan china india russia canada mexico brazil "
    "australia israel iran iraq egypt korea london paris rome berlin moscow tokyo washington chicago "
    "california texas".split()
)
_CALENDAR = frozenset(
    "january february march april may june july august september october november december jan feb aug sept "
    "oct nov dec monday tuesday wednesday thursday friday saturday sunday".split()
)


def describe_pair(main: Token, subordinate: Token, *marker: Token) -> ClausePair:
    """Describe the clauses headed by two words. Neither includes the other, or the marker's words."""
    left_out = set(marker)
    return ClausePair(
        main=describe_clause(main, {subordinate, *left_out}),
        subordinate=describe_clause(subordinate, {main, *left_out}),
        subordinate_first=subordinate.start < main.start,
    )


def describe_clause(verb: Token, without: set[Token]) -> Clause:
    """Describe the clause headed by `verb`, less the branches in `without` and any clause beside it."""
    beside = {
        child
        for child in verb.children
        if child.dep in ("cc", "mark", "parataxis")
        or (child.dep == "conj" and child.dependents(*SUBJECTS))
        or (child.dep == "advmod" and child.word in MARKERS and child.tag == "WRB")
    }
    skipped = without | beside
    tokens = verb.subtree(skipped)
    own = [child for child in verb.children if child not in skipped]
    if not verb.dependents(*SUBJECTS) and (shared := _shared_subject(verb)) and shared not in without:
        tokens = shared.subtree(without) + tokens
        own.insert(0, shared)
    group = verb_group(verb)
    others = [
        t for t in tokens if t.tag.startswith("VB") and t.dep not in ("aux", "auxpass") and t is not verb
    ]
    return Clause(
        signature=(group.finite, group.non_finite, group.modality, group.aspect, group.voice, group.polarity),
        verbs=tuple(token.lemma for token in (verb, *others)),
        nouns=_nouns(tokens),
        adjectives=tuple(token.lemma for token in tokens if token.tag.startswith("JJ")),
        phrases=_phrases(tokens),
        arguments=_arguments(own),
        words=tuple(token.word for token in tokens if any(map(str.isalnum, token.text))),
        roles=(
            "group:" + " ".join([*(aux.word for aux in auxiliaries(verb)), verb.tag]),
            *(_role(child) for child in own if child.dep in _ROLES),
        ),
    )


def _shared_subject(verb: Token) -> Token | None:
    while verb.dep == "conj" and verb.head:
        verb = verb.head
        if subjects := verb.dependents(*SUBJECTS):
            return subjects[0]
    return None


def _role(token: Token) -> str:
    return f"{token.dep}:{'NAME' if token.tag.startswith('NNP') else token.lemma}"


def _nouns(tokens: list[Token]) -> tuple[str, ...]:
    nouns = []
    for at, token in enumerate(tokens):
        if not token.tag.startswith("NN") or token.dep == "compound":
            continue
        if token.tag.startswith("NNP"):
            first = at
            while first and tokens[first - 1].tag.startswith("NNP") and tokens[first - 1].dep == "compound":
                first -= 1
            name = [part.text for part in tokens[first : at + 1]]
            nouns.append(name_class(name, tokens[first - 1].word if first else ""))
        else:
            nouns.append(token.lemma)
    return tuple(nouns)


def _phrases(tokens: list[Token]) -> tuple[int, ...]:
    """Count the phrases that the words head. Each verb and auxiliary heads a VP, as in the Penn Treebank."""
    free = [token for token in tokens if token.dep not in _INSIDE_NOUN_PHRASE]
    return (
        sum(token.tag.startswith(("NN", "PRP", "CD", "EX", "DT")) for token in free),
        sum(token.is_verb or (token.tag, token.dep) == ("TO", "aux") for token in free),
        sum(token.tag.startswith("JJ") for token in free),
        sum(t.tag.startswith("RB") and t.dep == "advmod" and bool(t.head and t.head.is_verb) for t in free),
        sum(token.dep in ("prep", "agent") for token in free),
    )


def _arguments(dependents: list[Token]) -> tuple[str, ...]:
    labels = {token.dep for token in dependents}
    # The paper reads a passive's subject as its object: "the sale is completed" is [OBJ].
    slots = {
        "SUBJ": {"nsubj", "csubj", "expl"},
        "OBJ": {"dobj", "attr", "nsubjpass", "csubjpass"},
        "IOBJ": {"dative"},
        "PP": {"prep", "agent"},
        "ADV": {"advmod"},
    }
    return tuple(slot for slot, fillers in slots.items() if labels & fillers)


def name_class(name: Sequence[str], previous: str) -> str:
    """Classify a run of proper nouns by the paper's "small set of rules". Days and months stay as they are.

    >>> name_class(["United", "Laboratories", "Inc."], "by")
    'ORGANIZATION'
    """
    words = [word.lower().rstrip(".") for word in name]
    if words[-1] in _CALENDAR:
        return words[-1]
    if words[-1] in _ORGANIZATIONS:
        return "ORGANIZATION"
    if _TITLES.intersection(words):
        return "PERSON"
    if _ORGANIZATIONS.intersection(words):
        return "ORGANIZATION"
    if _PLACES.intersection(words) or previous in ("in", "near"):
        return "LOCATION"
    if name[-1].isupper() or previous == "the":
        return "ORGANIZATION"
    return "PERSON"
