"""Telling that a text is not English, with Compact Language Detector 2."""

import re

import pycld2

# Below this, names and datelines such as "HAVANA (AP)" pass for other languages.
_FEWEST_BYTES = 25
_ENOUGH_ENGLISH_PERCENT = 40
# The detector sometimes takes English for Scots, for Pig Latin or for Klingon.
_AS_ENGLISH = frozenset({"en", "un", "sco", "zzp", "tlh"})
_NAMES = {"ChineseT": "Chinese", "NORWEGIAN_N": "Norwegian", "WARAY_PHILIPPINES": "Waray"}
_LATIN_LETTER = re.compile("[A-Za-z]")
# The detector refuses a text that has a control character, a surrogate or a noncharacter.
_REFUSED = re.compile(
    "[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef"
    + "".join(f"{chr(plane + 0xFFFE)}{chr(plane + 0xFFFF)}" for plane in range(0, 0x110000, 0x10000))
    + "]"
)


def other_language(text: str) -> str | None:
    """Return the English name of a text's language, or None if the text counts as English.

    A text counts as English if it is doubtful, if two fifths of it are English, if it is only a few words in
    Latin letters, or if it has no letter.

    >>> other_language("Die Fähre fuhr am Montag ab."), other_language("Crews left on Monday.")
    ('German', None)
    """
    if not any(map(str.isalpha, text)):
        return None
    may_be_english = bool(_LATIN_LETTER.search(text))
    is_reliable, size, found = pycld2.detect(
        _REFUSED.sub(" ", text), isPlainText=True, hintLanguage="en", bestEffort=not may_be_english
    )
    name, code, *_ = found[0]
    english = sum(percent for _, other, percent, _ in found if other == "en")
    is_doubtful = not is_reliable or size < _FEWEST_BYTES or english >= _ENOUGH_ENGLISH_PERCENT
    if code in _AS_ENGLISH or (may_be_english and is_doubtful):
        return None
    return _NAMES.get(name) or str(name).removeprefix("X_").replace("_", " ").title()
