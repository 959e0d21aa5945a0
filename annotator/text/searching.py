"""Reading what people type into a search box."""

import re
import unicodedata

APOSTROPHES = "\u2019\u2018\u02bc\u00b4\u0060\u2032"
"""A search takes each of these for the plain apostrophe."""
_PLAIN = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
_PHRASE = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]|(\S+)')
_WORD = re.compile(r"[\w']+")


def folded(text: str) -> str:
    """Return text without the differences that a search ignores: case, white space and the kind of apostrophe."""
    return " ".join(text.casefold().translate(_PLAIN).replace("\0", " ").split())


def phrases_in(search: str) -> list[str]:
    """List the things that a search asks for, folded. Each is a word, or a phrase that stood in quotation marks.

    >>> phrases_in('Didn’t  "last  Week" go')
    ["didn't", 'last week', 'go']
    """
    found = (
        (quoted or word.strip('"“”„«»') or word).strip() for quoted, word in _PHRASE.findall(folded(search))
    )
    return [phrase for phrase in found if phrase]


def words_in(text: str) -> list[str]:
    """Split text into folded words. A text that has none, such as "%", is one word itself.

    >>> words_in("Third-quarter"), words_in("%")
    (['third', 'quarter'], ['%'])
    """
    plain = unicodedata.normalize("NFC", folded(text))
    return [word.strip("'") or word for word in _WORD.findall(plain)] or plain.split()
