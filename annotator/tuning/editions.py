"""Moving annotations from another edition of a story, whose text and ids differ a little, onto the one in hand."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from annotator.timeml.document import Document
from annotator.timeml.links import Link
from annotator.timeml.markables import Kind
from annotator.timeml.retagging import add_markables

_WORD = re.compile(r"\w+")


def _matches(theirs: Sequence[Hashable], ours: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    for block in SequenceMatcher(None, theirs, ours, autojunk=False).get_matching_blocks():
        yield from ((block.a + step, block.b + step) for step in range(block.size))


def moved_links(edition: Document, document: Document) -> list[Link]:
    """Return the edition's asserted links between the mentions that the document has too, with the document's ids."""
    their_words, our_words = (
        [(mention.kind, *mention.text.lower().split()[:1]) for mention in version.mentions.values()]
        for version in (edition, document)
    )
    theirs, ours = list(edition.mentions), list(document.mentions)
    ids = {theirs[there]: ours[here] for there, here in _matches(their_words, our_words)}
    if edition.creation_time and document.creation_time:
        ids[edition.creation_time.id] = document.creation_time.id
    links = (
        Link(ids[link.source], link.relation, ids[link.target])
        for link in edition.links.values()
        if link.asserted and link.source in ids and link.target in ids
    )
    return list(filter(document.is_sound, links))


def with_signals(edition: Document, document: Document) -> Document:
    """Return the document with the edition's signals added, wherever it has the same words free."""
    theirs, ours = (list(_WORD.finditer(version.text)) for version in (edition, document))
    words = [
        (theirs[there], ours[here])
        for there, here in _matches(*([w[0] for w in own] for own in (theirs, ours)))
    ]
    starts = {there.start(): here.start() for there, here in words}
    ends = {there.end(): here.end() for there, here in words}
    signals = (
        replace(span, start=starts[span.start], end=ends[span.end], attributes={})
        for span in edition.markables.values()
        if span.kind is Kind.SIGNAL and span.start in starts and span.end in ends
    )
    return add_markables(document, signals)
