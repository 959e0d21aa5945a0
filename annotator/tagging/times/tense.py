"""Whether the clause around a time looks back or ahead."""

from annotator.nlp.tokens import Token
from annotator.nlp.verbs import VerbGroup, verb_group

PAST, UNKNOWN, FUTURE = -1, 0, 1

_PLANNING = frozenset(
    "expect schedule plan slate set due intend hope aim want likely propose promise agree prepare postpone "
    "delay adjourn reschedule extend forecast predict project anticipate deadline give remand "
    "order summon invite urge".split()
)
_LIMITS = frozenset("until till through by".split())
_AHEAD = frozenset("due payable effective expected scheduled slated".split())
# Verbs whose simple present is a timetable's: "the trial resumes on Monday".
_TIMETABLED = frozenset(
    "begin start open resume continue end close expire mature run meet play face host leave arrive visit travel "
    "head return go come take vote".split()
)
# Nobody dates these before they happen, so "Friday's crash" is past whatever its clause says.
_UNFORESEEN = frozenset(
    "accident agreement arrest attack blast bombing collapse collision comment crash death defeat disaster "
    "earthquake explosion fire incident killing loss massacre murder plea quake raid remark ruling shooting "
    "stabbing tragedy victory violence win".split()
)
_BLAMING = frozenset("accuse charge suspect convict blame".split())
_SAID = frozenset("said announced confirmed warned reported added acknowledged".split())


def direction_at(token: Token) -> int:
    """From the nearest verb above a token that has a tense, unless a word on the way speaks of plans."""
    if token.head and token.dep in ("poss", "compound", "nmod") and token.head.lemma in _UNFORESEEN:
        return PAST
    limit = purpose = infinitive = False
    for above in token.ancestors():
        if above.word == "since":
            return PAST
        if above.word == "ahead":
            return FUTURE
        is_goal = limit or infinitive or (purpose and above.lemma != "give")
        if above.word in _AHEAD or (above.lemma in _PLANNING and is_goal):
            return PAST if _was_given_up(above) else FUTURE
        limit |= above.word in _LIMITS
        purpose |= above.word in ("for", "to")
        if not above.is_verb:
            continue
        group = verb_group(above)
        if group.tense == "future":
            return FUTURE
        if group.aspect == "perfective" or group.tense == "past":
            return PAST
        if group.tense == "modal":
            return UNKNOWN if group.modality == "ability" else FUTURE
        if group.tense == "present":
            if above.lemma in _BLAMING and group.voice == "passive":
                return PAST
            is_ahead = infinitive or limit or group.aspect == "progressive" or above.lemma in _TIMETABLED
            return FUTURE if is_ahead or _is_set_for(above, token) else UNKNOWN
        if group.tense == "en-form" and above.dep != "conj":
            return PAST
        infinitive |= group.tense == "infinitive"
    return FUTURE if infinitive else UNKNOWN


def clause_of(token: Token | None) -> tuple[Token, VerbGroup] | None:
    """Return the nearest verb above a token that has a tense."""
    groups = ((above, verb_group(above)) for above in (token.ancestors() if token else ()) if above.is_verb)
    return next(((verb, group) for verb, group in groups if group.finite != "0"), None)


def dates_the_saying(before: Token | None, after: Token | None) -> bool:
    """As in "said Monday the bridge would open", where the parser often gives the day to the wrong clause."""
    if before is None or after is None or before.word not in _SAID or before.dependents("auxpass"):
        return False
    return after.tag in ("DT", "PRP", "PRP$", "EX", "NNP", "NNS", "JJ") or after.word == "that"


def _is_set_for(verb: Token, time: Token) -> bool:
    """As in "the hearing is on Tuesday", where the time is all that follows the verb."""
    holders = {time, *time.ancestors()}
    rest = verb.dependents("attr", "acomp", "prep", "npadvmod")
    is_direct = time.head is verb or (time.head is not None and time.head.head is verb)
    return verb.lemma == "be" and is_direct and holders.issuperset(rest)


def _was_given_up(plan: Token) -> bool:
    """As in "had been due on Friday"."""
    verb = plan if plan.is_verb or plan.head is None else plan.head
    return any(auxiliary.word == "had" for auxiliary in verb.dependents("aux"))
