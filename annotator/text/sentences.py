"""Sentence boundaries by rule.

The app quotes sentences before spaCy has loaded, or without it, and mining must split millions of words
before deciding which to parse. Both need boundaries that cost almost nothing.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median

Span = tuple[int, int]

_NEVER_LAST = frozenset(
    "mr mrs ms messrs dr prof rev st mt ft gen lt col maj sgt capt cmdr adm gov sen rep reps sens pres "
    "hon no nos vs v vol fig pp ca approx cf e.g i.e".split()
)
_SOMETIMES_LAST = frozenset(
    "inc corp co cos ltd bros jr sr etc jan feb mar apr jun jul aug sep sept oct nov dec ala ariz ark calif "
    "colo conn del fla ga ill ind kan ky la md mass mich minn miss mo mont neb nev okla ore pa tenn tex va "
    "vt wash wis wyo".split()
)
_OPENERS = frozenset(
    "The A An He She It They We I But And In On At This That These Those There However Mr After Before "
    "When While As Since Once Until Its His Her Their".split()
)
_END = re.compile(r"""[.!?\u061f\u06d4\u0964\u1362]+(?:["'’”)\]])*(?=\s+["'`‘“(\[]*([^\W_]+))""")
"""The marks that are given by number end sentences in Arabic, Urdu, Devanagari and Ethiopic."""
_END_WITHOUT_SPACE = re.compile("[\u3002\uff01\uff1f]+[\u300d\u300f\uff09”’]*")
"""Chinese and Japanese put no space after a sentence."""
_LAST_WORD = re.compile(r"[\w.]*$")
_PARAGRAPH = re.compile(r"\n[ \t]*\n|\n(?=\t| {3})")
_LINE = re.compile(r"\n")
_WRAPPED = range(25, 133)
"""The lengths at which editors and mail programs wrap lines."""
_UNFINISHED = re.compile(r"(?:,|\b(?:the|an?|and|or|of|to|by|for|from|with|at|Mrs?\.|Ms\.|Dr\.))$")


def split_sentences(text: str, *, lines_are_paragraphs: bool = False) -> list[Span]:
    """The (start, end) offsets of each sentence, without surrounding white space.

    A blank or indented line always starts a sentence; with `lines_are_paragraphs`, every line does.

    >>> split_sentences("Mr. Hale left. He was late.")
    [(0, 14), (15, 27)]
    """
    breaks = _LINE if lines_are_paragraphs else _PARAGRAPH
    return _sentences(text, (found.start() for found in breaks.finditer(text)))


def split_plain_text(text: str) -> list[Span]:
    """As `split_sentences`, for text that may have a paragraph or a headline on each line, or be hard-wrapped.

    A line ends a sentence unless its words run on, or it is as full as the lines whose words do.

    >>> split_plain_text("Ferry sails\\nIt left at\\nnoon.")
    [(0, 11), (12, 28)]
    """
    lines = text.splitlines(keepends=True)
    pairs = [(line.strip(), following.strip()) for line, following in pairwise(lines)]
    runs_on = [bool(a and b and (b[0].islower() or _UNFINISHED.search(a[-6:]))) for a, b in pairs]
    widths = [
        len(line) for (line, _), runs in zip(pairs, runs_on, strict=True) if runs and len(line) in _WRAPPED
    ]
    width = median(widths) if widths else 0
    cuts, at = [], 0
    for whole, (line, following), runs in zip(lines, pairs, runs_on, strict=False):
        at += len(whole)
        is_full = width and following and width - len(following.split()[0]) - 4 <= len(line) <= 1.25 * width
        if not runs and not is_full:
            cuts.append(at)
    return _sentences(text, cuts)


def _sentences(text: str, breaks: Iterable[int]) -> list[Span]:
    cuts = sorted({0, len(text), *_ends(text), *breaks})
    spans = (trim(text, start, end) for start, end in pairwise(cuts))
    return [(start, end) for start, end in spans if start < end]


def trim(text: str, start: int, end: int) -> Span:
    """Narrow a span so that it neither starts nor ends in white space."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def _ends(text: str) -> Iterator[int]:
    yield from (found.end() for found in _END_WITHOUT_SPACE.finditer(text))
    for found in _END.finditer(text):
        following = found[1]
        if following[0].islower():
            continue
        if found[0][0] == ".":
            last = _LAST_WORD.search(text[max(0, found.start() - 12) : found.start()])
            word = last[0].lower() if last else ""
            if word in _NEVER_LAST:
                continue
            is_initialism = word[-1:].isalpha() and (len(word) == 1 or word[-2] == ".")
            if (is_initialism or word in _SOMETIMES_LAST) and following not in _OPENERS:
                continue
        yield found.end()
