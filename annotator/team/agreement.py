"""Agreement between the people of a workspace, on the documents that they have finished."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from annotator.access import Access
from annotator.correction.drafts import load_draft
from annotator.errors import TeamError
from annotator.scoring.comparison import Comparison, Version, compare
from annotator.timeml.scheme import Scheme
from annotator.workflows.comparing import Report, make_report
from annotator.workspace.assignments import Assignment, TeamStatus, team_statuses
from annotator.workspace.people import People, Person
from annotator.workspace.store import Workspace


@dataclass(frozen=True, slots=True)
class Finished:
    """A document that someone has finished. It differs after any edit, and so can be a cache's key."""

    number: int
    name: str
    status: TeamStatus

    @property
    def works(self) -> list[Assignment]:
        return [assignment for assignment in self.status.assignments if assignment.progress.finished]


def finished_documents(access: Access) -> list[Finished]:
    """Without those that the visitor is still annotating, of which they may learn nothing."""
    workspace = access.as_adjudicator()
    known = team_statuses(workspace.database)
    found = (
        Finished(listing.id, listing.name, known[listing.id])
        for listing in workspace.listings()
        if listing.id in known
    )
    return [
        document
        for document in found
        if document.works
        and (access.person is None or document.status.of(access.id) in (None, *document.works))
    ]


def shared_documents(access: Access) -> dict[tuple[Person, Person], list[Finished]]:
    """For every two people who have both finished some documents, those documents. Most shared first."""
    shared = defaultdict(list)
    documents = finished_documents(access)
    people = {person.id: person for person in People(access.as_adjudicator().database).all()}
    for document in documents:
        for first, second in combinations(document.works, 2):
            shared[people[first.owner], people[second.owner]].append(document)
    return dict(sorted(shared.items(), key=lambda item: -len(item[1])))


def agreement_between(access: Access, first: Person, second: Person, seed: int = 0) -> Report:
    """Each entry of `by_document` has the document's `number` too. The result is cached: do not change it."""
    workspace = access.as_adjudicator()
    if first.id == second.id:
        raise TeamError(f"{first.name} was named twice. Name two different people.")
    documents = tuple(
        document
        for document in finished_documents(access)
        if {first.id, second.id} <= {w.owner for w in document.works}
    )
    return _report(workspace, documents, (first, second), workspace.settings().scheme, seed)


@lru_cache(maxsize=32)
def _report(
    workspace: Workspace,
    documents: tuple[Finished, ...],
    people: tuple[Person, Person],
    scheme: Scheme,
    seed: int,
) -> Report:
    first, second = people
    comparisons = [
        comparison
        for document in documents
        for comparison in compared(workspace, document, first.id, second.id, scheme)
    ]
    report = make_report([first.name, second.name], comparisons, scheme.meanings, seed)
    numbers = {document.name: document.number for document in documents}
    for entry in report["by_document"]:
        entry["number"] = numbers[entry["name"]]
    return report


def compared(
    workspace: Workspace, document: Finished, first: str, second: str, scheme: Scheme
) -> Iterator[Comparison]:
    """Nothing if either person has reopened it since it was listed."""
    works = {assignment.owner: assignment for assignment in document.works}
    both = works[first], works[second]
    if comparison := _compare(workspace, document.number, document.name, both, scheme):
        yield comparison


@lru_cache(maxsize=4096)
def _compare(
    workspace: Workspace, number: int, name: str, works: tuple[Assignment, Assignment], scheme: Scheme
) -> Comparison | None:
    drafts = [load_draft(workspace, number, assignment.owner) for assignment in works]
    if not all(draft.finished for draft in drafts):
        return None
    first, second = (Version(draft.document, draft.links) for draft in drafts)
    return compare(name, first, second, scheme.meanings)
