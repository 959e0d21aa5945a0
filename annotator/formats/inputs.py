"""Finding what can be imported or annotated: TimeML, and plain text, which comes as untagged TimeML."""

import datetime
import json
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from annotator.errors import InputError
from annotator.formats.encoding import text_file
from annotator.formats.names import safe_name
from annotator.formats.records import NotStoriesError
from annotator.formats.sources import Found, NotAnnotated, SourceFile, or_nothing, read_annotated
from annotator.formats.standoff.naming import NO_NAMING, Naming
from annotator.formats.stories import MAX_STORY_CHARACTERS, TABLE_SUFFIXES, TOO_LONG, Story, read_stories
from annotator.formats.timeml.plain import as_timeml, replacement_notes
from annotator.formats.walking import (
    UNREADABLE,
    Entry,
    Given,
    PassedOver,
    unreadable,
    walk_files,
    walk_uploads,
)
from annotator.text.dates import Order

_TEXT_SUFFIXES = (".txt", ".text")
_XML = re.compile(r"\s*<(?:\?xml|[A-Za-z!].*<(?:EVENT|TIMEX3)\s)", re.DOTALL)
_NEVER_A_STORY = re.compile(r"read[-_ ]?me|licen[cs]e|copying", re.IGNORECASE)
_PAPERS = (
    "licen[cs]e|copying|copyright|notice|changes|changelog|authors|credits|citation|manifest|notes|terms|version|"
    "install|requirements|guidelines"
)
# "notes.txt" and "CORPUS-NOTES.txt" are papers, and "pension-changes.txt" is a story.
_ABOUT_A_CORPUS = re.compile(
    r"(?i:(?<![a-z])read[-_ ]?me(?![a-z])|(?:^|/)(?:docs?|documentation)/)"
    rf"|(?:(?:^|/)(?i:{_PAPERS})|(?<![A-Z])(?:{_PAPERS.upper()}))[^A-Za-z/]*\.(?i:te?xt)$"
)
_BY_ITSELF = "Give it by itself to read it."
_ADVICE = {
    (".xlsx", ".xls", ".ods", ".numbers"): "it is a spreadsheet's own file. Save it as CSV.",
    (
        ".docx",
        ".doc",
        ".odt",
        ".rtf",
        ".pages",
    ): "it is a word processor's own file. Save it as plain text (.txt).",
    (".pdf", ".html", ".htm"): "it is a PDF or a web page. Save its story as plain text (.txt).",
}


@dataclass(frozen=True, slots=True)
class Dating:
    """What the user has said about the dates of plain text."""

    date: datetime.date | None = None
    """Stories that have no date of their own get this one."""
    order: Order | None = None
    """This is used where a column does not show whether the day or the month comes first."""


UNDATED = Dating()


class Tagging(StrEnum):
    """Where the user wants events and times to be looked for."""

    RAW_TEXT = "raw text"
    """Look in plain text, and in TimeML that has none unless another file of its batch has some."""
    ALL_MISSING = "all that is missing"
    """Also look for the events of TimeML that has no events, and the times of TimeML that has no times."""
    NOTHING = "nothing"


def find_inputs(
    paths: Iterable[Path], dating: Dating = UNDATED, tables: Container[str] = (), naming: Naming = NO_NAMING
) -> Iterator[Found]:
    """Yield each annotated document and each story under `paths`, or the error that stands in its place.

    `tables` and `naming` are as for `find_files`.
    """
    for given in walk_files(paths):
        yield from _inputs_in(given, _dated(naming, dating), tables)


def find_uploaded_inputs(
    uploads: Iterable[tuple[str, bytes]],
    dating: Dating = UNDATED,
    tables: Container[str] = (),
    naming: Naming = NO_NAMING,
) -> Iterator[Found]:
    for given in walk_uploads(uploads):
        yield from _inputs_in(given, _dated(naming, dating), tables)


def from_text(text: str, name: str = "", day: datetime.date | None = None, *, title: str = "") -> Found:
    """A story that has no file. Without a name, it is called after its title or its first words."""
    title = " ".join(title.split())
    name = safe_name(name or title or " ".join(text.lstrip().partition("\n")[0].split(maxsplit=6)[:6]))
    place = SourceFile(name, f"{name}.tml", b"", "pasted")
    if not text.strip():
        return InputError(place.path, "there is no story. Paste or type one.")
    if re.match(r"\s*<(\?xml|TimeML)", text):
        return replace(place, content=text.encode(errors="xmlcharrefreplace"))
    return _source(place, Story(text, name, title=title), day)


def _dated(naming: Naming, dating: Dating) -> Naming:
    return replace(naming, date=dating.date or naming.date, order=dating.order or naming.order)


