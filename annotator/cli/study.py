"""`tlinker study`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotator.cli.mining_progress import MiningProgress
from annotator.cli.options import Json, Seed, WorkspaceFolder
from annotator.cli.output import Failures, print_json, print_table, tell
from annotator.errors import OutputError, StudyError
from annotator.files import read_file, write_atomically
from annotator.formats.encoding import to_text
from annotator.study.exclusions import FASTEST_SECONDS, Exclusion
from annotator.timeml.wording import count

if TYPE_CHECKING:
    from annotator.workspace.studies import Studies, Study

commands = typer.Typer(no_args_is_help=True, help="Run the online study of marker choice.")
Name = Annotated[str | None, typer.Option(help="Which study, if the workspace has several.")]


def _file(meaning: str) -> Any:
    return typer.Option(metavar="FILE", help=meaning)


def _open(workspace: Path | None, name: str | None) -> tuple["Studies", "Study"]:
    from annotator.workflows.studies.making import find_study
    from annotator.workspace.location import open_workspace
    from annotator.workspace.studies import Studies

    opened = open_workspace(workspace)
    return Studies(opened.database), find_study(opened, name)


def _describe(study: "Study") -> None:
    for caution in study.design.cautions():
        tell(caution)
    print(f"“{study.name}” has {count(len(study.design.items), 'item')}, from {study.design.source}.")


@commands.command()
def create(
    name: Annotated[str | None, typer.Option(help="By default, “study”.")] = None,
    items: Annotated[Path | None, _file("A table of id, text (with ____ for the gap) and gold.")] = None,
    text: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Draw the items from this corpus. May be repeated."),
    ] = None,
    pairs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw them from the mined pairs that --model held out.")
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="NAME", help="The model trained on --pairs.")
    ] = "markers-ensemble",
    seed: Seed = 0,
    title: Annotated[str | None, typer.Option(help="What participants see.")] = None,
    contact: Annotated[str | None, typer.Option(help="Who runs the study, and how to reach them.")] = None,
    consent: Annotated[Path | None, _file("The consent text, in Markdown.")] = None,
    instructions: Annotated[Path | None, _file("The instructions, in Markdown.")] = None,
    questionnaire: Annotated[
        Path | None, _file("A question on each line, as “Question: one | another”.")
    ] = None,
    checks: Annotated[
        int | None,
        typer.Option(help="How many attention checks. By default, none. To reject on Prolific, two."),
    ] = None,
    id_parameter: Annotated[
        str | None, typer.Option(help="The URL parameter with a platform's id. By default, PROLIFIC_PID.")
    ] = None,
    completion_code: Annotated[str | None, typer.Option(help="Shown at the end.")] = None,
    completion_url: Annotated[str | None, typer.Option(help="Linked to at the end.")] = None,
    is_open: Annotated[
        bool | None, typer.Option("--open/--closed", help="Whether newcomers can take part.")
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Change only what is given, in an existing study.")
    ] = False,
    workspace: WorkspaceFolder = None,
) -> None:
    """Make a study. Without --items, --text or --pairs, it has 40 model-written sentences."""
    from annotator.workflows.studies import making
    from annotator.workspace.location import open_workspace
    from annotator.workspace.studies import Studies

    sources = sum(map(bool, (items, text, pairs)))
    if sources > 1:
        raise StudyError("Give only one of --items, --text and --pairs.")
    files = {"consent": consent, "instructions": instructions, "questionnaire": questionnaire}
    words = {"title": title, "contact": contact, "id_parameter": id_parameter, "checks": checks}
    words |= {"is_open": is_open, "completion_code": completion_code, "completion_url": completion_url}
    given: dict[str, Any] = {field: value for field, value in words.items() if value is not None}
    given |= {field: to_text(read_file(path)) for field, path in files.items() if path}
    opened = open_workspace(workspace)
    if items:
        design = making.from_table(read_file(items), str(items))
    elif pairs:
        design = making.from_held_out_pairs(pairs, model, seed)
    else:
        design = making.from_text(text, seed, report=MiningProgress()) if text else making.from_defaults()
    if update:
        given |= {"items": design.items, "source": design.source} if sources else {}
        study = Studies(opened.database).change(making.find_study(opened, name), **given)
    else:
        study = Studies(opened.database).add(name or making.DEFAULT_NAME, replace(design, **given))
    _describe(study)
    print("`tlinker study serve` runs it, and with --preview keeps nothing.")


@commands.command()
def serve(
    name: Name = None,
    workspace: WorkspaceFolder = None,
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8600,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Keep the default behind an HTTPS proxy.")
    ] = "127.0.0.1",
    preview: Annotated[bool, typer.Option("--preview", help="Keep nothing that is entered.")] = False,
) -> None:
    """Serve a study to participants, and nothing else. A workspace without one gets the default study."""
    from annotator.study_site import serving
    from annotator.study_site.site import study_site
    from annotator.workflows.studies import making
    from annotator.workspace.attendance import Attendance
    from annotator.workspace.location import open_workspace
    from annotator.workspace.studies import Studies, Study

    opened = open_workspace(workspace)
    if (studies := Studies(opened.database)).all():
        study = making.find_study(opened, name)
    else:
        default = name or making.DEFAULT_NAME, making.from_defaults()
        study = Study("", *default) if preview else studies.add(*default)
    previews = serving.Previews() if preview else None
    site = previews.site(study.design) if previews else study_site(Attendance(opened.database, study.id))
    with serving.listen(host, port) as listener:
        for caution in study.design.cautions():
            tell(caution)
        tell("This is a preview: nothing is kept." if preview else f"Answers are saved in {opened.place}")
        print(f"“{study.name}” is at http://{f'[{host}]' if ':' in host else host}:{port}/", flush=True)
        serving.serve(site, listener)


@commands.command()
def report(
    name: Name = None,
    workspace: WorkspaceFolder = None,
    items: Annotated[Path | None, _file("Report on these items, not a workspace's.")] = None,
    responses: Annotated[
        Path | None, _file("Responses collected elsewhere, with the columns participant, item and marker.")
    ] = None,
    model: Annotated[
        str,
        typer.Option(metavar="NAME", help="markers-ensemble (the paper's), markers, encoder, or a folder."),
    ] = "markers-ensemble",
    uniform_prior: Annotated[
        bool, typer.Option("--uniform-prior", help="The model takes the markers to be equally common.")
    ] = False,
    exclude: Annotated[
        list[Exclusion] | None, typer.Option(help="Whom to leave out. May be repeated.")
    ] = None,
    fastest: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="A median answer under this is too fast.")
    ] = FASTEST_SECONDS,
    compatible: Annotated[
        Path | None, _file("For the lenient score, lines such as “as: since while”.")
    ] = None,
    seed: Seed = 0,
    html: Annotated[Path | None, _file("Also write the report as one self-contained page.")] = None,
    json: Json = False,
) -> None:
    """Agreement among the participants, the gold markers and a model."""
    from annotator.study.analysis import COMPATIBLE
    from annotator.study.responses import read_responses
    from annotator.workflows.studies import making, report_page, reporting

    if html and html.resolve() in [path.resolve() for path in (items, responses, compatible) if path]:
        raise OutputError(f"{html}: this is an input, so it is not overwritten. Choose another name.")
    if items:
        title, design, people = items.name, making.from_table(read_file(items), str(items)), []
    else:
        studies, study = _open(workspace, name)
        title, design, people = study.name, study.design, studies.participants(study)
    failures = Failures()
    if responses:
        found = read_responses(read_file(responses), str(responses), design.items)
        people = found.participants
        list(failures.sift(found.errors))
        for note in found.notes:
            tell(note)
    table = to_text(read_file(compatible)) if compatible else COMPATIBLE
    options = reporting.Options(model, uniform_prior, frozenset(exclude or ()), fastest, table, seed)
    made = reporting.make_report(title, design.source, design.items, people, options)
    if html:
        write_atomically(html, report_page.report_html(made).encode())
    if json:
        print_json(made.to_json())
    else:
        print(*report_page.summary(made), "", sep="\n")
        for shown in report_page.report_tables(made):
            print_table(shown)
    if made.model_problem:
        raise StudyError(made.model_problem)
    failures.exit_if_any()


@commands.command()
def export(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for responses.csv, items.csv and consents.csv.")
    ],
    name: Name = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Write a study's raw responses and its items, as `study report` reads them, and what each person agreed to."""
    from annotator.study.responses import write_consents, write_items, write_responses

    studies, study = _open(workspace, name)
    everyone = studies.consenting(study)
    people = [person for person in everyone if person.responses]
    write_atomically(out / "responses.csv", write_responses(people, study.design.items))
    write_atomically(out / "items.csv", write_items(study.design.items))
    write_atomically(out / "consents.csv", write_consents(everyone))
    answers = count(sum(len(person.responses) for person in people), "answer")
    print(f"{answers} from {count(len(people), 'participant')} written to {out}.")


