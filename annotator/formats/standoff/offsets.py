"""Finding where a file's spans lie in its text. Offsets are checked against the words that the file quotes."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator

from annotator.errors import InputError
from annotator.formats.standoff.record import Counting, Extent, Span, Standoff
from annotator.formats.standoff.report import shown
from annotator.formats.timeml.scanner import MAX_TEXT_CHARACTERS

Shift = Callable[[int], int]
"""A shift turns an offset as a tool counted it into a code point of the text."""

_ASTRAL = "[\U00010000-\U0010ffff]"
_ACCENT = "[\u0300-\u036f]"
_TWO_LETTERS = re.compile("[A-Za-z\u00c0-\u024f\u0300-\u052f]{2}")
_NEARLY_ALL = 0.9
_NOTES = {
    "\r\n": "Its offsets count each line end as one character, and were moved to fit the text.",
    "\n": "Its offsets count each line end as two characters, and were moved to fit the text.",
}


def locate_spans(record: Standoff, spans: list[Span], path: str) -> dict[str, list[Extent]]:
    """Return the parts of each of these spans, by key. One that does not fit the text is left out and counted.

    Raises:
        InputError: the spans cover too much, or most do not fit, so that the text is not the annotated one.
    """
    size = len(record.text)
    covered = (min(size, max(0, end - start)) for span in record.spans for start, end in span.parts)
    if sum(covered) > MAX_TEXT_CHARACTERS:
        problem = f"its spans together cover more than the limit of {MAX_TEXT_CHARACTERS:,} characters."
        raise InputError(path, f"{problem} Check where they end.", line=record.line)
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
    located = {
        span.key: _joined(record.text, _shifted(span, shift)) for span in spans if span.key not in misfits
    }
    unquoted = [located[span.key] for span in spans if span.key in located and not span.quote]
    cut = [parts[0] for parts in unquoted if _cuts_a_word(record.text, parts)]
    if 4 * len(cut) > len(unquoted) and not record.scheme:  # A file that names its scheme is tlinker's own.
        example = shown(record.text[slice(*cut[0])])
        record.notes.append(
            f"A word is cut by {len(cut):,} of its {len(unquoted):,} spans, such as “{example}”. "
            "Check that the text has not changed since it was annotated."
        )
    return located


def _cuts_a_word(text: str, parts: list[Extent]) -> bool:
    """Only scripts that have spaces between their words can show this."""
    return any(at and _TWO_LETTERS.match(text, at - 1) for part in parts for at in part)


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
    """Take the tool's usual counting, unless another one fits more of the quotes.

    Without quotes, the edges of words are weaker evidence, so another counting must fit nearly every span.
    """
    text, spans, least = record.text, [span for span in record.spans if span.quote], 0.0
    if not spans and not record.verbatim:
        spans, least = record.spans, _NEARLY_ALL * len(record.spans)

    def score(shift: Shift) -> int:
        fitting = (span for span in spans if _fits(text, span, shift))
        return sum(bool(span.quote) or _is_whole(text, _shifted(span, shift)) for span in fitting)

    shifts = _shifts(text, record.counting)
    best, note = next(shifts)
    most = score(best)
    for shift, remark in shifts if most < len(spans) else ():
        if (fitting := score(shift)) > most and fitting >= least:
            most, best, note = fitting, shift, remark
    record.notes += filter(None, [note])
    return best


def _is_whole(text: str, parts: list[Extent]) -> bool:
    return not _cuts_a_word(text, parts) and all(
        text[start:end] == text[start:end].strip() for start, end in parts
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
    yield (
        _shift(text, [], _ACCENT),
        "Its offsets do not count the text's separate accents, and were moved to fit.",
    )
    yield (lambda offset: max(0, offset - 1)), "Its offsets count a byte-order mark, and were moved by one."


def _shift(text: str, doubled: list[str], unseen: str) -> Shift:
    """The tool counted two for each match of `doubled`, and nothing for each match of `unseen`."""
    if not doubled and not unseen:
        return lambda offset: offset
    edges, gains = [-1], [0]
    for found in re.finditer("|".join(filter(None, [*doubled, unseen])), text):
        # An accent stays with the letter before it, and a CR with the line end after it.
        edges.append(found.start() + gains[-1] - (unseen == _ACCENT))
        gains.append(
            gains[-1] + (-1 if unseen and re.match(unseen, text[found.start() : found.end() + 1]) else 1)
        )
    return lambda offset: offset - gains[max(0, bisect_left(edges, offset) - 1)]
