"""`tlinker timeline`. The story is model-written."""

import json

from tests.support.documents import dated

STORY = "The crews walked out on Monday. The company offered more pay on Tuesday."


def events(path):
    return {event["event"]: event for event in json.loads(path.read_bytes())["events"]}


def test_plain_text_becomes_a_chronology_whose_places_are_marked_as_proposed(run, tmp_path):
    (tmp_path / "story.txt").write_text(STORY)
    result = run(
        "timeline", tmp_path / "story.txt", "--date", "2024-03-13", "--out", tmp_path, "--to", "json"
    )
    found = events(tmp_path / "story.json")
    assert result.code == 0 and "2 events, 2 placed by proposals" in result.out
    assert found["crews walked out"]["heading"] == "Monday 11 March 2024"
    assert found["company offered more pay"]["proposed"]


def test_a_files_own_links_can_be_shown_alone_and_a_bad_file_stops_no_other(run, tmp_path):
    (tmp_path / "a.tml").write_text(dated(["1998"], "ei1 IS_INCLUDED t1"))
    (tmp_path / "a.xml").write_text(dated(["1999"], "ei1 IS_INCLUDED t1"))
    (tmp_path / "bad.tml").write_text("<TimeML><TEXT>")
    result = run("timeline", tmp_path, "--out", tmp_path / "out", "--no-propose")
    pages = [page.read_text() for page in sorted((tmp_path / "out").rglob("a.html"))]
    assert result.code == 2 and "bad.tml" in result.err
    assert "<h2>1998</h2>" in pages[0] and "<h2>1999</h2>" in pages[1]
    assert "Not placed" in pages[0] and 'class="proposed"' not in pages[0]


def test_an_input_is_never_overwritten(run, tmp_path):
    (table := tmp_path / "stories.csv").write_text(f"id,text\nstories,{STORY}\n")
    result = run("timeline", table, "--out", tmp_path, "--to", "csv")
    assert STORY in table.read_text() and "is an input" in result.err
