"""An event's tense, aspect, polarity, modality and part of speech, read from its verb group as TimeBank reads them."""

from itertools import pairwise

from annotator.nlp.tokens import Token
from annotator.nlp.verbs import auxiliaries, classify_chain

_PARTS = {"VB": "VERB", "MD": "VERB", "NN": "NOUN", "JJ": "ADJECTIVE", "IN": "PREPOSITION"}
_TENSES = {
    "past": "PAST",
    "present": "PRESENT",
    "future": "FUTURE",
    "ing-form": "PRESPART",
    "en-form": "PASTPART",
}
_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'d": "would"}
_NEGATIVE = frozenset({"no", "neither", "nobody", "nothing", "none"})


def grammar_of(word: Token) -> dict[str, str]:
    """Return every attribute of an event but its class. `modality` is there only after a modal verb."""
    verb = _verb_of(word)
    found = {
        "tense": "NONE",
        "aspect": "NONE",
        "polarity": "NEG" if _is_negated(word) or (verb and _is_negated(verb)) else "POS",
        "pos": _PARTS.get(word.tag[:2], "OTHER"),
    }
    return found | _from_chain(_chain(verb)) if verb else found


def _verb_of(word: Token) -> Token | None:
    """The verb that carries its tense: itself, or the copula of "was *ill*"."""
    if word.is_verb:
        return word
    is_predicate = word.dep in ("acomp", "attr") and word.head is not None and word.head.lemma == "be"
    return word.head if is_predicate else None


def _chain(verb: Token) -> list[Token]:
    """The verb group, back through "is going to" and "has to"."""
    chain = [*auxiliaries(verb), verb]
    above = verb.head
    follows = above and verb.dep == "xcomp" and chain[0].tag == "TO" and above.index + 1 == chain[0].index
    if above and follows and (above.word == "going" or above.lemma == "have"):
        return [*auxiliaries(above), above, *chain]
    return chain


def _from_chain(chain: list[Token]) -> dict[str, str]:
    group = classify_chain([(token.word, token.tag) for token in chain], negated=False)
    tense = "INFINITIVE" if chain[0].tag == "TO" else _TENSES.get(group.tense, "NONE")
    aspect = {"perfective": "PERFECTIVE", "progressive": "PROGRESSIVE"}.get(group.aspect, "NONE")
    if aspect == "PERFECTIVE" and any(a.word == "been" and b.tag == "VBG" for a, b in pairwise(chain)):
        aspect = "PERFECTIVE_PROGRESSIVE"
    if any(a.word == "going" and b.tag == "TO" for a, b in pairwise(chain)):
        tense, aspect = "FUTURE", "NONE"
    found = {"tense": tense, "aspect": aspect}
    if chain[0].tag == "MD" and tense != "FUTURE":
        modal = chain[0].word.replace("’", "'")
        found["modality"] = _CLIPPED.get(modal, modal)
    return found


def _is_negated(word: Token) -> bool:
    return any(
        child.dep == "neg" or (child.dep in ("det", "nsubj", "nsubjpass") and child.word in _NEGATIVE)
        for child in word.children
    )
