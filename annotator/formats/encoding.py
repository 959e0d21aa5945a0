"""Turning bytes into text. Every reader of a user's file finds its encoding here."""

import codecs
import io
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import IO

from charset_normalizer import from_bytes
from charset_normalizer.utils import identify_sig_or_bom

from annotator.errors import InputError

Opener = Callable[[], IO[bytes]]

_OTHER_FORMATS = {
    (b"%PDF-",): "a PDF",
    (b"{\\rtf",): "rich text",
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a word processor's or a spreadsheet's own file",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_GUESSED = "The file is not UTF-8, so it was read as Windows-1252. Check its accents and quotation marks."
_HEAD = 4096
_BLOCK = 2**16


def detect_encoding(content: bytes) -> str:
    """Name the codec that reads `content`. A byte-order mark is read as the first character.

    >>> [detect_encoding("Zoë’s £5".encode(codec)) for codec in ("utf-8", "cp1252")]
    ['utf_8', 'cp1252']
    """
    marked, mark = identify_sig_or_bom(content)
    if marked:
        order = "_le" if mark.startswith(codecs.BOM_LE) else "_be"
        return marked + order if marked in ("utf_16", "utf_32") else marked
    # The library's statistics take a short "£5" for Chinese or for "Â£5". So they are only sampled for UTF-16,
    # which opens with zero bytes. Otherwise the first encoding in which all the bytes are valid is taken.
    wide = ["utf_16_le", "utf_16_be"] if 0 in content[:4] else []
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "cp1252", *wide],
        steps=1,
        chunk_size=_HEAD if wide else 0,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    # Windows-1252 leaves five bytes undefined, and each caller says what becomes of them.
    return match.encoding if match else "cp1252"


def to_text(content: bytes) -> str:
    """Read a whole file. U+FFFD stands for each byte that its encoding lacks."""
    return content.decode(detect_encoding(content), "replace").removeprefix("\ufeff")


def read_lines(stream: IO[bytes], longest: int) -> Iterator[str]:
    """Read a file of any length in one pass and in constant memory. A line comes in parts of at most `longest`."""
    text = io.TextIOWrapper(_AsUtf8(stream), "utf-8-sig")  # type: ignore[type-var]
    return iter(partial(text.readline, longest), "")


class _AsUtf8(io.BufferedIOBase):
    """A stream in UTF-8. The encoding of its source is detected at the first block that shows it."""

    def __init__(self, source: IO[bytes]) -> None:
        self._source = source
        self._decoder: codecs.IncrementalDecoder | None = None

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1, /) -> bytes:
        block = _read_block(self._source)
        if self._decoder is None and _shows_encoding(block):
            self._decoder = codecs.getincrementaldecoder(detect_encoding(block))("replace")
        return self._decoder.decode(block, not block).encode() if self._decoder else block


def _read_block(stream: IO[bytes]) -> bytes:
    """Read on to an ASCII byte, because a character that is cut in two would not be valid UTF-8."""
    block = bytearray(stream.read(_BLOCK))
    while not block[-1:].isascii() and len(block) < 2 * _BLOCK and (more := stream.read(2)):
        block += more
    return bytes(block)


def _shows_encoding(block: bytes) -> bool:
    return not block.isascii() or 0 in block[:4]


@dataclass(frozen=True, slots=True)
class TextFile:
    """A file of text that can be opened many times, so that several passes over it need no memory."""

    path: str
    opener: Opener
    codec: str
    mark_length: int

    def open(self) -> IO[str]:
        """Line ends stay as they are. An undefined byte becomes a surrogate, which the import reports."""
        raw = self.opener()
        raw.read(self.mark_length)
        return io.TextIOWrapper(raw, self.codec, "surrogateescape", newline="")

    def head(self) -> str:
        with self.open() as stream:
            return stream.read(_HEAD)

    @property
    def notes(self) -> tuple[str, ...]:
        return (_GUESSED,) if self.codec == "cp1252" else ()


def text_file(path: str, opener: Opener) -> TextFile:
    """Find the encoding of a file that should hold text.

    Raises:
        InputError: the file is empty, or is not text.
    """
    with opener() as stream:
        head = _read_block(stream)
        blocks = chain([head], iter(partial(_read_block, stream), b""))
        codec = detect_encoding(next(filter(_shows_encoding, blocks), head))
    for openings, kind in _OTHER_FORMATS.items():
        if head.startswith(openings):
            raise InputError(path, f"this is {kind}. Save it as plain text (.txt) or as CSV.")
    file = TextFile(path, opener, codec, len(identify_sig_or_bom(head)[1]))
    opening = file.head()
    if len(opening) < _HEAD and not opening.strip():
        raise InputError(path, "the file is empty. Copy or save it again.")
    # Few binary files are valid Unicode by chance, so one that is gets the benefit of the doubt.
    if len(_CONTROL.findall(opening)) > len(opening) * (0.02 if codec == "cp1252" else 0.25):
        raise InputError(path, "this is a binary file, not text. Save the story as plain text (.txt).")
    return file
