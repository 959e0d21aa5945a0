"""Tables of labelled pairs as existing annotation: finding them, and putting their rows on documents as links."""

import csv
import io
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.encoding import to_text
from annotator.formats.names import story_name
from annotator.formats.pair_tables import PairRow, is_list_of_links, is_pair_table, read_rows
from annotator.formats.walking import (
    HEAD_BYTES,
    TIMEML_SUFFIXES,
    UNREADABLE,
    Entry,
    PassedOver,
    unreadable,
    walk_files,
    walk_uploads,
    whole,
)
from annotator.timeml.document import Defect, Document
from annotator.timeml.labels import MEANINGS, NON_ANSWERS
from annotator.timeml.links import Link, Pair
from annotator.timeml.pairs import mention_ids
from annotator.timeml.scheme import PRESETS, Layout, Scheme
from annotator.timeml.wording import count, some_of

_CORPORA = {Layout.MATRES: "MATRES", Layout.DENSE: "TimeBank-Dense"}
_MOST_BAD_ROWS = 10
_NO_LABELS = (
    "no row of this table has a label. To have its pairs asked, name it as `table` under [pairs] in a scheme's "
    "file."
)


@dataclass(frozen=True, slots=True)
class TableRow:
    """A row of one of the tables, with its label as a link stores it. The label is None if the row has none."""

    path: str
    written: PairRow
    label: str | None

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.written.line}"


@dataclass(frozen=True, slots=True)
class TableWarning:
    """A warning is about a table, or one of its rows, that could not be used as it stands. It is no failure."""

    path: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return Defect(self.line, self.message).in_file(self.path)


@dataclass(frozen=True, slots=True)
class Placement:
    """A placement holds what the tables say about one document."""

    document: Document
    """It has the rows' links, in their order and direction, in place of its own. It cannot be written as TimeML."""
    rows: Mapping[str, TableRow]
    """The row of each link, by the link's key."""
    pairs: tuple[Pair, ...]
    """The ids of every row that resolves, as the row writes them, whether or not it has a label."""
    warnings: tuple[TableWarning, ...]
    """These name the rows that do not resolve, have no label, repeat another or differ from another."""


