"""A finished picture, which a notebook can show."""

from dataclasses import dataclass, field
from html import escape
from xml.etree import ElementTree

from annotator.timeml.marked_text import NO_MATH

_LEAST_SCALE = 0.6
"""Jupyter shrinks a picture to fit the page. Below this scale its words cannot be read, so it scrolls instead."""


@dataclass(frozen=True, slots=True)
class Drawing:
    """A drawing is a picture of a graph or of a timeline. Jupyter shows it, with no script and no request."""

    title: str
    caption: str = field(repr=False)
    """This says how to read the picture, and what it leaves out."""
    svg: str = field(repr=False)
    """This is the picture as the text of an SVG file."""

    def _repr_html_(self) -> str:
        width = _LEAST_SCALE * float(ElementTree.fromstring(self.svg).attrib["width"])
        return (
            f'<div class="{NO_MATH}"><p><b>{escape(self.title)}</b><br>{escape(self.caption)}</p>'
            f'<div style="max-height: 60em; overflow: auto"><div style="min-width: {width:.0f}px">{self.svg}</div>'
            "</div></div>"
        )
