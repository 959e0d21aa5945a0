"""The machine fails under the real command. It says what to do, and running it again finishes the job."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from annotator.errors import ModelError
from annotator.nlp import encoder, install
from annotator.workspace.store import Workspace
from tests.support.documents import story

pytestmark = pytest.mark.slow

resource = pytest.importorskip("resource", reason="only Unix can cap a process")
COMMAND = [sys.executable, "-u", "-m", "annotator"]
STORIES = 400


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TLINKER_WORKSPACE", str(tmp_path / "workspace"))
    (tmp_path / "corpus").mkdir()
    for number in range(STORIES):
        content = story("ei1 BEFORE ei2", tail=f"<!-- {number} {'x' * 5000} -->")
        (tmp_path / "corpus" / f"{number}.tml").write_text(content, encoding="utf-8")
    return tmp_path / "corpus"


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.tml")}


def stored(folder):
    return {listing.name for listing in Workspace(folder).listings()}


def reported(output):
    return {line.rpartition(" ")[2] for line in output.splitlines() if "added as" in line}


def stopped_midway(stop, *words):
    """The pipe is too small for all its output, so it cannot finish first."""
    with subprocess.Popen(
        [*COMMAND, *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        pipesize=4096,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        first = process.stdout.readline()
        process.send_signal(stop)
        return first + process.stdout.read(), process.stderr.read()


def test_a_disk_that_fills_during_an_import_keeps_all_that_was_reported(corpus, tmp_path, run):
    result = subprocess.run(
        [*COMMAND, "import", corpus],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2 and "Free some space" in result.stderr and "Traceback" not in result.stderr
    assert stored(tmp_path / "workspace") == reported(result.stdout) != set()
    assert run("import", corpus).code == 0 and len(stored(tmp_path / "workspace")) == STORIES


@pytest.mark.parametrize(("stop", "words"), [(signal.SIGKILL, ""), (signal.SIGINT, "Stopped.")])
def test_an_import_that_is_stopped_goes_on_where_it_was(corpus, tmp_path, run, stop, words):
    output, errors = stopped_midway(stop, "import", corpus)
    assert errors.startswith(words) and "Traceback" not in errors
    assert set() < reported(output) <= stored(tmp_path / "workspace")
    assert run("import", corpus).code == run("export", "--out", "out").code == 0
    assert files_in(tmp_path / "out") == files_in(corpus)


def test_a_killed_export_leaves_each_file_old_or_new(corpus, tmp_path, run):
    run("import", corpus)
    out = tmp_path / "out"
    out.mkdir()
    for name in files_in(corpus):
        (out / name).write_text("old")
    with subprocess.Popen([*COMMAND, "export", "--out", out]) as process:
        while (out / "0.tml").read_bytes() == b"old" and process.poll() is None:
            pass
        process.kill()
    written = files_in(out)
    assert all(written[name] in (b"old", new) for name, new in files_in(corpus).items())
    assert run("export", "--out", out).code == 0 and files_in(out) == files_in(corpus)


def test_a_read_only_folder_is_named_with_its_remedy(corpus, tmp_path, run):
    as_a_user = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    if as_a_user and not (shutil.which("setpriv") and subprocess.run([*as_a_user, "true"]).returncode == 0):
        pytest.skip("permissions do not bind this user")
    run("import", corpus / "0.tml")
    Workspace(tmp_path / "locked").close()
    for path in (tmp_path / "locked" / "workspace.sqlite", tmp_path / "locked"):
        path.chmod(0o555)
    for words in (("export", "--out", "locked"), ("import", corpus, "--workspace", "locked")):
        result = subprocess.run([*as_a_user, *COMMAND, *words], capture_output=True, text=True)
        assert result.returncode == 2 and "locked" in result.stderr and " writable, or " in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has /dev/full")
def test_output_that_cannot_be_written_is_a_failure(corpus):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "annotator", "check", corpus / "0.tml", "--json"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (
        result.returncode == 2 and len(result.stderr.splitlines()) == 1 and "No space left" in result.stderr
    )


@pytest.mark.parametrize("command", [["app"], ["study", "serve"]])
def test_a_port_in_use_is_named(corpus, run, command):
    run("study", "create")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run(*command, "--port", port)
    assert result.code == 2 and str(port) in result.err and "--port" in result.err


def refuse(*_, **__):
    raise ConnectionError("Temporary failure in name resolution")


def test_with_no_network_the_pipeline_says_how_else_to_get_it_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "_download", refuse)
    with pytest.raises(ModelError, match=r"name resolution.*spacy download.*work without it"):
        install._fetch(tmp_path / "pipeline")
    assert not any(tmp_path.iterdir())


def test_with_no_network_the_encoder_fails_at_the_first_try(tmp_path, monkeypatch):
    pytest.importorskip("transformers")
    monkeypatch.setattr(encoder, "is_downloaded", lambda: False)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", refuse)
    with pytest.raises(ModelError, match=r"name resolution.*TLINKER_ENCODER"):
        encoder.Encoder(encoder.NAME, tmp_path).embed(["fell"])