class LinkTables:
    """This holds the rows of some tables under one scheme, by story. It is true if it has any."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.by_story: dict[str, list[TableRow]] = {}
        self.paths: list[str] = []
        """The tables that are used."""
        self.taken: set[str] = set()
        """The paths of all the tables, refused ones too, for `find_files` or `find_inputs` to leave out."""
        self.errors: list[InputError] = []
        """The tables and rows that cannot be used. A table in a folder is `PassedOver` instead."""
        self._placed: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self.by_story)

    def add(self, text: str, path: str) -> None:
        """Take the rows of a table. A row that cannot be used goes into `errors`.

        Raises:
            InputError: the table has no labels, or has those of another scheme.
        """
        try:
            read = list(read_rows(text, path))
        except csv.Error as error:
            raise InputError(path, f"this table cannot be read ({error}). Save it again.") from None
        rows = [row for row in read if isinstance(row, PairRow)]
        if all(self.scheme.label_named(row.code) for row in rows if row.code):
            rows = [replace(row, relation=row.code, layout=Layout.PLAIN) if row.code else row for row in rows]
        faults = [row for row in read if isinstance(row, InputError)]
        labels = {name: _label(self.scheme, name) for name in {row.relation for row in rows} if name}
        if not labels:
            raise faults[0] if faults and not rows else InputError(path, _NO_LABELS)
        if problem := _other_scheme(self.scheme, rows, labels):
            raise InputError(path, problem)
        if len(faults) > _MOST_BAD_ROWS:
            problem = f"from here on, {count(len(faults) - _MOST_BAD_ROWS, 'more row')} cannot be read."
            faults[_MOST_BAD_ROWS:] = [InputError(path, problem, line=faults[_MOST_BAD_ROWS].line)]
        unknown = defaultdict(list)
        for row in rows:
            if row.relation and labels[row.relation] is None:
                unknown[row.relation].append(row.line)
            else:
                self.by_story.setdefault(row.story, []).append(TableRow(path, row, labels.get(row.relation)))
        self.errors += [*faults, *(self._unknown(path, name, lines) for name, lines in unknown.items())]
        self.paths.append(path)

    def covers(self, name: str) -> bool:
        """Whether any row is about the document with this name."""
        return story_name(name) in self.by_story

    def place(self, document: Document) -> Placement:
        """Put the rows on a document. If none is about it, it comes back with no links.

        A row that repeats another is left out. Of rows that give one pair different labels, each becomes a link.
        """
        story, ids = story_name(document.name), mention_ids(document)
        self._placed.add(story)
        links: dict[str, Link] = {}
        rows: dict[str, TableRow] = {}
        keys_on: dict[Pair, list[str]] = defaultdict(list)
        pairs, warnings = [], []
        for row in self.by_story.get(story, ()):
            ends = row.written.source, row.written.target
            if not (problem := _unresolved(document, ids, row.written)):
                pairs.append(ends)
                problem = None if row.label else "this row has no label, so its pair has no link."
            if not problem and row.label:
                link = Link(ids[ends[0]], row.label, ids[ends[1]])
                keys = keys_on[link.pair]
                if same := next((key for key in keys if links[key].seen_from(link.source) == link), None):
                    problem = f"this row repeats {_seen_from(row, rows[same])}, so it is left out."
                else:
                    if keys:
                        problem = (
                            f"{_seen_from(row, rows[keys[0]])} gives this pair another label. Both are kept."
                        )
                    keys.append(" ".join(link.pair) + (f" {len(keys) + 1}" if keys else ""))
                    links[keys[-1]], rows[keys[-1]] = link, row
            if problem:
                warnings.append(TableWarning(row.path, row.written.line, problem))
        marked = {key: _with_origin(link, rows[key].written) for key, link in links.items()}
        placed = replace(document, links=marked, link_elements={})
        return Placement(placed, rows, tuple(dict.fromkeys(pairs)), tuple(warnings))

    def unmatched(self) -> list[TableWarning]:
        """Return a warning for each table that has rows about stories which `place` has not been given."""
        stories: dict[str, list[str]] = defaultdict(list)
        for story, rows in self.by_story.items():
            for row in () if story in self._placed else rows:
                stories[row.path].append(story)
        return [
            TableWarning(
                path,
                None,
                f"no document was found for {count(len(set(names)), 'name')}, in {count(len(names), 'row')}: "
                f"{some_of(list(dict.fromkeys(names)))}.",
            )
            for path, names in stories.items()
        ]

    def without_documents(self, advice: str) -> InputError:
        """Return the error for a command that found no document for any row."""
        problem = f"no document has a name that the rows give, such as {next(iter(self.by_story))}. {advice}"
        return InputError(", ".join(self.paths), problem)

    def _unknown(self, path: str, name: str, lines: Sequence[int]) -> InputError:
        known = ", ".join(choice.name for choice in self.scheme.choices)
        others = f", like {count(len(lines) - 1, 'later row')} with that label" if lines[1:] else ""
        problem = (
            f"the scheme {self.scheme.name} has no label “{name}”, so this row is left out{others}. "
            f"Use one of {known}."
        )
        return InputError(path, problem, line=lines[0])


def find_tables(
    scheme: Scheme,
    paths: Iterable[Path] = (),
    links: Iterable[Path] = (),
    uploads: Iterable[tuple[str, bytes]] = (),
    *,
    in_folders: bool = False,
) -> LinkTables:
    """Read every file of `links` as a table, and those of `paths` and `uploads` whose content shows that they are.

    Folders and archives are searched only with `in_folders` or under a scheme with its own labels.
    A pipe among `paths` is left unread.
    """
    tables = LinkTables(scheme)
    read: set[tuple[Path | None, str]] = set()

    def take(entry: Entry) -> None:
        tables.taken.add(entry.path)
        try:
            text = _text(entry)
            if (entry.location, text) not in read:
                read.add((entry.location, text))
                tables.add(text, entry.path)
        except InputError as error:
            is_error = entry.chosen or error.line is not None
            tables.errors.append(error.kept() if is_error else PassedOver(entry.path, error.problem))

    for given in walk_files(links):
        for entry in given.entries:
            if isinstance(entry, InputError):
                tables.errors.append(entry)
            else:
                take(replace(entry, chosen=True))
    for given in (*walk_files(filter(is_on_disk, paths)), *walk_uploads(uploads)):
        for entry in given.entries if given.kind == "file" or in_folders or scheme.has_own_labels else ():
            if isinstance(entry, Entry) and _is_table(entry):
                take(entry)
    return tables


def is_on_disk(path: Path) -> bool:
    """Whether a path can be read twice. Path's own methods raise where access is denied."""
    return os.path.isfile(path) or os.path.isdir(path)  # noqa: PTH112, PTH113


