"""A rule pairs a pattern with a function that reads what it matches."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from annotator.tagging.times.context import Context


class Type(StrEnum):
    DATE = "DATE"
    TIME = "TIME"
    DURATION = "DURATION"
    SET = "SET"


@dataclass(frozen=True, slots=True)
class Timex:
    """A timex is the type, value and modifiers that a rule gives to some words."""

    value: str
    type: Type = Type.DATE
    mod: str = ""
    quant: str = ""
    freq: str = ""


Match = re.Match[str]
Reader = Callable[[Match, Context], Timex | None]
Guard = Callable[[Context], object]

# Not inside a word, a sum of money, a percentage or a longer number.
_START = r"(?<![\w$£€¥#@])(?!(?<=\d[.,:])\d)"
_END = r"(?![\w%@])(?!(?<=\d)[.,:]\d)"


@dataclass(frozen=True)
class Rule:
    source: str
    cue: str
    """A cheap pattern that any sentence with a match also matches. Rules share cues, and most sentences have none."""
    read: Reader
    guards: tuple[Guard, ...]
    """Whether a match in running text is a time. Words that a person has selected need not pass them."""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(f"{_START}(?:{self.source}){_END}")


class Rules(list[Rule]):
    """Of the rules that match the same words, the first to give a reading wins."""

    def __init__(self, guard: Guard | None = None) -> None:
        """`guard` applies to every rule, besides its own."""
        self._guard = guard

    def add(self, source: str, cue: str, guard: Guard | None = None) -> Callable[[Reader], Reader]:
        def register(read: Reader) -> Reader:
            self.append(Rule(source, cue, read, tuple(filter(None, (self._guard, guard)))))
            return read

        return register


def is_not_a_name(context: Context) -> bool:
    """Not a title such as "This Week" or "60 Minutes"."""
    _, *later = context.written.split()
    return not (later and later[-1].istitle())


def first_reading(rules: Iterable[Rule], words: str, context: Context) -> Timex | None:
    for rule in rules:
        if (found := rule.pattern.fullmatch(words)) and (timex := rule.read(found, context)):
            return timex
    return None
