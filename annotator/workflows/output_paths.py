"""Where a batch command writes: its copy of each file, or the one file that they share."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from annotator.errors import InputError, OutputError
from annotator.files import unwritable, write_atomically
from annotator.formats.names import Names
from annotator.formats.sources import Found, SourceFile, find_files
from annotator.timeml.document import Document
from annotator.timeml.scheme import Scheme

Placed = tuple[SourceFile, Path] | InputError | OutputError


class Batch:
    """A batch gives each input a place of its own under `folder`, which is never that of an input.

    It looks at all the inputs first, and finds them again as it is iterated, so it holds none of them.
    If all are to go into one file, `shared` is its name, and each input is renamed as its own copy would be.
    """

    def __init__(self, find: Callable[[], Iterable[Found]], folder: Path, shared: str | None = None) -> None:
        self._find, self._folder = find, folder
        self.shared = folder / shared if shared else None
        self._inputs: set[Path | None] = set()
        self.total = self.bytes = 0
        for found in find():
            self.total += 1
            if isinstance(found, SourceFile):
                self._inputs.add(found.location)
                self.bytes += len(found.content)
        if self.shared and (error := self._refusal(self.shared)):
            raise error

    def __iter__(self) -> Iterator[Placed]:
        names = Names()
        for found in self._find():
            if isinstance(found, InputError):
                yield found
            elif found.location in self._inputs:  # else it is a copy that this batch has written
                yield self._placed(found, names.claim(found.name, found.folder))

    def _placed(self, source: SourceFile, name: str) -> Placed:
        if self.shared:
            return replace(source, name=name), self.shared
        return self._refusal(self._folder / name) or (source, self._folder / name)

    def _refusal(self, target: Path) -> OutputError | None:
        try:
            is_input = target.resolve() in self._inputs
        except UnicodeEncodeError:
            return OutputError(f"{target}: this system's locale cannot spell that name. Set PYTHONUTF8=1.")
        if is_input:
            return OutputError(
                f"{target}: this is an input, so it is not overwritten. Choose another folder."
            )
        return None


class SharedFile(ExitStack):
    """A shared file takes its parts one by one, and is put in place whole by `finish`, unless it got none.

    The parts wait on disk in a file without a name, so that a batch which reads the same folder never meets it.
    """

    def __init__(self, path: Path, opening: bytes) -> None:
        super().__init__()
        self._path, self._opening = path, opening
        self._waiting: IO[bytes] | None = None

    def add(self, content: bytes) -> None:
        """Append a part, or raise an OutputError."""
        try:
            if self._waiting is None:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._waiting = self.enter_context(tempfile.TemporaryFile(dir=self._path.parent))  # noqa: SIM115
                self._waiting.write(self._opening)
            self._waiting.write(content)
            self._waiting.flush()
        except OSError as error:
            with suppress(OSError):  # Closing tries once more to write what did not fit.
                self.close()
            raise unwritable(self._path, error) from error

    def finish(self) -> None:
        if self._waiting:
            self._waiting.seek(0)
            write_atomically(self._path, self._waiting)


def copies(
    paths: Sequence[Path], folder: Path, scheme: Scheme
) -> Iterator[tuple[SourceFile, Document, Path] | InputError | OutputError]:
    """Read each TimeML file, and yield it with its place under `folder`."""
    for placed in Batch(lambda: find_files(paths), folder):
        try:
            yield (placed[0], placed[0].read(scheme), placed[1]) if isinstance(placed, tuple) else placed
        except InputError as error:
            yield error.kept()
