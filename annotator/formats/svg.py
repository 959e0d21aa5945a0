"""Building SVG. Text goes in through the XML library, so it stays text."""

from xml.etree import ElementTree

Element = ElementTree.Element
# The screen defines these for its theme. A saved picture falls back on the light ones.
_LIGHT = {
    "ink": "#1c2330",
    "paper": "#ffffff",
    "faint": "#5d6573",
    "line": "#d9dde4",
    "event": "#e9edf4",
    "time": "#e2f3e8",
    "good": "#1a7340",
    "bad": "#c0202b",
    "a": "#1f5fbf",
    "a-wash": "#d6e6ff",
    "b-wash": "#ffe6bd",
}


class Canvas:
    def __init__(self, left: float, top: float, width: float, height: float, *, themed: bool = False) -> None:
        self._themed = themed
        box = f"{left:.0f} {top:.0f} {width:.0f} {height:.0f}"
        self.root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "viewBox": box, "font-size": "13"})
        if not themed:
            self.root.attrib |= {
                "width": f"{width:.0f}",
                "height": f"{height:.0f}",
                "font-family": "sans-serif",
            }
            self.add("rect", x=left, y=top, width=width, height=height, fill="paper")

    def add(
        self, tag: str, text: str | None = None, within: Element | None = None, /, **attributes: object
    ) -> Element:
        """`fill` and `stroke` take the names of the theme's colours. An underscore in a name is a hyphen."""
        element = ElementTree.SubElement(self.root if within is None else within, tag)
        for name, value in attributes.items():
            if name in ("fill", "stroke") and value in _LIGHT:
                value = f"var(--{value})" if self._themed else _LIGHT[str(value)]
            element.set(name.replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else str(value))
        element.text = text
        return element

    def set_height(self, height: int) -> None:
        """Give a saved picture its height, once all is drawn."""
        box = self.root.attrib["viewBox"].rpartition(" ")[0]
        self.root.attrib |= {"viewBox": f"{box} {height}", "height": str(height)}
        self.root[0].set("height", str(height))

    def text(self) -> str:
        return ElementTree.tostring(self.root, encoding="unicode")
