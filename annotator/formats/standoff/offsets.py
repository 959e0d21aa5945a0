"""Finding where a file's spans lie in its text. Offsets are checked against the words that the file quotes."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator

from annotator.errors import InputError
from annotator.formats.standoff.record import Counting, Extent, Span, Standoff
from annotator.formats.standoff.report import shown

Shift = Callable[[int], int]
"""A shift turns an offset as a tool counted it into a code point of the text."""

_ASTRAL = "[\U00010000-\U0010ffff]"
_NOTES = {
    "\r\n": "Its offsets count each line end as one character, and were moved to fit the text.",
    "\n": "Its offsets count each line end as two characters, and were moved to fit the text.",
}


def locate_spans(record: Standoff, spans: list[Span], path: str) -> dict[str, list[Extent]]:
    """Return the parts of each of these spans, by key. One that does not fit the text is left out and counted.

    Raises:
        InputError: most of the document's spans do not fit, so the text is not the one that was annotated.
    """
    shift = _best_shift(record)
    misfits = {span.key: span for span in record.spans if not _fits(record.text, span, shift)}
    if 2 * len(misfits) > len(record.spans):
        first = next(iter(misfits.values()))
        problem = (
            f"{len(misfits):,} of its {len(record.spans):,} spans do not fit the text. "
            f"{_misfit(record.text, first, shift)} Correct the offsets, or give the text as it was annotated."
        )
        raise InputError(path, problem, line=first.line or record.line)
    if lost := [span for span in spans if span.key in misfits]:
        record.leave_out("spans whose offsets do not fit the text", len(lost))
        place = f"Line {lost[0].line}: " if lost[0].line else ""
        others = f", and so are {len(lost) - 1:,} more like it" if lost[1:] else ""
        record.notes.append(f"{place}{_misfit(record.text, lost[0], shift)} It is left out{others}.")
    return {
        span.key: _joined(record.text, _shifted(span, shift)) for span in spans if span.key not in misfits
    }


def _shifted(span: Span, shift: Shift) -> list[Extent]:
    return [(shift(start), shift(end)) for start, end in span.parts]


def _joined(text: str, parts: list[Extent]) -> list[Extent]:
    """Parts with only white space between them are one."""
    joined: list[Extent] = []
    for start, end in sorted(parts):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _letters(words: str) -> str:
    """Tools quote a line break as a space, or as a backslash and an n."""
    return unicodedata.normalize("NFC", re.sub(r"\s|\\[nr]|[\x00-\x1f\ufeff]", "", words))


def _fits(text: str, span: Span, shift: Shift) -> bool:
    parts = _shifted(span, shift)
    if not all(0 <= start <= end <= len(text) for start, end in parts):
        return False
    if span.quote is None:
        return True
    words = " ".join(text[start:end] for start, end in parts)
    return words == span.quote or _letters(words) == _letters(span.quote)


def _misfit(text: str, span: Span, shift: Shift) -> str:
    start, end = span.parts[0][0], span.parts[-1][1]
    subject = f"The span {shown(span.key)} runs from {start} to {end}"
    if span.quote is None or not 0 <= shift(start) <= shift(end) <= len(text):
        return f"{subject}, in a text of {len(text):,} characters."
    return f"{subject}, where the text has “{shown(text[shift(start) : shift(end)])}” and not “{shown(span.quote)}”."


def _best_shift(record: Standoff) -> Shift:
    """Take the tool's usual counting, unless another one fits more quotes, or else more edges of words."""
    text, spans = record.text, [span for span in record.spans if span.parts]
    if any(span.quote for span in spans):
        spans = [span for span in spans if span.quote]
    elif record.verbatim:
        spans = []

    def score(shift: Shift) -> int:
        return sum(
            _fits(text, span, shift) and _is_whole(text, _shifted(span, shift), span) for span in spans
        )

    best: tuple[int, Shift, str] | None = None
    for shift, note in _shifts(text, record.counting):
        fitting = score(shift)
        if best is None or fitting > best[0]:
            best = fitting, shift, note
        if fitting == len(spans):
            break
    assert best is not None
    record.notes += filter(None, [best[2]])
    return best[1]


def _is_whole(text: str, parts: list[Extent], span: Span) -> bool:
    """Whether a span starts and ends where words do. One that has a quote need not."""
    return bool(span.quote) or all(
        text[start:end] == text[start:end].strip()
        and not any(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))
        for start, end in parts
    )


def _shifts(text: str, usual: Counting) -> Iterator[tuple[Shift, str]]:
    """Yield each way in which offsets may have been counted, with the note that it deserves. The usual is first."""
    countings = sorted(Counting, key=lambda counting: counting is not usual)
    countings = countings if re.search(_ASTRAL, text) else [Counting.CODE_POINTS]
    # An editor or git may have changed the line ends since the text was annotated.
    for line_end in ("", "\r\n" if "\r\n" in text else "\n"):
        for counting in countings:
            doubled = [_ASTRAL] * (counting is Counting.UTF16) + ["\n"] * (line_end == "\n")
            unseen = "\r(?=\n)" if line_end == "\r\n" else ""
            yield _shift(text, doubled, unseen), _NOTES.get(line_end, "")
    yield (lambda offset: max(0, offset - 1)), "Its offsets count a byte-order mark, and were moved by one."


def _shift(text: str, doubled: list[str], unseen: str) -> Shift:
    """The tool counted two for each match of `doubled`, and nothing for each match of `unseen`."""
    if not doubled and not unseen:
        return lambda offset: offset
    edges, gains = [-1], [0]
    for found in re.finditer("|".join(filter(None, [*doubled, unseen])), text):
        edges.append(found.start() + gains[-1])
        gains.append(gains[-1] + (-1 if found[0] == "\r" else 1))
    return lambda offset: offset - gains[max(0, bisect_left(edges, offset) - 1)]
