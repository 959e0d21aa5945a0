"""A team as a release presents it: without names, and with the agreement of every two people."""

from dataclasses import replace

from annotator.access import Access
from annotator.team.agreement import agreement_between, shared_documents
from annotator.team.agreement_tables import figures_table
from annotator.timeml.wording import count
from annotator.workflows.results import Table


def aliases(lead: Access) -> dict[str, str]:
    """Return by id what each person who has annotated is called in public. They are numbered as they joined."""
    authors = lead.corpus().authors()
    people = (person for person in lead.people() if person.id in authors)
    return {person.id: f"Annotator {number}" for number, person in enumerate(people, 1)}


def agreement_tables(lead: Access) -> list[Table]:
    called, tables = aliases(lead), []
    for first, second in shared_documents(lead):
        report = agreement_between(lead, first, second)
        shared = f"on the {count(report['documents'], 'document')} that both finished"
        table = figures_table(report)
        note = f"This compares their own work, before any adjudication. The intervals are 95%. {table.note}"
        tables.append(
            replace(table, title=f"{called[first.id]} and {called[second.id]}, {shared}", note=note)
        )
    return tables
