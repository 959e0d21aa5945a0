"""Writing one document, or a corpus, in any output format."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from annotator.api.labels import SchemeChoice, load_scheme, sound_link
from annotator.api.reading import USED_UP, AnyPath, documents_of, named_by_path
from annotator.errors import OutputError
from annotator.files import write_atomically
from annotator.formats.output.choice import OutputFormat
from annotator.formats.output.json_lines import document_id
from annotator.formats.output.splits import Split, read_shares
from annotator.formats.timeml.scheme_types import read_in_scheme
from annotator.formats.timeml.writer import write_document
from annotator.proposals.listing import list_pairs
from annotator.timeml.answers import arrange_answers, with_answers
from annotator.timeml.document import Document
from annotator.timeml.links import Link
from annotator.timeml.scheme import DEFAULT_SCHEME
from annotator.timeml.wording import count
from annotator.workflows.annotating import with_proposals
from annotator.workflows.converting import write_documents
from annotator.workflows.output_paths import write_one


def write(
    document: Document,
    path: AnyPath,
    *,
    add: Iterable[Link] = (),
    scheme: SchemeChoice = DEFAULT_SCHEME,
    to: str = OutputFormat.TIMEML,
) -> None:
    """Write one document to a file. As TimeML with nothing to add, it is written byte for byte.

    Args:
        document: The document to write.
        path: The file. It is replaced if it exists, and its folder is made if it does not.
        add: Links to write beside the document's own. `with_links` replaces links instead.
        scheme: The scheme whose labels the relations are.
        to: "timeml", "jsonl", "table", "brat" or "spacy". A `UserWarning` says what the format leaves out.

    Raises:
        InputError: a link to add is unsound, or the scheme cannot be loaded.
        OutputError: the format is unknown, or the file cannot be written.

    Examples:
        >>> document = annotator.read(annotator.SAMPLE_CORPUS / "timebank/ferry-strike.tml")
        >>> annotator.write(document, "ferry.tml", add=[annotator.Link("ei1", "BEFORE", "ei2")])
        >>> len(document.links), len(annotator.read("ferry.tml").links)
        (0, 1)
    """
    output_format, rules = _format(to, path), load_scheme(scheme)
    document = read_in_scheme(document, rules)
    added = [sound_link(document, link, rules) for link in add]
    pairs = [(link.source, link.target) for link in added]
    links = (
        with_answers(document.links, pairs, added) if rules.pairs.lists else with_proposals(document, added)
    )
    if output_format is OutputFormat.TIMEML:
        write_atomically(Path(path), write_document(document, links))
        return
    listed = [*list_pairs(document, rules.pairs).pairs, *pairs] if rules.pairs.lists else None
    answers = arrange_answers(document, rules, links, listed)
    remarks = write_one(answers, output_format, Path(path))
    unanswered = f"{document_id(document.name)} has {count(answers.open, 'pair')} with no answer."
    for remark in (unanswered, *remarks) if answers.open else remarks:
        warnings.warn(remark, stacklevel=2)


def write_corpus(
    documents: Iterable[Document],
    folder: AnyPath,
    *,
    to: str = OutputFormat.TIMEML,
    scheme: SchemeChoice = DEFAULT_SCHEME,
    reviewed_only: bool = False,
    split: str | None = None,
    seed: int = 0,
) -> None:
    """Write documents under a folder, as `tlinker convert` does. A `UserWarning` says what was left out.

    Args:
        documents: All of them are held in memory. Each keeps its `folder`, and no two overwrite each other.
        folder: It is made if it is missing. Files of the same names in it are replaced.
        to: "timeml", "jsonl", "table", "brat" or "spacy".
        scheme: The scheme in whose labels the links are written.
        reviewed_only: Whether to leave out the proposed and inferred links, and the unreviewed spans.
        split: The percentages of the documents for train, dev and test, such as "80/10/10", or for train and test.
        seed: The same names and the same seed give the same split.

    Raises:
        InputError: the scheme cannot be loaded.
        OutputError: the format or the split is faulty, there is no document, or a file cannot be written.

    Examples:
        >>> annotator.write_corpus(annotator.read_corpus(annotator.SAMPLE_CORPUS), "corpus", to="jsonl")
        >>> import pandas as pd
        >>> len(pd.read_json("corpus/documents.jsonl", lines=True))
        14
    """
    if isinstance(documents, str | PathLike):
        raise TypeError("Give documents, such as read_corpus(path) yields, rather than their path.")
    output_format, rules = _format(to, folder), load_scheme(scheme)
    try:
        sets = None if split is None else Split(read_shares(str(split)), seed)
    except ValueError as error:
        raise OutputError(f"{folder}: {error}") from None
    in_scheme = [read_in_scheme(named_by_path(document), rules) for document in documents_of(documents)]
    if not in_scheme:
        raise OutputError(f"{folder}: there is no document to write. {USED_UP}")
    remarks = write_documents(
        in_scheme, Path(folder).expanduser(), output_format, rules, reviewed_only=reviewed_only, split=sets
    )
    for remark in remarks:
        warnings.warn(remark, stacklevel=2)


def _format(to: str, path: AnyPath) -> OutputFormat:
    if to not in tuple(OutputFormat):
        raise OutputError(f"{path}: “{to}” is no format. Choose one of {', '.join(OutputFormat)}.")
    return OutputFormat(to)
