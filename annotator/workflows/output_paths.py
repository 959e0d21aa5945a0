"""Where a batch command writes: each document's own files, and the file that the documents share."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO

from annotator.errors import OutputError
from annotator.files import read_file, unwritable, write_atomically
from annotator.formats.names import Names, story_name
from annotator.formats.output.brat import brat_writer
from annotator.formats.output.choice import OutputFormat
from annotator.formats.output.json_lines import JSON_LINES, document_id
from annotator.formats.output.pair_table import PAIR_TABLES
from annotator.formats.output.parts import Part, Tally, Writer
from annotator.formats.output.splits import Split
from annotator.nlp.doc_bins import as_doc_bin
from annotator.timeml.answers import Answers
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count

_DOC_BIN = replace(
    JSON_LINES, file_name="documents.spacy", media_type="application/octet-stream", assemble=as_doc_bin
)


def writer_for(to: OutputFormat, scheme: Scheme) -> Writer | None:
    """Return the writer of a format, or None for TimeML, which is written by changing each document's own bytes."""
    if to is OutputFormat.BRAT:
        return brat_writer(scheme)
    shared = {
        OutputFormat.JSONL: JSON_LINES,
        OutputFormat.TABLE: PAIR_TABLES[scheme.layout],
        OutputFormat.SPACY: _DOC_BIN,
    }
    return shared.get(to)


