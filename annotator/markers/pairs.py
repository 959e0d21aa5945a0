"""A main and a subordinate clause, described in the terms that the paper's features need."""

from dataclasses import dataclass
from typing import Any

MARKERS = ("after", "as", "before", "once", "since", "until", "when", "while")
GAP = "____"
PHRASES = ("NP", "VP", "ADJP", "ADVP", "PP")


@dataclass(frozen=True, slots=True)
class Clause:
    """One clause, with its marker left out. Words and lemmas are in lower case."""

    signature: tuple[str, ...]
    """The verb group's finiteness, non-finite form, modality, aspect, voice and polarity."""
    verbs: tuple[str, ...]
    """Lemmas without auxiliaries, the clause's own verb first."""
    nouns: tuple[str, ...]
    """Lemmas of the heads of compounds. A name is PERSON, ORGANIZATION or LOCATION."""
    adjectives: tuple[str, ...]
    phrases: tuple[int, ...]
    """How many there are of each of `PHRASES`."""
    arguments: tuple[str, ...]
    """Which of SUBJ, OBJ, IOBJ, PP and ADV the verb has."""
    words: tuple[str, ...]
    roles: tuple[str, ...]
    """The verb's own dependents, such as "nsubj:they" or "prep:for". The paper does not use them."""


@dataclass(frozen=True, slots=True)
class ClausePair:
    """A clause pair is all that a marker model sees of a sentence."""

    main: Clause
    subordinate: Clause
    subordinate_first: bool
    context: tuple[str, ...] = ()
    """These are the words next to the gap, where there is one. The paper does not use them."""


@dataclass(frozen=True, slots=True)
class Example:
    """A pair found in a corpus, with the marker that joined it."""

    document: str
    text: str
    """The sentence, with `GAP` where the marker stood."""
    marker: str
    temporal: bool
    """It is False for a use that looks causal, contrastive or comparative."""
    pair: ClausePair

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Example":
        pair = record["pair"]
        main, subordinate = (
            Clause(**{name: tuple(values) for name, values in pair[side].items()})
            for side in ("main", "subordinate")
        )
        clauses = ClausePair(main, subordinate, pair["subordinate_first"], tuple(pair.get("context", ())))
        return cls(**{**record, "pair": clauses})
