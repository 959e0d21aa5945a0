"""Reading the text that belongs to a file of annotation."""

from pathlib import PurePosixPath

from annotator.errors import InputError
from annotator.formats.encoding import text_file
from annotator.formats.standoff.record import Standoff
from annotator.formats.stories import MAX_STORY_CHARACTERS
from annotator.formats.walking import Entry, whole


def file_name(entry: Entry) -> str:
    return PurePosixPath(entry.name).name


def neighbour_path(entry: Entry, name: str) -> str:
    """Return what messages call a file beside this one."""
    return entry.path[: max(entry.path.rfind("/"), entry.path.rfind("\\")) + 1] + name


def read_own(entry: Entry) -> bytes:
    with entry.open() as stream:
        return whole(entry.path, stream)


def read_neighbour(entry: Entry, name: str) -> bytes:
    with entry.beside.files[name]() as stream:
        return whole(neighbour_path(entry, name), stream)


def start_from_text(tool: str, entry: Entry, names: list[str], stem: str) -> Standoff:
    """Start the document `stem` from the first of these files that lies beside `entry`.

    Raises:
        InputError: there is none, or it holds no text.
    """
    name = next(filter(None, map(entry.beside.find, names)), None)
    if name is None:
        problem = (
            f"this is {tool} annotation, and its text is missing. Put {names[0]} beside it, or upload both."
        )
        raise InputError(entry.path, problem)
    content = read_neighbour(entry, name)
    file = text_file(neighbour_path(entry, name), entry.beside.files[name])
    with file.open() as stream:
        text = stream.read(MAX_STORY_CHARACTERS + 1)
    return Standoff(
        tool,
        text,
        id=stem,
        name=str(PurePosixPath(entry.name).with_name(f"{stem}.tml")),
        notes=list(file.notes),
        original=((name, content),),
    )
