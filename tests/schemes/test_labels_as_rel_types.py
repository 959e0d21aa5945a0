"""TimeML whose relTypes are a scheme's labels, as a person or another tool writes it."""

from pathlib import Path

import pytest

import annotator
from tests.support.documents import story

MATRES_CYCLE = ("ei1 BEFORE ei2", "ei2 EQUAL ei3", "ei3 BEFORE ei1", "ei3 VAGUE ei4")
THYME_CYCLE = ("ei1 CONTAINS ei2", "ei2 contains ei3", "ei3 BEFORE ei1")
SOUND = ("ei1 BEFORE ei2", "ei2 EQUAL ei3")


@pytest.fixture(autouse=True)
def _in_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def write(name, *claims):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(story(*claims).encode())
    return name


def labels_in(table):
    return [line.split("\t", 3)[3] for line in Path(table).read_text().splitlines()]


@pytest.mark.parametrize(("scheme", "claims"), [("matres", MATRES_CYCLE), ("thyme", THYME_CYCLE)])
def test_check_and_repair_reason_with_the_labels(run, scheme, claims):
    result = run("check", write("a.tml", *claims), "--scheme", scheme, "--json")
    (report,) = result.json()["documents"]
    assert (result.code, report["warnings"]) == (1, [])
    assert {link["id"] for link in report["conflicts"][0]["links"]} == {"l1", "l2", "l3"}
    assert len(annotator.check(annotator.read("a.tml"), scheme=scheme)) == 1
    repaired = run("repair", "a.tml", "--scheme", scheme, "--model", "none", "--out", "out", "--json")
    assert repaired.json()["links_touched"] == 1
    assert run("check", "out", "--scheme", scheme).code == 0


def test_a_namesake_of_a_timeml_relation_has_the_schemes_meaning_only_in_such_a_file(run):
    meeting = write("a.tml", "ei1 BEFORE ei2", "ei2 BEGINS-ON ei1")
    assert run("check", meeting, "--scheme", "thyme").code == 0
    in_timeml = write("b.tml", "ei1 BEFORE ei2", "ei1 IBEFORE ei2")
    assert run("check", in_timeml, "--scheme", "thyme").code == 1


def test_a_label_that_means_something_else_in_timeml_is_the_schemes(run):
    Path("own.toml").write_text('labels = ["BEFORE", "AFTER", "DURING"]\n[relations.DURING]\nmeans = ["d"]\n')
    write("a.tml", "ei1 DURING ei2", "ei2 DURING ei1")
    assert (run("check", "a.tml").code, run("check", "a.tml", "--scheme", "own.toml").code) == (0, 1)


def test_other_defects_are_still_reported(run):
    write("a.tml", *SOUND, "ei1 EQUAL ei9", "ei4 SOON ei5")
    warnings = " ".join(
        run("check", "a.tml", "--scheme", "matres", "--json").json()["documents"][0]["warnings"]
    )
    assert "l3 points at ei9" in warnings
    assert "l4 has the unknown relType SOON" in warnings
    assert "l2" not in warnings
    assert run("import", "a.tml", "--scheme", "matres", "--workspace", "work").code == 0


def test_score_and_agreement_count_the_labels(run):
    write("gold/a.tml", *SOUND)
    write("system/a.tml", "ei2 EQUAL ei3", "ei1 AFTER ei2")
    scores = run("score", "gold", "system", "--scheme", "matres", "--json").json()
    assert (scores["pairs"]["gold"], scores["f1"], scores["labels"]["EQUAL"]["f1"]) == (2, 0.5, 1)
    compared = run("agreement", "gold", "system", "--scheme", "matres", "--json").json()
    assert compared["labels"]["answered_by_both"]["pairs"] == 2


@pytest.mark.parametrize("command", ["score", "agreement"])
def test_links_that_are_left_out_for_their_relation_are_named(run, command):
    write("gold/a.tml", *SOUND)
    write("system/a.tml", "ei1 BEFORE ei2")
    result = run(command, "gold", "system", "--json")
    assert result.code == 0
    assert result.json()
    assert (
        "gold: left out, for a relType that the scheme timeml lacks (EQUAL): 1 link, in a.tml." in result.err
    )
    assert "left out" not in run(command, "gold", "system", "--scheme", "matres").err


@pytest.mark.parametrize("flags", [(), ("--tag",)])
def test_annotate_keeps_the_tlinks_and_builds_on_them(run, flags):
    write("a.tml", *SOUND)
    assert run("annotate", "a.tml", "--scheme", "matres", "--out", "out", *flags).code == 0
    written = Path("out/a.tml").read_text()
    assert 'lid="l1" relType="BEFORE"' in written
    assert 'lid="l2" relType="EQUAL"' in written
    assert '"source": "ei2", "relation": "EQUAL' not in written
    run("annotate", "a.tml", "--scheme", "matres", "--to", "table", "--out", "table", *flags)
    assert labels_in("table/pairs.tsv")[:2] == ["1\t2\tBEFORE", "2\t3\tEQUAL"]


@pytest.mark.parametrize("importing", [("import",), ("team", "import", "Ana")])
def test_imported_labels_are_answers_that_keep_their_meaning(run, importing):
    write("a.tml", *SOUND)
    write("other/b.tml")
    run("import", "other", "--scheme", "matres", "--workspace", "work")
    assert run(*importing, "a.tml", "--workspace", "work").code == 0
    assert "1 already there" in run(*importing, "a.tml", "--workspace", "work").out
    run("export", "--to", "table", "--out", "out", "--workspace", "work")
    assert labels_in("out/pairs.tsv") == ["1\t2\tBEFORE", "2\t3\tEQUAL"]
    # An order of starts is none of Dense's labels, though TimeML's BEFORE would be.
    run("export", "--scheme", "dense", "--to", "table", "--out", "dense", "--workspace", "work")
    assert labels_in("dense/pairs.tsv") == []
