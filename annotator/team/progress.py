"""Who has done what, as a lead sees it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Unpack

from annotator.access import Access
from annotator.correction.drafts import load_draft
from annotator.errors import AccessError
from annotator.timeml.wording import count, mention_name
from annotator.workflows.exporting import Export, ExportOptions
from annotator.workspace.overviews import Overview
from annotator.workspace.people import Person
from annotator.workspace.records import ADJUDICATION, SOLE_ANNOTATOR, Listing
from annotator.workspace.standings import Tally, tallies_by_person

TALLY_COLUMNS = {
    "name": "Person",
    "assigned": "Assigned",
    "begun": "In progress",
    "finished": "Finished",
    "without_proposals": "Without proposals",
    "links": "Links",
    "conflicts": "Conflicts",
    "comments": "Comments",
}


def holdings_in_words(lead: Access, people: Sequence[Person]) -> str:
    held = tallies(lead, people)
    return "Now " + ", ".join(f"{tally.name} has {count(tally.assigned, 'document')}" for tally in held) + "."


def tallies(lead: Access, people: Sequence[Person]) -> list[Tally]:
    known = tallies_by_person(lead.as_lead().workspace.database)
    return [known.get(person.id, Tally(person.name)) for person in people]


@dataclass(frozen=True, slots=True)
class Commented:
    """This names a version of a document that has comments."""

    listing: Listing
    owner: str
    author: str


def commented(lead: Access, documents: Iterable[Overview]) -> Iterator[Commented]:
    """Nobody else's are listed on a document that the lead has yet to finish annotating."""
    for document in documents:
        listing, status = document.listing, document.status
        versions = [
            (assignment.owner, assignment.name, assignment.progress) for assignment in status.assignments
        ]
        versions = versions or [(SOLE_ANNOTATOR, "A lead", listing.progress)]
        versions += [(ADJUDICATION, "Adjudication", status.adjudication)] if status.adjudication else []
        for owner, author, progress in versions:
            if progress.comments and (owner == lead.id or not status.awaits(lead.id)):
                yield Commented(listing, owner, author)


def read_comments(lead: Access, version: Commented) -> list[tuple[tuple[str, ...], str]]:
    """Give each comment with the words of its two mentions, or with none if it is about the document."""
    permit = lead.permit(version.listing.id, version.owner)
    draft = load_draft(lead.as_lead().workspace, permit.listing.id, permit.owner)
    return [
        (tuple(mention_name(draft.document, end) for end in pair or ()), text)
        for pair, text in draft.comments.items()
    ]


def work_of(lead: Access, person: Person, **options: Unpack[ExportOptions]) -> tuple[list[Export], int]:
    """Export all that they have begun, and count what is withheld because the lead is still annotating it."""
    theirs = ((document.listing.id, document.status.of(person.id)) for document in lead.overviews())
    numbers = [number for number, assignment in theirs if assignment and assignment.edited_at]
    exports = []
    for number in numbers:
        with suppress(AccessError):
            exports.append(lead.export(number, person.id, **options))
    return exports, len(numbers) - len(exports)
