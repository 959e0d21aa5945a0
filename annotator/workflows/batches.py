"""The inputs of a batch command, each with a place in its output that is never that of an input."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from annotator.errors import InputError, OutputError
from annotator.formats.link_tables import LinkTables
from annotator.formats.names import Names
from annotator.formats.output.parts import Writer
from annotator.formats.output.splits import Split
from annotator.formats.sources import Found, SourceFile, find_files
from annotator.formats.standoff import report
from annotator.formats.standoff.naming import Naming
from annotator.formats.walking import PassedOver
from annotator.timeml.document import Document
from annotator.timeml.scheme import Scheme
from annotator.workflows.output_paths import Output

Placed = tuple[SourceFile, Path] | InputError | OutputError


class Batch:
    """A batch gives each input a name of its own, and a place in its `output` that is never that of an input.

    It looks at all the inputs first, and finds them again as it is iterated, so it holds none of them.
    """

    def __init__(
        self,
        find: Callable[[Naming], Iterable[Found]],
        conversions: report.Tally,
        folder: Path,
        writer: Writer | None = None,
        split: Split | None = None,
        tables: LinkTables | None = None,
    ) -> None:
        """`conversions` says how to read other tools' files, and counts what is lost of each one that is yielded.

        `tables` are inputs too. If they have rows, the split is of the documents that those are about.
        """
        self._find, self.conversions = partial(find, conversions.naming), conversions
        self._inputs: set[Path | None] = set()
        self._protected = {Path(path).resolve() for path in (tables.taken if tables else ())}
        self.total = self.bytes = 0
        names = set()
        for found in self._find():
            self.total += 1
            if isinstance(found, SourceFile):
                self._inputs.add(found.location)
                self.bytes += len(found.content)
                if split and (not tables or tables.covers(found.name)):
                    names.add(found.name)
            elif not isinstance(found, PassedOver):
                with suppress(OSError, ValueError):  # Its path may be one inside an archive.
                    self._protected.add(Path(found.path).resolve())
        self.output = Output(folder, writer, names, split, self._refusal)

    def __iter__(self) -> Iterator[Placed]:
        names = Names()
        for found in self._find():
            if isinstance(found, InputError):
                yield found
            elif found.location in self._inputs:  # else it is a copy that this batch has written
                self.conversions.add(found.conversion)
                source = replace(found, name=names.claim(found.name, found.folder))
                target = self.output.place(source.name)
                yield target if isinstance(target, OutputError) else (source, target)

    def _refusal(self, target: Path) -> OutputError | None:
        try:
            resolved = target.resolve()
        except UnicodeEncodeError:
            return OutputError(f"{target}: this system's locale cannot spell that name. Set PYTHONUTF8=1.")
        if resolved in self._inputs or resolved in self._protected:
            return OutputError(
                f"{target}: this is an input, so it is not overwritten. Choose another folder."
            )
        return None


def copies(
    paths: Sequence[Path], folder: Path, scheme: Scheme, conversions: report.Tally
) -> Iterator[tuple[SourceFile, Document, Path] | InputError | OutputError]:
    """Read each annotated document, and yield it with its place under `folder`."""
    for placed in Batch(partial(find_files, paths, ()), conversions, folder):
        try:
            yield (placed[0], placed[0].read(scheme), placed[1]) if isinstance(placed, tuple) else placed
        except InputError as error:
            yield error.kept()
