"""Making spaCy's DocBin from documents in the shape of our JSON lines. It needs no trained pipeline."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from annotator.text.sentences import trim

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

SPANS_KEY = "sc"
"""spaCy's span categoriser looks under this key by default."""


def as_doc_bin(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the bytes of a DocBin that has a Doc for each line of JSON."""
    import spacy
    from spacy.tokens import DocBin

    english = spacy.blank("en")
    docs = (_as_doc(english, json.loads(line)) for line in lines)
    yield DocBin(["SENT_START", "ENT_IOB", "ENT_TYPE", "ENT_ID"], store_user_data=True, docs=docs).to_bytes()


def _as_doc(english: "Language", record: dict[str, Any]) -> "Doc":
    from spacy.tokens import Doc
    from spacy.util import filter_spans

    text = record.pop("text")
    sentences = {start for start, _ in record.pop("sentences")[1:]}
    extents = [trim(text, span["start"], span["end"]) for span in record["spans"]]
    cuts = sentences.union(*(extent for extent in extents if extent[0] < extent[1]))
    words, spaces, opens = [], [], []
    for token in english.tokenizer(text):
        first, last = token.idx, token.idx + len(token)
        for start, end in pairwise([first, *filter(cuts.__contains__, range(first + 1, last)), last]):
            words.append(text[start:end])
            spaces.append(end == last and bool(token.whitespace_))
            opens.append(start == 0 or start in sentences)
    doc = Doc(english.vocab, words, spaces, user_data=record, sent_starts=[*opens])
    found = (
        doc.char_span(start, end, span["type"], span_id=span["id"])
        for span, (start, end) in zip(record["spans"], extents, strict=True)
        if start < end
    )
    spans = [span for span in found if span is not None]
    doc.spans[SPANS_KEY] = spans
    doc.set_ents(filter_spans(spans))
    return doc
