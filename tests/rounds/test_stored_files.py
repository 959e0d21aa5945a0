"""A workspace keeps each large file of a starting model once, and its rounds refer to it by digest."""

import io
import json
import os
import random
import shutil
import zipfile

import pytest

from annotator.errors import ModelError, OutputError
from annotator.learning.folders import FORMAT, MANIFEST, STORE, Manifest, ModelFolder
from annotator.learning.shipped import find_model
from annotator.proposals import registry
from annotator.rounds.overview import round_as_zip
from annotator.workspace import backups, schema
from annotator.workspace.rounds import Rounds
from annotator.workspace.store import Workspace, digest_of
from tests.support import toy_model
from tests.support.rounds import links, write_corpus
from tests.support.toys import install_toys

WEIGHTS = random.Random(0).randbytes(1_000_000)
DIGEST = digest_of(WEIGHTS)


@pytest.fixture
def start(tmp_path, monkeypatch):
    """A model of a built-in kind, whose loader asks its folder for a large file."""

    def load(folder):
        assert folder.read_bytes("weights.onnx")
        return toy_model.load(folder)

    monkeypatch.setitem(registry.LINK_MODELS.built_in, "text-order", load)
    path = toy_model.save(tmp_path / "start")
    (path / "weights.onnx").write_bytes(WEIGHTS)
    return path


@pytest.fixture
def foreign_start(tmp_path, monkeypatch):
    """A model of another package, whose loader opens large files by path, one of them in an inner model."""

    def load(folder, load=toy_model.load):
        assert (folder.path / "weights.onnx").read_bytes() == WEIGHTS
        assert (folder.path / "inner" / "weights.onnx").read_bytes() == WEIGHTS
        return load(folder)

    path = install_toys(tmp_path, monkeypatch)
    monkeypatch.setattr(toy_model, "load", load)
    ModelFolder(path / "inner").write_manifest(Manifest("linear", 1, "", [], "", 0))
    for folder in (path, path / "inner"):
        (folder / "weights.onnx").write_bytes(WEIGHTS)
    return path


@pytest.fixture
def work(tmp_path):
    return tmp_path / "work"


@pytest.fixture
def retrain(run, tmp_path, work):
    corpus = write_corpus(tmp_path / "corpus", range(3), links("ei1 BEFORE ei2"))

    def call(start=None, folder=work):
        return run("retrain", corpus, "--workspace", folder, *(("--start", start) if start else ()))

    return call


def load(folder):
    """Load a model as a new process would."""
    registry._load.cache_clear()
    return registry.load_estimator(str(folder))


def copies_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.stat().st_size == len(WEIGHTS))
    return len({path.stat().st_ino for path in paths})


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["start", "foreign_start"])
def test_rounds_share_one_copy_on_disk_and_in_a_backup(run, retrain, request, tmp_path, work, database, kind):
    start = request.getfixturevalue(kind)
    assert retrain(start).code == 0
    run("rounds", "use", 1, "--workspace", work)
    shutil.rmtree(start)
    assert [retrain().code for _ in range(2)] == [0, 0]
    assert copies_in(work) == 1
    assert not run("backup", tmp_path / "backup.zip", "--workspace", work).err
    assert len(WEIGHTS) < (tmp_path / "backup.zip").stat().st_size < 1.2 * len(WEIGHTS)
    if database:
        shutil.rmtree(work)
        assert load(Rounds(Workspace(work, database)).folder_of(3)).name == "round-3"

    restored = tmp_path / "restored"
    with backups.opened_backup(tmp_path / "backup.zip") as opened:
        backups.restore(opened, Workspace(restored))
    for number in (1, 2, 3):
        load(Rounds(Workspace(restored)).folder_of(number))
    assert run("retrain", tmp_path / "corpus", "--workspace", restored, "--database", "").code == 0
    assert copies_in(restored) == 1


@pytest.mark.slow
def test_a_round_from_a_shipped_model_is_small_and_its_export_is_whole(run, retrain, tmp_path, work):
    retrain("linear")
    shipped = files_in(find_model("linear").path)
    assert sum(map(len, files_in(work / "rounds" / "round-1").values())) < sum(map(len, shipped.values())) / 5
    run("rounds", "export", 1, "--out", tmp_path / "mine", "--workspace", work)
    assert files_in(tmp_path / "mine" / "start") == shipped
    zipfile.ZipFile(io.BytesIO(round_as_zip(Workspace(work), 1))).extractall(tmp_path / "download")
    assert files_in(tmp_path / "download" / "round-1") == files_in(tmp_path / "mine")


def test_a_round_keeps_its_version_of_a_start_and_moves_with_its_workspace(retrain, start, tmp_path, work):
    retrain(start)
    (start / "weights.onnx").write_bytes(WEIGHTS[::-1])
    retrain(start)
    moved = shutil.move(work, tmp_path / "moved")
    found = [
        ModelFolder(moved / "rounds" / name).read_bytes("start/weights.onnx")
        for name in ("round-1", "round-2")
    ]
    assert found == [WEIGHTS, WEIGHTS[::-1]]


