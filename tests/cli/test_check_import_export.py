import json
import os
import socket
import subprocess
import sys

import pytest

from annotator.cli.main import main
from tests.support.documents import story, tlink

CORPORA = ("timebank-1.1", "aquaint-1.0", "tbaq-cleaned")


@pytest.fixture
def tlinker(monkeypatch, capsys, tmp_path):
    """Runs a command in a folder of three files, and returns its exit code, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TLINKER_WORKSPACE", str(tmp_path / "workspace"))
    (tmp_path / "good.tml").write_bytes(story("ei1 BEFORE ei2", "ei3 BEFORE ei3").encode())
    (tmp_path / "cycle.tml").write_bytes(
        story("ei1 BEFORE ei2", "e2 BEFORE e1").replace('lid="l2"', "").encode()
    )
    (tmp_path / "cut.tml").write_bytes(story().encode()[:200])

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["tlinker", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def test_the_real_corpora_survive_import_and_export_byte_for_byte(tlinker, data, tmp_path):
    originals = {}
    for corpus in CORPORA:
        folder = data / "timeml" / corpus
        assert tlinker("import", folder, "--workspace", f"{corpus}-work")[0] == 0
        assert tlinker("export", "--workspace", f"{corpus}-work", "--out", f"out/{corpus}")[0] == 0
        originals |= {corpus / name: content for name, content in files(folder).items()}
    exports = files(tmp_path / "out")
    assert len(exports) == len(originals) == 515
    assert [name for name in originals if exports[name] != originals[name]] == []


def test_check_finds_57_inconsistent_documents_in_otc(tlinker, data):
    code, out, _ = tlinker("check", *(data / "timeml" / corpus for corpus in CORPORA[:2]), "--json")
    verdicts = [document["consistent"] for document in json.loads(out)["documents"]]
    assert (code, len(verdicts), verdicts.count(False)) == (1, 259, 57)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [("good.tml", 0), ("good.tml cycle.tml", 1), ("cut.tml cycle.tml", 2), ("gone.tml", 2)],
)
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_check_exits_with_the_worst_that_it_found(tlinker, paths, flags, expected):
    assert tlinker("check", *paths.split(), *flags)[0] == expected


def test_check_json_keeps_the_files_ids_and_lists_what_it_could_not_read(tlinker):
    report = json.loads(tlinker("check", "cut.tml", "good.tml", "cycle.tml", "--json")[1])
    good, cycle = report["documents"]
    assert (good["path"], good["consistent"], good["conflicts"]) == ("good.tml", True, [])
    assert ["itself" in warning for warning in good["warnings"]] == [True]
    (conflict,) = cycle["conflicts"]
    assert [[link[key] for key in ("id", "source", "relation", "target")] for link in conflict["links"]] == [
        ["l1", "ei1", "BEFORE", "ei2"],
        [None, "e2", "BEFORE", "e1"],
    ]
    (error,) = report["errors"]
    assert error["path"] == "cut.tml"
    assert error["message"].startswith("cut.tml, line 5: ")


def test_check_puts_a_conflict_in_words(tlinker):
    assert "line 16, l1: “opened” (ei1) is before “flooded” (ei2)" in tlinker("check", "cycle.tml")[1]


def test_import_keeps_the_good_files_and_export_warns_of_conflicts(tlinker, tmp_path):
    code, _, messages = tlinker("import", ".")
    assert (code, messages.startswith("cut.tml, line")) == (2, True)
    code, _, messages = tlinker("export", "--out", "out", "--csv")
    assert (code, messages) == (0, "cycle.tml: it still has 1 conflict.\n")
    assert sorted(map(str, files(tmp_path / "out"))) == ["cycle.tml", "good.tml", "links.csv"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("export --out .", "not overwritten"),
        ("export --out cut.tml", "cannot be written"),
        ("import good.tml --workspace cut.tml", "cannot be made"),
    ],
)
def test_an_unusable_destination_is_a_message(tlinker, command, message):
    tlinker("import", "good.tml")
    code, _, messages = tlinker(*command.split())
    assert code == 2
    assert message in messages


def test_exporting_an_empty_workspace_says_which_it_was(tlinker):
    assert "mistyped has no documents" in tlinker("export", "--workspace", "mistyped", "--out", "out")[2]


def test_app_names_a_port_in_use(tlinker):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, messages = tlinker("app", "--port", taken.getsockname()[1])
    assert code == 2
    assert "is in use" in messages


def test_app_imports_its_paths_and_serves_on_loopback(tlinker, monkeypatch):
    commands = []
    monkeypatch.setattr("annotator.cli.app._is_free", lambda *_: True)
    monkeypatch.setattr("annotator.cli.app.serve", commands.append)
    assert "added as good.tml" in tlinker("app", "good.tml", "--port", 8765)[1]
    assert {"--server.port=8765", "--server.address=127.0.0.1"} <= set(commands[0])


@pytest.mark.slow
@pytest.mark.parametrize("words", [["--help"], ["check", "story.tml"]], ids=" ".join)
def test_quick_commands_load_no_heavy_library(tmp_path, words):
    (tmp_path / "story.tml").write_bytes(story().encode())
    command = [sys.executable, "-X", "importtime", "-m", "annotator", *words]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"spacy", "sklearn", "streamlit"}


def test_a_pipe_is_imported_whole_under_a_progress_bar(run, monkeypatch, tmp_path):
    reading, writing = os.pipe()
    os.write(writing, story("ei1 BEFORE ei2").encode())
    os.close(writing)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    result = run("import", f"/dev/fd/{reading}", "--workspace", tmp_path)
    os.close(reading)
    assert result.code == 0 and "1 document added" in result.out


def test_export_says_what_the_files_hold_and_offers_reviewed_links_only(tlinker, tmp_path):
    proposed = tlink("ei2 BEFORE ei3", 9, ' origin="tlinker:proposed model=linear confidence=0.60"')
    (tmp_path / "draft.tml").write_text(story("ei1 BEFORE ei2", tail=proposed))
    tlinker("import", "draft.tml")
    _, output, messages = tlinker("export", "--out", "all")
    assert "It holds 2 TLINKs: 1 as imported, 1 proposed and not reviewed." in output
    assert "--reviewed-only leaves them out" in messages
    _, output, _ = tlinker("export", "--out", "reviewed", "--reviewed-only")
    assert "It holds 1 TLINK: 1 as imported." in output
    assert (tmp_path / "reviewed" / "draft.tml").read_text() == story("ei1 BEFORE ei2")
