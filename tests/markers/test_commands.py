import csv
import json

import pytest

from annotator.correction.editor import Editor
from annotator.experiments.marker_relations import timebank_pairs
from annotator.markers.items import read_items
from annotator.markers.pairs import MARKERS
from annotator.relations.analysis import Analysis
from annotator.resources import MODELS, SAMPLE_CORPUS
from annotator.workspace.store import Workspace
from tests.support.documents import parse, story
from tests.support.trees import write_bllip

ITEMS = (
    'id\ttext\tgold\n1\t"Prices have doubled ____ the war began, he said.\tsince\n'
    "2\tWe will not leave ___ they pay us.\tUntil\n"
)


@pytest.mark.slow
def test_two_commands_lead_from_bllip_to_proposals_in_the_workspace(run, tmp_path):
    pairs, model, workspace = (tmp_path / name for name in ("pairs", "wsj", "workspace"))
    assert run("markers", "mine", write_bllip(tmp_path / "bllip"), "--out", pairs, "--jobs", 1).code == 0
    assert run("markers", "train", pairs, "--out", model, "--use", "--workspace", workspace).code == 0
    run("import", SAMPLE_CORPUS / "timebank" / "ferry-strike.tml", "--workspace", workspace)
    review, _ = Editor(Workspace(workspace)).review(1, wait=True)
    assert {link.model for link in review.open_proposals} == {"wsj"}


@pytest.mark.parametrize("model", ["markers", "markers-ensemble"])
def test_predict_gives_the_documented_json(run, tmp_path, model):
    (tmp_path / "items.tsv").write_text(ITEMS)
    usual, uniform = (
        run("markers", "predict", tmp_path / "items.tsv", "--model", model, "--json", *flag).json()["items"]
        for flag in ([], ["--uniform-prior"])
    )
    assert [(each["id"], each["marker"]) for each in uniform] == [("1", "since"), ("2", "until")]
    assert list(usual[0]["probabilities"]) == list(MARKERS)
    assert sum(usual[0]["probabilities"].values()) == pytest.approx(1)
    assert usual[0]["probabilities"]["when"] > uniform[0]["probabilities"]["when"]


def test_a_bad_item_is_named_and_the_rest_are_answered(run, tmp_path):
    (tmp_path / "items.tsv").write_text(ITEMS + "3\tThere is no gap.\t\n4\tTea ____ biscuits.\t\n")
    result = run("markers", "predict", tmp_path / "items.tsv", "--json")
    assert result.code == 2
    assert "items.tsv, line 4: The sentence needs exactly one gap" in result.err
    assert [each["parsed"] for each in result.json()["items"]] == [True, True, False]


@pytest.mark.parametrize(
    "content",
    [
        "id\ttext\n1\tCafés shut, ____ it rained.\n".encode("utf-16"),
        'My items\r\n\r\nID;Text\r\n;\r\n1;"Cafés shut, ____ it rained."\r\n'.encode("cp1252"),
        'text,id\n"Cafés  shut, ______ it rained. ",1\n'.encode("utf-8-sig"),
        'id\ttext\n1\t"Cafés shut, ____ it rained."\n'.replace("id\ttext", '"id"\t"text"').encode(),
    ],
)
def test_items_read_alike_however_they_were_saved(content):
    assert [(each.id, each.text) for each in read_items(content, "items")] == [
        ("1", "Cafés shut, ____ it rained.")
    ]


def test_quotation_marks_between_tabs_are_text_unless_a_spreadsheet_doubled_them():
    table = b'id\ttext\n1\t"Go ____ you can," he said, "go."\n2\t"She sang ""Home"" ____ he cooked."\n'
    assert [each.text for each in read_items(table, "items")] == [
        '"Go ____ you can," he said, "go."',
        'She sang "Home" ____ he cooked.',
    ]


def test_the_shipped_models_are_small_and_say_what_they_were_trained_on():
    assert sum(path.stat().st_size for path in MODELS.rglob("*")) < 70e6
    for name in ("markers", "markers-ensemble"):
        manifest = json.loads((MODELS / name / "manifest.json").read_text())
        assert "stand in for the paper's BLLIP" in manifest["description"]
        assert len(manifest["training_data"]) == 7
        assert all(source["terms"] for source in manifest["training_data"])


@pytest.mark.slow
def test_experiment_1_is_seeded_and_writes_its_tables_and_plots(run, tmp_path):
    run("markers", "mine", write_bllip(tmp_path / "bllip"), "--out", tmp_path / "pairs", "--jobs", 1)
    tables = run("experiment", "marker-choice", tmp_path / "pairs", "--json").json()["tables"]
    printed = run("experiment", "marker-choice", tmp_path / "pairs", "--csv", tmp_path, "--plots", tmp_path)
    assert "Disjunctive ensemble" in printed.out and "70.6" in printed.out
    assert len(tables) == 9
    for table in tables:
        with (tmp_path / f"{table['name']}.csv").open(encoding="utf-8-sig", newline="") as stream:
            assert list(csv.reader(stream))[1:] == [
                ["" if cell is None else str(cell) for cell in row] for row in table["rows"]
            ]
    assert (tmp_path / "figure-2.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("claims", "labels"),
    [
        ((), ["NO-TEMP-REL"]),
        (("ei3 BEFORE t0",), ["NO-TEMP-REL"]),
        (("ei2 AFTER ei1",), ["BEFORE"]),
        (("ei1 BEFORE t0",), []),
        (("ei3 AFTER ei2",), []),
    ],
)
def test_no_temp_rel_comes_from_sentences_whose_events_are_in_no_relation_at_all(claims, labels):
    document = parse(story(*claims).replace("opened</EVENT>.\nThe café", "opened</EVENT> and"))
    assert [example.marker for example in timebank_pairs(Analysis(document))] == labels


@pytest.mark.slow
def test_experiment_3_shares_markers_among_relations_and_tests_on_timeml(run, tmp_path):
    run("markers", "mine", write_bllip(tmp_path / "bllip"), "--out", tmp_path / "pairs", "--jobs", 1)
    mapping, results, _ = run(
        "experiment", "marker-relations", tmp_path / "pairs", SAMPLE_CORPUS, "--json"
    ).json()["tables"]
    trained = {row[0]: row[2] for row in mapping["rows"]}
    assert trained["BEFORE"] / trained["BEGINS"] == pytest.approx(3 + 1 / 3, abs=0.05)
    assert trained["NO-TEMP-REL"] / trained["ENDS"] == pytest.approx(8 * 22523 / 83810, abs=0.05)
    assert sum(row[3] for row in mapping["rows"]) > 50
    assert len(results["rows"]) == 4
