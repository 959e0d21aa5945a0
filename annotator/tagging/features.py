"""What the taggers look at in a word and its surroundings."""

from annotator.markers.lexicon import Lexicon
from annotator.nlp.tokens import Sentence, Token

FEATURES_VERSION = 1

_EDGE = Token(-1, 0, "^", "^", "^", "^")
_TELLING = frozenset({"det", "aux", "auxpass", "prep", "prt", "mark", "neg", "poss", "advmod"})


def word_features(token: Token, sentence: Sentence, lexicon: Lexicon) -> list[str]:
    """For deciding whether a word is an event, and of which class."""
    lemma, word, tag, dep, at = token.lemma, token.word, token.tag, token.dep, token.index
    part = tag[0]
    before = sentence[at - 1] if at else _EDGE
    after = sentence[at + 1] if at + 1 < len(sentence) else _EDGE
    head = token.head or _EDGE
    sense = _sense(token, lexicon)
    row = [
        f"word={word}",
        f"lemma={lemma}",
        f"lemma={lemma}/{part}",
        f"stem={lemma[:5]}",
        f"tag={tag}",
        f"tag={tag}/{dep}",
        f"sense={sense}",
        f"sense={sense}/{dep}",
        f"end={lemma[-3:]}/{part}",
        f"end={word[-2:]}/{tag}",
        f"before={before.word}/{part}",
        f"before={before.tag}/{tag}",
        f"after={after.word}/{part}",
        f"after={after.tag}/{tag}",
        f"head={head.lemma}/{dep}",
        f"head={head.tag}/{head.dep}/{dep}/{part}",
        f"head={_sense(head, lexicon)}/{dep}/{part}",
        f"capital={token.text[0].isupper()}/{at == 0}/{part}",
    ]
    for child in token.children:
        if child.dep != "punct":
            row.append(f"child={child.dep}/{part}")
            row.append(f"child={child.dep}/{child.lemma if child.dep in _TELLING else child.tag}/{part}")
    return row


def _sense(token: Token, lexicon: Lexicon) -> str:
    part = token.tag[0]
    senses = lexicon.verb_senses if part == "V" else lexicon.noun_senses if part == "N" else {}
    return f"{part}.{senses.get(token.lemma, '')}"
