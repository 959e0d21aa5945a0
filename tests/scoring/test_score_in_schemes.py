import random
from dataclasses import replace
from itertools import combinations

import pytest
from sklearn.metrics import precision_recall_fscore_support

from annotator.formats.schemes import preset
from annotator.formats.timeml.writer import write_document
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import AXIS
from annotator.timeml.retagging import with_markables
from tests.support.documents import parse, story

EVENTS = [f"ei{number}" for number in range(1, 6)]
MEASURES = "precision", "recall", "f1"


def table(path, *rows):
    """A row is "story ei1 BEFORE ei2"."""
    cells = (row.split() for row in rows)
    lines = (f"{name},{source},{target},{label}\n" for name, source, label, target in cells)
    path.write_text("document,source,target,relation\n" + "".join(lines))
    return path


def timeml(path, scheme, *claims, origin=Origin.PROPOSED, content=None):
    """The story with links in a scheme's labels, as tlinker writes them."""
    links = {}
    for source, name, target in map(str.split, claims):
        links[f"{source} {target}"] = Link(source, preset(scheme).label_named(name), target, origin)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(write_document(parse(content or story()), links))
    return path


def figures(summary):
    return pytest.approx([summary[key] for key in MEASURES])


@pytest.mark.parametrize(
    ("scheme", "ignored"), [("matres", {"VAGUE"}), ("dense", set()), ("tempeval", set())]
)
def test_the_f1_and_each_label_agree_with_scikit_learn(run, tmp_path, scheme, ignored):
    draw, labels = random.Random(0), [choice.name for choice in preset(scheme).choices]
    # No two pairs share a mention, so a pair that the system leaves out has no implied label.
    pairs = [(f"story{number % 12}", f"ei{2 * number}", f"ei{2 * number + 1}") for number in range(400)]
    truth = draw.choices(labels, k=len(pairs))
    guesses = [label if draw.random() < 0.5 else draw.choice([*labels, "-"]) for label in truth]

    def rows(said):
        return (
            f"{name} {source} {label} {target}"
            for (name, source, target), label in zip(pairs, said, strict=True)
            if label != "-"
        )

    gold, system = table(tmp_path / "gold.csv", *rows(truth)), table(tmp_path / "system.csv", *rows(guesses))
    summary = run("score", gold, system, "--scheme", scheme, "--json").json()
    counted = [label for label in labels if label not in ignored]
    micro = precision_recall_fscore_support(truth, guesses, labels=counted, average="micro")
    assert list(micro[:3]) == figures(summary)
    by_label = precision_recall_fscore_support(truth, guesses, labels=labels)
    for label, *expected, support in zip(labels, *by_label, strict=True):
        assert (expected, support) == (figures(summary["labels"][label]), summary["labels"][label]["gold"])
    assert summary["pairs"]["unlabelled"] == guesses.count("-") > 0
    assert summary["f1_interval"][0] < summary["f1"] < summary["f1_interval"][1]
    assert summary["events"] is None


def test_an_unlabelled_pair_has_the_label_that_the_system_implies_or_is_missed(run, tmp_path):
    claims = "ei1 BEFORE ei2", "ei2 EQUAL ei3", "ei1 BEFORE ei3", "ei4 AFTER ei5"
    gold = table(tmp_path / "gold.csv", *(f"story {claim}" for claim in claims))
    system = timeml(
        tmp_path / "out" / "story.tml", "matres", "ei2 AFTER ei1", "ei2 EQUAL ei3", "ei1 AFTER ei5"
    )
    summary = run("score", gold, system.parent, "--scheme", "matres", "--json").json()
    assert summary["pairs"] == {"gold": 4, "stated": 2, "implied": 1, "unlabelled": 1, "outside": 1}
    assert (figures(summary), figures(summary["stated_only"])) == ([1, 3 / 4, 6 / 7], [1, 1 / 2, 2 / 3])
    assert summary["confusion"] == {"BEFORE": {"BEFORE": 2}, "AFTER": {"(none)": 1}, "EQUAL": {"EQUAL": 1}}
    printed = run("score", gold, system.parent, "--scheme", "matres", "--per-document").out
    assert "imply a label for 1, and it left 1 unlabelled" in printed
    assert "(b," not in printed


def test_links_in_a_conflict_count_but_imply_nothing(run, tmp_path):
    gold = table(tmp_path / "gold.csv", "story ei1 BEFORE ei2", "story ei1 BEFORE ei4")
    cycle = "ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei1", "ei3 BEFORE ei4"
    system = table(tmp_path / "system.csv", *(f"story {claim}" for claim in cycle))
    summary = run("score", gold, system, "--scheme", "matres", "--json").json()
    assert summary["confusion"] == {"BEFORE": {"BEFORE": 1, "(none)": 1}}
    assert "conflict in story" in summary["cautions"][0]


