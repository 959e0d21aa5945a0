"""`tlinker team`. Whoever has the command line is a lead."""

from collections import Counter
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.addresses import link_address
from annotator.cli.app import DEFAULT_ADDRESS, PublicAddress
from annotator.cli.options import Json, NameMap, Paths, Seed, WorkspaceFolder, naming
from annotator.cli.output import Failures, print_json, print_table, tell, tell_conversions, with_progress
from annotator.formats.standoff.report import Tally
from annotator.timeml.wording import count
from annotator.workflows.results import Table

if TYPE_CHECKING:
    from annotator.access import Access
    from annotator.workspace.people import Person

commands = typer.Typer(no_args_is_help=True, help="Invite people, give them documents and merge their work.")


class _Role(StrEnum):
    """Repeats the workspace's roles, so that `--help` need not load the database."""

    LEAD = "lead"
    ADJUDICATOR = "adjudicator"
    ANNOTATOR = "annotator"


_Name = Annotated[str, typer.Argument(help="The person's name.")]
_Names = Annotated[list[str], typer.Argument(help="The people's names.")]
_Documents = Annotated[
    list[str] | None,
    typer.Option(
        "--document",
        metavar="NAME",
        help="A document's name, or a pattern with `*`. Repeat it for more. By default, all.",
    ),
]