class Output(ExitStack):
    """An output takes a batch's documents one by one. `finish` puts each shared file in place whole.

    The parts of a shared file wait on disk in a file without a name, so that a batch which reads the same folder
    never meets it. With a split, each set has a folder of its own.
    """

    def __init__(
        self,
        folder: Path,
        writer: Writer | None,
        names: Iterable[str] = (),
        split: Split | None = None,
        refusal: Callable[[Path], OutputError | None] = lambda _: None,
    ) -> None:
        """`names` are those of all the documents, which a split needs. `refusal` protects a path with an error.

        Raises:
            OutputError: a shared file would have a protected path.
        """
        super().__init__()
        self.folder, self.writer, self._split, self._refusal = folder, writer, split, refusal
        self.durable = True
        """Whether even new files are forced onto the disk, one by one."""
        self._sets = split.sets_of(names) if split else {}
        self._sizes: Counter[str] = Counter()
        self._stems = Names()
        self._tally = Tally(writer) if writer else None
        self._waiting: dict[Path, IO[bytes]] = {}
        self._kept: list[str] = []
        self._stale = 0
        for name in split.shares if split else [""]:
            if writer and (error := refusal(folder / name / writer.file_name)):
                raise error

    @property
    def where(self) -> Path:
        """This is the one file that holds everything, or else the folder."""
        is_one_file = self.writer and not (self.writer.suffixes or self._split)
        return self.folder / self.writer.file_name if self.writer and is_one_file else self.folder

    def place(self, name: str) -> Path | OutputError:
        """Return the file to which the document of this name goes: its own, or the shared one."""
        folder = self.folder / self._set_of(name)
        if self.writer is None:
            return self._refusal(folder / name) or folder / name
        if not self.writer.suffixes:
            return folder / self.writer.file_name
        first, *others = self.writer.suffixes
        stem = document_id(name).removesuffix(".tml")  # TimeBank 1.1 ends its names in .tml.xml.
        target = folder / self._stems.claim(str(PurePosixPath(name).with_name(stem + first)))
        refusals = map(self._refusal, (target, *map(target.with_suffix, others)))
        return next(filter(None, refusals), target)

    def put(self, name: str, target: Path, content: bytes | Part) -> OutputError | None:
        """Write a document's TimeML or its part to its `place`, or return the error of a file of its own.

        Raises:
            OutputError: the shared file cannot be written.
        """
        if isinstance(content, bytes):
            own = {target: content}
        else:
            own = {target.with_suffix(suffix): data for suffix, data in content.files.items()}
        try:
            for path, data in own.items():
                self._store(path, [data])
        except OutputError as error:
            return error
        if isinstance(content, Part) and self.writer and self._tally:
            self._hold(self.folder / self._set_of(name) / self.writer.file_name, content.content)
            self._tally.include(content)
        self._sizes[self._set_of(name)] += 1
        self._stale += bool(own) and self._is_in_another_set(target)
        return None

    def finish(self) -> None:
        """Write the shared files that got any part, or raise an OutputError."""
        for path, waiting in self._waiting.items():
            waiting.seek(0)
            if self.writer and self._may_replace(path, self.writer):
                self._store(path, chain([self.writer.opening], self.writer.assemble(waiting)))

    def remarks(self) -> list[str]:
        """Return a sentence for each thing that the user should know about what has been written."""
        sets = self._split.remarks(self._sizes) if self._split and self._sizes else []
        if self._stale:
            sets.append(
                f"An earlier split left {count(self._stale, 'document')} in a second set, where testing would not be "
                "fair. Write the split to an empty folder."
            )
        return [*sets, *self._kept, *(self._tally.remarks() if self._tally else ())]

    def _set_of(self, name: str) -> str:
        # A document that appeared after the names were listed is trained on, and never tested on.
        return self._sets.get(story_name(name), "train") if self._split else ""

    def _is_in_another_set(self, target: Path) -> bool:
        own, *rest = target.relative_to(self.folder).parts
        others = self._split.shares.keys() - {own} if self._split else ()
        return any(self._exists(self.folder.joinpath(name, *rest)) for name in others)

    def _may_replace(self, path: Path, writer: Writer) -> bool:
        """A file that only accompanies the documents, as annotation.conf does, may be a project's own."""
        if writer.suffixes and self._exists(path) and not read_file(path).startswith(writer.opening.rstrip()):
            self._kept.append(f"{path} is not tlinker's, so it stays. It may lack labels that the files use.")
            return False
        return True

    def _exists(self, path: Path) -> bool:
        return path.is_file()

    def _store(self, path: Path, chunks: Iterable[bytes]) -> None:
        write_atomically(path, chunks, durable=self.durable)

    def _waiting_room(self, path: Path) -> Path | None:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.parent

    def _hold(self, path: Path, content: bytes) -> None:
        try:
            if path not in self._waiting:
                self._waiting[path] = self.enter_context(tempfile.TemporaryFile(dir=self._waiting_room(path)))  # noqa: SIM115
            self._waiting[path].write(content)
            self._waiting[path].flush()
        except OSError as error:
            with suppress(OSError):  # Closing tries once more to write what did not fit.
                self.close()
            raise unwritable(path, error) from error


class Download(Output):
    """A download is an output whose files are kept in memory, by their relative paths."""

    def __init__(self, writer: Writer | None, names: Iterable[str] = (), split: Split | None = None) -> None:
        super().__init__(Path(), writer, names, split)
        self.files: dict[str, bytes] = {}

    def _store(self, path: Path, chunks: Iterable[bytes]) -> None:
        self.files[path.as_posix()] = b"".join(chunks)

    def _exists(self, path: Path) -> bool:
        return False

    def _waiting_room(self, path: Path) -> None:
        return None


def write_one(answers: Answers, to: OutputFormat, path: Path) -> list[str]:
    """Write one document to `path` in any format but TimeML, and return the remarks on what that cannot hold.

    For brat, `path` gives the name of the .ann and .txt files, and annotation.conf goes beside them.

    Raises:
        OutputError: a file cannot be written.
    """
    if (writer := writer_for(to, answers.scheme)) is None:
        raise ValueError("TimeML is written by write_document.")
    if not writer.suffixes:
        writer = replace(writer, file_name=path.name)
    elif path.suffix not in writer.suffixes:
        path = path.with_name(path.name + writer.suffixes[0])
    with Output(path.parent, writer) as output:
        if error := output.put(path.name, path, writer.write(answers)):
            raise error
        output.finish()
    return output.remarks()
