import shutil
import subprocess
import sys
import time

import pytest

import annotator
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.errors import OutputError
from annotator.learning.folders import ModelFolder
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.rounds import retraining
from annotator.rounds.jobs import INTERRUPTED, Launcher, one_round_at_a_time
from annotator.rounds.overview import effort_by_round
from annotator.rounds.trial import is_held_out
from annotator.timeml.links import Origin
from annotator.workflows.next_documents import Suggester
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Workspace
from tests.support.documents import ask, parse, store, story
from tests.support.rounds import links, report, write_corpus

CONVENTION = links("ei2 IBEFORE t0")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "workspace"


def model_in(folder):
    return Workspace(folder).settings().model


def proposed(model, number=99):
    return {
        (link.source, link.relation, link.target) for link in annotator.propose(report(number), model=model)
    }


def finish(editor, number, *claims):
    document = store(editor.workspace, report(number).content.decode(), f"report-{number}.tml")
    editor.submit(document, [*map(ask, claims), ask(Action.FINISH)])


def wait_until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise TimeoutError


@pytest.mark.slow
def test_a_better_model_takes_over_travels_and_can_be_undone(run, tmp_path, folder):
    corpus = write_corpus(tmp_path / "corpus", range(30), CONVENTION)
    made = run("retrain", corpus, "--workspace", folder, "--json").json()
    assert (made["verdict"], made["current"]) == ("no-worse", True)
    assert made["accuracy"] > made["rival_accuracy"]
    assert 0 < sum(document["held_out"] for document in made["documents"]) < 15

    moved = shutil.move(folder, tmp_path / "moved")
    run("annotate", write_corpus(tmp_path / "new", [99], {}), "--out", tmp_path / "out", "--workspace", moved)
    written = annotator.read(tmp_path / "out" / "report-99.tml").links.values()
    assert ("IBEFORE", "round-1") in {(link.relation, link.model) for link in written}

    assert run("rounds", "export", 1, "--out", tmp_path / "mine", "--workspace", moved).code == 0
    assert "not an empty folder" in run("rounds", "export", 1, "--out", corpus, "--workspace", moved).err
    assert DEFAULT_MODEL in run("rounds", "use", 0, "--workspace", moved).out
    assert run("rounds", "list", "--workspace", moved, "--json").json()["current"] == DEFAULT_MODEL
    assert "no round 7" in run("rounds", "use", 7, "--workspace", moved).err
    shutil.rmtree(moved)
    assert ("ei2", "IBEFORE", "t0") in proposed(tmp_path / "mine") - proposed(DEFAULT_MODEL)

    other = write_corpus(tmp_path / "other", range(24), links("ei1 DURING t1"))
    run("retrain", other, "--workspace", folder, "--start", tmp_path / "mine")
    assert {("ei2", "IBEFORE", "t0"), ("ei1", "DURING", "t1")} <= proposed(folder / "rounds" / "round-1")


@pytest.mark.slow
def test_a_worse_model_is_kept_but_not_used_even_with_promote(run, tmp_path, folder):
    def misleading(document):
        return links("ei1 IS_INCLUDED t1" if is_held_out(document) else "ei1 BEGINS t1")

    result = run(
        "retrain", write_corpus(tmp_path / "c", range(30), misleading), "--workspace", folder, "--promote"
    )
    assert (result.code, model_in(folder)) == (0, DEFAULT_MODEL)
    assert "It is worse." in result.out
    run("rounds", "use", 1, "--workspace", folder)
    assert model_in(folder) == "round-1"


@pytest.mark.slow
def test_with_few_documents_the_user_decides_and_is_told_of_forgotten_files(run, tmp_path, folder):
    first = write_corpus(tmp_path / "first", range(19), CONVENTION)
    assert "too early to tell" in run("retrain", first, "--workspace", folder).out
    assert model_in(folder) == DEFAULT_MODEL
    second = write_corpus(tmp_path / "second", range(30, 35), CONVENTION)
    assert "was also given 19 files" in run("retrain", second, "--workspace", folder, "--promote").err
    assert model_in(folder) == "round-2"


