"""A document's mentions as bars. What is certain is solid, and what the links leave open is pale."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotator.algebra.algebras import TEMPEVAL
from annotator.algebra.arrangement import Extent, arrange
from annotator.algebra.points import PointGraph
from annotator.chronology.marks import marks_of
from annotator.correction.arranging import evidence_of
from annotator.correction.review import Review
from annotator.drawing.labels import mention_label, nearest_mentions
from annotator.drawing.whole_graph import fold
from annotator.formats.svg import Canvas, Element
from annotator.timeml.filters import Filters
from annotator.timeml.links import Pair
from annotator.timeml.markables import AXIS, Kind
from annotator.timeml.wording import count

MOST_ROWS = 250
_WIDTH, _LEFT, _RIGHT, _ROW, _LETTERS = 830, 288, 800, 20, 36
_CAPTION = (
    "A mention is certainly going on where its bar is solid, and may be where it is pale. "
    "Pale bars that overlap are in no order here. Lengths are not durations."
)
_STARTS_CAPTION = (
    "A mention starts at its solid mark, or somewhere in its pale bar. The scheme says nothing of ends."
)
# The dates have the first claim to the axis.
_DATE_WEIGHT = 1000


@dataclass(frozen=True, slots=True)
class Row:
    """A row is some mentions that are simultaneous. Its extent is None if nothing is known of their place."""

    members: Sequence[str]
    extent: Extent | None
    proposed: bool
    """Whether the proposals narrow its extent."""


class Bars:
    def __init__(
        self, review: Review, filters: Filters, focus: Pair | None = None, most: int | None = None
    ) -> None:
        self.review, self.document, self.focus = review, review.document, focus
        self.date = self.document.creation_time.id if self.document.creation_time else None
        evidence = evidence_of(review, filters)
        self.closure = evidence.likely
        self.marks = {mark.mention: mark for mark in marks_of(self.document)}
        conflicts = evidence.graph.conflicts
        self.conflicting = {end for conflict in conflicts for link in conflict.links for end in link.pair}
        self.starts_only = review.scheme.orders_starts_only
        self.ordering = review.algebra if self.starts_only else TEMPEVAL
        passing = [
            key for key, mention in self.document.mentions.items() if filters.shows(self.document, mention)
        ]
        chosen = nearest_mentions(review, passing, focus, most)
        groups = fold(self.closure, chosen).values() if filters.folded else ([mention] for mention in chosen)
        self._lay_out(evidence.points, [sorted(members, key=self._precedence) for members in groups], filters)
        notes = [
            (True, _STARTS_CAPTION if self.starts_only else _CAPTION),
            (focus, "“?” marks what may come before or after A."),
            (evidence.proposals, "Rows in italics rest on proposals."),
            (self.conflicting, "Links in a conflict (✕) are left out."),
            (
                len(chosen) < len(passing),
                f"These are the {count(len(chosen), 'mention')} nearest the {'question' if focus else 'start'}.",
            ),
        ]
        self.caption = " ".join(note for applies, note in notes if applies)

    def _lay_out(self, points: PointGraph, groups: Sequence[Sequence[str]], filters: Filters) -> None:
        weights = {first: _DATE_WEIGHT if first in self.marks else 1 for first, *_ in groups}
        extents, self.ticks = arrange(points, weights)
        proposed = {end for link in evidence_of(self.review, filters).proposals for end in link.pair}
        rows = (
            Row(
                members,
                extents.get(members[0]),
                members[0] not in self.marks and not proposed.isdisjoint(members),
            )
            for members in groups
        )
        self.rows = sorted(rows, key=self._turn)

    def _turn(self, row: Row) -> tuple[float, ...]:
        """A row stands by the end of its range that is known."""
        if row.extent is None:
            return (self.ticks + 2,)
        first, last = row.extent.start
        return first or last - 0.5, last, -row.extent.end[0]

    def _x(self, tick: int) -> float:
        return _LEFT + (_RIGHT - _LEFT) * tick / (self.ticks + 1)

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
            if self._date(row) and row.extent.start[0] == row.extent.start[1]:
                canvas.add(
                    "path",
                    None,
                    guides,
                    d=f"M{self._x(row.extent.start[0]):.0f} {_ROW}V{height}",
                    stroke="line",
                )
        return canvas.text()

    def _date(self, row: Row) -> str | None:
        return next((self.marks[member].date.words for member in row.members if member in self.marks), None)

    def _label(self, canvas: Canvas, group: Element, row: Row) -> None:
        sides = [side for side, end in zip("AB", self.focus or (), strict=False) if end in row.members]
        wash = (
            {"fill": f"{sides[0].lower()}-wash", "data_focus": "true"} if sides else {"fill": "transparent"}
        )
        canvas.add("rect", None, group, width=_WIDTH, height=_ROW, opacity=0.7, **wash)
        canvas.add(
            "title", " = ".join(mention_label(self.review, member, 200) for member in row.members), group
        )
        in_conflict = not self.conflicting.isdisjoint(row.members)
        lead = f"{'✕ ' * in_conflict}{', '.join(sides)}{': ' * bool(sides)}"
        more = f" +{len(row.members) - 1}" if row.members[1:] else ""
        words = lead + mention_label(self.review, row.members[0], _LETTERS - len(lead + more)) + more
        style = {
            "fill": "bad" if in_conflict else "ink",
            "font_style": "italic" if row.proposed else "normal",
        }
        canvas.add("text", words, group, x=_LEFT - 10, y=14, text_anchor="end", **style)
        if self.focus and not self.ordering.simple(self.closure.relation(self.focus[0], row.members[0])):
            canvas.add("text", "?", group, x=_RIGHT + 12, y=14, fill="faint")

    def _bar(self, canvas: Canvas, group: Element, row: Row, extent: Extent) -> None:
        is_time = any(self.document.mentions[member].kind is Kind.TIME for member in row.members)
        colour, end = "good" if is_time else "a", extent.start if self.starts_only else extent.end
        left, first, last, right = map(self._x, (*extent.start, *end))
        if (left, right) != (first, last) and left < right:
            shape = {"x": left, "y": 4, "width": right - left, "height": 12, "data_part": "open"}
            canvas.add("rect", None, group, fill=colour, opacity=0.16, **shape)
        if first <= last and (first < last or self.starts_only):
            shape = {
                "x": first,
                "y": 4,
                "width": max(2.0, last - first),
                "height": 12,
                "data_part": "certain",
            }
            hollow = (
                {"fill_opacity": 0.45, "stroke": colour, "stroke_dasharray": "3 2"} if row.proposed else {}
            )
            canvas.add("rect", None, group, fill=colour, **shape, **hollow)
        if date := self._date(row):
            beside = (
                {"x": right + 5}
                if right < _RIGHT - 150
                else {"x": max(left, _LEFT + 150) - 5, "text_anchor": "end"}
            )
            halo = {"stroke": "paper", "stroke_width": 4, "paint_order": "stroke"}
            canvas.add(
                "text", date, group, y=14, fill="good", font_size=12, font_weight=600, **beside, **halo
            )
