"""From a file of any length to its text, with its line ends as they are."""

import codecs
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import IO

from annotator.errors import InputError

Opener = Callable[[], IO[bytes]]

_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}
_OTHER_FORMATS = {
    (b"%PDF-",): "a PDF",
    (b"{\\rtf",): "rich text",
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a word processor's or a spreadsheet's own file",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_HEAD = 4096


@dataclass(frozen=True, slots=True)
class TextFile:
    """It can be opened again and again, so that several passes over it need no memory."""

    path: str
    opener: Opener
    codec: str

    def open(self) -> IO[str]:
        # Windows-1252 leaves five bytes undefined. As surrogates, they are recorded like other unusable ones.
        return io.TextIOWrapper(self.opener(), self.codec, "surrogateescape", newline="")

    def head(self) -> str:
        with self.open() as stream:
            return stream.read(_HEAD)

    @property
    def notes(self) -> tuple[str, ...]:
        guessed = (
            "The file is not UTF-8, so it was read as Windows-1252. Check its accents and quotation marks."
        )
        return (guessed,) if self.codec == "cp1252" else ()


def text_file(path: str, opener: Opener) -> TextFile:
    """Go by the byte-order mark, then UTF-8, then Windows-1252.

    Raises:
        InputError: the file is empty, or is not text.
    """
    with opener() as stream:
        head = stream.read(_HEAD)
    for openings, kind in _OTHER_FORMATS.items():
        if head.startswith(openings):
            raise InputError(path, f"this is {kind}. Save it as plain text (.txt) or as CSV.")
    wide = _wide_codec(head)
    codec = wide or "utf-8-sig"
    if not _decodes(opener, codec):
        if wide:
            raise InputError(path, f"it is not valid {wide.upper()}. Save it again as UTF-8.")
        codec = codec if head.startswith(codecs.BOM_UTF8) else "cp1252"
    file = TextFile(path, opener, codec)
    opening = file.head()
    if len(opening) < _HEAD and not opening.strip():
        raise InputError(path, "the file is empty. Copy or save it again.")
    # Few binary files are valid Unicode by chance, so one that is gets the benefit of the doubt.
    if len(_CONTROL.findall(opening)) > len(opening) * (0.02 if codec == "cp1252" else 0.25):
        raise InputError(path, "this is a binary file, not text. Save the story as plain text (.txt).")
    return file


def _wide_codec(head: bytes) -> str | None:
    for marks, codec in _MARKS.items():
        if head.startswith(marks):
            return codec
    # Without a mark, English in UTF-16 has a zero in every other byte.
    even, odd = (half.count(0) > len(half) * 0.8 for half in (head[::2], head[1::2]))
    return None if even == odd else "utf-16-be" if even else "utf-16-le"


def _decodes(opener: Opener, codec: str) -> bool:
    with opener() as stream:
        try:
            for _ in codecs.iterdecode(iter(partial(stream.read, 2**16), b""), codec):
                pass
        except UnicodeError:
            return False
    return True
