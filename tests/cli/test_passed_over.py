"""Every command that walks files says what became of each."""

import pytest

from tests.formats.test_sources import lay_out, zipped
from tests.support.batches import IMPORTED, MIXED, PASSED_OVER, REFUSED
from tests.support.documents import story


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TLINKER_WORKSPACE", str(tmp_path / "workspace"))


@pytest.mark.slow
@pytest.mark.parametrize("command", [["import"], ["annotate", "--out", "out"]], ids=lambda words: words[0])
def test_each_file_of_a_mixed_zip_is_used_refused_or_passed_over(run, tmp_path, command):
    (tmp_path / "all.zip").write_bytes(zipped(MIXED))
    result = run(*command, "all.zip")
    for name, (_, reason) in (REFUSED | PASSED_OVER).items():
        (line,) = (line for line in result.err.splitlines() if line.startswith(f"all.zip/{name}"))
        assert (reason in line, "passed over" in line) == (True, name in PASSED_OVER), line
    assert [
        name for name in ("gold", "pension-changes", "flood", "thaw") if f"{name}.tml" not in result.out
    ] == []
    assert f"{len(IMPORTED)} documents" in result.out
    assert "“spans” was left out" in result.out + result.err
    assert result.code == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "import in",
        "check in",
        "repair in --out out",
        "annotate in --given-pairs --out out",
        "score in in",
        "agreement in in",
    ],
)
def test_a_file_that_is_passed_over_is_named_and_is_no_failure(run, tmp_path, command):
    lay_out(tmp_path / "in", {"a.tml": story("ei1 BEFORE ei2").encode(), "guide.pdf": b"%PDF-1.7"})
    result = run(*command.split())
    assert (result.code, "guide.pdf: passed over, as it is" in result.err) == (0, True)


def test_a_folder_of_which_everything_is_passed_over_is_a_failure(run, tmp_path):
    lay_out(tmp_path / "in", {"story.docx": b"PK\x03\x04"})
    result = run("import", "in")
    assert (result.code, "story.docx: passed over" in result.err, "holds no TimeML" in result.err) == (
        2,
        True,
        True,
    )
    assert "0 already there, 1 unusable, 1 passed over." in result.out