@pytest.mark.parametrize("scheme", ["matres", "dense", "tempeval", "thyme"])
def test_timeml_and_tables_give_one_score_on_either_side(run, tmp_path, scheme):
    draw, labels = random.Random(1), [choice.name for choice in preset(scheme).choices]
    sides = []
    for side in ("gold", "system"):
        claims = [f"{first} {draw.choice(labels[:3])} {second}" for first, second in combinations(EVENTS, 2)]
        as_table = table(tmp_path / f"{side}.csv", *(f"story {claim}" for claim in claims))
        sides.append([as_table, timeml(tmp_path / side / "story.tml", scheme, *claims).parent])
    scores = {
        run("score", gold, system, "--scheme", scheme, "--json").json()["f1"]
        for gold in sides[0]
        for system in sides[1]
    }
    assert len(scores) == 1
    assert 0 < scores.pop() < 1


def test_timeml_links_are_read_in_the_schemes_labels_and_the_rest_are_reported(run, tmp_path):
    gold, system = tmp_path / "gold.tml", tmp_path / "system.tml"
    gold.write_text(story("ei1 INCLUDES ei2", "ei3 BEGINS ei4", "ei4 OVERLAP ei5", "ei1 NONE ei5"))
    system.write_text(story("ei1 IBEFORE ei2", "ei3 OVERLAP ei4"))
    summary = run("score", gold, system, "--scheme", "matres", "--json").json()
    assert summary["confusion"] == {"BEFORE": {"BEFORE": 1}, "EQUAL": {"(none)": 1}}
    assert [caution.split(" for which")[0] for caution in summary["cautions"]] == [
        "The reference has 1 link",
        "The system has 1 link",
    ]
    assert summary["events"]["strict"]["f1"] == 1


def test_a_pair_that_the_reference_takes_off_the_timeline_is_not_scored(run, tmp_path):
    document = parse(story("ei1 BEFORE ei2", "ei3 BEFORE ei4"))
    negated = replace(
        document.markables["ei3"], attributes={**document.markables["ei3"].attributes, AXIS: "negated"}
    )
    document = with_markables(document, {**document.markables, "ei3": negated})
    (tmp_path / "story.tml").write_bytes(write_document(document, document.links))
    system = table(tmp_path / "system.csv", "story ei1 BEFORE ei2")
    summary = run("score", tmp_path / "story.tml", system, "--scheme", "dense", "--json").json()
    assert (summary["f1"], summary["pairs"]["gold"]) == (1, 1)
    assert "off the timeline" in summary["cautions"][0]


def test_awareness_follows_the_schemes_meanings(run, tmp_path):
    gold = timeml(tmp_path / "gold" / "story.tml", "thyme", "ei1 OVERLAP ei2", "ei3 BEFORE ei4")
    system = timeml(tmp_path / "system" / "story.tml", "thyme", "ei1 CONTAINS ei2", "ei4 AFTER ei3")
    summary = run("score", gold, system, "--scheme", "thyme", "--json").json()
    assert (summary["measure"], [1 / 2, 1, 2 / 3]) == ("awareness", figures(summary))
    assert summary["relations"].keys() == {"BEFORE / AFTER", "OVERLAP", "CONTAINS / CONTAINED-BY"}
    assert summary.keys().isdisjoint({"strict", "tempeval"})
    assert "Allen" not in run("score", gold, system, "--scheme", "thyme").out


def test_what_the_system_lacks_is_missed_and_what_only_it_has_is_named(run, tmp_path):
    gold = table(tmp_path / "gold.csv", "story ei1 BEFORE ei2", "story ei1 BEFORE ei9", "lost ei1 AFTER ei2")
    for name in ("story", "spare"):
        timeml(tmp_path / "out" / f"{name}.tml", "matres", "ei1 BEFORE ei2")
    result = run("score", gold, tmp_path / "out", "--scheme", "matres", "--json")
    assert (result.code, [1, 1 / 3, 1 / 2]) == (0, figures(result.json()))
    for message in ("line 3: story has no ei9. Its pair counts as missed", "lost: ", "1 document (spare)"):
        assert message in result.err


def test_with_links_a_system_may_have_other_ids_than_the_table(run, tmp_path):
    links = table(tmp_path / "links.csv", "story ei1 BEFORE ei2")
    gold = timeml(tmp_path / "gold" / "story.tml", "matres", "ei3 AFTER ei4")
    renumbered = story().replace('"ei', '"ei7')
    system = timeml(tmp_path / "out" / "story.tml", "matres", "ei71 BEFORE ei72", content=renumbered)
    summary = run(
        "score", gold.parent, system.parent, "--links", links, "--scheme", "matres", "--json"
    ).json()
    assert (summary["f1"], summary["pairs"]["gold"], summary["events"]["gold"]) == (1, 1, 5)


def test_a_table_of_another_scheme_is_refused(run, tmp_path):
    (dense := tmp_path / "dense.txt").write_text("story\te1\te2\tb\n")
    result = run("score", dense, dense, "--scheme", "matres")
    assert (result.code, result.out, "--scheme dense" in result.err) == (2, "", True)


def test_naming_the_default_scheme_changes_nothing(run, tmp_path):
    gold, system = tmp_path / "gold.tml", tmp_path / "system.tml"
    gold.write_text(story("ei1 BEFORE ei2", "ei2 BEFORE ei3"))
    system.write_text(story("ei1 BEFORE ei2"))
    plain = run("score", gold, system, "--json")
    assert run("score", gold, system, "--json", "--scheme", "timeml") == plain
    assert "scheme" not in plain.json()
