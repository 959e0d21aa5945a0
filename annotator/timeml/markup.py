"""A document's text and the elements over it, as plain data. `formats.timeml.scanner` fills them in."""

from dataclasses import dataclass, field

COMMENT = "!--"


@dataclass(slots=True, eq=False)
class Element:
    """An element, or a comment, whose text is then its attribute "text"."""

    name: str
    """The name is in capitals, without a namespace prefix."""
    attributes: dict[str, str]
    parent: "Element | None"
    line: int
    start: int
    first_byte: int
    end: int = 0
    closing_byte: int = 0

    def inside(self, *names: str) -> bool:
        ancestor = self.parent
        while ancestor is not None and ancestor.name not in names:
            ancestor = ancestor.parent
        return ancestor is not None


@dataclass(slots=True)
class Markup:
    """A file's text and elements. Byte positions are into `utf8`; `start` and `end` count code points of `text`."""

    utf8: bytes
    codec: str
    mark: str
    """The file's byte-order mark, or "". With `codec`, it turns `utf8` back into the file's bytes."""
    text: str = ""
    elements: list[Element] = field(default_factory=list)
    by_name: dict[str, list[Element]] = field(default_factory=dict)
    inside_entities: set[int] = field(default_factory=set)
    """The offsets inside the text that an entity stands for. No tag can be written there."""

    @property
    def root(self) -> Element:
        """The TimeML element, even where another format wraps it; failing that, the outermost one."""
        outermost = next(element for element in self.elements if element.name != COMMENT)
        own = (*self.named("TIMEML"), *self.named("TEMPEVAL"))
        return next((element for element in own if element.start < element.end), outermost)

    def named(self, name: str) -> list[Element]:
        return self.by_name.get(name, [])
