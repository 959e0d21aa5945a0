"""A chronology as a page for a report, as a picture, as a table and as JSON. Each needs nothing else to open."""

import json
import textwrap
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from annotator.chronology.building import Chronology, Entry, Group
from annotator.chronology.choice import ReportFormat
from annotator.chronology.places import Tie
from annotator.formats.names import story_name
from annotator.formats.svg import Canvas
from annotator.formats.tables import as_csv
from annotator.nlp.phrases import Phrase, Phrases, phrase_of
from annotator.text.direction import isolated
from annotator.timeml.wording import count, mention_name

KEY = (
    "Headings on the line follow one another. A dashed box may fall anywhere that its heading allows. "
    "Numbered events begin in that order, and the others have none. Raised numbers are sentences."
)
ALSO = "Also, in an order of their own:"
_COLUMNS = (
    *("heading", "on_line", "earliest", "latest", "sequence", "step", "event", "note"),
    *("proposed", "mentions", "sentences", "begins_after", "begins_before"),
)
_ENOUGH_LETTERS = 16
_WIDTH, _ROW, _LETTERS = 760, 19, 88


class Report:
    """A report is a chronology with the words that a reader needs."""

    def __init__(self, chronology: Chronology, phrases: Phrases) -> None:
        self.chronology, self.document, self.phrases = chronology, chronology.document, phrases
        self.dated = [group for group in chronology.dated if group.entries]
        self.groups = [*self.dated, *chronology.apart]
        self.title = f"A chronology of {story_name(self.document.name)}"
        self.opening = textwrap.shorten(self.document.title, 180, placeholder="…")

    def write(self, to: ReportFormat) -> bytes:
        if to is ReportFormat.CSV:
            return as_csv(_COLUMNS, ([_cell(row[name]) for name in _COLUMNS] for row in self._rows()))
        if to is ReportFormat.JSON:
            record = {"document": self.document.name, "about": self.about, "events": list(self._rows())}
            return json.dumps(record, ensure_ascii=False, indent=1).encode()
        return (self.page() if to is ReportFormat.HTML else self.svg()).encode()

    @property
    def about(self) -> str:
        """This says what the chronology is of, and how far it can be trusted."""
        entries = [entry for group in self.groups for entry in group.entries]
        writing = next((mark.date for mark in self.chronology.marks.values() if mark.is_writing), None)
        written = f" Its date is {writing.full_words}." if writing else ""
        words = [f"The text has {count(len(entries), 'event')}.{written}"]
        if proposed := sum(entry.proposed for entry in entries):
            words.append(f"The places of {proposed:,}, in italics, rest on a model's unchecked proposals.")
        if spans := sum(not span.reviewed for span in self.document.markables.values()):
            words.append(f"Nobody has checked {count(spans, 'machine-made span')}.")
        if conflicts := len(self.chronology.evidence.graph.conflicts):
            words.append(f"The links of {count(conflicts, 'conflict')} are left out.")
        return " ".join(words)

    def page(self) -> str:
        style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
        dated, apart = (
            "\n".join(map(self._section, groups)) for groups in (self.dated, self.chronology.apart)
        )
        return (
            f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{escape(self.title)}</title>\n'
            f'<meta name="viewport" content="width=device-width"><style>\n{style}</style>\n'
            f'<h1>{escape(self.title)}</h1><p dir="auto">{escape(self.opening)}</p>\n'
            f'<p class="about">{escape(self.about)}</p>\n'
            f'<div class="dated">{dated}</div>\n<div class="apart">{apart}</div>\n<footer>{KEY}</footer>\n'
        )

    def _section(self, group: Group) -> str:
        sequences = (
            "".join(f"<li>{''.join(map(self._paragraph, step))}</li>" for step in steps)
            for steps in group.sequences
        )
        ordered = f'<p class="also">{ALSO}</p>'.join(f"<ol>{steps}</ol>" for steps in sequences)
        loose = "".join(f"<li>{self._paragraph(entry)}</li>" for entry in group.loose)
        opening = '<section class="line">' if group.on_line else "<section>"
        return f"{opening}<h2>{escape(group.title)}</h2>{ordered}{loose and f'<ul>{loose}</ul>'}</section>"

    def _paragraph(self, entry: Entry) -> str:
        mention = spokesman(entry, self.phrases)
        before, after = map(escape, self.phrases.get(mention, Phrase()))
        words = f"<bdi>{before}<b>{escape(mention_name(self.document, mention))}</b>{after}</bdi>"
        remarks = escape("; ".join(self._remarks(entry)))
        opening = '<p class="proposed">' if entry.proposed else "<p>"
        numbers = ", ".join(map(str, self._sentences(entry)))
        return f"{opening}{words} <sup>{numbers}</sup>{remarks and f' <small>{remarks}</small>'}</p>"

    def _words(self, entry: Entry) -> str:
        return phrase_of(self.document, self.phrases, spokesman(entry, self.phrases))

    def _sentences(self, entry: Entry) -> list[int]:
        return sorted({self.document.sentence_numbers[mention] for mention in entry.mentions})

    def _remarks(self, entry: Entry) -> Iterator[str]:
        if entry.note:
            yield entry.note
        for side, other in (("after", entry.after), ("before", entry.before)):
            if other:
                yield f"begins {side} “{isolated(self._words(self.chronology.entries[other]))}”"

    def _rows(self) -> Iterator[dict[str, Any]]:
        for group in self.groups:
            for sequence, step, entry in _numbered(group):
                bounds = entry.place.bounds if entry.place else ()
                yield {
                    "heading": group.title,
                    "on_line": group.on_line,
                    "earliest": next((mark.date.value for tie, mark in bounds if tie in _FROM_BELOW), None),
                    "latest": next((mark.date.value for tie, mark in bounds if tie in _FROM_ABOVE), None),
                    "sequence": sequence,
                    "step": step,
                    "event": self._words(entry),
                    "note": entry.note,
                    "proposed": entry.proposed,
                    "mentions": entry.mentions,
                    "sentences": self._sentences(entry),
                    "begins_after": entry.after,
                    "begins_before": entry.before,
                }

    def svg(self) -> str:
        canvas = Canvas(0, 0, _WIDTH, 0)
        line = canvas.add("path", stroke="good", stroke_width=2)
        y = _write(canvas, self.title, 16, 10, 60, font_size=18, font_weight=700)
        y = _write(canvas, isolated(self.opening), 16, y + 4, 96)
        top = bottom = y = _write(canvas, self.about, 16, y + 4, 108, fill="faint", font_size=12) + 10
        for at, group in enumerate(self.groups):
            is_boxed = at < len(self.dated) and not group.on_line
            left, start = 72 if is_boxed else 42, y + 10
            style = {"fill": "good" if group.on_line else "faint", "font_weight": 700}
            y = self._draw_entries(canvas, group, left, _write(canvas, group.title, left, start, 78, **style))
            if group.on_line:
                canvas.add("circle", cx=24, cy=start + 14, r=6, fill="good")
            elif is_boxed:
                y += 8
                box = {"x": left - 10, "y": start, "width": _WIDTH - left - 6, "height": y - start, "rx": 6}
                canvas.add("rect", fill="none", stroke="faint", stroke_dasharray="4 3", **box)
            bottom = y if at < len(self.dated) else bottom
        line.set("d", f"M24 {top}V{bottom}")
        canvas.set_height(_write(canvas, KEY, 16, y + 14, 108, fill="faint", font_size=12) + 14)
        return canvas.text()

    def _draw_entries(self, canvas: Canvas, group: Group, left: int, y: int) -> int:
        last = None
        for sequence, step, entry in _numbered(group):
            if step == 1 and sequence and sequence > 1 and last != (sequence, step):
                y = _write(canvas, ALSO, left, y, _LETTERS, fill="faint", font_size=12)
            if not step or last != (sequence, step):
                canvas.add(
                    "text",
                    f"{step}." if step else "•",
                    x=left + 22,
                    y=y + _ROW,
                    fill="faint",
                    text_anchor="end",
                )
            last = sequence, step
            numbers = ",".join(map(str, self._sentences(entry)))
            words = " · ".join([f"{isolated(self._words(entry))} {raised(numbers)}", *self._remarks(entry)])
            y = _write(
                canvas, words, left + 30, y, _LETTERS, font_style="italic" if entry.proposed else "normal"
            )
        return y


