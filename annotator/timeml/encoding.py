"""Between a file's bytes and the UTF-8 that is parsed and edited, without losing a byte either way."""

import codecs
import re
from dataclasses import dataclass

from annotator.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_UNMARKED = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")


@dataclass(frozen=True, slots=True)
class Encoding:
    codec: str
    mark: bytes = b""

    def encode(self, utf8: bytes) -> bytes:
        return self.mark + utf8.decode().encode(self.codec, "xmlcharrefreplace")


def to_utf8(content: bytes, path: str) -> tuple[bytes, Encoding]:
    """Go by the byte-order mark, then the declaration, then UTF-8, then Windows-1252."""
    for mark, codec in _MARKS:
        if content.startswith(mark):
            candidates = [Encoding(codec, mark)]
            break
    else:
        candidates = [Encoding(codec) for codec in _unmarked_codecs(content)]
    for encoding in candidates:
        try:
            return content[len(encoding.mark) :].decode(encoding.codec).encode(), encoding
        except (UnicodeError, LookupError):
            continue
    raise InputError(path, f"it is not valid {candidates[0].codec.upper()}. Save it again as UTF-8.")


def _unmarked_codecs(content: bytes) -> list[str]:
    if content[:2] in _UNMARKED:
        return [_UNMARKED[content[:2]]]
    declared = _DECLARED.match(content)
    name = declared[1].decode().lower() if declared else "utf-8"
    # Editors re-save a file without changing its declaration, and bytes that are valid UTF-8 by chance are
    # rare. Windows-1252 is what "Latin-1" files really hold, but leaves five bytes undefined.
    if name.startswith(("utf", "ucs")) or name in (
        "iso-8859-1",
        "latin1",
        "latin-1",
        "us-ascii",
        "windows-1252",
    ):
        return ["utf-8", "cp1252", "latin-1"]
    return [name, "utf-8", "cp1252", "latin-1"]
