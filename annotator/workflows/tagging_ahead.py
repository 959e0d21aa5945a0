"""Tagging an import's stories on other cores, ahead of the importer, which alone uses the workspace."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from itertools import tee

from annotator.errors import TlinkerError
from annotator.formats.sources import Found, SourceFile
from annotator.formats.timeml.plain import is_untagged
from annotator.formats.timeml.writer import write_document
from annotator.proposals.languages import untaggable_language
from annotator.workflows.parallel import in_order
from annotator.workflows.tagging import confined_to, tag_document


@dataclass(frozen=True, slots=True)
class AheadTagger:
    """It names its model, so that any process can load it."""

    model: str
    day: date | None
    any_language: bool

    def run(
        self, found: Iterable[Found], is_new: Callable[[SourceFile], bool], workers: int
    ) -> Generator[tuple[Found, bytes | None], None, None]:
        """Yield each source with its tagged TimeML, or with None if the importer must see to it."""
        sources, ahead = tee(found)
        wanted = (source if isinstance(source, SourceFile) and is_new(source) else None for source in ahead)
        with closing(in_order(self._tag, wanted, workers, lambda _: None)) as results:
            yield from zip(sources, results, strict=True)

    def _tag(self, source: SourceFile | None) -> bytes | None:
        if source is None or source.among_annotated:
            return None
        try:
            with confined_to(source.path):
                document = source.read()
                if not is_untagged(document) or (
                    not self.any_language and untaggable_language(document, self.model)
                ):
                    return None
                tagged = tag_document(document, self.model, self.day)[0]
                return write_document(tagged, tagged.links)
        except TlinkerError:  # The importer meets the same error, and reports it.
            return None
