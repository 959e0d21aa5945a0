"""Where a batch command writes its copy of each file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from annotator.errors import InputError, OutputError
from annotator.timeml.document import Document
from annotator.timeml.names import Names
from annotator.timeml.sources import SourceFile, find_files, read_all


def copies(
    paths: Sequence[Path], folder: Path
) -> Iterator[tuple[SourceFile, Document, Path] | InputError | OutputError]:
    """Each file with a place of its own under `folder`, which is never that of an input."""
    inputs = {each.location for each in find_files(paths) if isinstance(each, SourceFile)}
    names = Names()
    for found in read_all(find_files(paths)):
        if isinstance(found, InputError):
            yield found
            continue
        source, document = found
        target = folder / names.claim(source.name, source.folder)
        if target.resolve() in inputs:
            yield OutputError(f"{target}: this is an input, so it is not overwritten. Choose another folder.")
        else:
            yield source, document, target