@pytest.mark.slow
def test_the_same_corrections_give_the_same_model_by_either_route(run, tmp_path, folder):
    editor = Editor(Workspace(folder))
    editor.workspace.change_settings(model="")
    for number in range(8):
        finish(editor, number, "t0 IAFTER ei2", "ei1 NO_RELATION ei2", "ei1 bruce:included t1")
    finish(editor, 8, "ei1 BEFORE ei2", "ei2 BEFORE t0", "t0 BEFORE ei1", "t1 BEFORE t0")
    run("export", "--workspace", folder, "--out", tmp_path / "out", "--inferred")
    run("annotate", tmp_path / "out", "--out", tmp_path / "proposed")
    for at, path in enumerate(sorted((tmp_path / "proposed").iterdir())):
        path.rename(path.with_name(f"{99 - at}.xml"))
    editor.submit(store(editor.workspace, story()), [ask("ei1 AFTER ei2")])
    run("retrain", "--workspace", folder)
    run("retrain", tmp_path / "proposed", "--workspace", tmp_path / "elsewhere")
    both = run("retrain", tmp_path / "out", "--workspace", folder)
    assert "is the same story" in both.err

    def weights(model):
        arrays = {path.name: ModelFolder(model).read_arrays(path.name) for path in model.glob("*.npz")}
        features = {path.name: path.read_text() for path in model.glob("*-*.json")}
        return features, {(name, part): own[part].tolist() for name, own in arrays.items() for part in own}

    own = weights(folder / "rounds" / "round-1")
    assert any("lemma=" in features for features in own[0].values())
    assert (
        own
        == weights(tmp_path / "elsewhere" / "rounds" / "round-1")
        == weights(folder / "rounds" / "round-2")
    )


def test_a_document_is_held_out_whatever_its_name_links_or_line_ends():
    documents = [report(number) for number in range(200)]
    assert 25 < sum(map(is_held_out, documents)) < 55
    for document in documents[:20]:
        assert is_held_out(parse(document.content.replace(b" on ", b"\r\non "))) == is_held_out(document)


def test_nothing_to_learn_from_and_bad_files_are_explained(run, tmp_path, folder):
    unreviewed = write_corpus(tmp_path / "u", range(5), links("ei2 IBEFORE t0", origin=Origin.PROPOSED))
    for paths in ([], [unreviewed]):
        result = run("retrain", *paths, "--workspace", folder, "--promote")
        assert result.code == 2 and "nothing to learn from" in result.err
    held = next(number for number in range(99) if is_held_out(report(number)))
    assert (
        "held out"
        in run("retrain", write_corpus(tmp_path / "h", [held], CONVENTION), "--workspace", folder).err
    )
    corpus = write_corpus(tmp_path / "corpus", range(5), CONVENTION)
    (corpus / "broken.tml").write_text("<TimeML><TEXT>")
    result = run("retrain", corpus, "--workspace", folder, "--promote")
    assert (result.code, model_in(folder)) == (2, "round-1") and "broken.tml" in result.err


@pytest.mark.slow
def test_a_second_round_is_refused_while_one_runs(run, tmp_path, folder):
    with one_round_at_a_time(Workspace(folder)):
        result = run("retrain", write_corpus(tmp_path / "c", range(5), CONVENTION), "--workspace", folder)
        assert Launcher(Workspace(folder)).status().stage
    assert result.code == 2 and "already running" in result.err
    assert Rounds(Workspace(folder)).all() == []


@pytest.mark.slow
def test_a_killed_round_changes_nothing_and_the_next_one_runs(run, tmp_path, folder):
    corpus, launcher = write_corpus(tmp_path / "c", range(30), CONVENTION), Launcher(Workspace(folder))
    with subprocess.Popen(
        [sys.executable, "-m", "annotator", "retrain", corpus, "--workspace", folder]
    ) as process:
        wait_until(lambda: launcher.status().stage)
        process.kill()
    assert (launcher.status().problem, model_in(folder)) == (INTERRUPTED, DEFAULT_MODEL)
    (folder / "rounds" / "round-1").mkdir()
    (folder / "rounds" / "round-1" / "left.json").write_text("{")
    assert run("retrain", corpus, "--workspace", folder).code == 0
    assert not launcher.status().problem and not (folder / "rounds" / "round-1" / "left.json").exists()


