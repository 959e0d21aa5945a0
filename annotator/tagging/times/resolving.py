"""From the words of a time to its attributes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from annotator.nlp.tokens import Sentence
from annotator.tagging.times import (
    clinical,
    clock,
    days,
    durations,
    holidays,
    numeric,
    parts,
    quarters,
    relative,
    seasons,
    sets,
    vague,
    weekdays,
    years,
)
from annotator.tagging.times.context import Context, Given
from annotator.tagging.times.folding import Folded
from annotator.tagging.times.modifiers import PREFIX, SUFFIX, with_prefix, with_suffix
from annotator.tagging.times.periods import Day, Unit, first_day, precision_of
from annotator.tagging.times.rules import Rule, Timex, Type, first_reading
from annotator.tagging.times.story import Antecedent
from annotator.text.sentences import Span, trim
from annotator.timeml.anchoring import Anchoring

_MODULES = (
    holidays,
    numeric,
    days,
    weekdays,
    clock,
    seasons,
    quarters,
    years,
    parts,
    relative,
    vague,
    clinical,
    sets,
    durations,
)
RULES = [rule for module in _MODULES for rule in module.RULES]

_LONGEST = 200
_PREFIXED = re.compile(rf"({PREFIX})[ -](.+)")
_SUFFIXED = re.compile(rf"(.+) ({SUFFIX})")
# A story glances at such a time without moving there, so a second "a year earlier" is not two years back.
_COMPARISON = re.compile(r"year[ -]earlier|year-ago|(?:previous|prior|preceding)[ -]year|year before")
_PADDED = re.compile(
    r"(?:on|in|at|for|by|since|until|during|within|the|an?|its) (.+)|[(\"“](.+)|(.+?)(?:'s|[.,;:!?)\"”'])"
)
# The schema has no season, week or time of day before Christ.
_BEFORE_CHRIST = re.compile(r"BC[\dX]+(?:-[\dX]{2}){0,2}")


@dataclass(frozen=True, slots=True)
class Reading:
    """A reading is a time's TIMEX3 attributes, and what its value was counted from."""

    attributes: dict[str, str]
    anchor: int | None = None
    """This is the index of that time among the extents."""
    from_date: bool = False
    """Whether it was counted directly from the document's date."""


def resolve_times(
    text: str,
    sentences: Sequence[Sentence],
    extents: Sequence[Span],
    date: date | None,
    anchoring: Anchoring = Anchoring.TEXT,
) -> list[dict[str, str] | None]:
    """The TIMEX3 attributes of each extent, or None where its words cannot be read as a time.

    Give all of a document's times, in text order: "that year" takes its value from an earlier one. Without
    `sentences` no tense is known, and without `date` relative values keep X in place of what is unknown.

    >>> resolve_times("Due next month.", [], [(4, 14)], date(2024, 12, 5))
    [{'type': 'DATE', 'value': '2025-01', 'temporalFunction': 'true'}]
    """
    return [
        reading.attributes if reading else None
        for reading in read_times(text, sentences, extents, date, anchoring)
    ]


def read_times(
    text: str,
    sentences: Sequence[Sentence],
    extents: Sequence[Span],
    date: date | None,
    anchoring: Anchoring = Anchoring.TEXT,
    settled: Mapping[int, str] | None = None,
    anchors: Mapping[int, int | None] | None = None,
) -> list[Reading | None]:
    """Read the extents as `resolve_times` does, and say what each was counted from.

    Times are named by their index. Others count from a `settled` value, and not from the reading of its words.
    `anchors` gives the time that one must count from, where None is the document's date.
    """
    folded, settled = Folded(text), settled or {}
    spans = [folded.from_original(*trim(text, *extent)) for extent in extents]
    given = Given(Day.of(date) if date else None, anchoring, spans, settled)
    readings = read_all(Context(folded, sentences, given))
    # A chosen anchor may stand later in the text, or hang on another chosen one.
    for _ in anchors or ():
        values = {at: reading.attributes["value"] for at, reading in enumerate(readings) if reading} | {
            **settled
        }
        chosen = {at: _chosen(to, values) for at, to in (anchors or {}).items()}
        if chosen == given.anchors:
            break
        given = replace(given, anchors=chosen)
        readings = read_all(Context(folded, sentences, given))
    return readings


def _chosen(number: int | None, values: Mapping[int, str]) -> Antecedent | None:
    if number is None:
        return None
    value = values.get(number, "")
    return Antecedent(number, value, precision_of(value) or Unit.MILLENNIUM, first_day(value), False, 0)


def read_all(context: Context) -> list[Reading | None]:
    """Read each of the context's extents, and remember it for the times after it."""
    readings = []
    for number, (start, end) in enumerate(context.given.extents):
        context.move_to(start, end, number)
        words, timex = context.folded.text[start:end], None
        # A person's selection may take in a preposition or a full stop.
        while (
            0 < len(words) <= _LONGEST
            and not (timex := read(words, context))
            and (padded := _PADDED.fullmatch(words))
        ):
            words = padded[1] or padded[2] or padded[3]
        readings.append(_reading(timex, context) if timex else None)
        is_point = timex is None or timex.type in (Type.DATE, Type.TIME)
        if words and is_point and not (_COMPARISON.search(words) and not context.story.is_history):
            context.remember(timex.value if timex else "")
    return readings


def _reading(timex: Timex, context: Context) -> Reading:
    if (cut := _BEFORE_CHRIST.match(timex.value)) and cut[0] != timex.value:
        timex = replace(timex, value=cut[0], type=Type.DATE)
    is_counted = context.follows_date or context.anchor is not None
    attributes = {
        "type": timex.type.value,
        "value": timex.value,
        "mod": timex.mod,
        "quant": timex.quant,
        "freq": timex.freq,
        "temporalFunction": "true" if is_counted else "",
    }
    stated = {name: value for name, value in attributes.items() if value}
    return Reading(stated, context.anchor, is_counted and context.anchor is None)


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
