import random
from dataclasses import replace
from itertools import pairwise

import pytest
from sklearn.metrics import cohen_kappa_score

from annotator.formats.schemes import preset, read_scheme
from annotator.formats.timeml.writer import write_document
from annotator.scoring.comparison import Version
from annotator.team import agreement_tables as tables
from annotator.timeml.links import Link, Origin
from annotator.timeml.retagging import with_markables
from annotator.workflows.comparing import compare_versions, make_report
from tests.support.documents import dated, parse, story

CHAIN = ("ei1", "ei2"), ("ei2", "ei3"), ("ei1", "ei3"), ("ei4", "ei5")


def listing(name, pairs=CHAIN, **policy):
    scheme = preset(name)
    return replace(scheme, dates=False, pairs=replace(scheme.pairs, table={"story": pairs}, **policy))


def version(scheme, *claims, content=None, **attributes):
    """A claim has one of the scheme's names, or else a relType. `ei1={"@axis": "negated"}` sets attributes."""
    document = parse(content or story())
    changed = {
        key: replace(document.markables[key], attributes={**document.markables[key].attributes, **own})
        for key, own in attributes.items()
    }
    links = {
        claim: Link(source, scheme.label_named(name) or name, target, Origin.PERSON)
        for claim in claims
        for source, name, target in [claim.split()]
    }
    return Version(
        with_markables(document, {**document.markables, **changed}) if changed else document, links
    )


def agreement(scheme, *versions):
    """Each two versions are one document."""
    documents = zip(versions[::2], versions[1::2], strict=True)
    comparisons = [compare_versions(f"{at}.tml", *both, scheme) for at, both in enumerate(documents)]
    return make_report(["Ana", "Ben"], comparisons, scheme)


def test_implied_answers_and_vague_count_and_those_that_both_gave_are_counted_apart():
    scheme = listing("matres")
    ana = version(scheme, "ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei4 VAGUE ei5")
    ben = version(scheme, "ei2 AFTER ei1", "ei2 AFTER ei3", "ei1 BEFORE ei3", "ei4 CANNOT_TELL ei5")
    report = agreement(scheme, ana, ben)
    labels = report["labels"]
    assert labels["confusion"] == {"BEFORE": {"AFTER": 1, "BEFORE": 2}, "VAGUE": {"VAGUE": 1}}
    assert (labels["observed"], labels["answered_by_both"]["observed"]) == pytest.approx((3 / 4, 2 / 3))
    assert labels["without_vague"]["pairs"] == 3
    assert (report["by_document"][0]["disputed_pairs"], report["by_document"][0]["labelled_pairs"]) == (1, 4)
    assert "pairs" not in report
    assert "algebras" not in labels
    assert report["closures"].keys() == {"scheme", "awareness"}
    assert tables.confusion_table(report).columns == ("matres", "BEFORE", "AFTER", "VAGUE")


@pytest.mark.parametrize("name", ["matres", "dense", "tempeval"])
def test_kappa_agrees_with_scikit_learn(name):
    pairs = tuple(pairwise(["ei1", "ei2", "ei3", "ei4", "ei5"]))
    scheme, draw = listing(name, pairs), random.Random(0)
    names = [choice.name for choice in scheme.choices]
    first = draw.choices(names, k=15 * len(pairs))
    second = [label if draw.random() < 0.6 else draw.choice(names) for label in first]
    versions = [
        version(scheme, *(f"{a} {label} {b}" for (a, b), label in zip(pairs, said[at:], strict=False)))
        for at in range(0, len(first), len(pairs))
        for said in (first, second)
    ]
    labels = agreement(scheme, *versions)["labels"]
    assert (
        labels["kappa"]
        == labels["answered_by_both"]["kappa"]
        == pytest.approx(cohen_kappa_score(first, second))
    )


def test_every_listed_pair_is_accounted_for():
    scheme = listing("matres", (*CHAIN, ("ei3", "ei4"), ("ei1", "t1")))
    negated, generic = {"@axis": "negated"}, {"@axis": "generic"}
    ana = version(
        scheme, "ei1 BEFORE ei2", "ei2 EQUAL ei3", "ei2 BEFORE ei4", content=dated(["2024"]), ei5=negated
    )
    ben = version(scheme, "ei1 BEFORE ei2", "ei1 BEFORE ei3", ei4=generic, ei5=negated)
    report = agreement(scheme, ana, ben)
    assert report["listed_pairs"] == {
        "listed": 6,
        "compared": 2,
        "answered_by_both": 1,
        "unshared": {"first": 0, "second": 1, "either": 1},
        "off_timeline": {"first": 1, "second": 2, "either": 2},
        "open": {"first": 0, "second": 1, "either": 1},
        "unlisted_answers": [1, 0],
    }
    off = report["off_timeline"]
    assert off["confusion"] == {"off": {"off": 1}, "on": {"off": 1, "on": 3}}
    assert off["kappa"] == pytest.approx(cohen_kappa_score([0, 0, 0, 0, 1], [0, 0, 0, 1, 1]))
    assert off["reasons"]["confusion"] == {"negated": {"negated": 1}}
    cautions = " ".join(report["cautions"])
    assert "1 pair that one or both left open" in cautions
    assert "this document lacks: ei1 t1" in cautions
    *states, total = tables.pairs_table(report).rows
    assert sum(row[1] for row in states) == total[1] == 6
    swapped = agreement(scheme, ben, ana)
    assert (swapped["listed_pairs"]["open"]["first"], swapped["labels"]["pairs"]) == (1, 2)