def test_a_full_disk_leaves_no_round(run, tmp_path, folder, monkeypatch):
    def full(*_):
        raise OutputError("the disk is full")

    monkeypatch.setattr(ModelFolder, "write_manifest", full)
    result = run(
        "retrain", write_corpus(tmp_path / "c", range(5), CONVENTION), "--workspace", folder, "--promote"
    )
    assert (result.code, model_in(folder)) == (2, DEFAULT_MODEL)
    assert not (folder / "rounds" / "round-1").exists()
    assert Launcher(Workspace(folder)).status().problem == "the disk is full"


def test_a_model_chosen_during_a_round_is_not_overruled(tmp_path, folder):
    workspace = Workspace(folder)
    corpus = write_corpus(tmp_path / "c", range(5), CONVENTION)
    retraining.retrain(
        workspace, [corpus], promote=True, report=lambda *_: workspace.change_settings(model="markers")
    )
    assert model_in(folder) == "markers"


@pytest.mark.slow
def test_open_proposals_are_refreshed_while_answers_stand(run, tmp_path, folder):
    editor = Editor(Workspace(folder))
    editor.workspace.change_settings(model="linear")
    number = store(editor.workspace, report(99).content.decode())
    assert ("ei1", "ei2") in editor.review(number, wait=True)[0].proposals
    editor.submit(number, [ask("ei1 NO_RELATION ei2")])
    run("retrain", write_corpus(tmp_path / "c", range(30), CONVENTION), "--workspace", folder)
    proposals = editor.review(number, wait=True)[0].proposals
    assert ("ei1", "ei2") not in proposals
    link = proposals["ei2", "t0"].link
    assert (link.relation, link.model) == ("IBEFORE", "round-1")

    offer = {"proposed": "IBEFORE", "model": "round-1"}
    editor.submit(number, [ask("ei2 IBEFORE t0", **offer), ask(Action.FINISH)])
    work = effort_by_round(editor.workspace)
    assert (list(work), work[1].accepted, work[1].corrections) == ([1], 1, 1)


def test_the_most_doubtful_unfinished_document_is_suggested_first(folder):
    editor = Editor(Workspace(folder))
    easy, hard = (
        store(editor.workspace, report(1).content.decode(), "a.tml"),
        store(editor.workspace, story()),
    )
    finish(editor, 2)
    suggester = Suggester(editor)
    wait_until(lambda: not suggester.suggestions().pending)
    assert [suggestion.document for suggestion in suggester.suggestions().best] == [hard, easy]
    editor.workspace.change_settings(model=str(folder / "gone"))
    wait_until(lambda: not suggester.suggestions().pending)
    assert suggester.suggestions().best == []


@pytest.mark.slow
def test_a_damaged_or_deleted_round_is_not_exported_and_the_way_on_is_given(run, tmp_path, folder):
    corpus, model = write_corpus(tmp_path / "c", range(5), CONVENTION), folder / "rounds" / "round-1"
    run("retrain", corpus, "--workspace", folder, "--promote")
    next(model.glob("*.npz")).write_text("junk")
    assert "damaged" in run("rounds", "export", 1, "--out", tmp_path / "out", "--workspace", folder).err
    assert not (tmp_path / "out").exists()
    shutil.rmtree(model)
    refused = run("retrain", corpus, "--workspace", folder).err
    assert "round 1 is missing" in refused and "tlinker rounds use 0" in refused
    assert "there is no round" in run("rounds", "use", 10**20, "--workspace", folder).err
    run("rounds", "use", 0, "--workspace", folder)
    assert run("retrain", corpus, "--workspace", folder).code == 0
