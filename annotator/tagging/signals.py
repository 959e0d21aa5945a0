"""The words that could be temporal SIGNALs, and what tells whether they are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from annotator.nlp.tokens import Sentence, Token
from annotator.tagging.words import head_of, prose

# TimeML 1.1 also tagged "not", "if", modal verbs and the infinitive's "to". Later versions keep only time's words.
_ORDERING = frozenset(
    "after before during until till since when whenever while meanwhile previously earlier later subsequently "
    "thereafter afterwards afterward throughout".split()
)
_OTHERS = frozenset(
    "in on at for from to by through over into within between around as once following already still then yet "
    "ended ending effective pending".split()
)
_PHRASES = [
    tuple(phrase.split())
    for phrase in (
        *("at the same time", "in the wake of", "as soon as", "as early as", "as late as", "as long as"),
        *("prior to", "ahead of", "as of", "followed by", "so far"),
    )
]
_FIRST_WORDS = _ORDERING | _OTHERS | {phrase[0] for phrase in _PHRASES}


@dataclass(frozen=True, slots=True)
class SignalCandidate:
    """A word or phrase that could be a signal, with its features."""

    start: int
    end: int
    row: list[str]


def signal_candidates(sentence: Sentence, tagged: Mapping[Token, str]) -> Iterator[SignalCandidate]:
    """`tagged` gives "EVENT", or a time's type, for each word that is already in a span."""
    free = 0
    for token, *rest in prose(sentence):
        if rest or token.index < free or token.word not in _FIRST_WORDS or token.tag == "TO":
            continue
        words = _extent(token, sentence)
        if words and not any(word in tagged for word in words):
            free = words[-1].index + 1
            yield SignalCandidate(token.start, words[-1].end, _features(words, sentence, tagged))


def _extent(token: Token, sentence: Sentence) -> Sequence[Token]:
    for phrase in _PHRASES:
        if phrase[0] == token.word:
            words = sentence[token.index : token.index + len(phrase)]
            if tuple(word.word for word in words) == phrase:
                return words
    return [token] if token.word in _ORDERING or token.word in _OTHERS else []


def _features(words: Sequence[Token], sentence: Sentence, tagged: Mapping[Token, str]) -> list[str]:
    name, last = " ".join(word.word for word in words), words[-1]
    head = head_of(words)
    group = "ordering" if name in _ORDERING or len(words) > 1 else "other"
    inner = next(iter(last.dependents("pobj", "pcomp")), None)
    following = sentence[last.index + 1] if last.index + 1 < len(sentence) else None
    facts = [
        f"role={head.dep}",
        f"object={tagged.get(inner, inner.tag[:2]) if inner else ''}",
        f"next={tagged.get(following, '') if following else ''}",
        f"head={head.dep}/{tagged.get(head.head, '') if head.head else ''}",
    ]
    timed = any(tagged.get(word, "EVENT") != "EVENT" for word in (inner, following) if word)
    facts.append(f"timed={timed}")
    return [name, group, *(f"{key}|{fact}" for key in (name, group) for fact in facts)]
