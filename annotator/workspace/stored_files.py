"""The large files of the models that rounds start from, each kept once in a workspace under its digest.

The table `stored_files` lists those that recorded rounds need, and holds their contents wherever the database holds the
rounds' models. Models are always loaded from the folder.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from annotator.errors import ModelError
from annotator.files import unwritable, write_atomically
from annotator.learning.folders import DIGEST, MANIFEST, PLAIN_NAME, ModelFolder, References, has_digest
from annotator.workspace.packing import scratch_folder
from annotator.workspace.schema import stored_files
from annotator.workspace.store import digest_of

LARGE_BYTES = 64 * 1024
"""A file of this size or more is stored by its digest."""


class FileStore:
    """A file store is the folder that holds a workspace's stored files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def copy_model(self, model: ModelFolder, target: Path, opens_paths: Callable[[str], bool]) -> set[str]:
        """Copy a model to `target` with references in place of its large files, and return their digests.

        `opens_paths` says whether the loader of a kind of model may open files by their paths.
        """
        with model.reading():
            try:
                linked, can_refer = opens_paths(model.manifest().kind), True
            except ModelError:
                # A folder inside a model may have another program's manifest, which must stay as it is.
                linked, can_refer = True, False
            needed: set[str] = set()
            for inner in model.inner_models():
                needed |= self.copy_model(
                    inner, target / inner.path.name, (lambda _: True) if linked else opens_paths
                )
            digests = {}
            for name in model.names():
                content = model.read_bytes(name)
                if can_refer and len(content) >= LARGE_BYTES and PLAIN_NAME.fullmatch(name):
                    digests[name] = digest_of(content)
                    self._put(digests[name], content, target / name)
                else:
                    write_atomically(target / name, content)
            needed |= set(digests.values())
            references = (
                References(digests, linked)
                if can_refer and (digests or (linked and needed))
                else References()
            )
            write_atomically(target / MANIFEST, model.manifest_with(references))
            if linked:
                ModelFolder(target).link_stored_files()
        return needed

    def _put(self, digest: str, content: bytes, draft: Path) -> None:
        """Store a file, or mend the stored copy. It is written at `draft`, so the store never holds part of one."""
        path = self.folder / digest
        if has_digest(path, digest):
            return
        write_atomically(draft, content)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            draft.replace(path)
        except OSError as error:
            # Windows cannot replace a file that another process has just stored and opened.
            if not has_digest(path, digest):
                raise unwritable(path, error) from error

    def record(self, connection: sa.Connection, digests: Iterable[str]) -> None:
        """Note that a round needs these files, which keeps them from `sweep`."""
        for digest in sorted(set(digests) - _listed(connection)):
            connection.execute(stored_files.insert(), {"digest": digest})

    def copy_into(self, connection: sa.Connection) -> None:
        """Give the database each listed file that it lacks, except one that is missing here or has been altered."""
        for digest in sorted(without_content(connection)):
            content = b""
            with suppress(OSError):
                content = (self.folder / digest).read_bytes()
            if digest_of(content) == digest:
                connection.execute(
                    stored_files.update().where(stored_files.c.digest == digest), {"content": content}
                )

    def fetch(self, connection: sa.Connection) -> None:
        """Write each file that the database holds and the folder lacks."""
        for digest in _listed(connection, stored_files.c.content.is_not(None)):
            if (self.folder / digest).is_file():
                continue
            wanted = sa.select(stored_files.c.content).where(stored_files.c.digest == digest)
            content = connection.execute(wanted).scalar_one()
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                with scratch_folder(self.folder.parent, "unfinished-") as scratch:
                    self._put(digest, content, scratch / digest)
            except OSError as error:
                raise unwritable(self.folder, error) from error

    def sweep(self, connection: sa.Connection) -> None:
        """Delete the files that only a failed or interrupted round needed. The caller must hold the rounds' lock."""
        needed = _listed(connection)
        for path in self.folder.glob("*"):
            if DIGEST.fullmatch(path.name) and path.name not in needed:
                with suppress(OSError):
                    path.unlink()


def without_content(connection: sa.Connection) -> set[str]:
    """Return the digests of the files that rounds need and the database does not hold."""
    return _listed(connection, stored_files.c.content.is_(None))


def _listed(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> set[str]:
    """A backup may come from anyone, so only a real digest is trusted as a file's name."""
    digests = connection.scalars(sa.select(stored_files.c.digest).where(*conditions))
    return {digest for digest in digests if DIGEST.fullmatch(str(digest))}
