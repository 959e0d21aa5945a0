"""Reading the two clauses around a gap.

A parser's tree depends on the marker: it labels *when* unlike the rest, and reads "after leaving" as a
prepositional phrase. So every sentence is parsed with one and the same word in its gap, and nothing that is
read from the tree can reveal the marker that stood there.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from annotator.markers.clauses import SUBJECTS, describe_pair
from annotator.markers.pairs import GAP, ClausePair
from annotator.nlp.parsing import lemmatise, parse_sentences
from annotator.nlp.tokens import Sentence, Token

# Of the eight, the word that the parser most reliably reads as opening a clause, finite or not.
_FILLER = "while"
_UNIT = r"(?:second|minute|moment|hour|day|week|month|year|decade|centur(?:y|ie))s?"
_COUNT = (
    r"(?:\d[\d,.]*|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty|"
    r"few|several|many|some|about|almost|nearly|just|only)"
)
_ADVERB = r"(?:shortly|soon|immediately|just|right|long|ever|even|only|directly|especially|particularly)"
_PREMODIFIER = re.compile(rf"\b(?:{_ADVERB} )*(?:(?:{_COUNT} )*{_UNIT} )?$", re.IGNORECASE)
_GOVERNS_A_TIME = re.compile(
    r"\b(?:for|in|within|of|last|next|this|that|the|every|each|first) $", re.IGNORECASE
)
_WORD = re.compile(r"\w+|[,;:.(]")
_DIGIT = re.compile(r"\d")
_OPENING = re.compile(r"\W*")
_CLAUSE_ENDS = frozenset(",;:.!?")
_OF_A_NOUN = ("det", "poss", "amod", "nummod", "compound")


def open_gap(sentence: str, start: int, end: int) -> str:
    """The sentence with the marker at `start:end` replaced by the gap."""
    return sentence[:start] + GAP + sentence[end:]


def read_gaps(sentences: Sequence[str], *, repair: bool = False) -> list[ClausePair | None]:
    """The clauses around each sentence's gap, or None where it has no verb after the gap, or only one.

    With `repair`, a person has said that the gap opens a clause, and a parse that disagrees is corrected.
    """
    filled = [_fill(sentence) for sentence in sentences]
    parses = parse_sentences(text for text, _ in filled)
    pairs = (_pair(parse, at, repair=repair) for parse, (_, at) in zip(parses, filled, strict=True))
    return [
        pair and replace(pair, context=context_of(text)) for pair, text in zip(pairs, sentences, strict=True)
    ]


def context_of(sentence: str) -> tuple[str, ...]:
    """The punctuation and the words on each side of the gap."""
    before, after = (_WORD.findall(_DIGIT.sub("0", side.lower())) for side in sides_of_gap(sentence))
    previous, following = ["(start)", "(start)", *before][-2:], [*after, "(end)", "(end)"][:2]
    return (
        f"comma before the gap={previous[1] == ','}",
        f"word before the gap={previous[1]}",
        f"words before the gap={' '.join(previous)}",
        f"word after the gap={following[0]}",
        f"words after the gap={' '.join(following)}",
    )


def sides_of_gap(sentence: str) -> tuple[str, str]:
    """The text around the gap, without the words that go with one marker only: *shortly*, *two days*."""
    before, _, after = " ".join(sentence.replace(GAP, f" {GAP} ").split()).partition(GAP)
    premodifier = _PREMODIFIER.search(before)
    if premodifier and not _GOVERNS_A_TIME.search(before[: premodifier.start()]):
        before = before[: premodifier.start()]
    return before, after


def _fill(sentence: str) -> tuple[str, int]:
    before, after = sides_of_gap(sentence)
    filler = _FILLER.capitalize() if _OPENING.fullmatch(before) else _FILLER
    return before + filler + after, len(before)


def _pair(sentence: Sentence, at: int, *, repair: bool) -> ClausePair | None:
    filler = next((token for token in sentence if token.end > at), None)
    if filler is None:
        return None
    if repair:
        _repair_clause(sentence, filler)
    verbs = [t for t in sentence if t.is_verb and t.dep not in ("aux", "auxpass", "amod")]
    subordinate = filler.head
    if subordinate is None or subordinate.index < filler.index or not subordinate.is_verb:
        subordinate = next((verb for verb in verbs if verb.index > filler.index), None)
    if subordinate is None:
        return None
    main = next((t for t in subordinate.ancestors() if t.is_verb), None) or _nearest(verbs, subordinate)
    return describe_pair(main, subordinate, filler) if main else None


def _nearest(verbs: list[Token], subordinate: Token) -> Token | None:
    """The main verb where the parser has hung the main clause under the subordinate one, or beside it."""
    others = [verb for verb in verbs if verb is not subordinate]
    return min(others, key=lambda verb: (len(list(verb.ancestors())), verb.index), default=None)


def _repair_clause(sentence: Sentence, marker: Token) -> None:
    """Make the words from `marker` to the next punctuation its clause, if one verb heads them all.

    The parser often reads a short clause as a compound noun ("the phone rang"), and then hangs the marker on the
    main verb, or finds one clause only.
    """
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