_FROM_BELOW = (Tie.WITHIN, Tie.AFTER, Tie.NO_EARLIER, Tie.FROM)
_FROM_ABOVE = (Tie.WITHIN, Tie.BEFORE, Tie.NO_LATER, Tie.UNTIL)


def spokesman(entry: Entry, phrases: Phrases) -> str:
    """Return the mention whose phrase stands for an entry: the first that says enough, or else the fullest."""
    return max(
        entry.mentions, key=lambda mention: min(_ENOUGH_LETTERS, len("".join(phrases.get(mention, ()))))
    )


def raised(numbers: str) -> str:
    return numbers.translate(str.maketrans("0123456789,", "⁰¹²³⁴⁵⁶⁷⁸⁹ "))


def _numbered(group: Group) -> Iterator[tuple[int | None, int | None, Entry]]:
    for sequence, steps in enumerate(group.sequences, 1):
        for step, entries in enumerate(steps, 1):
            yield from ((sequence, step, entry) for entry in entries)
    yield from ((None, None, entry) for entry in group.loose)


def _cell(value: Any) -> str | int | None:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join(map(str, value)) if isinstance(value, list) else value


def _write(canvas: Canvas, words: str, x: int, y: int, letters: int, **style: object) -> int:
    """Write lines of at most so many letters below `y`, and return the height that they reach."""
    for line in textwrap.wrap(words, letters):
        y += _ROW
        canvas.add("text", line, **{"x": x, "y": y, "fill": "ink", **style})
    return y
