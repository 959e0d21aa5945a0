import subprocess
import sys
from xml.etree import ElementTree

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.support.documents import story


@pytest.fixture
def folders(tmp_path):
    for side, label in (("a", "BEFORE"), ("b", "INCLUDES")):
        (tmp_path / side).mkdir()
        (tmp_path / side / "one.tml").write_text(story("ei1 BEFORE ei2", "ei3 AFTER ei4"), "utf-8")
        (tmp_path / side / "two.tml").write_text(story(f"ei1 {label} ei2", "ei3 AFTER ei4"), "utf-8")
    return tmp_path / "a", tmp_path / "b"


def test_two_folders_give_kappa_and_the_most_disputed_first(run, folders):
    result = run("agreement", *folders, "--json")
    report = result.json()
    assert (result.code, report["documents"], report["labels"]["pairs"]) == (0, 2, 4)
    assert (report["labels"]["observed"], report["labels"]["kappa"]) == (0.75, pytest.approx(0.6))
    assert [each["name"] for each in report["by_document"]] == ["two.tml", "one.tml"]
    printed = run("agreement", *folders).out
    assert "0.600" in printed
    assert "only 2 documents" in printed
    assert "On 2 pairs, both people have the link from one and the same file" in printed


def test_a_file_that_one_side_has_is_named_and_not_counted(run, folders):
    spare = [folder / f"only-{folder.name}.tml" for folder in folders]
    for path in spare:
        path.write_text(story("ei1 BEFORE ei2"), "utf-8")
    result = run("agreement", *folders, "--json")
    assert (result.code, result.json()["documents"]) == (0, 2)
    assert result.json()["unpaired"] == [*map(str, spare)]
    assert all(str(path) in result.err for path in spare)


@pytest.mark.parametrize("side", [0, 1])
def test_a_broken_file_is_reported_and_the_rest_compared(run, folders, side):
    (folders[side] / "one.tml").write_text("<TimeML><TEXT>", "utf-8")
    result = run("agreement", *folders, "--json")
    assert (result.code, result.json()["documents"]) == (2, 1)
    assert "one.tml, line 1" in result.err


def test_nothing_to_compare_is_an_error(run, folders, tmp_path):
    assert run("agreement", folders[0]).code == 2
    assert "nowhere" in run("agreement", folders[0], tmp_path / "nowhere").err
    for path in list(folders[1].iterdir()):
        path.rename(path.with_stem(f"other-{path.stem}"))
    result = run("agreement", *folders, "--json")
    assert (result.code, result.json()["labels"]["kappa"]) == (2, None)
    assert "no file name in common" in result.err


def test_a_workspace_in_the_environment_leaves_folders_as_folders(run, folders, tmp_path, monkeypatch):
    monkeypatch.setenv("TLINKER_WORKSPACE", str(tmp_path / "workspace"))
    assert run("agreement", *folders, "--json").json()["documents"] == 2
    assert not (tmp_path / "workspace").exists()


@pytest.mark.slow
def test_comparing_people_loads_no_model_library(folders, tmp_path):
    script = (
        "import sys; from annotator.cli.main import cli\n"
        "cli(['agreement', *sys.argv[1:]], standalone_mode=False)\n"
        "import annotator.team.agreement\n"
        "assert not {'spacy', 'sklearn'} & sys.modules.keys()"
    )
    result = subprocess.run([sys.executable, "-c", script, *folders], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def forward_labels(path):
    """NarrativeTime has each pair in both directions, and the same ids for both people."""
    root = ElementTree.parse(path).getroot()
    place = {each.get("eid") or each.get("tid"): at for at, each in enumerate(root.iter())}
    place |= {each.get("eiid"): place[each.get("eventID")] for each in root.iter("MAKEINSTANCE")}
    for link in root.iter("TLINK"):
        source = link.get("eventInstanceID") or link.get("timeID")
        target = link.get("relatedToEventInstance") or link.get("relatedToTime")
        if (place[source], source) < (place[target], target):
            yield (path.name, source, target), link.get("relType")


def test_narrativetime_matches_an_independent_count(run, data):
    sides = [data / "timeml" / "narrativetime" / name for name in ("a1", "a2")]
    first, second = (dict(item for path in side.iterdir() for item in forward_labels(path)) for side in sides)
    report = run("agreement", *sides, "--json").json()
    assert (report["documents"], report["labels"]["pairs"]) == (17, len(first))
    expected = cohen_kappa_score([*first.values()], [second[pair] for pair in first])
    assert report["labels"]["kappa"] == pytest.approx(expected)
