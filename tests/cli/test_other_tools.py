"""Other tools' files work in the commands that read TimeML."""

import json

import pytest

from annotator.workflows.originals import original_files
from annotator.workspace.store import Workspace
from tests.formats.test_sources import lay_out
from tests.support.standoff import LINKS, SPANS, brat, encoded, xmi

CAUSAL = {"spans": [*SPANS, ("Zoë", "Person")], "links": [LINKS[0], (0, "CAUSE_BEFORE", 2)]}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TLINKER_WORKSPACE", str(tmp_path / "workspace"))
    lay_out(tmp_path / "causal", encoded(brat(**CAUSAL)))
    lay_out(tmp_path / "plain", encoded(xmi()))


@pytest.mark.parametrize(
    "command",
    [
        "import causal",
        "check causal",
        "score causal plain",
        "agreement causal plain",
        "team import Ann causal",
    ],
)
def test_a_command_takes_a_map_and_says_what_it_left_out(run, command):
    result = run(*command.split(), "--map", "cause_before=BEFORE")
    assert result.code == 0, result.err
    assert "Read under another name: CAUSE_BEFORE as BEFORE (1)." in result.err
    assert "1 span with a name that is not known: Person (1)" in result.err


@pytest.mark.slow
def test_a_round_learns_from_mapped_links(run):
    result = run("retrain", "causal", "--start", "linear", "--map", "CAUSE_BEFORE=BEFORE", "--json")
    assert (result.code, "CAUSE_BEFORE as BEFORE (1)" in result.err, "Person (1)" in result.err) == (
        0,
        True,
        True,
    )
    assert [document["name"] for document in result.json()["documents"]] == ["a.tml"]


def test_a_faulty_map_stops_the_command(run):
    result = run("check", "causal", "--map", "Person=THING")
    assert (result.code, "THING" in result.err, result.out) == (2, True, "")


def test_two_tools_files_are_scored_against_each_other(run):
    unmapped = run("score", "plain", "causal", "--json").json()
    assert {"kind": "link", "name": "CAUSE_BEFORE", "count": 1} in unmapped["not_carried_over"]
    mapped = run("score", "plain", "causal", "--json", "--map", "CAUSE_BEFORE=BEFORE").json()
    assert (unmapped["awareness"]["recall"], mapped["awareness"]["recall"]) == (0.5, 1)


def test_a_conflict_names_the_files_own_numbers_and_no_line(run, tmp_path):
    lay_out(tmp_path / "cycle", encoded(brat(links=[(0, "BEFORE", 2), (2, "BEFORE", 0)])))
    result = run("check", "cycle")
    assert (result.code, "line" in result.out) == (1, False)
    assert "l2: “shut” (ei3) is before “left” (ei1)" in result.out


def test_an_import_keeps_the_originals_adds_no_tags_and_happens_once(run, tmp_path, database):
    files = encoded(brat(spans=[("Zoë", "Person")], links=[]))
    lay_out(tmp_path / "people", files)
    assert "1 document added" in run("import", "people").out
    assert "1 already there" in run("import", "people").out
    assert run("team", "import", "Ann", "plain").code == 0
    workspace = Workspace(tmp_path / "workspace", database)
    (listing,) = workspace.listings()
    assert (listing.events, listing.times) == (0, 0)
    assert dict(original_files(workspace, [listing.id])) == {**files, "Ann/a.xmi": xmi()["a.xmi"].encode()}
    workspace.close()


@pytest.mark.parametrize(
    ("part", "documents", "warnings"), [("Train", 21, 25), ("Dev", 4, 0), ("Test", 9, 0)]
)
def test_tddiscourse_goes_over_its_timeml(run, data, part, documents, warnings):
    table = data / f"links/tddiscourse/TDDMan{part}.tsv"
    stories = {line.split()[0] for line in table.read_text().splitlines()}
    paths = [path for path in (data / "timeml/tbaq-cleaned").rglob("*.tml") if path.stem in stories]
    report = run("check", *paths, table, "--scheme", "dense", "--json").json()
    assert (len(report["documents"]), report["errors"]) == (documents, [])
    assert sum(len(document["warnings"]) for document in report["documents"]) == warnings


@pytest.mark.parametrize("scheme", ["thyme", "timeml"])
def test_thymes_labels_are_kept_under_that_scheme_or_the_user_is_told(run, tmp_path, scheme):
    lay_out(tmp_path / "notes", encoded(brat(links=[(1, "CONTAINS", 0)])))
    results = [
        run("import", "notes", "--scheme", scheme),
        run("convert", "notes", "--scheme", scheme, "--to", "jsonl", "--out", "converted"),
    ]
    assert ["give --scheme thyme" in result.err for result in results] == [scheme != "thyme"] * 2
    run("export", "--to", "jsonl", "--out", "exported")
    for folder in ("converted", "exported"):
        (link,) = json.loads((tmp_path / folder / "documents.jsonl").read_text())["links"]
        assert link["relation"] == ("CONTAINS" if scheme == "thyme" else "INCLUDES")
