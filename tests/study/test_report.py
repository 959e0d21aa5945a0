from dataclasses import replace

import pytest

from annotator.markers.pairs import MARKERS
from annotator.study.design import default_items
from annotator.study.participants import Response, Turn
from annotator.study.responses import read_responses, write_items, write_responses
from tests.support.study import simulated

ITEMS = "id\ttext\tgold\n1\tHe left ____ <i>she</i> came.\twhen\n"
ITEMS += "2\tIt rose ____ it fell.\tbefore\n3\tWait ____ I call.\tuntil\n"
ANSWERS = {
    "a": ["when", "before", "until"],
    "b": ["after", "before", "until"],
    "c": ["when", "while", "until"],
}


@pytest.fixture
def report(run, tmp_path):
    def call(responses, *flags, items=ITEMS):
        for name, content in (("items.tsv", items), ("responses.csv", responses)):
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return run(
            "study",
            "report",
            "--items",
            tmp_path / "items.tsv",
            "--responses",
            tmp_path / "responses.csv",
            *flags,
        )

    return call


def table(answers=ANSWERS):
    rows = (f"{who},{at},{marker}\n" for who, own in answers.items() for at, marker in enumerate(own, 1))
    return "participant,item,marker\n" + "".join(rows)


def test_the_figures_of_a_small_study(report, run, tmp_path):
    found = report(table(), "--json").json()
    assert found["participants"] == 3
    # Two pairs agree on two items, with chance at 10/36; the third on one, with chance at 8/36.
    assert found["human_human"]["kappa"] == pytest.approx((2 * 14 / 26 + 4 / 28) / 3)
    assert found["human_human"]["percent"] == pytest.approx(500 / 9)
    assert found["human_gold"]["percent"] == pytest.approx(700 / 9)
    assert found["lenient"]["human_gold"]["percent"] == pytest.approx(800 / 9)
    assert found["between_participants"]["when"] == {**dict.fromkeys(MARKERS, 0), "when": 2, "after": 2}
    assert found["markers"]["until"]["human_human"] == 100
    predicted = run(
        "markers", "predict", tmp_path / "items.tsv", "--model", "markers-ensemble", "--json"
    ).json()
    assert [item["model"] for item in found["items"]] == [item["marker"] for item in predicted["items"]]
    assert found["model_gold"]["percent"] == pytest.approx(100 * predicted["accuracy"])
    (tmp_path / "own.txt").write_text("before: while")
    own = report(table(), "--json", "--compatible", tmp_path / "own.txt").json()
    assert own["lenient"]["human_human"]["percent"] == pytest.approx(700 / 9)


def test_with_no_participants_only_the_models_row_has_figures(run, tmp_path):
    run("study", "create", "--workspace", tmp_path)
    found = run("study", "report", "--workspace", tmp_path, "--json").json()
    assert (found["participants"], found["human_human"]["kappa"], found["model_human"]["percent"]) == (
        0,
        None,
        None,
    )
    assert found["model_gold"]["percent"] > 12.5
    assert run("study", "report", "--workspace", tmp_path).out.count("waiting") >= 4


