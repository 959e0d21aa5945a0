"""Importing work that people did elsewhere, so that it can be compared and adjudicated."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from annotator.access import Access
from annotator.correction.counting import quick_review
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit
from annotator.errors import InputError
from annotator.formats.names import Names, story_name
from annotator.formats.sources import Found, SourceFile, read_all
from annotator.formats.timeml.reader import read_document
from annotator.scoring.alignment import have_same_letters
from annotator.team.assigning import assign, first_lead, kept_work_in_words
from annotator.timeml.document import Document
from annotator.timeml.wording import count
from annotator.workspace.assignments import Roster, team_statuses
from annotator.workspace.people import People, Person, Role
from annotator.workspace.records import SOLE_ANNOTATOR, Progress
from annotator.workspace.store import DocumentStore, Log, Workspace

_SHARED_WORDS = 0.8
"""Two files of one name are one story if each has this share of its words in the other."""


@dataclass(frozen=True, slots=True)
class ImportedWork:
    path: str
    name: str
    is_new: bool
    """It is False if the person already had just these bytes."""
    beside: Person | None = None
    """The lead who had worked on the document before anyone had it, and who now counts as an annotator."""


def import_work(lead: Access, name: str, found: Iterable[Found]) -> Iterator[ImportedWork | InputError]:
    """Store annotated files as one person's finished work, adding the person if need be.

    A file joins the document with its story's name and text, and otherwise becomes a new listing. Work that the
    person already has on a document is never replaced.
    """
    workspace = lead.as_lead().workspace
    settings, person = workspace.settings(), None
    stories = defaultdict(list)
    for listing in workspace.listings():
        stories[story_name(listing.name).casefold()].append(listing)
    for result in read_all(found):
        if isinstance(result, InputError):
            yield result
            continue
        source = result[0].to_store(settings.scheme)
        document = result[1] if source is result[0] else source.read()
        person = person or People(workspace.database).add(name, Role.ANNOTATOR, exist_ok=True)
        namesakes = sorted(
            stories[story_name(source.name).casefold()],
            key=lambda listing: _distance(listing.name, source.name),
        )
        match = next(
            (listing for listing in namesakes if _is_same_story(workspace, listing.id, document)), None
        )
        draft = Draft(document)
        untouched = quick_review(draft, settings).progress
        draft.apply(Edit(uuid.uuid4().hex, Action.FINISH))
        finished = quick_review(draft, settings).progress
        beside, is_other = None, person.id != SOLE_ANNOTATOR
        if match and match.edited_at and is_other and not team_statuses(workspace.database, [match.id]):
            beside = first_lead(workspace)
            assign(lead, [match.id], [beside])
        with workspace.documents() as store:
            stored = match.name if match else Names(store.names()).claim(source.name, source.folder)
            number = match.id if match else store.add(stored, document, source.location, untouched)
            report = _store(store, number, stored, person, source, finished)
        yield report if isinstance(report, InputError) else replace(report, beside=beside)


def outcome_in_words(name: str, imported: Sequence[ImportedWork], unusable: int) -> str:
    new = sum(report.is_new for report in imported)
    leads = [report.beside for report in imported if report.beside]
    kept = f" {kept_work_in_words(leads[0], count(len(leads), 'document'))}" if leads else ""
    return (
        f"{count(new, 'document')} imported as the work of {name}; "
        f"{len(imported) - new:,} already there, {unusable:,} unusable.{kept}"
    )


def _store(
    store: DocumentStore, number: int, stored: str, person: Person, source: SourceFile, finished: Progress
) -> ImportedWork | InputError:
    roster, log = Roster(store.connection), Log(store.connection, number, person.id)
    if roster.version(number, person.id) == source.content:
        return ImportedWork(source.path, stored, is_new=False)
    if log.since(0):
        problem = f"{person.name} already has other work on {stored}, which is kept. Import this under another name."
        return InputError(source.path, problem)
    roster.add_version(number, person.id, source.content, source.location)
    store.keep_original(number, source.original, person.id)
    roster.assign(number, person.id, finished)
    log.append(Edit(uuid.uuid4().hex, Action.FINISH), 0)
    log.note_progress(finished, edited=True)
    return ImportedWork(source.path, stored, is_new=True)


def _distance(known: str, arriving: str) -> bool:
    return PurePosixPath(known).parent != PurePosixPath(arriving).parent


def _is_same_story(workspace: Workspace, number: int, document: Document) -> bool:
    name, content = workspace.source(number)
    known = read_document(content, name)
    ours, theirs = (version.text[slice(*version.body)] for version in (known, document))
    if have_same_letters(ours, theirs):
        return True
    first, second = Counter(ours.split()), Counter(theirs.split())
    return (first & second).total() >= _SHARED_WORDS * max(first.total(), second.total())
