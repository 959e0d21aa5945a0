"""A text that is not English gets nothing from the English models on any way in, unless someone insists."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

import annotator
from annotator.access import Access
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.errors import AccessError
from annotator.formats.schemes import load_scheme
from annotator.proposals.listing import list_pairs
from annotator.rounds.material import gather
from annotator.team.influence import influence_of_proposals
from annotator.timeml.links import Origin
from annotator.timeml.markables import Kind
from annotator.workflows.next_documents import Suggester
from annotator.workspace.sqlite import FILE_NAME
from annotator.workspace.store import Workspace
from tests.support.documents import ask, parse, store, story
from tests.support.editing import selecting
from tests.support.lab_model import MODEL, installed_lab  # noqa: F401
from tests.support.languages import GERMAN, german
from tests.support.protocol import Tab
from tests.support.rounds import links, write_corpus
from tests.support.team import Team

# The default model rightly finds next to nothing in German, so it could not show that insisting works.
EAGER = "linear"
CYCLE = ("ei1 BEFORE ei2", "ei2 BEFORE ei4", "ei4 BEFORE ei1")


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fähre.txt").write_text(GERMAN, encoding="utf-8")
    Path("ferry.txt").write_text("The ferry left on Monday. Then the crews walked out.")
    Path("marked.tml").write_text(german("ei1 BEFORE ei2", "ei2 BEFORE ei4"), encoding="utf-8")


@pytest.fixture
def workspace():
    with closing(Workspace(Path("workspace"))) as opened:
        yield opened


def kinds(document):
    return {mention.kind for mention in document.mentions.values() if mention is not document.creation_time}


def proposals(workspace, number):
    return Editor(workspace).review(number, wait=True)[0].open_proposals


def test_annotate_leaves_it_untagged_and_goes_on_with_the_batch(run):
    result = run("annotate", "fähre.txt", "ferry.txt", "--out", "out", "--date", "2024-03-05")
    assert result.code == 0 and "fähre.txt: It seems to be in German." in result.err
    assert "1 document is not in English (German)" in result.err and "--any-language" in result.err
    assert "--tag" not in result.err
    left = annotator.read("out/fähre.tml")
    assert not kinds(left) and not left.links and left.creation_time.attributes["value"] == "2024-03-05"
    assert annotator.read("out/ferry.tml").links


def test_annotate_can_insist(run):
    result = run("annotate", "fähre.txt", "marked.tml", "--out", "out", "--any-language", "--model", EAGER)
    assert "English" not in result.err
    assert kinds(annotator.read("out/fähre.tml")) and len(annotator.read("out/marked.tml").links) > 2


@pytest.mark.parametrize("flags", [(), ("--tag",), ("--given-pairs",)])
def test_annotate_copies_an_annotated_file_as_it_is(run, flags):
    Path("marked.tml").write_text(german("ei1 NONE ei2"), encoding="utf-8")
    assert "German" in run("annotate", "marked.tml", "--out", "out", *flags).err
    assert Path("out/marked.tml").read_bytes() == Path("marked.tml").read_bytes()


def test_a_scheme_still_fills_in_what_is_implied(run):
    assert run("annotate", "marked.tml", "--out", "out", "--scheme", "dense", "--to", "jsonl").code == 0
    written = json.loads(Path("out/documents.jsonl").read_bytes())["links"]
    new = [(link["source"], link["target"], link["origin"]) for link in written if link["origin"] != "file"]
    assert new == [("ei1", "ei4", "inferred")]


def test_verbs_and_main_events_come_from_the_attributes_and_not_from_an_english_parse():
    document = parse(german())
    verbs = list_pairs(document, load_scheme("matres").pairs).pairs
    assert verbs == (("ei1", "ei2"), ("ei1", "ei4"), ("ei2", "ei4"))
    listed = list_pairs(document, load_scheme("tempeval").pairs).pairs
    assert [pair for pair in listed if "t0" not in pair] == [("ei1", "ei2")]


def test_repair_does_without_the_model(run):
    Path("cycle.tml").write_text(german(*CYCLE), encoding="utf-8")
    assert "not in English (German)" in run("repair", "cycle.tml", "--out", "out").err
    assert not annotator.check(annotator.read("out/cycle.tml"))
    assert "English" not in run("repair", "cycle.tml", "--out", "insisted", "--any-language").err
    with pytest.warns(UserWarning, match="German"):
        assert len(annotator.graph(parse(german(*CYCLE))).repair(model="linear").changes) == 1


def test_the_python_api_warns_and_can_insist():
    with pytest.warns(UserWarning, match="German.*any_language=True") as caught:
        left = annotator.tag(GERMAN, date="2024-03-05")
        assert annotator.propose(parse(german())) == []
    assert [warning.filename for warning in caught] == [__file__, __file__]
    assert not kinds(left) and left.creation_time and "German" in str(left.warnings[0])
    assert kinds(annotator.tag(GERMAN, model=EAGER, any_language=True))
    assert annotator.propose(parse(german()), model=EAGER, any_language=True)


@pytest.mark.usefixtures("installed_lab")
def test_a_labs_own_model_is_given_any_language(workspace):
    for model in (MODEL, "lab-class"):
        assert [link.relation for link in annotator.propose(parse(german()), model=model)] == ["INCLUDES"]
    workspace.change_settings(model="lab-class")
    assert [link.relation for link in proposals(workspace, store(workspace, german()))] == ["INCLUDES"]
    assert not kinds(
        load_draft(workspace, store(workspace, f"<TimeML>{GERMAN}</TimeML>", "raw.tml")).document
    )


def test_importing_again_can_insist_and_keeps_the_same_documents(run, workspace):
    workspace.change_settings(model=EAGER)
    for _ in range(2):
        result = run("import", "fähre.txt", "marked.tml", "--workspace", "workspace")
        assert result.code == 0 and "2 documents are not in English (German)" in result.err
    raw, marked = (listing.id for listing in workspace.listings())
    assert not kinds(load_draft(workspace, raw).document) and not proposals(workspace, marked)

    result = run("import", "fähre.txt", "marked.tml", "--workspace", "workspace", "--any-language")
    assert "The tagger added" in result.out and "English" not in result.err
    assert len(workspace.listings()) == 2
    assert kinds(load_draft(workspace, raw).document) and proposals(workspace, marked)
    assert "English" not in run("import", "fähre.txt", "--workspace", "workspace").err


def test_insisting_at_the_first_import_survives_a_backup(run, workspace):
    workspace.change_settings(model=EAGER)
    run("import", "marked.tml", "--workspace", "workspace", "--any-language")
    run("backup", "copy.zip", "--workspace", "workspace")
    run("restore", "copy.zip", "--workspace", "restored")
    with closing(Workspace(Path("restored"))) as restored:
        assert proposals(restored, 1)


def test_a_document_that_an_earlier_version_stored_keeps_its_proposals(tmp_path):
    released = Path(annotator.__file__).parent.parent / "tests/workspace/released/0001.sql"
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.executescript(released.read_text(encoding="utf-8"))
        connection.execute("DELETE FROM edits")
        connection.execute("UPDATE contents SET content = ?", [german().encode()])
    with closing(Workspace(tmp_path)) as upgraded:
        upgraded.change_settings(model="linear")
        assert proposals(upgraded, 1)
        assert not proposals(upgraded, store(upgraded, german(), "new.tml"))


def test_a_span_that_a_person_makes_gets_no_english_reading(workspace):
    text = "Die Fähre verließ den Hafen im April 2024, und danach streikten die Besatzungen."
    number = store(workspace, f"<TimeML><TEXT>{text}</TEXT></TimeML>")
    access, draft = Access(Editor(workspace), None, local=True), load_draft(workspace, number)

    def value_of_new_time():
        add = ask(Action.ADD_SPAN, kind=Kind.TIME, **selecting(draft, "April 2024"))
        return access.submit(number, None, [add])[0].spans[0].after.attributes["value"]

    assert value_of_new_time() == "XXXX-XX-XX"
    assert access.use_english_models(number, wanted=True) is None
    access.submit(number, None, [ask(Action.UNDO)])
    assert value_of_new_time() == "2024-04"


def test_imported_predictions_are_proposed(run, workspace):
    spans = [
        {"id": key, "type": "EVENT", "start": GERMAN.index(word), "end": GERMAN.index(word) + len(word)}
        for key, word in (("ei1", "verließ"), ("ei2", "streikten"))
    ]
    link = {"source": "ei1", "relation": "BEFORE", "target": "ei2", "confidence": 0.9, "model": "mine"}
    Path("mine.jsonl").write_text(json.dumps({"id": "a", "text": GERMAN, "spans": spans, "links": [link]}))
    run("import", "mine.jsonl", "--workspace", "workspace")
    workspace.change_settings(mix_predictions=True)
    assert [(link.model, link.origin) for link in proposals(workspace, 1)] == [("mine", Origin.PROPOSED)]


def test_only_a_lead_insists_and_it_holds_for_the_whole_team(workspace):
    team = Team(workspace)
    workspace.change_settings(model="linear")
    number = team.give(german())

    def anas_proposals():
        return team.editor.review(number, wait=True, owner=team["Ana"].id)[0].open_proposals

    shown = Tab(team["Ana"], number).look()["language"]
    assert shown == {"name": "German", "insisted": False, "unlinked": True, "mayChange": False}
    with pytest.raises(AccessError):
        team["Ana"].use_english_models(number, wanted=True)
    assert not anas_proposals()
    team["Lea"].use_english_models(number, wanted=True)
    assert anas_proposals()
    team["Lea"].use_english_models(number, wanted=False)
    assert not anas_proposals()
    assert Tab(team["Ana"], team.give(story(), name="english.tml")).look()["language"] is None


def test_insisting_adds_no_spans_under_an_annotator(workspace):
    team = Team(workspace)
    number = team.give(f"<TimeML><TEXT>{GERMAN}</TEXT></TimeML>")
    assert "assigned" in team["Lea"].use_english_models(number, wanted=True)
    assert not kinds(load_draft(workspace, number).document)


def test_the_influence_of_proposals_is_not_measured_on_it(workspace):
    team = Team(workspace)
    number = team.give(german(), proposals=False)
    for name in ("Ana", "Ben"):
        team.annotate(name, number, "ei1 BEFORE ei2")
    assert any(
        "1 document not in English" in line for line in influence_of_proposals(team["Lea"])["cautions"]
    )


def test_it_is_not_suggested_as_a_doubtful_document(workspace):
    store(workspace, german())
    english, suggester = store(workspace, story(), "english.tml"), Suggester(Editor(workspace))
    while suggester.suggestions().pending:
        time.sleep(0.05)
    found = suggester.suggestions()
    assert [doubt.document for doubt in found.best] == [english] and found.read == 2


def test_a_round_says_which_documents_it_leaves_out_or_uses(run, workspace):
    number = store(workspace, german("ei1 BEFORE ei2"))
    access = Access(Editor(workspace), None, local=True)
    access.submit(number, None, [ask(Action.FINISH)])
    refused = run("retrain", "marked.tml", "--workspace", "workspace")
    assert refused.code == 2
    assert "Left out, for not being in English: story.tml (German), marked.tml (German)." in refused.err

    english = write_corpus(Path("english"), range(4), links("ei1 BEFORE ei2"))
    insisted = run("retrain", "marked.tml", english, "--workspace", "workspace", "--any-language")
    assert (
        insisted.code == 0 and "Used, though not in English: story.tml (German), marked.tml" in insisted.err
    )

    access.use_english_models(number, wanted=True)
    assert [found.document.name for found in gather(workspace, [Path("marked.tml")]).documents] == [
        "story.tml"
    ]
