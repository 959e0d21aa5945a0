"""Tense, aspect, modality, voice and polarity, read from a verb and its auxiliaries."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from annotator.nlp.tokens import Token

_MODALITY = {
    **dict.fromkeys(["will", "shall", "'ll", "’ll", "wo", "sha", "would", "'d", "’d"], "future"),
    **dict.fromkeys(["can", "ca", "could"], "ability"),
    **dict.fromkeys(["may", "might"], "possibility"),
    **dict.fromkeys(["must", "should", "ought", "need"], "obligation"),
}
_PAST_MODALS = frozenset(["would", "'d", "’d", "could", "might"])
_NON_FINITE = {"VB": "infinitive", "TO": "infinitive", "VBG": "ing-form", "VBN": "en-form"}
_HAVE = frozenset("have has had having 've ’ve 'd ’d".split())
_BE = frozenset("be am is are was were been being 're ’re 'm ’m".split())
_GET = frozenset("get gets got gotten getting".split())


@dataclass(frozen=True, slots=True)
class VerbGroup:
    """Lapata & Lascarides' temporal signature (their Table 2). "0" marks a value that does not apply."""

    finite: str
    non_finite: str
    modality: str
    aspect: str
    voice: str
    polarity: str

    @property
    def tense(self) -> str:
        """One word for the group's place in time: past, present, future, modal or a non-finite form."""
        if self.modality != "0":
            return "future" if (self.modality, self.finite) == ("future", "present") else "modal"
        return self.finite if self.finite != "0" else self.non_finite


def auxiliaries(verb: Token) -> list[Token]:
    """The verb's auxiliaries, or those it shares with an earlier conjunct: "had come and *gone*"."""
    own = verb.dependents("aux", "auxpass")
    is_conjunct = verb.dep == "conj" and verb.tag in _NON_FINITE
    if is_conjunct and not own and not verb.dependents("nsubj", "nsubjpass"):
        for earlier in verb.ancestors():
            if (found := earlier.dependents("aux", "auxpass")) or earlier.dep != "conj":
                return found
    return own


def verb_group(verb: Token) -> VerbGroup:
    chain = [(token.word, token.tag) for token in (*auxiliaries(verb), verb)]
    return classify_chain(chain, negated=bool(verb.dependents("neg")))


def classify_chain(chain: Sequence[tuple[str, str]], *, negated: bool) -> VerbGroup:
    """Classify (lower-case word, Penn tag) pairs that run from the first auxiliary to the main verb."""
    first, first_tag = chain[0]
    if first_tag == "MD":
        finite = "past" if first in _PAST_MODALS else "present"
    else:
        finite = {"VBD": "past", "VBZ": "present", "VBP": "present"}.get(first_tag, "0")
    perfect = progressive = passive = False
    for (word, _), (following, tag) in pairwise(chain):
        participle = tag in ("VBN", "VBD")
        clitic = word in ("'s", "’s")
        perfect |= participle and (word in _HAVE or (clitic and following in ("been", "got")))
        progressive |= tag == "VBG" and (word in _BE or clitic)
        passive |= participle and following not in ("been", "got") and (word in _BE | _GET or clitic)
    return VerbGroup(
        finite=finite,
        non_finite=_NON_FINITE.get(first_tag, "0"),
        modality=_MODALITY.get(first, "0") if first_tag == "MD" else "0",
        aspect="perfective" if perfect else "progressive" if progressive else "imperfective",
        voice="passive" if passive else "active",
        polarity="negative" if negated else "affirmative",
    )
