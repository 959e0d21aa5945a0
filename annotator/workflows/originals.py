"""Giving back the files of other formats from which a workspace's documents were converted."""

import io
import zipfile
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from annotator.formats.names import Names, safe_name
from annotator.workspace.people import People
from annotator.workspace.records import SOLE_ANNOTATOR
from annotator.workspace.store import Workspace


def original_files(workspace: Workspace, numbers: Collection[int]) -> Iterator[tuple[str, bytes]]:
    """Yield a relative path and the bytes of each original. Work imported as someone's is in their own folder."""
    people = {person.id: safe_name(person.name) for person in People(workspace.database).all()}
    names = Names()
    for listing in (*workspace.listings(among=numbers), *workspace.listings(among=numbers, removed=True)):
        for owner, name, content in workspace.originals(listing.id):
            folder = "" if owner == SOLE_ANNOTATOR else people.get(owner, owner)
            yield names.claim(str(folder / PurePosixPath(listing.name).parent / name)), content


def originals_as_zip(workspace: Workspace, numbers: Collection[int]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in original_files(workspace, numbers):
            archive.writestr(name, content)
    return packed.getvalue()
