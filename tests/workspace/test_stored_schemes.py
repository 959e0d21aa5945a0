import json
import zipfile
from pathlib import Path

import pytest

from annotator.correction.editor import Editor
from annotator.formats.schemes import load_scheme, preset
from annotator.workflows.changing_scheme import change_scheme
from annotator.workflows.guidelines import earlier_guidelines, save_guidelines
from annotator.workspace import schema
from annotator.workspace.schemes import UnreadableSchemeError
from annotator.workspace.store import Workspace
from tests.support.documents import store, story

pytestmark = pytest.mark.slow

REFUSED = json.dumps({"name": "ours", "definition": "colour = 1", "guidelines": "Edited.", "pairs": {}})


@pytest.fixture
def ours(tmp_path):
    (tmp_path / "rules.md").write_text("# Règles", encoding="utf-8")
    (tmp_path / "pairs.tsv").write_text("story\tei1\tei2\n")
    (tmp_path / "ours.toml").write_text(
        'extends = "matres"\nguidelines = "rules.md"\n[pairs]\ntable = "pairs.tsv"\n'
    )
    return tmp_path / "ours.toml"


@pytest.fixture
def serve(run, tmp_path, monkeypatch):
    """Runs `tlinker app` up to where it would become the server, which is exit code 99."""
    monkeypatch.setenv("TLINKER_WORKSPACE", str(tmp_path / "workspace"))

    def stop(*_):
        raise SystemExit(99)

    monkeypatch.setattr("annotator.cli.app.serve", stop)
    return lambda *flags: run("app", *flags)


def test_a_workspace_remembers_its_scheme_without_the_files(serve, tmp_path, database, ours):
    store(Workspace(tmp_path / "workspace", database), story("ei1 BEFORE ei2"))
    first = serve("--scheme", ours)
    assert first.code == 99 and "1 still counts as an answer: 1 as BEFORE." in first.err
    assert "changes" not in serve("--scheme", ours).err
    ours.unlink()
    assert "The workspace's scheme is “ours”." in serve().err
    assert Workspace(tmp_path / "workspace", database).settings().scheme.guidelines == "# Règles"


def test_without_a_scheme_the_app_says_nothing_of_one(serve):
    assert "The workspace's scheme" not in serve().err


def test_a_faulty_scheme_is_refused_before_anything_is_made(serve, tmp_path, ours):
    ours.write_text('extends = "matres"\n\n[pairs]\nsentences = -1\n')
    result = serve("--scheme", ours)
    assert result.code == 2 and "ours.toml, line 4: `pairs.sentences` cannot be -1" in result.err
    assert serve("--scheme", "matress").code == 2 and not (tmp_path / "workspace").exists()


def test_a_scheme_goes_through_backups_between_the_databases(run, tmp_path, database, ours):
    first = Workspace(tmp_path / "first")
    change_scheme(first, load_scheme(ours))
    save_guidelines(first, "Edited.", "# Règles")
    told = run("backup", tmp_path / "a.zip", "--workspace", first.folder, "--database", "").out
    assert "the scheme “ours”" in told
    assert run("restore", tmp_path / "a.zip", "--workspace", tmp_path / "second").code == 0
    assert run("backup", tmp_path / "b.zip", "--workspace", tmp_path / "second").code == 0
    assert run("restore", tmp_path / "b.zip", "--workspace", tmp_path / "third", "--database", "").code == 0
    for restored in (Workspace(tmp_path / "second", database), Workspace(tmp_path / "third")):
        assert list(restored.scheme_versions()) == list(first.scheme_versions())
        assert change_scheme(restored, load_scheme(ours)).lines() == []
        scheme = restored.settings().scheme
        assert (scheme.guidelines, scheme.pairs.table) == ("Edited.", {"story": (("ei1", "ei2"),)})
        assert [earlier.text for earlier in earlier_guidelines(restored)] == ["# Règles"]


def test_a_restore_replaces_a_chosen_preset_but_never_guidelines(run, tmp_path, database):
    store(first := Workspace(tmp_path / "first"), story())
    change_scheme(first, preset("matres"))
    run("backup", tmp_path / "a.zip", "--workspace", first.folder, "--database", "")
    change_scheme(second := Workspace(tmp_path / "second", database), preset("dense"))
    assert run("restore", tmp_path / "a.zip", "--workspace", second.folder).code == 0
    assert second.settings().scheme.name == "matres"
    save_guidelines(third := Workspace(tmp_path / "third"), "Hours of work.", "")
    refused = run("restore", tmp_path / "a.zip", "--workspace", third.folder, "--database", "")
    assert "there is already work here" in refused.err


@pytest.mark.parametrize("restored", [False, True])
def test_a_released_workspace_has_the_default_scheme_and_can_take_another(run, tmp_path, restored, database):
    with zipfile.ZipFile(Path(__file__).parent / "released" / "0005.zip") as archive:
        archive.extractall(tmp_path)
    if restored:
        assert run("restore", tmp_path / "backup.zip", "--workspace", tmp_path / "new").code == 0
    workspace = Workspace(tmp_path / "new", database) if restored else Workspace(tmp_path / "workspace")
    assert workspace.settings().base == preset("timeml")

    def state():
        return [
            (row.progress.links, row.progress.conflicts, row.progress.finished)
            for row in workspace.listings()
        ]

    before = state()
    assert change_scheme(workspace, preset("dense")).effects.documents >= 9
    change_scheme(workspace, preset("timeml"))
    assert state() == before


@pytest.mark.parametrize(
    ("record", "cause"),
    [("{", "damaged"), ("[]", "damaged"), ('{"name": 1}', "damaged"), (REFUSED, "no setting `colour`")],
)
def test_an_unreadable_scheme_is_named_and_setting_one_mends_it(
    serve, run, tmp_path, database, record, cause
):
    workspace = Workspace(tmp_path / "workspace", database)
    number = store(workspace, story("ei1 BEFORE ei2"))
    save_guidelines(workspace, "Edited.", "")
    with workspace.database.writing() as connection:
        connection.execute(schema.schemes.insert().values(number=2, digest="x", record=record, made_at=0))
    with pytest.raises(UnreadableSchemeError, match=cause):
        Editor(workspace).review(number)
    for result in (serve(), run("export", "--out", tmp_path / "out")):
        assert result.code == 2 and "tlinker app --scheme" in result.err
    assert run("backup", tmp_path / "safe.zip").code == 0
    mended = serve("--scheme", "timeml")
    assert mended.code == 99 and "could not be read, and “timeml” takes its place" in mended.err
    assert workspace.settings().scheme.guidelines == "Edited."
