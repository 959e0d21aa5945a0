"""Where a place in a document's text lies in its bytes, past entities, line ends and CDATA sections."""

from bisect import bisect_right
from dataclasses import dataclass
from xml.parsers import expat

from annotator.timeml.markup import Markup


@dataclass(frozen=True, slots=True)
class Place:
    """A position in the bytes at which a tag can be written."""

    byte: int
    in_cdata: bool = False

    def hold(self, tag: str) -> str:
        """Return what to insert here for `tag` to be markup."""
        return f"]]>{tag}<![CDATA[" if self.in_cdata else tag


@dataclass(slots=True)
class _Run:
    """Characters that are written as they read, or else one reference or line end."""

    start: int
    text: str
    place: Place


class Offsets:
    """Maps offsets in a document's text to places in its bytes."""

    def __init__(self, markup: Markup) -> None:
        self._utf8 = markup.utf8
        self._runs: list[_Run] = []
        self._in_cdata = False
        self._skipped = len(markup.utf8) - len(markup.utf8.lstrip())
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.CharacterDataHandler = self._characters
        parser.SkippedEntityHandler = lambda name, _: self._characters(f"&{name};")
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_cdata
        parser.Parse(markup.utf8[self._skipped :], True)

    def before(self, offset: int) -> Place:
        """Find the place just before the character at `offset`."""
        return self._place(offset, offset)

    def after(self, offset: int) -> Place:
        """Find the place just after the character before `offset`."""
        return self._place(offset - 1, offset)

    def inside_entities(self) -> set[int]:
        """Find the offsets that have no place in the bytes, because one entity stands for the text around them."""
        references = filter(self._is_reference, self._runs)
        return {offset for run in references for offset in range(run.start + 1, run.start + len(run.text))}

    def _place(self, character: int, offset: int) -> Place:
        run = self._runs[bisect_right(self._runs, character, key=lambda run: run.start) - 1]
        byte, passed = run.place.byte, run.text[: offset - run.start]
        if passed and self._is_reference(run):
            assert passed == run.text, "extents are checked when they are made"
            return Place(self._utf8.index(b";", byte) + 1)
        return Place(byte + len(passed.encode()), run.place.in_cdata)

    def _is_reference(self, run: _Run) -> bool:
        return self._utf8[run.place.byte] == ord("&") and not run.place.in_cdata

    def _toggle_cdata(self) -> None:
        self._in_cdata = not self._in_cdata

    def _characters(self, text: str) -> None:
        place = Place(self._parser.CurrentByteIndex + self._skipped, self._in_cdata)
        last = self._runs[-1] if self._runs else None
        if last and last.place == place:
            last.text += text
        else:
            self._runs.append(_Run(last.start + len(last.text) if last else 0, text, place))
