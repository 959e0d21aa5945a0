"""`tlinker search`, `stats` and `release`."""

import json
import re
import zipfile
from collections import Counter

from tests.support.corpus import strike


def test_search_finds_the_same_in_files_and_in_a_workspace_and_a_bad_file_stops_no_other(run, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "strike.tml").write_text(strike(), encoding="utf-8")
    (tmp_path / "in" / "bad.tml").write_text("<TimeML><TEXT>")
    run("import", tmp_path / "in", "--workspace", tmp_path / "work")
    query = "--relation", "before", "--word", "talks", "--json"
    files, stored = (
        run("search", tmp_path / "in", *query),
        run("search", "--workspace", tmp_path / "work", *query),
    )
    assert (files.code, stored.code) == (2, 0) and "bad.tml" in json.loads(files.out)["errors"][0]
    for result in (files, stored):
        (hit,) = json.loads(result.out)["hits"]
        assert [hit[key] for key in ("document", "source", "relation", "target", "turned", "signal")] == [
            "strike",
            "ei3",
            "BEFORE",
            "ei2",
            True,
            "after",
        ]
    printed = run("search", tmp_path / "in" / "strike.tml", "--spans", "--lemma", "leave").out
    assert "crews [left] after" in printed and printed.endswith("1 span in 1 document.\n")


def test_a_query_that_cannot_be_meant_is_refused(run, tmp_path):
    (path := tmp_path / "strike.tml").write_text(strike(), encoding="utf-8")
    refusals = {
        ("--relation", "BEFOR"): "the scheme's relations are",
        ("--attribute", "class"): "class=REPORTING",
        ("--spans", "--signal", "after"): "--spans",
        ("--annotator", "Ana"): "--annotator",
    }
    for flags, message in refusals.items():
        result = run("search", path, *flags)
        assert result.code == 2 and message in result.err


def test_stats_count_timebank_as_its_files_are_written(run, data):
    folder = data / "timeml" / "timebank-1.1"
    text = "".join(path.read_text(encoding="latin-1") for path in folder.glob("*.xml"))
    counted = json.loads(run("stats", folder, "--json").out)
    assert counted["relations"] == Counter(re.findall(r'<TLINK[^>]*relType="(\w+)"', text))
    assert [counted[key] for key in ("documents", "events", "times")] == [
        186,
        text.count("<EVENT "),
        text.count("<TIMEX3 "),
    ]
    assert sum(counted["distances"].values()) == counted["links"]


def test_stats_write_tables_and_plots_and_a_release_overwrites_nothing(run, tmp_path):
    (tmp_path / "strike.tml").write_text(strike(), encoding="utf-8")
    workspace = "--workspace", tmp_path / "work"
    run("import", tmp_path / "strike.tml", *workspace)
    assert "Links by distance" in run("stats", *workspace, "--out", tmp_path / "tables").out
    assert "BEFORE,2,50.0" in (tmp_path / "tables" / "relations.csv").read_text(encoding="utf-8")
    assert (tmp_path / "tables" / "relations.png").read_bytes().startswith(b"\x89PNG")
    results = [run("release", *workspace, "--out", tmp_path / "r.zip", "--to", "brat") for _ in range(2)]
    assert [result.code for result in results] == [0, 2] and "Not finished: strike.tml" in results[0].err
    with zipfile.ZipFile(tmp_path / "r.zip") as archive:
        assert {"DATA-STATEMENT.md", "brat/strike.ann", "statistics.json"} <= set(archive.namelist())
