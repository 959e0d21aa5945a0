"""A document's text as HTML, with its events, times and signals marked. This is what a notebook shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from html import escape
from itertools import pairwise

from annotator.text.sentences import Span, trim
from annotator.timeml.markables import Kind, Markable, plain_attributes

NO_MATH = "tex2jax_ignore mathjax_ignore"
"""Without these classes, Jupyter sets whatever stands between two dollar signs as a formula."""
MOST_CHARACTERS = 100_000
# Notebooks drop style sheets from outputs that are not trusted. Translucent colours suit light and dark themes.
_STYLES = {
    Kind.EVENT: "background-color: rgba(60, 130, 240, 0.22); border-radius: 3px; padding: 1px 2px",
    Kind.TIME: "background-color: rgba(40, 170, 90, 0.28); border-radius: 9px; padding: 1px 4px",
    Kind.SIGNAL: "font-style: italic; text-decoration: underline",
}
_UNREVIEWED = "; border: 1px dashed gray"


def marked_text(name: str, text: str, body: Span, markables: Mapping[str, Markable], date: str | None) -> str:
    """Return the story under its name and a legend. Each mention is followed by its id. `date` is the date's id."""
    spans = {key: span for key, span in markables.items() if key != date or body[0] <= span.start < body[1]}
    start, end = trim(text, *body)
    start = min([start, *(span.start for span in spans.values())])
    end = max([end, *(span.end for span in spans.values())])
    shown = min(end, start + MOST_CHARACTERS)
    rest = f"<p><i>The last {end - shown:,} characters are not shown.</i></p>" if shown < end else ""
    return (
        f'<div class="{NO_MATH}"><p><b>{escape(name)}</b><br>{" · ".join(_legend(markables, date))}</p>'
        '<div dir="auto" style="white-space: pre-line; line-height: 1.9; max-width: 60em; max-height: 35em; '
        f'overflow: auto">{"".join(_pieces(text, start, shown, spans))}</div>{rest}</div>'
    )


def _legend(markables: Mapping[str, Markable], date: str | None) -> Iterator[str]:
    value = markables[date].attributes.get("value", "") if date else ""
    yield escape(f"Date: {value} ({date})") if date else "No date"
    numbers = Counter(span.kind for span in markables.values())
    for kind in Kind:
        yield f'<span style="{_STYLES[kind]}">{kind.capitalize()}s</span>: {numbers[kind]:,}'
    if unreviewed := sum(not span.reviewed for span in markables.values()):
        yield f'<span style="padding: 1px 2px{_UNREVIEWED}">Unreviewed</span>: {unreviewed:,}'


def _pieces(text: str, start: int, end: int, spans: Mapping[str, Markable]) -> Iterator[str]:
    """Spans may nest, cross or be empty, so the text is cut at every edge and each piece shows its shortest span."""
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    for key, span in spans.items():
        opening[span.start].append(key)
        closing[span.end].append(key)
    cuts = sorted({start, end, *(at for at in (*opening, *closing) if at < end)})
    inside: dict[str, Markable] = {}
    for here, following in pairwise([*cuts, end]):
        if ids := [key for key in closing[here] if spans[key].kind is not Kind.SIGNAL]:
            yield f'<sub style="font-size: 70%; opacity: 0.75">{escape(", ".join(ids))}</sub>'
        inside |= {key: spans[key] for key in opening[here]}
        inside = {key: span for key, span in inside.items() if span.end > here}
        words = escape(text[here:following])
        if not (inside and words):
            yield words
            continue
        key, span = min(inside.items(), key=lambda item: item[1].end - item[1].start)
        about = "\n".join([key, *(f"{name}: {value}" for name, value in plain_attributes(span).items())])
        style = _STYLES[span.kind] + ("" if span.reviewed else _UNREVIEWED)
        yield f'<span title="{escape(about)}" style="{style}">{words}</span>'