def test_a_scheme_that_asks_implied_pairs_fills_in_none():
    scheme = listing("matres", fill_implied=False)
    both = version(scheme, "ei1 BEFORE ei2", "ei2 BEFORE ei3")
    assert agreement(scheme, both, both)["listed_pairs"]["open"]["either"] == 2


def test_links_of_another_scheme_are_read_in_this_ones_labels_or_reported():
    scheme = listing("matres")
    ana = version(scheme, "ei1 INCLUDES ei2", "ei4 OVERLAP ei5")
    report = agreement(scheme, ana, version(scheme, "ei1 BEFORE ei2", "ei4 EQUAL ei5"))
    assert (report["labels"]["confusion"], report["unsayable_links"]) == ({"BEFORE": {"BEFORE": 1}}, [1, 0])
    assert any("Ana has 1 link for which matres has no label" in caution for caution in report["cautions"])


def test_a_scheme_with_its_own_labels_and_chosen_pairs_keeps_the_choice_of_pairs_and_compares_attributes():
    scheme, before, after = preset("thyme"), {"@docTimeRel": "BEFORE"}, {"@docTimeRel": "AFTER"}
    ana = version(scheme, "ei1 CONTAINS ei2", "ei2 CONTAINS ei3", ei1=before, ei2=before, ei3=after)
    ben = version(
        scheme, "ei2 IS_INCLUDED ei1", "ei2 BEFORE-OR-OVERLAP ei3", "ei4 OVERLAP ei5", ei1=before, ei2=after
    )
    report = agreement(scheme, ana, ben)
    assert (report["labels"]["confusion"], report["pairs"]["f1"]) == ({"CONTAINS": {"CONTAINS": 1}}, 0.8)
    assert report["unsayable_links"] == [0, 1]
    attribute = report["attributes"]["events"]["docTimeRel"]
    assert (attribute["spans"], attribute["observed"]) == (5, 0.6)
    assert (attribute["given_by_both"]["spans"], attribute["given_by_both"]["observed"]) == (2, 0.5)
    assert report["by_document"][0]["disputed_spans"] == 2
    rows = {row[:2] for row in tables.figures_table(report).rows}
    assert {("Events", "docTimeRel"), ("Closures", "the scheme's labels")} <= rows
    assert not any(on == "Timeline" or measure == "Allen" for on, measure in rows)


def test_listed_pairs_with_timemls_labels_keep_the_algebras_and_call_cannot_tell_vague():
    scheme = read_scheme('extends = "timeml"\n[pairs]\nkinds = ["event-date"]\n', "own.toml")
    ana = version(scheme, "ei1 IBEFORE t0", "ei2 CANNOT_TELL t0")
    labels = agreement(scheme, ana, version(scheme, "ei1 BEFORE t0", "ei2 VAGUE t0"))["labels"]
    assert labels["confusion"] == {"IBEFORE": {"BEFORE": 1}, "VAGUE": {"VAGUE": 1}}
    assert labels["algebras"]["bruce"]["observed"] == 1


def test_a_projects_own_name_for_vague_is_used():
    definition = (
        'extends = "matres"\nlabels = ["BEFORE", "AFTER", "UNCLEAR"]\n[relations.UNCLEAR]\nmeans = "any"\n'
    )
    own = read_scheme(definition, "own.toml")
    scheme = replace(own, pairs=listing("matres").pairs)
    both = version(scheme, "ei1 UNCLEAR ei2", "ei4 BEFORE ei5")
    report = agreement(scheme, both, both)
    assert report["labels"]["confusion"].keys() == {"BEFORE", "UNCLEAR"}
    assert tables.label_views(report)["Without UNCLEAR"]["pairs"] == 1


def test_the_command_lists_the_pairs_by_the_schemes_rules(run, tmp_path):
    scheme = preset("matres")
    for name, last in (("ana", "BEFORE"), ("ben", "VAGUE")):
        own = version(scheme, "ei1 BEFORE ei2", "ei2 AFTER ei3", f"ei3 {last} ei4")
        (tmp_path / f"{name}.tml").write_bytes(write_document(own.document, own.links))
    files = tmp_path / "ana.tml", tmp_path / "ben.tml"
    report = run("agreement", *files, "--scheme", "matres", "--json").json()
    assert (report["listed_pairs"]["listed"], report["labels"]["observed"]) == (4, pytest.approx(2 / 3))
    printed = run("agreement", *files, "--scheme", "matres").out
    assert all(words in printed for words in ("under matres", "Answered by both", "Left open"))
    assert not any(words in printed for words in ("(b,", "Pairs linked", "Bruce", "relTypes", "--dates"))
    assert run("agreement", *files, "--scheme", "timeml") == run("agreement", *files)
    unnamed = run("agreement", *files, "--json").json()
    assert (unnamed["labels"]["pairs"], "2 pairs are not compared" in unnamed["cautions"][-1]) == (0, True)


def test_dates_fill_in_pairs_only_on_request(run, tmp_path):
    (file := tmp_path / "story.tml").write_text(dated(["2020"]))
    command = "agreement", file, file, "--scheme", "dense", "--json"
    without = run(*command).json()
    assert (without["labels"]["pairs"], "Add --dates" in without["cautions"][-1]) == (0, True)
    assert run(*command, "--dates").json()["labels"]["confusion"] == {"BEFORE": {"BEFORE": 1}}
    assert run("agreement", file, file, "--dates").code == 2