@commands.command()
def invite(
    name: _Name,
    role: Annotated[_Role, typer.Option(help="The first person invited must be a lead.")] = _Role.ANNOTATOR,
    url: PublicAddress = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Add someone, and print their personal link. From the first invitation on, everyone must sign in."""
    from annotator.team import inviting
    from annotator.workspace.people import Role

    _print_link(*inviting.invite(open_as_lead(workspace), name, Role(role)), url)


@commands.command()
def link(name: _Name, url: PublicAddress = None, workspace: WorkspaceFolder = None) -> None:
    """Print a new link for someone. Their old one stops working, and they are signed out."""
    from annotator.team import inviting

    lead = open_as_lead(workspace)
    (person,) = _named(lead, [name])
    _print_link(person, inviting.new_link(lead, person), url)


@commands.command()
def revoke(name: _Name, workspace: WorkspaceFolder = None) -> None:
    """Stop someone's link from working, and sign them out. Their work is kept."""
    from annotator.team import inviting

    lead = open_as_lead(workspace)
    (person,) = _named(lead, [name])
    inviting.revoke(lead, person)
    print(f"{person.name} can no longer sign in. Their work and their documents are kept.")


@commands.command("list")
def list_(workspace: WorkspaceFolder = None, json: Json = False) -> None:
    """List the people, their roles and whether they can sign in."""
    from annotator.team.inviting import link_state

    rows = [
        (person.name, person.role.value, link_state(person)) for person in open_as_lead(workspace).people()
    ]
    if json:
        print_json({"people": [{"name": name, "role": role, "link": state} for name, role, state in rows]})
    elif rows:
        print_table(Table("people", "People", ("Name", "Role", "Link"), rows))
    else:
        print("This workspace has no team. Start one with: tlinker team invite YOUR-NAME --role lead")


@commands.command()
def assign(
    names: _Names,
    documents: _Documents = None,
    per_document: Annotated[
        int | None,
        typer.Option("--each", min=1, help="Share the documents out evenly, to this many people each."),
    ] = None,
    proposals: Annotated[
        bool | None,
        typer.Option(
            help="Whether they get the model's proposals. By default they do, unless theirs are switched off already."
        ),
    ] = None,
    without_proposals: Annotated[
        float,
        typer.Option(
            min=0,
            max=1,
            metavar="SHARE",
            help="With --each, the random share of new documents that get no proposals.",
        ),
    ] = 0.0,
    seed: Seed = 0,
    workspace: WorkspaceFolder = None,
) -> None:
    """Give every one of the documents to every one of the people, or with `--each` share them out evenly."""
    from annotator.team import assigning

    if without_proposals and per_document is None:
        raise typer.BadParameter(
            "it needs --each. By hand, use --no-proposals.", param_hint="--without-proposals"
        )
    lead = open_as_lead(workspace)
    people, numbers = _named(lead, names), assigning.documents_named(lead, documents or [])
    if per_document is None:
        notes = assigning.assign(lead, numbers, people, proposals=proposals)
    else:
        share = 1.0 if proposals is False else without_proposals
        notes = assigning.assign_evenly(
            lead, numbers, people, per_document=per_document, without_proposals=share, seed=seed
        )
    _print_holdings(lead, people, notes)


@commands.command()
def unassign(names: _Names, documents: _Documents = None, workspace: WorkspaceFolder = None) -> None:
    """Take people off documents. Their work is kept, and counts again if they get the document back."""
    from annotator.team import assigning

    lead = open_as_lead(workspace)
    people = _named(lead, names)
    notes = assigning.unassign(lead, assigning.documents_named(lead, documents or []), people)
    _print_holdings(lead, people, notes)


@commands.command()
def progress(workspace: WorkspaceFolder = None, json: Json = False) -> None:
    """Say how far each person has got, and how many documents are at each stage."""
    from annotator.team.progress import TALLY_COLUMNS, tallies
    from annotator.workspace.assignments import Stage

    lead = open_as_lead(workspace)
    documents = lead.overviews()
    people = tallies(lead, lead.people())
    if json:
        listed = [
            {
                "name": document.listing.name,
                "stage": document.status.stage.name.lower(),
                "people": [
                    {
                        "name": assignment.name,
                        "proposals": assignment.proposals,
                        "finished": assignment.progress.finished,
                    }
                    for assignment in document.status.assignments
                ],
            }
            for document in documents
        ]
        print_json({"people": [*map(asdict, people)], "documents": listed})
        return
    rows = [[getattr(tally, name) for name in TALLY_COLUMNS] for tally in people]
    print_table(Table("people", "People", [*TALLY_COLUMNS.values()], rows))
    stages = Counter(document.status.stage for document in documents)
    counted = [(stage.value, stages[stage]) for stage in Stage if stages[stage]]
    print_table(Table("stages", "\nDocuments", ("Stage", "Documents"), counted))


@commands.command("import")
def import_(name: _Name, paths: Paths, workspace: WorkspaceFolder = None, names: NameMap = None) -> None:
    """Import annotated files as one person's finished work. A file joins the document that has its name and text."""
    from annotator.formats.sources import find_tallied
    from annotator.team.import_work import import_work, outcome_in_words

    failures, imported, lead = Failures(), [], open_as_lead(workspace)
    conversions = Tally(naming(lead.as_lead().workspace.settings().scheme, names))
    for report in failures.sift(
        with_progress(import_work(lead, name, find_tallied(paths, conversions)), "Importing")
    ):
        print(f"{report.path}: {'added to' if report.is_new else 'already in'} {report.name}")
        imported.append(report)
    print(outcome_in_words(name, imported, len(failures.errors)))
    tell_conversions(conversions)
    failures.exit_if_any()


@commands.command()
def adjudicate(
    follow: Annotated[
        str | None, typer.Option(metavar="NAME", help="Decide every open dispute as this person did.")
    ] = None,
    workspace: WorkspaceFolder = None,
    json: Json = False,
) -> None:
    """Merge each document that everyone has finished, and finish those with no dispute or conflict left.

    Where following someone would make a conflict, another person's answer is taken, or the pair gets no link.
    """
    from annotator.team.bulk_adjudication import adjudicate_all

    lead = open_as_lead(workspace)
    results = list(
        with_progress(adjudicate_all(lead, _named(lead, [follow])[0] if follow else None), "Merging")
    )
    if json:
        print_json({"documents": [*map(asdict, results)]})
        return
    for result in results:
        parts = [
            f"{count(result.followed, 'dispute')} decided" if result.followed else "",
            f"{count(result.disputes, 'dispute')} open" if result.disputes else "",
            count(result.conflicts, "conflict") if result.conflicts else "",
            *result.notes,
            "finished" if result.finished else "",
        ]
        print(f"{result.name}: {', '.join(filter(None, parts))}")
    finished = sum(result.finished for result in results)
    if results:
        print(f"{count(finished, 'document')} finished; {len(results) - finished:,} left for an adjudicator.")
    else:
        print("Nothing is waiting. A document is ready once two people or more have all finished it.")


def open_as_lead(workspace: Path | None) -> "Access":
    from annotator.access import Access
    from annotator.correction.editor import Editor
    from annotator.workspace.location import open_workspace

    return Access(Editor(open_workspace(workspace)), None, local=True)


def _named(lead: "Access", names: list[str]) -> list["Person"]:
    from annotator.team.inviting import people_of

    return list(dict.fromkeys(map(people_of(lead).named, names)))


def _print_link(person: "Person", token: str, url: str | None) -> None:
    tell(f"The link of {person.name} ({person.role}) is shown only now. Whoever has it can sign in as them.")
    print(link_address(url or DEFAULT_ADDRESS, token))
    if not url:
        tell("If they reach the app at another address, change the link's beginning, or give --url.")


def _print_holdings(lead: "Access", people: list["Person"], notes: list[str]) -> None:
    from annotator.team.progress import holdings_in_words

    for note in notes:
        tell(note)
    print(holdings_in_words(lead, people))
