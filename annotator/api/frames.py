"""Links and spans as pandas DataFrames."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from annotator.api.labels import SchemeChoice, load_scheme
from annotator.api.reading import Corpus, documents_of
from annotator.formats.timeml.scheme_types import read_in_scheme
from annotator.timeml.document import Document
from annotator.timeml.labels import label_name
from annotator.timeml.links import Link, OtherLink
from annotator.timeml.markables import plain_attributes
from annotator.timeml.scheme import Scheme
from annotator.timeml.signals import signal_of
from annotator.timeml.subordination import other_links

if TYPE_CHECKING:
    import pandas as pd

_LINK_COLUMNS = [
    *"folder document kind id source relation target".split(),
    *"source_text target_text origin model confidence signal".split(),
]
_SPAN_COLUMNS = "folder document kind id text start end sentence origin".split()
_IDS = frozenset({"eiid", "eventID", "tid", "sid"})
_Row = dict[str, Any]


def links_frame(
    documents: Corpus, *, scheme: SchemeChoice | None = None, all_kinds: bool = False
) -> "pd.DataFrame":
    """Return a DataFrame with a row for each TLINK, as the documents have it. Proposed ones are included.

    The columns are `folder`, `document`, `kind`, `id`, `source`, `relation`, `target`, `source_text`, `target_text`,
    `origin`, `model`, `confidence` and `signal`. An end that the document lacks has no text.

    Args:
        documents: One document, several, or a path for `read_corpus`.
        scheme: With one, the column `label` has its narrowest label that holds wherever the link does, if it has one.
        all_kinds: Whether SLINKs and ALINKs get rows too.

    Raises:
        InputError: the path or the scheme cannot be read.

    Examples:
        >>> links = annotator.links_frame(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml", scheme="matres")
        >>> links[["source_text", "relation", "target_text", "label"]].head(3)
          source_text     relation target_text   label
        0        shut     ENDED_BY    December  BEFORE
        1        shut     INCLUDES     replace  BEFORE
        2        said  IS_INCLUDED   Wednesday   AFTER
    """
    import pandas as pd

    rules = None if scheme is None else load_scheme(scheme)
    rows = [row for document in documents_of(documents) for row in _link_rows(document, rules, all_kinds)]
    columns = [*_LINK_COLUMNS, "label"] if rules else _LINK_COLUMNS
    return pd.DataFrame(rows, columns=columns).astype({"confidence": float})


def _link_rows(document: Document, scheme: Scheme | None, all_kinds: bool) -> Iterator[_Row]:
    for key, link in (read_in_scheme(document, scheme) if scheme else document).links.items():
        label = scheme.translate(link.relation) if scheme and document.is_sound(link) else None
        yield _link_row(document, "TLINK", link) | {
            "model": link.model,
            "confidence": link.confidence,
            "signal": signal_of(document, key, link),
            "label": scheme and label and scheme.name_of(label),
        }
    for other in other_links(document) if all_kinds else ():
        yield _link_row(document, other.kind, other)


def _link_row(document: Document, kind: str, link: Link | OtherLink) -> _Row:
    source, target = document.mentions.get(link.source), document.mentions.get(link.target)
    return {
        "folder": document.folder,
        "document": document.name,
        "kind": kind,
        "id": link.id,
        "source": link.source,
        "relation": label_name(link.relation),
        "target": link.target,
        "source_text": source and source.text,
        "target_text": target and target.text,
        "origin": link.origin.value,
    }


def spans_frame(documents: Corpus) -> "pd.DataFrame":
    """Return a DataFrame with a row for each instance of an event, each time and each signal, in text order.

    The columns are `folder`, `document`, `kind`, `id`, `text`, `start`, `end`, `sentence` and `origin`, and one for
    each attribute. `start` and `end` are places in `Document.text`, and `sentence` in `Document.sentences`.
    An attribute that has the name of one of these columns gets "attribute_" before it.

    Args:
        documents: One document, several, or a path for `read_corpus`.

    Raises:
        InputError: the path cannot be read.

    Examples:
        >>> spans = annotator.spans_frame(annotator.SAMPLE_CORPUS / "timebank/bridge-closure.tml")
        >>> spans[["id", "kind", "text", "class", "value"]].iloc[1:4]
            id    kind      text  class    value
        1  ei1   event      shut  STATE      NaN
        2   s1  signal     until    NaN      NaN
        3   t1    time  December    NaN  2021-12
    """
    import pandas as pd

    rows = [row for document in documents_of(documents) for row in _span_rows(document)]
    return pd.DataFrame(rows, columns=None if rows else _SPAN_COLUMNS)


def _span_rows(document: Document) -> Iterator[_Row]:
    for key, span in document.markables.items():
        words, sentence = document.text[span.start : span.end], document.sentence_at(span.start)
        names = document.folder, document.name
        cells = *names, span.kind.value, key, words, span.start, span.end, sentence, span.origin.value
        yield dict(zip(_SPAN_COLUMNS, cells, strict=True)) | {
            f"attribute_{name}" if name in _SPAN_COLUMNS else name: value
            for name, value in plain_attributes(span).items()
            if name not in _IDS
        }