def test_an_undefined_kappa_is_called_so_and_the_page_stands_alone(report, tmp_path):
    result = report(table({"a": ["when"] * 3, "b": ["when"] * 3}), "--html", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for text in (result.out, page):
        assert "undefined" in text and "leaves out 1 pair" in text and "0.410" in text
    assert "&lt;i&gt;she" in page and not any(word in page for word in ("<script", "<link", "src=", "http"))
    assert "not overwritten" in report(table(), "--html", tmp_path / "responses.csv").err


def test_exclusions_are_switches_and_survive_an_export(report):
    items = default_items()
    people = simulated(items, 7)
    hasty = [replace(response, milliseconds=300) for response in people[2].responses]
    people[0] = replace(people[0], responses=people[0].responses[:5], finished=False, native=False)
    people[1] = replace(people[1], native=False)
    people[2] = replace(people[2], responses=hasty)
    for at, marker in ((3, "as"), (4, "once")):
        people[at] = replace(
            people[at], responses=[*people[at].responses, Response(Turn("", MARKERS, "once"), marker)]
        )
    files = {"responses": write_responses(people, items), "items": write_items(items)}
    assert report(files["responses"], "--json", items=files["items"]).json()["participants"] == 7
    flags = [f"--exclude={reason}" for reason in ("unfinished", "non-native", "too-fast", "failed-check")]
    found = report(files["responses"], "--json", *flags, items=files["items"]).json()
    assert [(excluded["matching"], excluded["removed"]) for excluded in found["exclusions"].values()] == [
        (1, 1),
        (2, 1),
        (1, 1),
        (1, 1),
    ]
    rest = report(write_responses(people[4:], items), "--json", items=files["items"]).json()
    assert found["human_human"] == rest["human_human"]


def test_a_spreadsheets_table_reads_alike_and_bad_rows_are_named(report):
    clean = report(table(), "--json").json()
    saved = "Pilot\r\n\r\n" + table().replace(",", "; ").replace("\n", "\r\n").upper() + ";;\r\n"
    assert report(saved.encode("utf-16"), "--json").json() == clean
    result = report(table() + "a,1,when\na,1,as\nd,9,when\nd,1,because\n,1,when\nd,2,\n", "--json")
    assert (result.code, result.json()) == (2, clean)
    assert [line.split(", line ")[1][:2] for line in result.err.splitlines()] == ["12", "13", "14", "15"]
    assert "no header row" in report("a,1,when").err


def test_the_participants_figures_survive_a_missing_model(report):
    result = report(table(), "--json", "--model", "nothing")
    assert result.code == 2 and "no model or folder" in result.err
    assert result.json()["human_human"]["percent"] > 0 and result.json()["model_gold"]["kappa"] is None


@pytest.mark.parametrize(
    ("cell", "milliseconds"),
    [
        *((cell, 1200) for cell in ("1,200", "1.200", "1 200", "1200.4", "1.200E+03", "1.2e3")),
        *((cell, 700) for cell in ("7.00E+02", "7,00E+02")),
        ("850.125", 850),
        ("NA", None),
    ],
)
def test_times_are_read_as_spreadsheets_write_them(cell, milliseconds):
    content = f"participant;item;marker;milliseconds\na;1;when;{cell}\na;2;when;quick".encode()
    found = read_responses(content, "r.csv", default_items())
    assert [answer.milliseconds for answer in found.participants[0].responses] == [milliseconds, None]
    (error,) = found.errors
    assert "line 3: “quick” is not a number" in str(error)


def test_an_items_number_is_read_as_spreadsheets_write_it():
    found = read_responses(b"participant,item,marker\na,7.0,as\na,1.0E+01,as", "r.csv", default_items())
    assert [answer.turn.item for answer in found.participants[0].responses] == ["7", "10"]


@pytest.mark.parametrize("stray", ["ZOÉ", "Zoe\u0301", "Zoé.", "Zo\u200bé", "Z oé"])
def test_an_id_typed_in_another_way_is_the_same_participant_and_is_named(report, stray):
    clean = table().replace("\na,", "\nZoé,")
    result = report(clean.replace("Zoé,1,", f"{stray},1,"), "--json")
    assert (result.code, result.json()) == (0, report(clean, "--json").json())
    assert f"“{stray}” (line 2) and “Zoé” (line 3) are counted as one participant" in result.err


def test_similar_ids_that_answer_differently_stay_apart_and_are_named(report):
    result = report(table().replace("\nb,", "\nA,"), "--json")
    assert (result.code, result.json()["participants"]) == (0, 3)
    assert "“a” (line 2) and “A” (line 5) are counted apart" in result.err


def test_rows_without_gold_or_a_model_say_so(report):
    items = "id\ttext\n1\tHe left ____ she came.\n2\tIt rose ____ it fell.\n3\tWait ____ I call.\n"
    printed = report(table(), "--model", "nothing", items=items).out
    assert (printed.count("no gold"), printed.count("no model")) == (4, 3)
    assert "leaves out" not in printed and "each gold marker" not in printed


def test_two_participants_are_too_few_for_an_interval(report):
    found = report(table({"a": ANSWERS["a"], "b": ANSWERS["a"]}), "--json").json()
    assert (found["human_gold"]["percent"], found["human_gold"]["percent_interval"]) == (100, None)
