import re
import shutil

import pytest

import annotator
from annotator.resources import SAMPLE_CORPUS
from annotator.scoring.alignment import align

STORY = SAMPLE_CORPUS / "timebank" / "dairy-takeover.tml"
PERFECT = {"precision": 1.0, "recall": 1.0, "f1": 1.0}


@pytest.fixture
def folders(tmp_path):
    for side in ("gold", "system"):
        (tmp_path / side).mkdir()
    shutil.copy(STORY, tmp_path / "gold")
    return tmp_path / "gold", tmp_path / "system"


def test_other_ids_white_space_and_header_do_not_change_the_score(run, folders):
    renumbered = re.sub(
        r'"(ei|e|t)(\d+)"', lambda found: f'"{found[1]}{int(found[2]) + 1}"', STORY.read_text()
    )
    reworded = renumbered.replace("<TITLE>", "<TITLE>Another headline: ").replace(" the ", "\n the ")
    (folders[1] / "dairy-takeover.xml").write_text(reworded)
    result = run("score", *folders, "--json").json()
    assert [result[key] for key in ("awareness", "strict", "relaxed")] == [PERFECT] * 3
    assert result["documents"][0]["awareness"] == PERFECT
    assert result["times"]["strict"] == result["events"]["strict"] == PERFECT
    assert re.search(r"\nTimes .*\n(.*\n){3}  value +100.0", run("score", *folders).out)


def test_errors_show_under_their_relation(run, folders):
    (folders[1] / STORY.name).write_text(
        re.sub(r'<TLINK[^>]*"(IS_INCLUDED|INCLUDES)"[^>]*>', "", STORY.read_text())
    )
    result = run("score", *folders, "--json").json()
    assert result["awareness"]["precision"] == 1 > result["awareness"]["recall"]
    assert result["relations"]["INCLUDES / IS_INCLUDED"]["recall"] == 0
    assert "Temporal awareness" in run("score", *folders).out


def test_a_missing_file_costs_recall_and_a_stray_one_is_an_error(run, folders):
    shutil.copy(STORY, folders[1] / "other.tml")
    result = run("score", *folders, "--json")
    assert (result.code, result.json()["awareness"]["recall"]) == (2, 0)
    assert "other.tml" in result.err and "count as missed" in result.err


def test_two_editions_of_a_real_story_are_aligned(data):
    old, new = (
        annotator.read(next((data / "timeml").glob(name)))
        for name in ("timebank-1.1/wsj_0006*", "tbaq-cleaned/TimeBank/wsj_0006*")
    )
    matched = align(old, new)
    assert len(matched) == len(new.mentions)
    assert all(new.mentions[own].text == old.mentions[theirs].text for own, theirs in matched.items())
    assert matched["t0"] == "t9"
