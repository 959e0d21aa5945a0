"""Giving documents to people."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from annotator.access import Access
from annotator.correction.review import Review
from annotator.editing.draft import Draft
from annotator.errors import TeamError
from annotator.formats.names import story_name
from annotator.formats.timeml.reader import read_document
from annotator.timeml.wording import count
from annotator.workspace.assignments import Roster, team_statuses
from annotator.workspace.overviews import overviews
from annotator.workspace.people import UNNAMED_LEAD, People, Person, Role
from annotator.workspace.records import SOLE_ANNOTATOR, Listing, Progress
from annotator.workspace.store import Workspace


def assign(
    lead: Access, numbers: Iterable[int], people: Sequence[Person], *, proposals: bool | None = None
) -> list[str]:
    """Give each document to each of the people, and return what to tell the lead.

    Unless `proposals` says otherwise, they are on for someone new to a document and unchanged for others.
    """
    return _assign(
        lead.as_lead().workspace, [(number, person, proposals) for number in numbers for person in people]
    )


def assign_evenly(
    lead: Access,
    numbers: Iterable[int],
    people: Sequence[Person],
    *,
    per_document: int = 2,
    without_proposals: float = 0.0,
    seed: int = 0,
) -> list[str]:
    """Bring each document up to `per_document` people, evening out their events and times and varying who meets whom.

    Proposals are off for a random share, `without_proposals`, of the documents that nobody had yet.
    """
    workspace = lead.as_lead().workspace
    if not 1 <= per_document <= len(people):
        raise TeamError(f"To give each document to {per_document:,}, choose at least that many people.")
    documents, chance = (
        {document.listing.id: document for document in overviews(workspace)},
        random.Random(seed),
    )
    sizes = {number: 1 + found.listing.events + found.listing.times for number, found in documents.items()}
    assignees = {number: document.status.owners for number, document in documents.items()}
    loads: Counter[str] = Counter()
    for number, held in assignees.items():
        loads.update(dict.fromkeys(held, sizes[number]))
    wanted = sorted(set(numbers) & sizes.keys(), key=lambda number: (-sizes[number], number))
    fresh = [number for number in wanted if not assignees[number]]
    unaided = set(chance.sample(fresh, round(without_proposals * len(fresh))))
    meetings: Counter[frozenset[str]] = Counter()
    given = []
    for number in wanted:
        held = assignees[number]
        had_proposals = all(assignment.proposals for assignment in documents[number].status.assignments)
        while len(held) < per_document:
            costs = {
                candidate: loads[candidate.id]
                + sizes[number] * sum(meetings[frozenset((candidate.id, other))] for other in held)
                for candidate in people
                if candidate.id not in held
            }
            person = min(costs, key=costs.__getitem__)
            meetings.update(frozenset((person.id, other)) for other in held)
            loads[person.id] += sizes[number]
            held.append(person.id)
            given.append((number, person, had_proposals and number not in unaided))
    return _assign(workspace, given)


def set_proposals(lead: Access, numbers: Iterable[int], proposals: bool) -> None:
    """Switch proposals on or off for everyone who has these documents."""
    database = lead.as_lead().workspace.database
    statuses = team_statuses(database, list(numbers))
    with database.writing() as connection:
        roster = Roster(connection)
        for number, status in statuses.items():
            for assignment in status.assignments:
                if assignment.proposals != proposals:
                    roster.assign(number, assignment.owner, assignment.progress, proposals=proposals)


def documents_named(lead: Access, patterns: Sequence[str]) -> list[int]:
    """Find documents by whole name, or by name without folder or extension. With no pattern, all are found."""
    listings = lead.as_lead().workspace.listings()
    if not listings:
        raise TeamError("This workspace has no documents. Import some first.")
    forms = {
        listing.id: (listing.name, listing.name.rpartition("/")[2], story_name(listing.name))
        for listing in listings
    }
    chosen: set[int] = set()
    for pattern in patterns or ["*"]:
        # Only "*" is special, as brackets and question marks turn up in files' names.
        matches = re.compile(".*".join(map(re.escape, pattern.split("*"))), re.IGNORECASE).fullmatch
        found = [number for number, names in forms.items() if any(map(matches, names))]
        if not found:
            raise TeamError(f"No document is called “{pattern}”. Their names are like {listings[0].name}.")
        chosen.update(found)
    return sorted(chosen)


def unassign(lead: Access, numbers: Iterable[int], people: Sequence[Person]) -> list[str]:
    """Take people off documents, and return what to tell the lead.

    Their work is kept, and counts again if they are given the document again. A document that nobody has is exported
    with the first lead's edits, so if there are any, that lead is shown as having it.
    """
    workspace, numbers = lead.as_lead().workspace, list(numbers)
    leaving = {person.id for person in people}
    statuses = team_statuses(workspace.database, numbers)
    held = {number: status for number, status in statuses.items() if leaving.intersection(status.owners)}
    abandoned = [
        number
        for number, status in held.items()
        if leaving.issuperset(status.owners) and not status.adjudication
    ]
    returning = [listing for listing in workspace.listings(among=abandoned) if listing.edited_at]
    first = first_lead(workspace) if returning else None
    with workspace.database.writing() as connection:
        roster = Roster(connection)
        for listing in returning:
            roster.assign(listing.id, SOLE_ANNOTATOR, listing.progress)
        for owner in leaving:
            staying = {listing.id for listing in returning if owner == SOLE_ANNOTATOR}
            roster.unassign(set(numbers) - staying, owner)
    notes = []
    if first:
        notes.append(
            f"{first.name} now has {count(len(returning), 'document')} that nobody else has, as that work is the only "
            "version and is exported. To leave it out, give the document to someone else first."
        )
    if merged := sum(status.adjudication is not None for status in held.values()):
        notes.append(
            f"Their work stays in the adjudication of {count(merged, 'document')} until it is merged again."
        )
    return notes


def _assign(workspace: Workspace, given: Sequence[tuple[int, Person, bool | None]]) -> list[str]:
    numbers = {number for number, _, _ in given}
    listings = {listing.id: listing for listing in workspace.listings(among=numbers)}
    if missing := numbers - listings.keys():
        raise TeamError(f"This workspace has no document number {min(missing)}.")
    # Work done before there was a team must not drop out of exports unnoticed.
    assigned = {
        number for number, status in team_statuses(workspace.database, numbers).items() if status.owners
    }
    worked = {number for number in numbers - assigned if listings[number].edited_at}
    kept = worked - {number for number, person, _ in given if person.id == SOLE_ANNOTATOR}
    first = first_lead(workspace) if kept else None
    untouched = {number: _untouched(workspace, listing) for number, listing in listings.items()}
    with workspace.database.writing() as connection:
        roster = Roster(connection)
        for number in kept:
            roster.assign(number, SOLE_ANNOTATOR, untouched[number])
        for number, person, proposals in given:
            roster.assign(number, person.id, untouched[number], proposals=proposals)
    return [kept_work_in_words(first, count(len(kept), "document"))] if first else []


def kept_work_in_words(first: Person, documents: str) -> str:
    if first.name == UNNAMED_LEAD:
        return (
            f"You had already worked on {documents}. That counts as one more version, listed as “{first.name}” "
            "until you give your name with: tlinker team invite YOUR-NAME --role lead"
        )
    return (
        f"{first.name} had already worked on {documents}, and so counts as one more annotator "
        "there. Take them off any where that work should not count."
    )


def first_lead(workspace: Workspace) -> Person:
    """Find the owner of the workspace's own log, who has no name until they invite themselves."""
    people = People(workspace.database)
    return next((person for person in people.all() if person.id == SOLE_ANNOTATOR), None) or people.add(
        UNNAMED_LEAD, Role.LEAD
    )


def _untouched(workspace: Workspace, listing: Listing) -> Progress:
    """Return the document's progress as it was before any edit."""
    if not listing.edited_at:
        own = listing.progress
        return Progress(own.links, own.answered, None, own.conflicts, finished=False)
    name, content = workspace.source(listing.id)
    return Review(Draft(read_document(content, name)), workspace.settings()).progress
