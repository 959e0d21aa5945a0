"""What earlier versions stored must open whole. Never remake these files: add one when a format changes.

`0005.zip` holds a workspace, its backup from before its round, what it exported, and some facts. Its texts, links
and responses are model-written. Its round is a model folder, around a model and a tagger trained on the samples.
"""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import annotator
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.rounds.overview import effort_by_round
from annotator.workspace import schema
from annotator.workspace.assignments import Stage, team_status
from annotator.workspace.people import People
from annotator.workspace.records import Settings
from annotator.workspace.rounds import Rounds
from annotator.workspace.sqlite import FILE_NAME
from annotator.workspace.store import Workspace
from annotator.workspace.studies import Studies
from tests.support.documents import ask, claims
from tests.support.rounds import report

RELEASED = Path(__file__).parent / "released"
FINISHED = b"<!-- tlinker-finished -->\n"


@pytest.fixture
def facts(tmp_path, monkeypatch):
    with zipfile.ZipFile(RELEASED / "0005.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("facts.json").read_bytes())


def files_in(folder):
    return {file.relative_to(folder): file.read_bytes() for file in Path(folder).rglob("*.tml")}


def test_the_first_schema_is_migrated(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
        connection.executescript((RELEASED / "0001.sql").read_text(encoding="utf-8"))
    workspace = Workspace(tmp_path)
    draft = load_draft(workspace, 1)
    assert claims(draft.links) == ["ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 NO_RELATION ei4"]
    assert draft.finished and len(draft.undone) == 1
    assert workspace.settings() == Settings(model="", algebra="bruce")
    assert effort_by_round(workspace)[0].accepted == 0.5
    with workspace.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


@pytest.mark.parametrize("folder", ["workspace", "restored"])
def test_the_documents_the_team_and_the_study_are_all_there(facts, run, folder):
    if folder == "restored":
        assert run("restore", "backup.zip", "--workspace", folder).code == 0
    for whose, flags, files in (("final", (), 9), ("Ana", ("--person", "Ana"), 2)):
        assert run("export", "--workspace", folder, "--out", whose, *flags).code == 0
        # That version did not write which documents were finished.
        unmarked = {name: content.replace(FINISHED, b"") for name, content in files_in(whose).items()}
        assert unmarked == files_in(f"exported/{whose}") and len(unmarked) == files

    workspace = Workspace(Path(folder))
    numbers = {listing.name: listing.id for listing in workspace.listings()}
    (redone,) = Editor(workspace).submit(numbers["strike.tml"], [ask(Action.REDO)])
    assert [change.after.relation for change in redone.changes] == ["CANNOT_TELL"]

    people = People(workspace.database)
    ana = people.signed_in(people.sign_in(facts["token"]))
    assert load_draft(workspace, numbers["shared.tml"], ana.id).comments == {None: "Unsure of the date."}
    assert team_status(workspace.database, numbers["shared.tml"]).stage is Stage.ADJUDICATED

    studies = Studies(workspace.database)
    (participant,) = studies.participants(*studies.all())
    assert [response.marker for response in participant.responses] == ["after", "when", "while"]


def test_the_rounds_model_tags_and_proposes_as_it_did(facts):
    workspace = Workspace(Path("workspace"))
    assert [len(made.documents) for made in Rounds(workspace).all()] == [8]
    model = Rounds(workspace).locate(workspace.settings().model)
    text = "The museum reopened on Tuesday after workers repaired the roof, officials said."
    tagged = annotator.tag(text, date="2024-05-11", model=model)
    assert [mention.text for mention in tagged.mentions.values()] == facts["spans"]
    proposed = annotator.propose(report(7), model=model)
    found = {f"{link.source} {link.relation} {link.target}": link.confidence for link in proposed}
    assert found == pytest.approx(facts["proposals"], abs=0.01)
