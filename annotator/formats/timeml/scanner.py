"""Parsing XML: a file's text, where each element lies in it, and where each character lies in the bytes."""

import re
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from xml.parsers import expat

from annotator.errors import InputError
from annotator.formats.encoding import detect_encoding
from annotator.timeml.markup import COMMENT, Element, Markup

MAX_DEPTH = 200
MAX_ELEMENTS = 300_000
MAX_ATTRIBUTES = 100
MAX_TEXT_CHARACTERS = 5_000_000
MAX_ENTITY_CHARACTERS = 200
# Editors save a file again without changing its declaration, so one that names a usual encoding is not believed.
_USUAL_ENCODING = re.compile(r"utf.*|ucs.*|iso-8859-1|latin-?1|us-ascii|windows-1252", re.IGNORECASE)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_TOO_LONG = (
    f"its text, or one of its tags, is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters. Split it."
)
_WEB_PAGE = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)
_CUT_SHORT = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
    )
}


def scan(content: bytes, path: str) -> Markup:
    """Find the text and the elements of an XML file.

    Raises:
        InputError: `content` is not well-formed XML, or is built to exhaust a reader.
    """
    text, codec = _to_text(content, path)
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    utf8 = text.removeprefix(mark).encode(errors="surrogatepass")
    if not utf8.strip():
        raise InputError(path, "the file is empty. Copy or download it again.")
    if _WEB_PAGE.match(utf8):
        raise InputError(path, "this is a web page, not TimeML. Download the raw file instead.")
    if not utf8.lstrip().startswith(b"<"):
        raise InputError(path, "this is not XML. Give a TimeML file, whose events and times are tagged.")
    # Expat holds a whole tag in memory, many times over, before it reports any of it.
    step = MAX_TEXT_CHARACTERS
    if any(utf8.find(b"<", at, at + 2 * step) < 0 for at in range(0, len(utf8) - 2 * step, step)):
        raise InputError(path, _TOO_LONG)
    return _Scanner(Markup(utf8, codec, mark), path).run()


def _to_text(content: bytes, path: str) -> tuple[str, str]:
    """Return the file's text, and a codec that writes that text back as the same bytes."""
    declared = _DECLARED.match(content)
    if declared and not _USUAL_ENCODING.fullmatch(codec := declared[1].decode()):
        with suppress(UnicodeError, LookupError):
            return content.decode(codec), codec
    codec = detect_encoding(content)
    try:
        return content.decode(codec), codec
    except UnicodeError as error:
        if codec == "cp1252":
            # No byte may be lost, and Latin-1 has the five that Windows-1252 leaves undefined.
            return content.decode("latin-1"), "latin-1"
        name = codec.upper().replace("_", "-")
        raise InputError(path, f"it is not valid {name}. Save it again as UTF-8.") from error


class _Scanner:
    def __init__(self, markup: Markup, path: str) -> None:
        self.markup, self.path = markup, path
        # XML allows nothing before its declaration, but people's files often have a blank line there.
        self.skipped = len(markup.utf8) - len(markup.utf8.lstrip())
        self.skipped_lines = markup.utf8.count(b"\n", 0, self.skipped)
        self.pieces: list[str] = []
        self.length = 0
        self.open: list[Element] = []
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.CommentHandler = lambda text: self._add(COMMENT, {"text": text})
        parser.SkippedEntityHandler = lambda name, _: self._characters(f"&{name};")
        parser.EntityDeclHandler = self._entity

    def run(self) -> Markup:
        try:
            self.parser.Parse(self.markup.utf8[self.skipped :], True)
        except expat.ExpatError as error:
            line = error.lineno + self.skipped_lines
            raise InputError(self.path, self._explain(error), line=line) from error
        self.markup.text = "".join(self.pieces)
        # Only a DOCTYPE can bring an entity that stands for several characters.
        if b"<!DOCTYPE" in self.markup.utf8:
            self.markup.inside_entities = Offsets(self.markup).inside_entities()
        return self.markup

    def _explain(self, error: expat.ExpatError) -> str:
        if error.code in _CUT_SHORT:
            return "the file stops before its XML is complete. Copy or download it again."
        at, column = self.parser.ErrorByteIndex + self.skipped, error.offset + 1
        character = self.markup.utf8[at : at + 4].decode(errors="ignore")[:1]
        if not character.isprintable() and character not in "\t\r\n":
            return (
                f"column {column} holds the invisible character U+{ord(character):04X}, which XML does not "
                "allow there. Replace it with a space in a text editor."
            )
        return (
            f"the XML is malformed ({expat.ErrorString(error.code)}, column {column}). "
            "Correct it in a text editor; a plain & or < must be written &amp; or &lt;."
        )

    def _line(self) -> int:
        return self.parser.CurrentLineNumber + self.skipped_lines

    def _add(self, name: str, attributes: dict[str, str]) -> Element:
        if len(self.markup.elements) == MAX_ELEMENTS:
            raise InputError(self.path, f"it has more than the limit of {MAX_ELEMENTS:,} elements. Split it.")
        if len(attributes) > MAX_ATTRIBUTES:
            problem = f"a tag has more than {MAX_ATTRIBUTES} attributes, which no TimeML needs."
            raise InputError(self.path, problem, line=self._line())
        parent = self.open[-1] if self.open else None
        byte = self.parser.CurrentByteIndex + self.skipped
        element = Element(name, attributes, parent, self._line(), self.length, byte, self.length)
        self.markup.elements.append(element)
        self.markup.by_name.setdefault(name, []).append(element)
        return element

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self.open) >= MAX_DEPTH:
            problem = f"elements are nested more than {MAX_DEPTH} deep, which no TimeML needs."
            raise InputError(self.path, problem, line=self._line())
        self.open.append(self._add(name.rpartition(":")[2].upper(), attributes))

    def _end(self, _name: str) -> None:
        element = self.open.pop()
        element.end, element.closing_byte = self.length, self.parser.CurrentByteIndex + self.skipped

    def _characters(self, text: str) -> None:
        self.pieces.append(text)
        self.length += len(text)
        if self.length > MAX_TEXT_CHARACTERS:
            raise InputError(self.path, _TOO_LONG)

    def _entity(self, name: str, _is_parameter: bool, value: str | None, *_source: str | None) -> None:
        if value is None:
            problem = f"the entity {name} points at an external file, which is never fetched."
        elif len(value) > MAX_ENTITY_CHARACTERS or "&" in value or "<" in value:
            problem = f"the entity {name} expands to markup, other entities or a long text."
        else:
            return
        raise InputError(self.path, f"{problem} Write its text in its place.", line=self._line())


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
