"""Where a batch command writes its copy of each file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from annotator.errors import InputError, OutputError
from annotator.formats.names import Names
from annotator.formats.sources import Found, SourceFile, find_files
from annotator.timeml.document import Document

Placed = tuple[SourceFile, Path] | InputError | OutputError


class Batch:
    """A batch gives each input a place of its own under `folder`, which is never that of an input.

    It looks at all the inputs first, and finds them again as it is iterated, so it holds none of them.
    """

    def __init__(self, find: Callable[[], Iterable[Found]], folder: Path) -> None:
        self._find, self._folder = find, folder
        self._inputs: set[Path | None] = set()
        self.total = self.bytes = 0
        for found in find():
            self.total += 1
            if isinstance(found, SourceFile):
                self._inputs.add(found.location)
                self.bytes += len(found.content)

    def __iter__(self) -> Iterator[Placed]:
        names = Names()
        for found in self._find():
            if isinstance(found, InputError):
                yield found
            elif found.location in self._inputs:  # else it is a copy that this batch has written
                yield self._placed(found, self._folder / names.claim(found.name, found.folder))

    def _placed(self, source: SourceFile, target: Path) -> Placed:
        try:
            is_input = target.resolve() in self._inputs
        except UnicodeEncodeError:
            return OutputError(f"{target}: this system's locale cannot spell that name. Set PYTHONUTF8=1.")
        if is_input:
            return OutputError(
                f"{target}: this is an input, so it is not overwritten. Choose another folder."
            )
        return source, target


def copies(
    paths: Sequence[Path], folder: Path
) -> Iterator[tuple[SourceFile, Document, Path] | InputError | OutputError]:
    """Read each TimeML file, and yield it with its place under `folder`."""
    for placed in Batch(lambda: find_files(paths), folder):
        try:
            yield (placed[0], placed[0].read(), placed[1]) if isinstance(placed, tuple) else placed
        except InputError as error:
            yield error.kept()
