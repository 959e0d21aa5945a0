"""The signal that a link cites, such as the word "after", and the signals that it could cite."""

from dataclasses import replace

from annotator.timeml.document import Document
from annotator.timeml.links import NO_SIGNAL, Link, Pair
from annotator.timeml.markables import Kind


def signal_of(document: Document, key: str, link: Link) -> str | None:
    """Return the id of the signal that the link with this key cites, for as long as the document marks it.

    A model's proposal does not replace the signal of the file's element. An answer such as "no relation" has none.
    """
    written = written_signal(document, key)
    signal = written if link.signal is None or (written and not link.asserted) else link.signal
    return signal if link.claims_relation and is_signal(document, signal) else None


def written_signal(document: Document, key: str) -> str | None:
    """Return the signal that the file gives the link with this key, whether or not the document marks it."""
    if key not in document.links:
        return None
    written = document.link_elements[key].attributes.get("signalID", "").strip()
    return written or document.links[key].signal


def with_signal(document: Document, key: str, link: Link, signal: str | None) -> Link:
    """Return the link with this signal, or with none. With the file's own signal, it is as the file has it."""
    written = written_signal(document, key)
    if signal == (written if is_signal(document.source, written) else None):
        return replace(link, signal=document.links[key].signal if key in document.links else None)
    return replace(link, signal=signal or NO_SIGNAL)


def is_signal(document: Document, key: str | None) -> bool:
    return key is not None and key in document.markables and document.markables[key].kind is Kind.SIGNAL


def signals_near(document: Document, pair: Pair) -> list[str]:
    """List the signals in the sentences of a pair's two ends, in text order."""
    ends = (document.mentions[end] for end in pair)
    sentences = {document.sentence_at(end.start) for end in ends if end is not document.creation_time}
    return [
        key
        for key, span in document.markables.items()
        if span.kind is Kind.SIGNAL and document.sentence_at(span.start) in sentences
    ]
