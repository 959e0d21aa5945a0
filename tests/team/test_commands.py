import pytest

from annotator.access import Access
from annotator.correction.editor import Editor
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workspace.people import People, Role
from annotator.workspace.store import Workspace
from tests.support.documents import ask, claims, parse, store, story


@pytest.fixture
def team_command(run, tmp_path):
    return lambda *words: run("team", *words, "--workspace", tmp_path / "workspace")


def test_a_link_works_until_it_is_replaced_or_revoked(team_command, tmp_path):
    refused = team_command("invite", "Ana")
    assert refused.code == 2 and "must be a lead" in refused.err
    team_command("invite", "Lea", "--role", "lead")
    first = team_command("invite", "Ana", "--url", "https://corpus.example.org/time/").out.strip()
    assert first.startswith("https://corpus.example.org/time/join/")
    assert "invited already" in team_command("invite", "ana").err
    people = People(Workspace(tmp_path / "workspace").database)

    def works(link):
        return people.sign_in(link.rpartition("/")[2]) is not None

    assert works(first)
    second = team_command("link", "Ana").out.strip()
    assert works(second) and not works(first)
    team_command("revoke", "Ana")
    assert not works(second)
    assert team_command("list", "--json").json()["people"] == [
        {"name": "Lea", "role": "lead", "link": "works"},
        {"name": "Ana", "role": "annotator", "link": "revoked"},
    ]
    unknown = team_command("revoke", "Anna")
    assert unknown.code == 2 and "Anna" in unknown.err


def test_documents_are_shared_out_and_taken_back_by_name(team_command, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    for name in ("news/a[1].tml", "news/b.tml", "blog/c.tml"):
        store(workspace, story(), name)
    for name, role in (("Lea", "lead"), ("Ana", "annotator"), ("Ben", "annotator")):
        team_command("invite", name, "--role", role)
    shared = team_command("assign", "Ana", "Ben", "--each", "1", "--document", "news/*")
    assert shared.out == "Now Ana has 1 document, Ben has 1 document.\n"
    team_command("assign", "Ana", "Ben", "--document", "c", "--no-proposals")
    team_command("unassign", "Ana", "Ben", "--document", "a[1].tml")
    found = {
        document["name"]: document for document in team_command("progress", "--json").json()["documents"]
    }
    assert [document["stage"] for document in found.values()] == ["annotating", "unassigned", "annotating"]
    assert [person["proposals"] for person in found["blog/c.tml"]["people"]] == [False, False]
    assert "No document is called “d”" in team_command("assign", "Ana", "--document", "d").err
    assert "at least that many" in team_command("assign", "Ana", "--each", "2").err


def test_two_folders_are_merged_and_exported_only_once_nothing_is_in_dispute(team_command, run, tmp_path):
    work = {
        "Ana": {"same.tml": "ei1 BEFORE ei2", "other.tml": "ei1 BEFORE ei2"},
        "Ben": {"same.tml": "ei2 AFTER ei1", "other.tml": "ei1 INCLUDES ei2"},
    }
    for name, files in work.items():
        (tmp_path / name).mkdir()
        for file, claim in files.items():
            (tmp_path / name / file).write_text(story(claim))
        assert team_command("import", name, tmp_path / name).code == 0

    def export():
        return run("export", "--workspace", tmp_path / "workspace", "--out", tmp_path / "out")

    assert "Ana and Ben each have a version" in export().err
    assert team_command("adjudicate").out.splitlines()[:2] == [
        "other.tml: 1 dispute open",
        "same.tml: finished",
    ]
    early = export()
    assert early.code == 2 and "its adjudication is unfinished" in early.err
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["same.tml"]
    assert "1 dispute decided, finished" in team_command("adjudicate", "--follow", "Ben").out
    assert export().code == 0
    merged = parse((tmp_path / "out" / "other.tml").read_bytes())
    assert claims(merged.links) == ["ei1 INCLUDES ei2"] and not TemporalGraph(merged, LINKS_ONLY).conflicts


def test_work_done_alone_goes_to_the_first_lead_even_after_an_import(team_command, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    number = store(workspace, story())
    Editor(workspace).submit(number, [ask("ei1 BEFORE ei2")])
    (tmp_path / "story.tml").write_text(story("ei1 AFTER ei2"), encoding="utf-8")
    assert "You had already worked on 1 document" in team_command("import", "Ana", tmp_path / "story.tml").out
    team_command("invite", "Lea", "--role", "lead")
    people = People(workspace.database)
    assert sorted(person.name for person in people.all()) == ["Ana", "Lea"]
    _, review, _ = Access(Editor(workspace), people.named("Lea"), local=False).review(number)
    assert claims(review.graph.links) == ["ei1 BEFORE ei2"]


def test_the_first_lead_takes_the_place_of_the_lead_that_an_older_version_made_up(team_command, tmp_path):
    people = People(Workspace(tmp_path / "workspace").database)
    made_up = people.add("Lead", Role.LEAD)
    team_command("invite", "Lea", "--role", "lead")
    assert [(person.id, person.name) for person in people.all()] == [(made_up.id, "Lea")]


def test_assigning_again_leaves_proposals_off(team_command, tmp_path):
    store(Workspace(tmp_path / "workspace"), story())
    team_command("invite", "Lea", "--role", "lead")
    for flags, wanted in ((["--no-proposals"], False), ([], False), (["--proposals"], True)):
        team_command("assign", "Lea", *flags)
        assert team_command("progress", "--json").json()["documents"][0]["people"][0]["proposals"] is wanted
