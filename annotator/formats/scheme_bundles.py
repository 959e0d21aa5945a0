"""A scheme as a handful of files with no folder around them, as a browser uploads and downloads them."""

import errno
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

from annotator.errors import InputError
from annotator.formats.encoding import to_text
from annotator.formats.names import safe_name
from annotator.formats.pair_tables import COLUMNS
from annotator.formats.scheme_file import SchemeFile
from annotator.formats.schemes import read_scheme
from annotator.formats.tables import as_csv
from annotator.timeml.scheme import Scheme

File = tuple[str, bytes]
"""A file is a name with its content."""
_GUIDELINES = "guidelines.md"


@dataclass(frozen=True, slots=True)
class Bundle:
    """A bundle holds the files from which a scheme can be read again."""

    definition: File
    guidelines: File | None
    table: File | None


def read_bundle(files: Sequence[File]) -> Scheme:
    """Read a scheme from its TOML and the files that this names, whatever their folders. No disk is read.

    Raises:
        InputError: the scheme is faulty, a file that it names is missing, or a file is not used.
    """
    contents: dict[str, bytes] = {}
    for name, content in files:
        if contents.setdefault(_key(name), content) != content:
            raise InputError(name, "two different files have this name. Remove one.")
    names = {_key(name): name for name, _ in files}
    definitions = [name for key, name in names.items() if key.endswith(".toml")]
    if len(definitions) != 1:
        problem = "a scheme needs exactly one file whose name ends in .toml."
        raise InputError(", ".join(definitions or names.values()), problem)
    used = set()

    def read(name: str) -> bytes:
        if _key(name) not in contents:
            raise FileNotFoundError(errno.ENOENT, "it is not among the uploaded files")
        used.add(_key(name))
        return contents[_key(name)]

    scheme = read_scheme(to_text(read(definitions[0])), definitions[0], read)
    if unused := [name for key, name in names.items() if key not in used]:
        problem = (
            f"{definitions[0]} does not name this file. Remove it, or name it there: as "
            f'guidelines = "{unused[0]}" on the first line, or as table = "{unused[0]}" under [pairs].'
        )
        raise InputError(unused[0], problem)
    return scheme


def write_bundle(scheme: Scheme) -> Bundle:
    """Return a scheme's files. The TOML gains a line if guidelines were written for a scheme that named none.

    There is a table only if the TOML names one, because a file cannot have both a table and rules.
    """
    definition, sections = scheme.definition, SchemeFile(scheme.definition, scheme.name).sections
    guidelines = table = None
    if scheme.guidelines or sections.guidelines is not None:
        guidelines = _last_name(sections.guidelines or _GUIDELINES), scheme.guidelines.encode()
        if sections.guidelines is None:
            definition = f"guidelines = {json.dumps(_GUIDELINES)}\n{definition}"
    if sections.pairs.table is not None:
        rows = ((story, *pair) for story, pairs in scheme.pairs.table.items() for pair in pairs)
        table = _last_name(sections.pairs.table), as_csv(COLUMNS, rows)
    return Bundle((f"{safe_name(scheme.name)}.toml", definition.encode()), guidelines, table)


def _last_name(path: str) -> str:
    """Either kind of slash ends a folder's name."""
    return PureWindowsPath(path).name


def _key(path: str) -> str:
    return _last_name(path).casefold()