def _is_table(entry: Entry) -> bool:
    if entry.name.lower().endswith(TIMEML_SUFFIXES):
        return False
    try:
        with entry.open() as raw, io.BufferedReader(raw) as stream:  # type: ignore[type-var]
            head = stream.peek()[:HEAD_BYTES]
            # That list says less than the documents beside it, so it must not take the place of their links.
            return is_pair_table(head) and (entry.chosen or not is_list_of_links(head))
    except UNREADABLE:  # The search for documents reports it.
        return False


def _text(entry: Entry) -> str:
    try:
        with entry.open() as stream:
            return to_text(whole(entry.path, stream))
    except UNREADABLE as error:
        raise unreadable(entry.path, error) from None


def _label(scheme: Scheme, name: str) -> str | None:
    """TimeML has more relTypes than buttons, and any scheme has the two answers that claim no relation."""
    if label := scheme.label_named(name):
        return label
    known = NON_ANSWERS if scheme.has_own_labels else MEANINGS
    return next((label for label in known if label.upper() == name.upper()), None)


def _other_scheme(scheme: Scheme, rows: Sequence[PairRow], labels: Mapping[str, str | None]) -> str | None:
    """Say why a table must be another scheme's, whose labels may have the same names and other meanings."""
    for layout, corpus in _CORPORA.items():
        if scheme.layout is not layout and 2 * sum(row.layout is layout for row in rows) >= len(rows):
            return (
                f"this table is laid out like {corpus}, whose labels do not mean what those of the scheme "
                f"{scheme.name} do. Use --scheme {layout}, or choose that scheme in the app."
            )
    if unknown := sorted(name for name, label in labels.items() if label is None):
        # Reading the presets needs pydantic, which `check` does not otherwise load.
        from annotator.formats.schemes import preset

        fitting = [name for name in PRESETS if all(map(preset(name).label_named, labels))]
        if fitting:
            return (
                f"the scheme {scheme.name} has no label {some_of(unknown)}, but {fitting[0]} has all of this "
                f"table's labels. Use --scheme {fitting[0]}, or choose that scheme in the app."
            )
    return None


def _unresolved(document: Document, ids: Mapping[str, str], row: PairRow) -> str | None:
    """Say why a row names no pair of the document."""
    if missing := [end for end in dict.fromkeys((row.source, row.target)) if end not in ids]:
        return f"{row.story} has no {' and no '.join(missing)}, so this row is left out."
    if ids[row.source] == ids[row.target]:
        return f"this row joins {row.source} to itself, so it is left out."
    for end, word in zip((row.source, row.target), row.words, strict=False):
        if not any(_has_word(version, ids[end], word) for version in (document, document.source)):
            return (
                f"{end} is “{document.mentions[ids[end]].text}” in {row.story}, not “{word}”, so this row is left "
                "out. The table may be for another edition of the corpus."
            )
    return None


def _has_word(document: Document, mention: str, word: str) -> bool:
    """Editions differ in how much of a phrase they tag, so one may hold the other."""
    if mention not in document.mentions:
        return False
    own, given = (
        "".join(filter(str.isalnum, text)).casefold() for text in (document.mentions[mention].text, word)
    )
    return own in given or given in own


def _with_origin(link: Link, row: PairRow) -> Link:
    return replace(link, origin=row.origin, model=row.model, confidence=row.confidence)


def _seen_from(row: TableRow, other: TableRow) -> str:
    return f"line {other.written.line}" if other.path == row.path else other.place
