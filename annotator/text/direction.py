"""Quoting words that run from right to left inside a line that runs from left to right."""

import re

_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_QUOTED = re.compile("(?<=“)[^“”]+(?=”)")
_ISOLATE, _END_ISOLATE = "\u2067", "\u2069"


def isolated(words: str) -> str:
    """Keep right-to-left words from changing places with what stands beside them. Other words are unchanged.

    This adds invisible characters, so it is for what is shown and never for what is stored.
    """
    return f"{_ISOLATE}{words}{_END_ISOLATE}" if _RIGHT_TO_LEFT.search(words) else words


def with_quotes_isolated(message: str) -> str:
    """Apply `isolated` to whatever a message has in “quotation marks”."""
    return _QUOTED.sub(lambda quoted: isolated(quoted[0]), message)