def _inputs_in(given: Given, naming: Naming, tables: Container[str]) -> Iterator[Found]:
    found = _without_papers(given, naming, tables)
    return filter(None, given.or_complain(found, "TimeML or stories (.tml, .xml, .txt, .csv, .jsonl)"))


def _without_papers(given: Given, naming: Naming, tables: Container[str]) -> Iterator[Found | None]:
    """What may be a corpus's notes, lists or statistics waits until the end, and is passed over beside TimeML."""
    doubtful: list[tuple[Found, str]] = []
    has_timeml = False
    for entry in given.entries:
        if entry.path in tables:
            yield None  # A folder that holds only tables was not given in vain.
            continue
        if isinstance(entry, InputError):
            yield entry
            continue
        for found in or_nothing(_read(entry, naming)):
            if isinstance(found, SourceFile) and found.identity is None:
                has_timeml = True
            elif found and not entry.chosen and (doubt := _doubt(entry, found)):
                doubtful.append((found, doubt))
                continue
            yield found
    for found, doubt in doubtful:
        yield PassedOver(found.path, doubt) if has_timeml else found


def _doubt(entry: Entry, found: Found) -> str | None:
    """Say why this may be one of a corpus's papers rather than a story."""
    if isinstance(found, NotStoriesError):
        return found.problem
    if isinstance(found, PassedOver) or not entry.name.lower().endswith(_TEXT_SUFFIXES):
        return None
    if _ABOUT_A_CORPUS.search(entry.name):
        return f"its name or its folder suggests notes on the corpus. {_BY_ITSELF}"
    if isinstance(found, SourceFile) and re.search(rb"<TEXT>[^ <]*<", found.content):
        return f"it has no spaces, like a list of names. {_BY_ITSELF}"
    return None


def _read(entry: Entry, naming: Naming) -> Iterator[Found]:
    name = entry.name.lower()
    annotated = read_annotated(entry, naming, or_stories=True)
    first = list(islice(annotated, 1))
    if not first or not isinstance(first[0], NotAnnotated):
        yield from chain(first, annotated)
    elif not entry.chosen and (reason := _reason_to_pass_over(name)):
        yield PassedOver(entry.path, reason)
    else:
        try:
            yield from _stories(entry, naming)
        except InputError as error:
            yield error.kept()
        except UnicodeDecodeError as error:
            yield InputError(entry.path, f"it is not valid {error.encoding.upper()}. Save it again as UTF-8.")
        except UNREADABLE as error:
            yield unreadable(entry.path, error)


def _reason_to_pass_over(name: str) -> str | None:
    if _NEVER_A_STORY.fullmatch(PurePosixPath(name).stem):
        return "it is a README or a licence."
    if name.endswith(_TEXT_SUFFIXES + TABLE_SUFFIXES):
        return None
    advice = (words for suffixes, words in _ADVICE.items() if name.endswith(suffixes))
    return next(advice, f"it is not TimeML, and its name does not end in .txt, .csv or .jsonl. {_BY_ITSELF}")


def _stories(entry: Entry, naming: Naming) -> Iterator[Found]:
    file = text_file(entry.path, entry.open)
    if _XML.match(file.head()):
        yield from read_annotated(replace(entry, chosen=True), naming)
        return
    relative = PurePosixPath(entry.name)
    # What follows the dot in "wsj.0006" is part of the name.
    stem = relative.stem if re.fullmatch(r"\.[A-Za-z]+", relative.suffix) else relative.name
    for story in read_stories(file, entry.name, naming.order):
        if isinstance(story, InputError):
            yield story
        elif story.row is None:
            place = SourceFile(entry.path, f"{relative.parent / stem}.tml", b"", entry.folder, entry.location)
            yield _source(place, replace(story, id=stem), naming.date)
        else:
            name = safe_name(re.sub(r"(?i)\.(txt|tml)$", "", story.id)) if story.id else f"{stem}-{story.row}"
            path = f"{entry.path}, line {story.line}"
            place = SourceFile(path, f"{relative.parent / name}.tml", b"", stem, entry.location)
            yield _source(place, story, naming.date)


def _source(place: SourceFile, story: Story, day: datetime.date | None) -> Found:
    if len(story.text) > MAX_STORY_CHARACTERS:
        return InputError(place.path, TOO_LONG)
    whole = replace(story, id=story.id or PurePosixPath(place.name).stem, date=story.date or day)
    return replace(
        place,
        content=as_timeml(whole),
        # Workspaces store its digest, so this must never change. A row's rank and the user's date are left
        # out, because the story is the same when rows are added above it or that date is forgotten.
        identity=json.dumps([story.id, str(story.date or ""), story.text]).encode(),
        notes=(*story.notes, *replacement_notes(story)),
    )
