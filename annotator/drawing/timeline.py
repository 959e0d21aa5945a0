"""A document's mentions as bars in time order."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotator.algebra.algebras import TEMPEVAL
from annotator.algebra.arrangement import Extent, arrange
from annotator.algebra.closure import Closure
from annotator.algebra.points import PointGraph
from annotator.correction.review import Review
from annotator.drawing.filters import Filters, nearest_mentions
from annotator.drawing.svg import Canvas, Element
from annotator.drawing.whole_graph import fold
from annotator.timeml.dates import definite_value
from annotator.timeml.links import Pair
from annotator.timeml.markables import AXIS, Kind
from annotator.timeml.wording import count, mention_name

MOST_ROWS = 250
_WIDTH, _LEFT, _RIGHT, _ROW, _LETTERS = 830, 268, 800, 20, 38
CAPTION = "Bars show one order that fits the links, not durations. A line shows how far its bar could reach."
_STARTS_CAPTION = "Marks show one order of the starts that fits the links. The scheme says nothing of ends."
_MARK = 8


@dataclass(frozen=True, slots=True)
class _Row:
    members: Sequence[str]
    extent: Extent | None
    """None if nothing is known of its place."""


def timeline_view(review: Review, focus: Pair | None, filters: Filters) -> dict[str, Any]:
    timeline = Timeline(review, filters, focus, MOST_ROWS)
    return {"svg": timeline.svg(themed=True), "caption": timeline.caption}


class Timeline:
    def __init__(
        self, review: Review, filters: Filters, focus: Pair | None = None, most: int | None = None
    ) -> None:
        self.document, self.focus = review.document, focus
        self.date = self.document.creation_time.id if self.document.creation_time else None
        self.conflicting = {
            end for conflict in review.graph.conflicts for link in conflict.links for end in link.pair
        }
        points, self.closure = _reasoning(review, filters)
        self.starts_only = review.scheme.orders_starts_only
        self.ordering = review.algebra if self.starts_only else TEMPEVAL
        extents = arrange(points)
        if self.starts_only:
            extents = {key: Extent(extent.start, extent.start, None, None) for key, extent in extents.items()}
        passing = [
            key for key, mention in self.document.mentions.items() if filters.shows(self.document, mention)
        ]
        chosen = nearest_mentions(review, passing, focus, most)
        groups = fold(self.closure, chosen).values() if filters.folded else ([mention] for mention in chosen)
        rows = (_Row(sorted(members, key=self._precedence), extents.get(members[0])) for members in groups)
        self.rows = sorted(
            rows, key=lambda row: (row.extent.start, -row.extent.end) if row.extent else (2, 0)
        )
        used = {
            at
            for row in self.rows
            if row.extent
            for at in (row.extent.start, row.extent.end, row.extent.earliest, row.extent.latest)
            if at is not None
        }
        self.xs = {
            at: _LEFT + 16 + (_RIGHT - _LEFT - 32) * rank / max(1, len(used) - 1)
            for rank, at in enumerate(sorted(used))
        }
        notes = [
            (focus, "“?” marks what may come before or after A."),
            (filters.proposed and review.open_proposals, "The proposals are taken as true."),
            (self.conflicting, "Links in a conflict (✕) are left out."),
            (
                len(chosen) < len(passing),
                f"These are the {count(len(chosen), 'mention')} nearest the {'question' if focus else 'start'}.",
            ),
        ]
        self.caption = " ".join(
            [_STARTS_CAPTION if self.starts_only else CAPTION, *(note for applies, note in notes if applies)]
        )

    def _precedence(self, mention: str) -> tuple[bool, bool, bool]:
        is_event = self.document.mentions[mention].kind is Kind.EVENT
        return mention not in (self.focus or ()), mention != self.date, is_event

    def svg(self, *, themed: bool = False) -> str:
        height = _ROW * (len(self.rows) + 1) + 6
        canvas = Canvas(0, 0, _WIDTH, height, themed=themed)
        canvas.add("text", "← earlier", x=_LEFT, y=14, fill="faint")
        canvas.add("text", "later →", x=_RIGHT, y=14, fill="faint", text_anchor="end")
        guides = canvas.add("g")
        for number, row in enumerate(self.rows, 1):
            group = canvas.add("g", transform=f"translate(0 {number * _ROW})", data_mention=row.members[0])
            self._label(canvas, group, row)
            if row.extent is None:
                axis = self.document.markables[row.members[0]].attributes.get(AXIS)
                words = f"off the timeline: {axis}" if axis else "not placed"
                canvas.add("text", words, group, x=_LEFT, y=14, fill="faint", font_style="italic")
                continue
            self._bar(canvas, group, row, row.extent)
            start, end = self.xs[row.extent.start], self.xs[row.extent.end]
            if self.date in row.members:
                canvas.add(
                    "rect", None, guides, x=start, y=_ROW, width=end - start, height=height, fill="time"
                )
            elif self._value(row):
                canvas.add("path", None, guides, d=f"M{start:.0f} {_ROW}V{height}", stroke="line")
        return canvas.text()

    def _value(self, row: _Row) -> str | None:
        return next(
            filter(None, (definite_value(self.document.mentions[member]) for member in row.members)), None
        )

    def _label(self, canvas: Canvas, group: Element, row: _Row) -> None:
        sides = [side for side, end in zip("AB", self.focus or (), strict=False) if end in row.members]
        names = [
            "document date" if member == self.date else mention_name(self.document, member)
            for member in row.members
        ]
        wash = (
            {"fill": f"{sides[0].lower()}-wash", "data_focus": "true"} if sides else {"fill": "transparent"}
        )
        canvas.add("rect", None, group, width=_WIDTH, height=_ROW, opacity=0.7, **wash)
        canvas.add("title", " = ".join(names), group)
        in_conflict = not self.conflicting.isdisjoint(row.members)
        words = (
            f"{'✕ ' * in_conflict}{', '.join(sides)}{': ' * bool(sides)}{' = '.join(dict.fromkeys(names))}"
        )
        label = textwrap.fill(words, _LETTERS, max_lines=1, placeholder="…")
        canvas.add(
            "text", label, group, x=_LEFT - 10, y=14, text_anchor="end", fill="bad" if in_conflict else "ink"
        )
        if self.focus and not self.ordering.simple(self.closure.relation(self.focus[0], row.members[0])):
            canvas.add("text", "?", group, x=_RIGHT + 12, y=14, fill="faint")

    def _bar(self, canvas: Canvas, group: Element, row: _Row, extent: Extent) -> None:
        start, end = self.xs[extent.start], self.xs[extent.end]
        reaches = [(start, extent.earliest, _LEFT), (end, extent.latest, _RIGHT)]
        if self.starts_only:
            end, reaches = start + _MARK, []
        for edge, limit, margin in reaches:
            if limit is None:
                canvas.add(
                    "path", None, group, d=f"M{edge:.0f} 10H{margin}", stroke="faint", stroke_dasharray="1 4"
                )
            else:
                canvas.add(
                    "path",
                    None,
                    group,
                    d=f"M{edge:.0f} 10H{self.xs[limit]:.0f}m0 -3v6",
                    stroke="faint",
                    opacity=0.7,
                )
        is_time = any(self.document.mentions[member].kind is Kind.TIME for member in row.members)
        shape = {"fill": "good", "rx": 6} if is_time else {"fill": "a", "rx": 1}
        canvas.add("rect", None, group, x=start, y=4, width=max(2.0, end - start), height=12, **shape)
        if value := self._value(row):
            place = {"x": end + 5} if end < _RIGHT - 130 else {"x": start - 5, "text_anchor": "end"}
            halo = {"stroke": "paper", "stroke_width": 4, "paint_order": "stroke"}
            canvas.add(
                "text", value, group, y=14, fill="good", font_size=12, font_weight=600, **place, **halo
            )


def _reasoning(review: Review, filters: Filters) -> tuple[PointGraph, Closure]:
    graph = review.graph
    if filters.file and filters.own and not filters.proposed:
        return graph.points, graph.closure
    trusted = set(graph.trusted)
    constraints = [
        claim for key, claim in graph.claims.items() if claim in trusted and filters.admits(graph.links[key])
    ]
    constraints += map(graph.constraint, filter(filters.admits, review.open_proposals))
    points = PointGraph(enumerate([*constraints, *graph.facts]))
    return points, Closure(points)
