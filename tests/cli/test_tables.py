from pathlib import Path

import pytest

from annotator.correction.drafts import load_draft
from annotator.formats.schemes import preset
from annotator.formats.timeml.writer import write_document
from annotator.timeml.links import Link
from annotator.workspace.store import Workspace
from tests.support.documents import parse, story

ROWS = ["opened\tflooded\t1\t2\tBEFORE", "flooded\tclosed\t2\t3\tEQUAL", "opened\tclosed\t1\t3\tAFTER"]
CORPORA = [
    ("matres", ["matres-timebank.txt", "matres-aquaint.txt"], 255, 12_736, 4),
    ("dense", ["TimebankDense.T3.txt"], 36, 10_007, 0),
]


@pytest.fixture(autouse=True)
def _files(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TLINKER_WORKSPACE", str(tmp_path / "work"))
    Path("a.tml").write_bytes(story("ei4 BEFORE ei5", "ei5 BEFORE ei4").encode())
    Path("b.tml").write_bytes(story().encode())
    Path("table.txt").write_text("".join(f"a\t{row}\n" for row in ROWS))


def test_check_reports_only_the_tables_conflicts_with_their_lines(run):
    result = run("check", "a.tml", "b.tml", "table.txt", "--scheme", "matres")
    assert result.code == 1
    assert result.out.splitlines() == [
        "a.tml: these 3 links cannot all hold:",
        "    table.txt, line 1: “opened” (ei1) starts before “flooded” (ei2)",
        "    table.txt, line 2: “flooded” (ei2) starts with “closed” (ei3)",
        "    table.txt, line 3: “opened” (ei1) starts after “closed” (ei3)",
        "Only the links of table.txt were checked, and not the files' own.",
        "1 document not in the tables, and not checked: b.tml.",
        "1 document checked: 1 inconsistent, 1 conflict, 0 warnings.",
    ]
    report = run("check", ".", "--scheme", "matres", "--json").json()
    link = {
        "id": None,
        "source": "ei2",
        "relation": "EQUAL",
        "target": "ei3",
        "line": 2,
        "table": "table.txt",
    }
    assert link in report["documents"][0]["conflicts"][0]["links"]
    assert (report["tables"], report["not_in_tables"]) == (["table.txt"], ["b.tml"])


def test_check_reads_tlinks_with_the_schemes_meanings(run):
    Path("a.tml").write_bytes(story("ei1 BEFORE ei2", "ei1 IBEFORE ei2").encode())
    assert [run("check", "a.tml", *flags).code for flags in ((), ("--scheme", "dense"))] == [1, 0]


@pytest.mark.parametrize("command", ["check", "import"])
def test_a_table_needs_its_scheme_and_its_documents(run, command):
    result = run(command, "b.tml", "table.txt")
    assert (result.code, result.err.count("Use --scheme matres")) == (2, 1)
    result = run(command, "table.txt", "--scheme", "matres")
    assert result.code == 2
    assert "table.txt: no document has a name that the rows give, such as a." in result.err


def test_links_names_a_table_with_unusual_ids(run):
    Path("a.tml").write_bytes(story().replace('"ei1"', '"first"').replace('"ei2"', '"second"').encode())
    Path("odd.txt").write_text("a first second b\na second first b\n")
    assert run("check", "a.tml", "--links", "odd.txt", "--scheme", "dense").code == 1
    assert run("import", "a.tml", "--scheme", "dense").code == 0
    assert "a.tml: 2 links added, 1 conflict" in run("import", "--links", "odd.txt").out
    assert run("import", "--links", "missing.txt").code == run("import").code == 2


@pytest.mark.parametrize("model", ["none", pytest.param("linear", marks=pytest.mark.slow)])
def test_repair_writes_only_the_schemes_labels(run, model):
    before = preset("matres").label_named("BEFORE")
    pairs = [("ei1", "ei2"), ("ei2", "ei4"), ("ei1", "ei3"), ("ei3", "ei4"), ("ei4", "ei1")]
    links = {str(pair): Link(pair[0], before, pair[1]) for pair in pairs}
    Path("a.tml").write_bytes(write_document(parse(story()), links))
    flags = "--scheme", "matres", "--model", model
    assert (
        "starts before “opened” (ei1): now “starts after”"
        in run("repair", "a.tml", "--out", "out", *flags).out
    )
    (change,) = run("repair", "a.tml", "--out", "out", "--json", *flags).json()["documents"][0]["changes"]
    assert (change["relation"], change["new_relation"]) == ("BEFORE", "AFTER")
    written = parse(Path("out/a.tml").read_bytes()).links.values()
    assert {link.relation for link in written} == {before, preset("matres").label_named("AFTER")}


@pytest.mark.parametrize(("scheme", "names", "documents", "links", "unresolved"), CORPORA)
def test_the_real_tables_are_consistent_and_import_whole(
    run, data, scheme, names, documents, links, unresolved
):
    paths = [data / "timeml/tbaq-cleaned", *(data / "links" / name for name in names)]
    checked = run("check", *paths, "--scheme", scheme)
    assert (
        f"{documents} documents checked: 0 inconsistent, 0 conflicts, {unresolved} warnings." in checked.out
    )
    imported = run("import", *paths, "--scheme", scheme)
    assert (imported.code, imported.out.count("so this row is left out")) == (0, unresolved)
    workspace = Workspace(Path("work"))
    drafts = [load_draft(workspace, listing.id) for listing in workspace.listings()]
    assert sum(len(draft.links) for draft in drafts if draft.log) == links
    assert sum(map(len, workspace.settings().scheme.pairs.table.values())) == links
    workspace.close()
