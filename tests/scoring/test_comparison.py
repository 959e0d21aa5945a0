import random
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from annotator.scoring.bootstrap import Bootstrap
from annotator.scoring.comparison import Version, compare
from annotator.scoring.pooling import pool
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import Scheme
from tests.support.documents import parse, story


def version(*claims, content=None, origin=Origin.PERSON):
    links = {str(at): Link(*claim.split(), origin) for at, claim in enumerate(claims)}
    return Version(parse(content or story()), links)


def pooled(first, second, **options):
    return pool([compare("story.tml", first, second, **options)], **options)


def random_labels(seed, documents=12):
    chance = random.Random(seed)
    return [
        [(chance.choice("aabc"), chance.choice("abbd")) for _ in range(chance.randrange(1, 30))]
        for _ in range(documents)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_kappa_is_scikit_learns(seed):
    documents = random_labels(seed)
    found = Bootstrap(len(documents)).kappa([*map(Counter, documents)]).to_json("kappa")
    expected = cohen_kappa_score(*zip(*(pair for each in documents for pair in each), strict=True))
    assert found["kappa"] == pytest.approx(expected)


def test_the_interval_resamples_whole_documents():
    shares = [(100 * (number % 2), 100) for number in range(100)]
    found = Bootstrap(100).ratio(shares).to_json("share")
    assert found["share_interval"] == pytest.approx(0.5 + np.array([-1.96, 1.96]) * 0.05, abs=0.015)
    assert found == Bootstrap(100).ratio(shares).to_json("share")


def test_one_document_with_anything_to_count_gives_no_interval():
    assert Bootstrap(3).ratio([(1, 2), (0, 0), (0, 0)]).to_json("x") == {"x": 0.5, "x_interval": None}


def test_kappa_is_undefined_without_pairs_or_without_a_choice():
    assert pool([])["labels"]["kappa"] is None
    labels = pooled(version("ei1 BEFORE ei2"), version("ei2 AFTER ei1"))["labels"]
    assert (labels["pairs"], labels["observed"], labels["kappa"]) == (1, 1, None)


def test_mentions_are_matched_by_place_and_pairs_read_from_the_earlier():
    swapped = story().replace('eiid="ei1"', 'eiid="ei9"').replace('eiid="ei2"', 'eiid="ei1"')
    report = pooled(version("ei2 IS_INCLUDED ei1"), version("ei9 INCLUDES ei1", content=swapped))
    assert report["labels"]["confusion"] == {"INCLUDES": {"INCLUDES": 1}}


@pytest.mark.parametrize("origin", [Origin.PROPOSED, Origin.INFERRED])
def test_proposed_and_inferred_links_are_nobodys_answer(origin):
    report = pooled(version("ei1 BEFORE ei2"), version("ei1 BEFORE ei2", origin=origin))
    assert (report["labels"]["pairs"], report["pairs"]["second"], report["closures"]["allen"]["f1"]) == (
        0,
        0,
        0,
    )


def test_vague_is_a_label_but_refusals_unlabelled_and_defective_links_are_not():
    first = version("ei1 VAGUE ei2", "ei1 BEFORE ei3", "ei1 BEFORE ei4", "ei1 NONE ei5", "ei1 BEFORE ei1")
    second = version(
        "ei1 BEFORE ei2", "ei1 NO_RELATION ei3", "ei4 CANNOT_TELL ei1", "ei1 AFTER ei5", "ei1 X t0"
    )
    report = pooled(first, second)
    assert report["labels"]["confusion"] == {"VAGUE": {"BEFORE": 1}}
    assert report["labels"]["without_vague"]["pairs"] == 0
    assert [report["pairs"][key] for key in ("first", "second", "both", "refused")] == [4, 2, 2, 2]


@pytest.mark.parametrize(
    ("claims", "counted"),
    [
        (["ei1 OVERLAP ei2", "ei2 IS_INCLUDED ei1"], "INCLUDES"),
        (["ei1 NONE ei2", "ei2 VAGUE ei1"], "VAGUE"),
        (["ei2 INCLUDES ei1", "ei1 INCLUDES ei2"], "INCLUDES"),
        (["ei1 AFTER ei2", "ei1 BEFORE ei2"], "AFTER"),
    ],
)
def test_a_pair_with_two_labels_counts_once(claims, counted):
    labels = pooled(version(*claims), version("ei1 BEFORE ei2", "ei2 AFTER ei1"))["labels"]
    assert (labels["confusion"], labels["two_labels"]) == ({counted: {"BEFORE": 1}}, 1)


@pytest.mark.parametrize(
    ("first", "second", "agreeing"),
    [
        ("IDENTITY", "SIMULTANEOUS", ["allen", "bruce", "tempeval"]),
        ("IBEFORE", "BEFORE", ["bruce", "tempeval"]),
        ("bruce:before", "BEFORE", ["bruce", "tempeval"]),
        ("INCLUDES", "BEGINS", ["tempeval"]),
        ("VAGUE", "BEFORE", []),
    ],
)
def test_labels_agree_in_the_algebras_that_cannot_tell_them_apart(first, second, agreeing):
    labels = pooled(version(f"ei1 {first} ei2"), version(f"ei1 {second} ei2"))["labels"]
    assert labels["observed"] == 0
    assert [name for name, each in labels["algebras"].items() if each["observed"]] == agreeing


def test_during_can_be_read_as_inclusion():
    versions = version("ei1 DURING ei2"), version("ei1 IS_INCLUDED ei2")
    assert pooled(*versions)["closures"]["allen"]["f1"] == 0
    assert (
        pooled(*versions, meanings=Scheme(dates=False, during_as_inclusion=True).meanings)["closures"][
            "allen"
        ]["f1"]
        == 1
    )


def test_different_links_with_one_meaning_have_the_same_closure_and_no_dispute():
    chain = "ei1 BEFORE ei2", "ei2 BEFORE ei3"
    report = pooled(version(*chain), version(*chain, "ei3 AFTER ei1"))
    assert report["pairs"]["f1"] == pytest.approx(0.8)
    assert {each["f1"] for each in report["closures"].values()} == {1}
    assert report["by_document"][0]["disputed_pairs"] == 0


def test_links_in_a_conflict_count_as_answers_but_imply_nothing():
    chain = "ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei4 BEFORE ei5"
    report = pooled(version(*chain, "ei3 BEFORE ei1"), version(*chain))
    assert (report["labels"]["pairs"], report["labels"]["observed"]) == (3, 1)
    assert [report["closures"]["allen"][key] for key in ("first", "second", "both")] == [1, 4, 1]
    (document,) = report["by_document"]
    assert (document["consistent"], document["disputed_pairs"]) == ([False, True], 1)


def test_spans_and_the_links_of_a_mention_that_one_lacks():
    fewer = story(instances=4).replace('<EVENT eid="e5" class="OCCURRENCE">reopened</EVENT>', "reopened")
    fewer = fewer.replace('"e1" class="OCCURRENCE"', '"e1" class="STATE"')
    report = pooled(version("ei1 BEFORE ei2", "ei1 BEFORE ei5"), version("ei1 BEFORE ei2", content=fewer))
    events = report["spans"]["events"]
    assert events["strict"]["f1"] == pytest.approx(8 / 9)
    assert events["attributes"]["class"]["observed"] == 0.75
    assert report["spans"]["signals"]["strict"]["f1"] is None
    assert (report["pairs"]["f1"], report["pairs"]["on_shared_mentions"]["f1"]) == (pytest.approx(2 / 3), 1)
    assert report["by_document"][0]["disputed_spans"] == 2
