"""Rewriting documents in another format, with no workspace and no model."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from annotator.errors import InputError, OutputError
from annotator.formats.link_tables import LinkTables, TableWarning
from annotator.formats.names import Names
from annotator.formats.output.choice import OutputFormat, comments_remark
from annotator.formats.output.json_lines import document_id
from annotator.formats.output.parts import Part
from annotator.formats.output.splits import Split
from annotator.formats.sources import SourceFile
from annotator.formats.timeml.date_writer import unknown_date
from annotator.formats.timeml.finished import is_marked_finished
from annotator.formats.timeml.writer import is_visible_to_other_tools, write_document
from annotator.timeml.answers import arrange_answers
from annotator.timeml.document import Document
from annotator.timeml.links import Link, has_own_labels
from annotator.timeml.markup import COMMENT
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count, some_of
from annotator.workflows.batches import Batch
from annotator.workflows.export_links import relabelled, without_unreviewed_spans
from annotator.workflows.output_paths import Output, writer_for

_ALWAYS_WRITTEN = frozenset({"TIMEML", "TEMPEVAL", "TEXT", "DCT", "TLINK", "SLINK", "ALINK"})
_HEADER = frozenset({"DOCID", "TITLE"})


class Converter:
    """A converter writes documents as they are, in a scheme's labels, and counts what the format cannot hold."""

    def __init__(self, to: OutputFormat, scheme: Scheme, *, reviewed_only: bool = False) -> None:
        self.to, self.scheme, self.reviewed_only = to, scheme, reviewed_only
        self.writer = writer_for(to, scheme)
        self.beside_tables: list[str] = []
        """The names of the documents that were not written, because no row of the tables is about them."""
        self._markup: Counter[str] = Counter()
        self._withheld: Counter[str] = Counter()
        self._in_comments = self._translated = 0
        self._has_other_labels = False

    def run(
        self, batch: Batch, tables: LinkTables | None = None
    ) -> Iterator[SourceFile | TableWarning | InputError | OutputError]:
        """Write each input, and yield it. With `tables`, their rows take the place of the files' own TLINKs.

        Raises:
            OutputError: a file that the documents share cannot be written.
        """
        batch.output.durable = False  # After a power cut, the inputs are still there to convert again.
        with batch.output as output:
            for placed in batch:
                if not isinstance(placed, tuple):
                    yield placed
                elif tables and not tables.covers(placed[0].name):
                    self.beside_tables.append(placed[0].name)
                else:
                    yield from self._convert(*placed, output, tables)
            output.finish()

    def content(self, document: Document, links: Mapping[str, Link]) -> bytes | Part:
        """Return the document with these links, as TimeML or as a part of the writer's file."""
        if self.reviewed_only:
            given, spans = links, len(document.markables)
            links = {key: link for key, link in links.items() if link.asserted}
            document = without_unreviewed_spans(document, links)
            self._withheld += Counter(link=len(given) - len(links), span=spans - len(document.markables))
        if not (self.writer or self.scheme.has_own_labels):
            return write_document(document, links)
        answers = arrange_answers(document, self.scheme, links)
        self._translated += sum(link.relation != links[key].relation for key, link in answers.rows.items())
        if self.writer:
            self._has_other_labels |= has_own_labels(links[key] for key in answers.aside)
            with_header = self.to is not OutputFormat.BRAT or document.creation_time is not None
            self._markup.update(_unwritten_markup(document, with_header=with_header))
            return self.writer.write(replace(answers, finished=is_marked_finished(document.markup)))
        self._in_comments += sum(not is_visible_to_other_tools(link) for link in answers.rows.values())
        return write_document(document, relabelled(links, answers))

    def remarks(self) -> list[str]:
        """Return a sentence for each thing that was left out, other than links that the writer counts itself."""
        remarks = []
        if self._withheld:
            kinds = " and ".join(count(number, kind) for kind, number in self._withheld.items())
            remarks.append(f"Left out, as no person has confirmed them: {kinds}.")
        if self.to is OutputFormat.TABLE:
            remarks.append("A table holds neither the text nor the spans' offsets and attributes.")
        elif self._markup:
            tags = ", ".join(f"{number:,} {name}" for name, number in self._markup.most_common())
            remarks.append(f"Left out, with any text of theirs that is outside the story: the tags {tags}.")
        if self._translated:
            links = count(self._translated, "link")
            remarks.append(
                f"Relabelled, with the narrowest label of {self.scheme.name} that is sure to hold: {links}."
            )
        if self._has_other_labels:
            remarks.append(
                "Some links have another scheme's labels. To write them as they are, give that scheme."
            )
        if self._in_comments and not self.scheme.tlinks:
            remarks.append(comments_remark(self._in_comments, self.scheme))
        if self.beside_tables:
            documents = count(len(self.beside_tables), "document")
            remarks.append(
                f"Left out: {documents} that no table has rows for: {some_of(self.beside_tables)}."
            )
        return remarks

    def _convert(
        self, source: SourceFile, target: Path, output: Output, tables: LinkTables | None
    ) -> Iterator[SourceFile | TableWarning | InputError | OutputError]:
        try:
            document = source.read(self.scheme)
        except InputError as error:
            yield error.kept()
            return
        links = document.links
        if tables:
            placement = tables.place(document)
            links = placement.document.links
            yield from placement.warnings
        yield output.put(source.name, target, self.content(document, links)) or source


def _unwritten_markup(document: Document, *, with_header: bool) -> Iterator[str]:
    """Yield the name of each element that only TimeML can hold."""
    written = {*document.tags.values(), *document.instances.values(), unknown_date(document.markup)}
    stem = document_id(document.name)
    written.update(
        tag for tag in document.markup.named("DOCID") if document.text[tag.start : tag.end] == stem
    )
    names = _ALWAYS_WRITTEN | _HEADER if with_header else _ALWAYS_WRITTEN
    for element in document.markup.elements:
        if element.name == COMMENT:
            if not element.attributes["text"].lstrip().startswith("tlinker-"):
                yield "<!-- -->"
        elif element.name not in names and element not in written:
            yield element.name


def write_documents(
    documents: Sequence[Document],
    folder: Path,
    to: OutputFormat,
    scheme: Scheme,
    *,
    reviewed_only: bool = False,
    split: Split | None = None,
) -> list[str]:
    """Write documents under a folder as `convert` would, and return the remarks on what was left out.

    Raises:
        OutputError: a file cannot be written.
    """
    converter, names = Converter(to, scheme, reviewed_only=reviewed_only), Names()
    with Output(folder, converter.writer, (document.name for document in documents), split) as output:
        for document in documents:
            name = names.claim(document.name)
            if isinstance(target := output.place(name), OutputError):
                raise target
            if error := output.put(
                name, target, converter.content(replace(document, name=name), document.links)
            ):
                raise error
        output.finish()
    return [*output.remarks(), *converter.remarks()]