def test_a_round_is_a_start_in_another_workspace_which_outlives_the_first(retrain, start, tmp_path, work):
    retrain(start)
    assert retrain(work / "rounds" / "round-1", tmp_path / "other").code == 0
    shutil.rmtree(work)
    load(tmp_path / "other" / "rounds" / "round-1")


def test_a_folder_copied_out_of_its_workspace_says_to_export_it(retrain, start, tmp_path, work):
    retrain(start)
    copy = shutil.copytree(work / "rounds" / "round-1", tmp_path / "copy")
    with pytest.raises(ModelError, match=r"weights\.onnx is stored in .* `tlinker rounds export`"):
        load(copy)
    # Earlier versions refuse any format above this one as the work of a newer version.
    assert json.loads((copy / "start" / MANIFEST).read_bytes())["format"] > FORMAT == 1


@pytest.mark.parametrize("kind", ["start", "foreign_start"])
@pytest.mark.parametrize("fault", ["is missing", "has been altered"])
def test_a_lost_or_altered_file_is_named_and_can_be_put_back(
    run, retrain, request, tmp_path, work, kind, fault
):
    retrain(request.getfixturevalue(kind))
    stored = work / "rounds" / STORE / DIGEST
    if fault == "is missing":
        for path in (stored, *work.rglob("weights.onnx")):
            path.unlink()
    else:
        stored.write_bytes(WEIGHTS[::-1])
    with pytest.raises(ModelError, match=f"weights.onnx {fault}. Copy .*{DIGEST}, or restore"):
        load(work / "rounds" / "round-1")
    assert fault in run("rounds", "export", 1, "--out", tmp_path / "out", "--workspace", work).err
    assert not (tmp_path / "out").exists()
    saved = run("backup", tmp_path / "backup.zip", "--workspace", work)
    assert saved.code == 0 and "lacks 1 large file" in saved.err
    stored.write_bytes(WEIGHTS)
    load(work / "rounds" / "round-1")


def test_a_new_round_from_the_same_start_mends_the_store(retrain, start, work):
    retrain(start)
    (work / "rounds" / STORE / DIGEST).write_bytes(b"junk")
    retrain(start)
    load(work / "rounds" / "round-1")


def test_another_packages_model_is_copied_where_the_disk_has_no_links(
    retrain, foreign_start, work, monkeypatch
):
    def refuse(*_):
        raise OSError(1, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    assert retrain(foreign_start).code == 0
    load(work / "rounds" / "round-1")


def test_only_the_files_of_unrecorded_rounds_are_cleared_away(retrain, start, tmp_path, work, monkeypatch):
    def stop(error):
        def raise_it(*_):
            raise error

        return raise_it

    retrain(start)
    # Its files must stay even while its folder is elsewhere.
    shutil.move(work / "rounds" / "round-1", tmp_path / "aside")
    for version, error in enumerate([SystemExit(), SystemExit(), OutputError("the disk is full")]):
        (start / "weights.onnx").write_bytes(bytes([version]) * len(WEIGHTS))
        with monkeypatch.context() as patch:
            patch.setattr(ModelFolder, "write_manifest", stop(error))
            retrain(start)
        assert copies_in(work) == (1 if isinstance(error, OutputError) else 2)
    assert [path.name for path in (work / "rounds" / STORE).iterdir()] == [DIGEST]
    assert retrain(start).code == 0


@pytest.mark.parametrize(
    "digests",
    [
        {"weights.onnx": "../../../start/weights.onnx"},
        {"weights.onnx": f"{DIGEST}\n"},
        {"weights.onnx": 7},
        {"../outside.onnx": DIGEST},
        {"..\\outside.onnx": DIGEST},
        {"C:outside.onnx": DIGEST},
        {MANIFEST: DIGEST},
        [DIGEST],
    ],
)
def test_a_reference_cannot_name_a_path(tmp_path, digests):
    folder = toy_model.save(tmp_path / "model")
    record = json.loads((folder / MANIFEST).read_bytes())
    references = {"digests": digests, "linked": True}
    (folder / MANIFEST).write_text(json.dumps(record | {"format": 2, "references": references}))
    for read in (ModelFolder(folder).manifest, lambda: ModelFolder(folder).read_bytes("weights.onnx")):
        with pytest.raises(ModelError, match="damaged or incomplete"):
            read()


def test_a_digest_in_the_database_cannot_name_a_path(work):
    workspace = Workspace(work)
    with workspace.database.writing() as connection:
        connection.execute(schema.stored_files.insert(), {"digest": "../../outside", "content": b"junk"})
    Rounds(workspace).folder_of(1)
    assert not list(work.parent.rglob("outside"))
