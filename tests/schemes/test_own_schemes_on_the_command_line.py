"""A project's own scheme, from `annotate` and `export` to `import`, `check` and `score` of what they wrote."""

import csv
from pathlib import Path

import pytest

from annotator.correction.drafts import load_draft
from annotator.errors import InputError
from annotator.formats.schemes import load_scheme
from annotator.timeml.links import Origin
from annotator.workspace.store import Workspace
from tests.support.documents import story

LETTERS = """labels = ["B", "A"]
[pairs]
kinds = ["event-event"]
[relations.B]
means = ["b"]
[relations.A]
means = ["bi"]
"""
TABLE = """document,source,target,relation,origin,model,confidence
a,e1,e2,BEFORE,person,,
a,e2,e3,BEFORE,proposed,mine,0.75
a,e3,e1,BEFORE,inferred,,
"""


@pytest.fixture(autouse=True)
def _files(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("a.tml").write_bytes(story().encode())
    Path("letters.toml").write_text(LETTERS)


def links_in(folder):
    workspace = Workspace(Path(folder))
    try:
        return list(load_draft(workspace, 1).links.values())
    finally:
        workspace.close()


def test_labels_that_look_like_the_codes_of_dense_are_the_schemes(run):
    Path("pairs.csv").write_text("document,source,target,relation\na,e1,e2,B\na,e1,e2,A\n")
    result = run("check", "a.tml", "pairs.csv", "--scheme", "letters.toml", "--json")
    assert result.code == 1
    assert [link["relation"] for link in result.json()["documents"][0]["conflicts"][0]["links"]] == ["B", "A"]
    Path("dense.txt").write_text("a\te1\te2\tb\na\te2\te3\tii\n")
    assert (
        "laid out like TimeBank-Dense" in run("check", "a.tml", "dense.txt", "--scheme", "letters.toml").err
    )


def test_a_listed_pair_has_a_row_even_if_no_label_fits(run):
    Path("a.tml").write_bytes(story("ei1 INCLUDES ei2").encode())
    run("annotate", "a.tml", "--scheme", "letters.toml", "--to", "table", "--out", "out")
    with Path("out/pairs.csv").open(encoding="utf-8-sig") as table:
        rows = [(row["source"], row["target"], row["relation"]) for row in csv.DictReader(table)]
    assert (len(rows), rows[0]) == (4, ("ei1", "ei2", "CANNOT_TELL"))
    assert run("check", "a.tml", "out/pairs.csv", "--scheme", "letters.toml").code == 0


def test_a_tables_proposals_are_checked_but_not_imported_as_asserted(run):
    Path("pairs.csv").write_text(TABLE)
    assert run("check", "a.tml", "pairs.csv", "--scheme", "tempeval").code == 1
    for _ in range(2):
        assert run("import", "a.tml", "pairs.csv", "--scheme", "tempeval", "--workspace", "work").code == 0
        assert [(link.origin, link.model, link.confidence) for link in links_in("work")] == [
            (Origin.FILE, None, None),
            (Origin.PROPOSED, "mine", 0.75),
            (Origin.INFERRED, None, None),
        ]
    assert run("export", "--to", "table", "--out", "out", "--workspace", "work").code == 0
    assert ",proposed,mine,0.75" in Path("out/pairs.csv").read_text(encoding="utf-8")


def test_the_list_of_links_in_an_export_does_not_replace_the_documents_links(run):
    Path("a.tml").write_bytes(story("ei1 INCLUDES ei2", "ei2 BEFORE ei3").encode())
    run("import", "a.tml", "--scheme", "matres", "--workspace", "work")
    run("export", "--csv", "--out", "out", "--workspace", "work")
    result = run("import", "out", "--scheme", "matres", "--workspace", "again")
    assert result.code == 0
    assert [link.relation for link in links_in("again")] == ["INCLUDES", "BEFORE"]


def test_score_reads_a_folder_that_holds_only_a_table(run):
    Path("a.tml").write_bytes(story("ei1 BEFORE ei2").encode())
    run("import", "a.tml", "--workspace", "work")
    run("export", "--to", "table", "--out", "out", "--workspace", "work")
    result = run("score", "a.tml", "out", "--json")
    assert (result.code, result.json()["awareness"]["f1"]) == (0, 1)


def test_score_and_train_say_when_they_meet_a_schemes_own_labels(run):
    run("annotate", "a.tml", "--scheme", "matres", "--out", "out")
    assert "name it with --scheme" in run("score", "out", "out").err
    assert "--scheme" not in run("score", "out", "out", "--scheme", "matres").err
    assert "own labels are not learned here, in a.tml" in run("train", "out", "--out", "model").err


def test_annotate_names_the_stories_of_the_table_that_no_input_has(run):
    Path("own.toml").write_text('extends = "matres"\n[pairs]\ntable = "pairs.csv"\n')
    Path("pairs.csv").write_text("document,source,target\na,e1,e2\nA,e2,e3\n")
    result = run("annotate", "a.tml", "--scheme", "own.toml", "--out", "out")
    assert "pairs for 1 name that no input has: A." in result.err


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_scheme_is_the_same_whatever_ends_its_lines(ending):
    def saved_with(newline):
        Path("own.toml").write_text(f'guidelines = "rules.md"\n{LETTERS}', newline=newline)
        Path("rules.md").write_text("# Rules\n\nMark starts.\n", newline=newline)
        scheme = load_scheme("own.toml")
        return scheme.definition, scheme.guidelines

    assert saved_with(ending) == saved_with("\n")


def test_an_empty_file_is_not_taken_for_timeml():
    Path("own.toml").write_text("\n")
    with pytest.raises(InputError, match="is empty"):
        load_scheme("own.toml")


def test_export_relabels_for_a_changed_file_that_has_the_name_of_the_workspaces_scheme(run):
    Path("a.tml").write_bytes(story("ei1 BEFORE ei2").encode())
    run("import", "a.tml", "--scheme", "letters.toml", "--workspace", "work")
    Path("letters.toml").write_text('extends = "matres"\n[pairs]\nsentences = 2\n')
    run("export", "--scheme", "letters.toml", "--out", "out", "--workspace", "work")
    assert '"relation": "BEFORE/AFTER(b,m,o,fi,di)"' in Path("out/a.tml").read_text(encoding="utf-8")
