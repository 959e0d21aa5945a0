"""Whether the clause around a time looks back or ahead."""

from annotator.nlp.tokens import Token
from annotator.nlp.verbs import verb_group

PAST, UNKNOWN, FUTURE = -1, 0, 1

_PLANNING = frozenset(
    "expect schedule plan slate set due intend hope aim want likely propose promise agree prepare postpone "
    "delay adjourn reschedule extend forecast predict project anticipate payable effective deadline".split()
)
_TOWARDS = frozenset("for until till to through by".split())
_AHEAD = frozenset("due payable effective expire mature".split())


def direction_at(token: Token) -> int:
    """From the nearest verb above a token that has a tense, unless a word on the way speaks of plans."""
    towards = infinitive = False
    for above in token.ancestors():
        if above.word == "since" and not above.is_verb:
            return PAST
        if above.lemma in _AHEAD and above.tag != "VBD":
            return FUTURE
        if above.lemma in _PLANNING and (towards or infinitive):
            return FUTURE
        towards |= above.word in _TOWARDS
        if not above.is_verb:
            continue
        group = verb_group(above)
        if group.aspect == "perfective" or group.tense == "past":
            return FUTURE if group.tense == "future" else PAST
        if group.tense in ("future", "modal"):
            return FUTURE
        if group.tense == "present":
            return FUTURE if infinitive or towards or group.aspect == "progressive" else UNKNOWN
        if group.tense == "en-form" and above.dep != "conj":
            return PAST
        infinitive |= group.tense == "infinitive"
    return FUTURE if infinitive else UNKNOWN
