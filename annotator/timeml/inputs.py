"""Finding what can be imported or annotated: TimeML, and plain text, which comes as untagged TimeML."""

import datetime
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from annotator.archives import UNREADABLE
from annotator.errors import InputError
from annotator.text.dates import Order
from annotator.text.decoding import text_file
from annotator.text.records import NotStoriesError
from annotator.text.stories import MAX_STORY_CHARACTERS, TABLE_SUFFIXES, TOO_LONG, Story, read_stories
from annotator.timeml.names import safe_name
from annotator.timeml.plain import as_timeml, replacement_notes
from annotator.timeml.sources import Found, SourceFile, read_timeml
from annotator.timeml.walking import Entry, Given, unreadable, walk_files, walk_uploads

_TEXT_SUFFIXES = (".txt", ".text")
_XML = re.compile(r"\s*<(?:\?xml|[A-Za-z!].*<(?:EVENT|TIMEX3)\s)", re.DOTALL)
_NEVER_A_STORY = re.compile(r"read[-_ ]?me|licen[cs]e|copying", re.IGNORECASE)
_PAPERS = (
    "licen[cs]e|copying|copyright|notice|changes|changelog|authors|credits|citation|manifest|notes|terms|version|"
    "install|requirements|guidelines"
)
_ABOUT_A_CORPUS = re.compile(
    rf"(?<![a-z])(?:read[-_ ]?me|(?:docs?|documentation)/|(?:{_PAPERS})[^a-z/]*\.te?xt$)"
)


@dataclass(frozen=True, slots=True)
class Dating:
    """What the user has said about the dates of plain text."""

    date: datetime.date | None = None
    """For stories without their own."""
    order: Order | None = None
    """For a column that does not show whether the day or the month comes first."""


UNDATED = Dating()


def find_inputs(paths: Iterable[Path], dating: Dating = UNDATED) -> Iterator[Found]:
    """Each TimeML file and each story under `paths`, or the error that stands in its place."""
    for given in walk_files(paths):
        yield from _inputs_in(given, dating)


def find_uploaded_inputs(uploads: Iterable[tuple[str, bytes]], dating: Dating = UNDATED) -> Iterator[Found]:
    for given in walk_uploads(uploads):
        yield from _inputs_in(given, dating)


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


def _inputs_in(given: Given, dating: Dating) -> Iterator[Found]:
    return given.or_complain(
        _without_papers(given, dating), "TimeML or stories (.tml, .xml, .txt, .csv, .jsonl)"
    )


def _without_papers(given: Given, dating: Dating) -> Iterator[Found]:
    """What may be a corpus's notes, lists or statistics waits until the end, and is dropped if there was TimeML."""
    doubtful: list[Found] = []
    has_timeml = False
    for entry in given.entries:
        if isinstance(entry, InputError):
            yield entry
            continue
        for found in _read(entry, dating):
            if isinstance(found, SourceFile) and found.identity is None:
                has_timeml = True
            elif not entry.chosen and _is_doubtful(entry, found):
                doubtful.append(found)
                continue
            yield found
    yield from () if has_timeml else doubtful


def _is_doubtful(entry: Entry, found: Found) -> bool:
    name = entry.name.lower()
    if name.endswith(_TEXT_SUFFIXES):
        is_list = isinstance(found, SourceFile) and re.search(rb"<TEXT>[^ <]*<", found.content)
        return bool(is_list or _ABOUT_A_CORPUS.search(name))
    return isinstance(found, NotStoriesError) or (isinstance(found, InputError) and found.line is None)


def _read(entry: Entry, dating: Dating) -> Iterator[Found]:
    name = entry.name.lower()
    is_text = name.endswith(_TEXT_SUFFIXES + TABLE_SUFFIXES)
    timeml = read_timeml(replace(entry, chosen=False))
    if timeml:
        yield timeml
    elif entry.chosen or (is_text and not _NEVER_A_STORY.fullmatch(PurePosixPath(name).stem)):
        try:
            yield from _stories(entry, dating)
        except InputError as error:
            yield error.kept()
        except UNREADABLE as error:
            yield unreadable(entry.path, error)


def _stories(entry: Entry, dating: Dating) -> Iterator[Found]:
    file = text_file(entry.path, entry.open)
    if _XML.match(file.head()) and (timeml := read_timeml(replace(entry, chosen=True))):
        yield timeml
        return
    relative = PurePosixPath(entry.name)
    # What follows the dot in "wsj.0006" is part of the name.
    stem = relative.stem if re.fullmatch(r"\.[A-Za-z]+", relative.suffix) else relative.name
    for story in read_stories(file, entry.name, dating.order):
        if isinstance(story, InputError):
            yield story
        elif story.row is None:
            place = SourceFile(entry.path, f"{relative.parent / stem}.tml", b"", entry.folder, entry.location)
            yield _source(place, replace(story, id=stem), dating.date)
        else:
            name = safe_name(re.sub(r"(?i)\.(txt|tml)$", "", story.id)) if story.id else f"{stem}-{story.row}"
            path = f"{entry.path}, line {story.line}"
            place = SourceFile(path, f"{relative.parent / name}.tml", b"", stem, entry.location)
            yield _source(place, story, dating.date)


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
