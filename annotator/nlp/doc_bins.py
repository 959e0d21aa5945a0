"""Making spaCy's DocBin from documents in the shape of our JSON lines. It needs no trained pipeline.

spaCy's own class holds a whole corpus in memory, and then several copies of it. So this writes the format that the
class documents, compressed msgpack with a column for each field, and keeps the columns on disk meanwhile.
"""

import json
import struct
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from annotator.text.sentences import trim

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

SPANS_KEY = "sc"
"""spaCy's span categoriser looks under this key by default."""
_ATTRIBUTES = ("ORTH", "ENT_IOB", "ENT_TYPE", "SENT_START", "ENT_ID")
_BYTES = ("tokens", "spaces", "lengths")
_LISTS = ("cats", "flags", "span_groups", "user_data")
_MAP, _LIST, _BINARY = 0xDF, 0xDD, 0xC6
_opening = struct.Struct(">BI").pack
"""In msgpack, each of those three opens with its code and its size."""


def as_doc_bin(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the bytes of a DocBin that has a Doc for each line of JSON."""
    compressor = zlib.compressobj(1)
    yield from map(compressor.compress, _packed(lines))
    yield compressor.flush()


def _packed(lines: Iterable[bytes]) -> Iterator[bytes]:
    import spacy
    from spacy.attrs import IDS
    from srsly.msgpack import Packer

    english, documents = spacy.blank("en"), 0
    pack = Packer(use_bin_type=True).pack  # Making one takes longer than packing a document.
    with ExitStack() as stack:
        columns = {name: stack.enter_context(tempfile.TemporaryFile()) for name in (*_BYTES, *_LISTS)}
        for line in lines:
            doc = _as_doc(english, json.loads(line))
            documents += 1
            columns["tokens"].write(doc.to_array(list(_ATTRIBUTES)).tobytes())
            columns["spaces"].write(doc.to_array("SPACY").astype(bool).tobytes())
            columns["lengths"].write(struct.pack("=i", len(doc)))
            members = doc.cats, {"has_unknown_spaces": False}, doc.spans.to_bytes(), pack(doc.user_data)
            for name, member in zip(_LISTS, members, strict=True):
                columns[name].write(pack(member))
        shared = {
            "version": "0.1",
            "attrs": [IDS[name] for name in _ATTRIBUTES],
            "strings": sorted(english.vocab.strings),
        }
        yield _opening(_MAP, len(shared) + len(columns))
        yield from (pack(name) + pack(value) for name, value in shared.items())
        for name, column in columns.items():
            yield pack(name)
            yield _opening(_BINARY, column.tell()) if name in _BYTES else _opening(_LIST, documents)
            column.seek(0)
            yield from iter(partial(column.read, 2**20), b"")


def _as_doc(english: "Language", record: dict[str, Any]) -> "Doc":
    import numpy as np
    from spacy.util import filter_spans

    text = record.pop("text")
    sentences = {start for start, _ in record.pop("sentences")[1:]}
    extents = [trim(text, span["start"], span["end"]) for span in record["spans"]]
    doc = _cut(english.tokenizer(text), sentences.union(*(edges for edges in extents if edges[0] < edges[1])))
    opens = np.isin(doc.to_array("IDX"), [0, *sentences])
    doc.from_array("SENT_START", np.where(opens, 1, -1).astype(np.uint64))  # type: ignore[arg-type]
    doc.user_data = record
    found = (
        doc.char_span(start, end, span["type"], span_id=span["id"])
        for span, (start, end) in zip(record["spans"], extents, strict=True)
        if start < end
    )
    spans = [span for span in found if span is not None]
    doc.spans[SPANS_KEY] = spans
    doc.set_ents(filter_spans(spans))
    return doc


def _cut(doc: "Doc", cuts: set[int]) -> "Doc":
    """Return a Doc of the same text, in which a token starts or ends at each of these offsets."""
    from spacy.tokens import Doc

    starts, lengths, spaced = doc.to_array(["IDX", "LENGTH", "SPACY"]).T.tolist()
    ends = [start + length for start, length in zip(starts, lengths, strict=True)]
    if not (inside := cuts.difference(starts, ends)):
        return doc
    text, words, spaces = doc.text, [], []
    for first, last, has_space in zip(starts, ends, spaced, strict=True):
        for start, end in pairwise([first, *filter(inside.__contains__, range(first + 1, last)), last]):
            words.append(text[start:end])
            spaces.append(end == last and bool(has_space))
    return Doc(doc.vocab, words, spaces)
