"""Where the times of a text are."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

from annotator.nlp.tokens import Sentence
from annotator.tagging.times.context import Context, Given
from annotator.tagging.times.folding import Folded
from annotator.tagging.times.modifiers import PREFIX, SUFFIX
from annotator.tagging.times.periods import Day
from annotator.tagging.times.resolving import RULES, read, read_all
from annotator.tagging.times.rules import Rule
from annotator.tagging.times.words import UNIT
from annotator.text.sentences import Span
from annotator.timeml.anchoring import Anchoring
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind, Markable

_ADDRESS = re.compile(
    r"://|www\.|\w@\w|\w\.(?:com|org|net|gov|edu|io|co\.uk|html?|pdf|jpe?g|png|txt|csv|docx?|xlsx?)\b"
)
_MODIFIER = re.compile(rf"the \S+-(?:{UNIT}|ago|earlier|old)")
_CHUNK = re.compile(r"\S+")


def find_times(
    text: str, sentences: Sequence[Sentence], date: date | None, anchoring: Anchoring = Anchoring.TEXT
) -> list[Markable]:
    """The times within the parsed sentences of a text, in order and never overlapping.

    Their attributes are those that `resolve_times` gives. Their extents do not depend on `date`.
    """
    folded = Folded(text)
    search = Context(folded, sentences, Given())
    bounds = sorted((sentence[0].start, sentence[-1].end) for sentence in sentences if sentence)
    extents = [extent for bound in bounds for extent in _extents(search, *folded.from_original(*bound))]
    readings = read_all(Context(folded, sentences, Given(Day.of(date) if date else None, anchoring, extents)))
    return [
        Markable(Kind.TIME, *folded.to_original(*extent), reading.attributes, Origin.PROPOSED, computed=True)
        for extent, reading in zip(extents, readings, strict=True)
        if reading
    ]


def _extents(context: Context, first: int, last: int) -> Iterator[Span]:
    """Of the matches in a sentence that overlap, the longest is taken, and then widened over its modifiers."""
    text = context.folded.text
    taken: set[int] = set()
    if _ADDRESS.search(text, first, last):
        addresses = (chunk for chunk in _CHUNK.finditer(text, first, last) if _ADDRESS.search(chunk[0]))
        taken.update(at for address in addresses for at in range(*address.span()))
    chosen = []
    for start, end in sorted(set(_matches(context, first, last)), key=lambda span: (span[0] - span[1], span)):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            chosen.append((start, end))
    for start, end in sorted(chosen):
        context.move_to(start, end)
        suffix = context.followed_by(f" {SUFFIX}")
        if suffix and suffix.end() <= last and _can_widen(context, start, suffix.end(), taken):
            end = suffix.end()
        context.move_to(start, end)
        while (prefix := context.preceded_by(f"{PREFIX}[ -]")) and prefix.start() >= first:
            if not _can_widen(context, prefix.start(), end, taken):
                break
            start = prefix.start()
        yield start, end


def _can_widen(context: Context, start: int, end: int, taken: set[int]) -> bool:
    added = {*range(start, context.start), *range(context.end, end)}
    context.move_to(start, end)
    # In "over five years" only the parse tells "more than" from "during".
    if context.written.lower().startswith("over ") and context.starts_with_preposition:
        return False
    if context.written.lower().startswith("around ") and context.followed_by("'s"):
        return False
    if not taken.isdisjoint(added) or not read(context.folded.text[start:end], context):
        return False
    taken.update(added)
    return True


def _matches(context: Context, first: int, last: int) -> Iterator[Span]:
    text = context.folded.text
    for cue, rules in _rules_by_cue().items():
        for rule in rules if cue.search(text, first, last) else ():
            at = first
            while found := rule.pattern.search(text, at, last):
                context.move_to(*found.span())
                is_time = (
                    not _takes_anothers_article(found[0])
                    and all(guard(context) for guard in rule.guards)
                    and rule.read(found, context)
                )
                if is_time:
                    yield found.span()
                at = found.end() if is_time else found.start() + 1


def _takes_anothers_article(words: str) -> bool:
    """In "the three-day strike" the article is the strike's."""
    return bool(_MODIFIER.fullmatch(words))


@cache
def _rules_by_cue() -> dict[re.Pattern[str], list[Rule]]:
    grouped: dict[re.Pattern[str], list[Rule]] = {}
    for rule in RULES:
        grouped.setdefault(re.compile(rule.cue), []).append(rule)
    return grouped
