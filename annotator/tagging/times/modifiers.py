"""Words around a time that give it a `mod`: "early", "the end of", "nearly", "or so"."""

from dataclasses import replace

from annotator.tagging.times.rules import Timex, Type
from annotator.tagging.times.words import any_of

_PARTS = {
    **dict.fromkeys(["early", "the early", "early in", "the beginning of", "the start of"], "START"),
    **dict.fromkeys(["mid", "the mid", "the middle of"], "MID"),
    **dict.fromkeys(["late", "the late", "late in", "the end of", "end", "the close of"], "END"),
    **{f"the {first} {part} of": "START" for first in ("first", "early") for part in ("half", "part")},
    **{f"the {last} {part} of": "END" for last in ("second", "latter") for part in ("half", "part")},
    **dict.fromkeys(["earlier", "later", "earlier in", "later in", "sometime", "the rest of"], ""),
}
_BOUNDS = {
    **dict.fromkeys(["more than", "over", "just over", "well over", "longer than"], "MORE_THAN"),
    **dict.fromkeys(["less than", "fewer than", "just under", "nearly", "almost"], "LESS_THAN"),
    **dict.fromkeys(["at least", "no less than"], "EQUAL_OR_MORE"),
    **dict.fromkeys(["at most", "up to", "no more than", "as long as"], "EQUAL_OR_LESS"),
    **dict.fromkeys(["about", "around", "roughly", "approximately", "some"], "APPROX"),
}
_LIMITS = {
    "no later than": "ON_OR_BEFORE",
    "no earlier than": "ON_OR_AFTER",
    "pre": "BEFORE",
    "post": "AFTER",
}
# "More than a year ago" is a point before the one that a year ago names.
_BACKWARDS = {
    "MORE_THAN": "BEFORE",
    "LESS_THAN": "AFTER",
    "EQUAL_OR_MORE": "ON_OR_BEFORE",
    "EQUAL_OR_LESS": "ON_OR_AFTER",
}
_FORWARDS = {
    "MORE_THAN": "AFTER",
    "LESS_THAN": "BEFORE",
    "EQUAL_OR_MORE": "ON_OR_AFTER",
    "EQUAL_OR_LESS": "ON_OR_BEFORE",
}
_SUFFIXES = {
    **{"or so": "APPROX", "or two": "APPROX", "or more": "EQUAL_OR_MORE", "or longer": "EQUAL_OR_MORE"},
    **{"or less": "EQUAL_OR_LESS", "or later": "ON_OR_AFTER", "or earlier": "ON_OR_BEFORE"},
}

PREFIX = f"(?!pre |post |end ){any_of(_PARTS | _BOUNDS | _LIMITS)}"
SUFFIX = any_of(_SUFFIXES)


def with_prefix(prefix: str, words: str, timex: Timex) -> Timex | None:
    """The time that `words` name, modified, or None if the prefix does not go with it."""
    is_point = timex.type in (Type.DATE, Type.TIME)
    if timex.value.endswith("_REF"):
        return None
    if prefix not in _BOUNDS:
        return replace(timex, mod=(_PARTS | _LIMITS)[prefix] or timex.mod) if is_point else None
    mod = _BOUNDS[prefix]
    if words.endswith(("ago", "earlier")):
        return replace(timex, mod=_BACKWARDS.get(mod, mod))
    if words.endswith(("later", "from now")):
        return replace(timex, mod=_FORWARDS.get(mod, mod))
    if timex.type is Type.DURATION:
        # In "over the past year" and "over several days" the word is a preposition.
        is_preposition = prefix in ("over", "about", "around") and (
            words.startswith("the ") or "X" in timex.value
        )
        return None if is_preposition else replace(timex, mod=mod)
    if timex.type is Type.SET:
        return replace(timex, mod="APPROX") if prefix in ("nearly", "almost") else None
    fits = mod == "APPROX" and (prefix == "around" or (timex.type is Type.TIME and timex.value[-1].isdigit()))
    return replace(timex, mod=mod) if fits else None


def with_suffix(suffix: str, timex: Timex) -> Timex | None:
    mod = _SUFFIXES[suffix]
    return replace(timex, mod=mod) if mod.startswith("ON_") == (timex.type is not Type.DURATION) else None
