"""Agreement between the people of a workspace, on the documents that they have finished."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations

from annotator.access import Access
from annotator.correction.drafts import load_draft
from annotator.errors import TeamError
from annotator.scoring.comparison import Comparison, Version
from annotator.timeml.scheme import Scheme
from annotator.workflows.comparing import Report, compare_versions, make_report
from annotator.workspace.assignments import Assignment
from annotator.workspace.overviews import Overview, overviews
from annotator.workspace.people import People, Person
from annotator.workspace.standings import Standings
from annotator.workspace.store import Workspace

_Shared = tuple[int, str, Assignment, Assignment]
"""A document's number and name, and two people's parts in it. It differs after any edit, and so keys a cache."""


def finished_documents(access: Access) -> list[Overview]:
    """List the documents that someone has finished, except those that the visitor is still annotating."""
    workspace = access.as_adjudicator()
    finished = overviews(workspace, among=Standings(workspace.database).with_finished_work())
    return [document for document in finished if not (access.person and document.status.awaits(access.id))]


def shared_documents(access: Access) -> dict[tuple[Person, Person], list[Overview]]:
    """Give the documents that every two people have both finished. Those who share the most come first."""
    shared = defaultdict(list)
    documents = finished_documents(access)
    people = {person.id: person for person in People(access.as_adjudicator().database).all()}
    for document in documents:
        for first, second in combinations(document.status.finished, 2):
            shared[people[first.owner], people[second.owner]].append(document)
    return dict(sorted(shared.items(), key=lambda item: -len(item[1])))


def agreement_between(access: Access, first: Person, second: Person, seed: int = 0) -> Report:
    """Each entry of `by_document` has the document's `number` too. The result is cached: do not change it."""
    workspace = access.as_adjudicator()
    if first.id == second.id:
        raise TeamError(f"{first.name} was named twice. Name two different people.")
    shared = []
    for document in finished_documents(access):
        finished = {assignment.owner: assignment for assignment in document.status.finished}
        if first.id in finished and second.id in finished:
            shared.append(
                (document.listing.id, document.listing.name, finished[first.id], finished[second.id])
            )
    return _report(workspace, tuple(shared), (first.name, second.name), workspace.settings().scheme, seed)


@lru_cache(maxsize=32)
def _report(
    workspace: Workspace, shared: tuple[_Shared, ...], names: tuple[str, str], scheme: Scheme, seed: int
) -> Report:
    comparisons = filter(None, (compare_work(workspace, *document, scheme) for document in shared))
    report = make_report(names, list(comparisons), scheme, seed)
    numbers = {name: number for number, name, _, _ in shared}
    for entry in report["by_document"]:
        entry["number"] = numbers[entry["name"]]
    return report


@lru_cache(maxsize=4096)
def compare_work(
    workspace: Workspace, number: int, name: str, first: Assignment, second: Assignment, scheme: Scheme
) -> Comparison | None:
    """Compare two people's work on a document, or return None if either has reopened it since it was listed."""
    drafts = [load_draft(workspace, number, assignment.owner) for assignment in (first, second)]
    if not all(draft.finished for draft in drafts):
        return None
    ours, theirs = (Version(draft.document, draft.links) for draft in drafts)
    return compare_versions(name, ours, theirs, scheme)
