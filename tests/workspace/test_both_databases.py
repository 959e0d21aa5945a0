"""What SQLite and PostgreSQL would each do in their own way."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import pytest

from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.errors import WorkspaceError
from annotator.rounds.jobs import INTERRUPTED, Launcher, one_round_at_a_time
from annotator.workflows.studies.making import from_defaults
from annotator.workspace import schema
from annotator.workspace.attendance import Attendance
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Workspace, read_settings, write_settings
from annotator.workspace.studies import Studies
from tests.support.documents import ask, store, story
from tests.support.rounds import links, write_corpus

AWKWARD = "a\0b \uffff0 \uffff '%s' 😀"


@pytest.fixture
def workspace(tmp_path, database):
    return Workspace(tmp_path / "workspace", database)


@pytest.fixture
def other_host(tmp_path, database):
    """Opens the workspace with connections of its own and, on PostgreSQL, with another disk."""
    return lambda: Workspace(tmp_path / ("elsewhere" if database else "workspace"), database)


def test_writers_exclude_each_other_and_a_failed_one_leaves_nothing(workspace, other_host):
    def add_letters(host):
        for _ in range(15):
            with host.database.writing() as connection:
                write_settings(connection, {"model": read_settings(connection).model + "x"})

    workspace.change_settings(model="")
    with ThreadPoolExecutor() as pool:
        list(pool.map(add_letters, [workspace, workspace, other_host(), other_host()]))
    with pytest.raises(KeyError), workspace.database.writing() as connection:
        write_settings(connection, {"model": "lost"})
        raise KeyError
    assert workspace.settings().model == "x" * 60


def test_a_new_workspace_can_be_opened_by_several_at_once(other_host):
    together = Barrier(4)

    def identify(_):
        together.wait()
        return other_host().id

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(identify, range(4)))) == 1


def test_any_text_comes_back_as_it_went_in(workspace):
    workspace.change_settings(model="")
    number = store(workspace, story(), AWKWARD)
    request = replace(ask("ei1 BEFORE ei2", tab=f"{AWKWARD}\ud800"), id=AWKWARD)
    edits = Editor(workspace).submit(number, [request])
    assert [listing.name for listing in workspace.listings()] == [AWKWARD]
    assert list(load_draft(workspace, number).by_id.values()) == edits

    studies = Studies(workspace.database)
    study = studies.add("study", replace(from_defaults(), consent=AWKWARD))
    attendance, answers = Attendance(workspace.database, study.id), {"zz": AWKWARD, "a": "", "m": "é"}
    attendance.consent("key", AWKWARD)
    attendance.finish_practice("key")
    attendance.describe("key", True, answers)
    attendance.answer("key", attendance.place("key").ticket, "when", 5)
    (person,) = studies.participants(study)
    assert (person.platform_id, list(person.questionnaire.items())) == (AWKWARD, list(answers.items()))
    assert studies.all() == [study]


def test_names_are_in_code_point_order_and_numbers_are_exact(workspace):
    names = ["b.tml", "C.tml", "é.tml", "_z.tml", "a b.tml", "a-a.tml", "Z.tml", "f.tml"]
    for name in names:
        store(workspace, story(), name)
    assert [listing.name for listing in workspace.listings()] == sorted(names)
    with workspace.database.writing() as connection:
        connection.execute(schema.progress.update(), {"edited_at": (moment := 1_700_000_000.1234567)})
    assert workspace.listing(1).edited_at == moment


@pytest.mark.slow
def test_a_running_round_is_seen_from_elsewhere_until_its_process_dies(workspace, other_host):
    holding = (
        "import sys, pathlib\n"
        "from annotator.workspace.location import open_workspace\n"
        "from annotator.rounds.jobs import one_round_at_a_time\n"
        "with one_round_at_a_time(open_workspace(pathlib.Path(sys.argv[1]))) as job:\n"
        "    job.report('Parsing', 3, 7); print(flush=True); input()"
    )
    elsewhere, command = other_host(), [sys.executable, "-c", holding, workspace.folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert Launcher(elsewhere).status().done == 3
        with pytest.raises(WorkspaceError, match="already running"), one_round_at_a_time(elsewhere):
            pass
        process.kill()
    with elsewhere.database.round_lock(30) as held:
        assert held
    assert Launcher(elsewhere).status().problem == INTERRUPTED


def test_a_rounds_model_outlives_the_disk_and_moves_with_a_backup(run, tmp_path, postgres):
    def model_files(*where):
        out = tmp_path / "out"
        shutil.rmtree(out, ignore_errors=True)
        assert run("rounds", "export", 1, "--out", out, *where).code == 0
        return {path.relative_to(out): path.read_bytes() for path in out.rglob("*.*")}

    corpus, disk = write_corpus(tmp_path / "c", range(5), links("ei2 IBEFORE t0")), tmp_path / "disk"
    alone, server = ("--workspace", tmp_path / "alone"), ("--workspace", disk, "--database", postgres)
    run("retrain", corpus, "--promote", *alone)
    run("backup", tmp_path / "first.zip", *alone)
    assert "1 round" in run("restore", tmp_path / "first.zip", *server).out
    assert model_files(*server) == model_files(*alone)

    shutil.rmtree(disk)
    assert run("retrain", corpus, "--promote", *server).code == 0
    shutil.rmtree(disk)
    assert "by round-2" in run("annotate", corpus / "report-0.tml", "--out", tmp_path / "new", *server).out

    back = "--workspace", tmp_path / "back"
    run("backup", tmp_path / "second.zip", *server)
    run("restore", tmp_path / "second.zip", *back)
    assert model_files(*back) == model_files(*alone)
    assert Rounds(Workspace(back[1])).all() == Rounds(Workspace(disk, postgres)).all()

    shutil.rmtree(tmp_path / "alone" / "rounds")
    assert "round 1 had been deleted" in run("backup", tmp_path / "third.zip", *alone).err