@commands.command()
def item(
    item_id: Annotated[str, typer.Argument(metavar="ID", help="The item's id.")],
    text: Annotated[str | None, typer.Option(help="Its new sentence, with ____ for the gap.")] = None,
    gold: Annotated[str | None, typer.Option(help="Its new gold marker.")] = None,
    drop: Annotated[bool, typer.Option("--drop", help="Take it out of the study.")] = False,
    name: Name = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Edit or drop one item. Once someone has answered, only its gold marker can change."""
    from annotator.workflows.studies.making import find_study
    from annotator.workflows.studies.managing import StudyManager
    from annotator.workspace.location import open_workspace

    if drop == (text is not None or gold is not None):
        raise StudyError("Give --text or --gold to edit the item, or else --drop.")
    opened = open_workspace(workspace)
    manager, study = StudyManager(opened), find_study(opened, name)
    _describe(manager.drop_item(study, item_id) if drop else manager.edit_item(study, item_id, text, gold))


@commands.command()
def remove(
    participant: Annotated[str, typer.Argument(help="Their id in an export, or their platform's id.")],
    name: Name = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Delete one participant and their answers for good."""
    studies, study = _open(workspace, name)
    studies.remove_participant(study, participant)
    print(f"{participant} has been removed from “{study.name}”. Earlier exports and backups still hold them.")


@commands.command()
def rename(
    new_name: Annotated[str, typer.Argument(help="Participants do not see it.")],
    name: Name = None,
    workspace: WorkspaceFolder = None,
) -> None:
    """Give a study another name. A server that is running it carries on."""
    studies, study = _open(workspace, name)
    print(f"“{study.name}” is now called “{studies.rename(study, new_name).name}”.")


@commands.command()
def delete(
    name: Annotated[str, typer.Option(help="Which study.")],
    with_participants: Annotated[
        bool, typer.Option("--with-participants", help="Delete it even if people have taken part.")
    ] = False,
    workspace: WorkspaceFolder = None,
) -> None:
    """Delete a study for good."""
    studies, study = _open(workspace, name)
    consented = studies.turnout(study).consented
    people = count(consented, "participant")
    if consented and not with_participants:
        raise StudyError(f"“{study.name}” has {people}. To delete their data too, add --with-participants.")
    studies.delete(study, consented)
    print(f"“{study.name}” has been deleted, with {people}.")
