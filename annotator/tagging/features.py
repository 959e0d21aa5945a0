"""What the taggers look at in a word and its surroundings."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from annotator.learning.linear import Row
from annotator.markers.lexicon import Lexicon
from annotator.nlp.tokens import Sentence, Token
from annotator.tagging.words import Word

FEATURES_VERSION = 1

_EDGE = Token(-1, 0, "^", "^", "^", "^")
_QUOTES = ("``", "''")
_TELLING = frozenset({"det", "aux", "auxpass", "prep", "prt", "mark", "neg", "poss", "advmod"})
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "attr", "acomp", "xcomp", "ccomp", "oprd"})
# The endings of nouns made from verbs, and what the verb may have in their place.
_DERIVATIONS = {
    "": ("",),
    "ation": ("e", "", "ate"),
    "ion": ("", "e"),
    "ment": ("",),
    "ing": ("", "e"),
    "al": ("e", ""),
    "ance": ("", "e"),
    "ure": ("e", ""),
}


def lemma_feature(lemma: str, part: str) -> str:
    """`part` is the first letter of a Penn tag."""
    return f"{lemma}/{part}"


def word_features(words: Iterable[Word], lexicon: Lexicon) -> list[Row]:
    """Return the features of each word, for both tasks. A row begins with its `lemma_feature`."""
    rows: list[Row] = []
    for _, (first, *rest) in groupby(words, lambda word: word.sentence[0]):
        setting = _setting(first.sentence)
        rows += [_features(word, setting, lexicon) for word in (first, *rest)]
    return rows


def _features(word: Word, setting: Row, lexicon: Lexicon) -> Row:
    token, sentence = word.head, word.sentence
    lemma, tag, dep, part = token.lemma, token.tag, token.dep, token.tag[0]
    first, last = word.tokens[0].index, word.tokens[-1].index
    before = sentence[first - 1] if first else _EDGE
    after = sentence[last + 1] if last + 1 < len(sentence) else _EDGE
    head = token.head or _EDGE
    sense = _sense(token, lexicon)
    row = [
        *_own_features(token.text, lemma, tag, lexicon),
        f"role={tag}/{dep}",
        f"role={sense}/{dep}",
        f"role={lemma}/{part}/{dep}",
        f"before={before.word}/{part}",
        f"before={before.tag}/{tag}",
        f"before={before.tag[:2]}/{lemma}",
        f"after={after.word}/{part}",
        f"after={after.tag}/{tag}",
        f"after={after.tag[:2]}/{lemma}",
        f"head={head.lemma}/{dep}",
        f"head={head.tag}/{head.dep}/{dep}/{part}",
        f"head={_sense(head, lexicon)}/{dep}/{part}",
        f"shape={token.text[0].isupper():d}{first == 0:d}{first < last:d}/{part}",
        *[f"{fact}/{part}" for fact in setting],
    ]
    for child in token.children:
        role = child.dep
        if role != "punct":
            detail = child.lemma if role in _TELLING else child.tag
            row += f"child={role}/{part}", f"child={role}/{detail}/{part}", f"frame={lemma}/{role}"
            if role in _ARGUMENTS:
                row += f"{role}={_sense(child, lexicon)}/{part}", f"{role}={child.lemma}"
            elif role == "det":
                row.append(f"frame={lemma}/det/{child.lemma}")
    return row


@lru_cache(maxsize=20_000)
def _own_features(text: str, lemma: str, tag: str, lexicon: Lexicon) -> tuple[str, ...]:
    """Return the features that do not depend on the context."""
    part, word = tag[0], text.lower()
    sense = _sense(Token(0, 0, text, lemma, tag, ""), lexicon)
    endings = filter(lemma.endswith, _DERIVATIONS)
    verbs = (lemma.removesuffix(ending) + other for ending in endings for other in _DERIVATIONS[ending])
    as_verb = next((lexicon.verb_senses[verb] for verb in verbs if verb in lexicon.verb_senses), "")
    return (
        lemma_feature(lemma, part),
        f"word={word}",
        f"lemma={lemma}",
        f"form={lemma}/{tag}",
        f"tag={tag}",
        f"sense={sense}",
        f"verb={as_verb}/{part}",
        f"verb={bool(as_verb):d}/{sense}",
        f"noun={lexicon.noun_senses.get(lemma, '')}/{part}",
        f"levin={lexicon.levin_classes.get(lemma, '')}/{part}",
        f"start={lemma[:3]}/{part}",
        f"stem={lemma[:5]}",
        f"long stem={lemma[:7]}",
        f"end={word[-2:]}/{tag}",
        f"end={lemma[-3:]}/{part}",
        f"end={lemma[-4:]}",
        f"letters={min(len(lemma), 12) // 2}/{part}",
    )


def _sense(token: Token, lexicon: Lexicon) -> str:
    part = token.tag[:1]
    senses = lexicon.verb_senses if part == "V" else lexicon.noun_senses if part == "N" else {}
    return f"{part}.{senses.get(token.lemma, '')}"


def _setting(sentence: Sentence) -> list[str]:
    """Speech, questions and headings hold fewer events than the rest of a story."""
    words, last = {token.word for token in sentence}, sentence[-1]
    return [
        f"quotes={min(2, sum(token.tag in _QUOTES for token in sentence))}",
        f"personal={not words.isdisjoint(('i', 'you', 'we')):d}",
        f"if={'if' in words:d}",
        f"ending={last.text if last.tag == '.' else last.tag in _QUOTES}",
        f"length={min(len(sentence) // 6, 5)}",
    ]
