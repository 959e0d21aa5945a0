"""From the words of a time to its attributes."""

import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from annotator.nlp.tokens import Sentence
from annotator.tagging.times import (
    clock,
    days,
    durations,
    holidays,
    numeric,
    quarters,
    relative,
    seasons,
    sets,
    vague,
    weekdays,
    years,
)
from annotator.tagging.times.context import Context
from annotator.tagging.times.modifiers import PREFIX, SUFFIX, with_prefix, with_suffix
from annotator.tagging.times.rules import Rule, Timex, Type, first_reading
from annotator.text.sentences import Span, trim

RULES = [
    rule
    for module in (
        holidays,
        numeric,
        days,
        weekdays,
        clock,
        seasons,
        quarters,
        years,
        relative,
        vague,
        sets,
        durations,
    )
    for rule in module.RULES
]

_LONGEST = 200
_PREFIXED = re.compile(rf"({PREFIX})[ -](.+)")
_SUFFIXED = re.compile(rf"(.+) ({SUFFIX})")
# A story glances at such a time without moving there, so a second "a year earlier" is not two years back.
_COMPARISON = re.compile(r"year[ -]earlier|year-ago|(?:previous|prior|preceding)[ -]year|year before")
_PADDED = re.compile(
    r"(?:on|in|at|for|by|since|until|during|within|the|an?|its) (.+)|[(\"“](.+)|(.+?)(?:'s|[.,;:!?)\"”'])"
)


def resolve_times(
    text: str, sentences: Sequence[Sentence], extents: Sequence[Span], date: date | None
) -> list[dict[str, str] | None]:
    """The TIMEX3 attributes of each extent, or None where its words cannot be read as a time.

    Give all of a document's times, in text order: "that year" takes its value from an earlier one. Without
    `sentences` no tense is known, and without `date` relative values keep X in place of what is unknown.

    >>> resolve_times("Due next month.", [], [(4, 14)], date(2024, 12, 5))
    [{'type': 'DATE', 'value': '2025-01', 'temporalFunction': 'true'}]
    """
    context = Context(text, sentences, date)
    return [
        attributes_at(context, *map(context.folded.from_original, trim(text, *extent))) for extent in extents
    ]


def attributes_at(context: Context, start: int, end: int) -> dict[str, str] | None:
    """Read a place of the folded text, and remember it for the times after it."""
    context.move_to(start, end)
    words = context.folded.text[start:end]
    timex = None
    # A person's selection may take in a preposition or a full stop.
    while (
        len(words) <= _LONGEST
        and not (timex := read(words, context))
        and (padded := _PADDED.fullmatch(words))
    ):
        words = padded[1] or padded[2] or padded[3]
    if timex is None:
        return None
    if timex.type in (Type.DATE, Type.TIME) and not _COMPARISON.search(words):
        context.remember(timex.value)
    attributes = {
        "type": timex.type.value,
        "value": timex.value,
        "mod": timex.mod,
        "quant": timex.quant,
        "freq": timex.freq,
    }
    attributes["temporalFunction"] = "true" if context.follows_date else ""
    return {name: value for name, value in attributes.items() if value}


def read(words: str, context: Context, modifiers: int = 3) -> Timex | None:
    """The reading of folded words that stand at the context's place, with at most so many modifiers."""
    if (timex := first_reading(_matching(words), words, context)) or not modifiers:
        return timex
    if (found := _PREFIXED.fullmatch(words)) and (
        timex := read(found[2], context, modifiers - 1) or _with_article(found[2], context)
    ):
        return with_prefix(found[1], found[2], timex)
    if (found := _SUFFIXED.fullmatch(words)) and (timex := read(found[1], context, modifiers - 1)):
        return with_suffix(found[2], timex)
    return None


def _with_article(words: str, context: Context) -> Timex | None:
    """In "the late 80s" the modifier has come between the article and its noun."""
    return first_reading(_matching(f"the {words}"), f"the {words}", context)


@lru_cache(maxsize=4096)
def _matching(words: str) -> list[Rule]:
    return [rule for rule in RULES if rule.pattern.fullmatch(words)]
