import pytest

import annotator
from annotator.algebra import relations as r
from annotator.algebra.algebras import ALLEN, BRUCE, TEMPEVAL
from annotator.algebra.points import is_consistent
from annotator.experiments.denis_muller import (
    SetUp,
    Story,
    decode_in_reading_order,
    decode_plainly,
    instances,
)
from annotator.formats.sources import find_files, read_all
from annotator.relations.standoff import read_bethard, read_dense, read_matres
from annotator.resources import SAMPLE_CORPUS
from annotator.timeml.links import Link


def documents(*paths):
    return [document for _, document in read_all(find_files(paths))]


def test_the_papers_corpus_counts_are_reproduced(data):
    bethard = read_bethard(data / "links")
    stories = [
        Story(document, bethard)
        for document in documents(*(data / "timeml" / name for name in ("timebank-1.1", "aquaint-1.0")))
    ]
    assert sum(story.annotated for story in stories) == 6139
    assert sum(not story.consistent for story in stories) == 54
    assert sum(len(story.bethard) for story in stories) == 895 - 12


def test_the_stand_off_tables_resolve_against_the_tempeval_3_edition(data):
    corpus = documents(data / "timeml" / "tbaq-cleaned")
    dense, matres = (
        sum(1 for story in corpus for _ in table.links(story))
        for table in (read_dense(data / "links"), read_matres(data / "links"))
    )
    assert dense > 10_000 * 0.99
    assert matres == 12_740 - 4


def test_reading_order_backs_off_to_the_next_relation_that_fits():
    ranked = dict.fromkeys([("a", "b"), ("b", "c")], (r.BEFORE,)) | {
        ("a", "c"): (r.AFTER, r.EQUALS, r.BEFORE)
    }
    assert not is_consistent(decode_plainly(ranked))
    assert [constraint.relation for constraint in decode_in_reading_order(ranked)] == [r.BEFORE] * 3


@pytest.mark.parametrize(
    ("algebra", "set_up", "labels"),
    [
        (ALLEN, SetUp(False, False), ["after", "before"]),
        (BRUCE, SetUp(False, True), ["after", "before", "before"]),
        (ALLEN, SetUp(True, False), ["after", "before"]),
        (TEMPEVAL, SetUp(True, False), ["after", "before", "overlap"]),
    ],
)
def test_each_set_up_gives_its_own_training_pairs(tmp_path, algebra, set_up, labels):
    links = [Link("ei3", "AFTER", "ei1"), Link("ei3", "BEFORE", "ei2")]
    annotator.write(
        annotator.read(SAMPLE_CORPUS / "timebank" / "ferry-strike.tml"), tmp_path / "a.tml", add=links
    )
    (tmp_path / "timebank-verb-clause.txt").write_text("# a comment\na ei5 ei4 OVERLAP\n")
    story = Story(annotator.read(tmp_path / "a.tml"), read_bethard(tmp_path))
    assert sorted(label for _, label in instances(story, algebra, set_up).elements()) == labels


@pytest.mark.slow
def test_the_papers_figures_stand_beside_the_set_ups_that_it_reports(run, tmp_path):
    (tmp_path / "timebank-verb-clause.txt").write_text("ferry-strike ei5 ei4 OVERLAP\n")
    tables = run("experiment", "algebras", SAMPLE_CORPUS, "--links", tmp_path, "--json").json()["tables"]
    assert {row[0]: row[-1] for row in tables[1]["rows"] if row[-1]} == {
        "Allen, OTC": 48.9,
        "Bruce, OTC": 49.3,
        "TempEval, OTC + Bethard": 54.0,
    }
    assert {row[0]: row[-2] for row in tables[3]["rows"]}["TempEval"] == 29.1


@pytest.mark.slow
def test_the_experiment_prints_both_tables_with_our_model_beside_the_papers(run):
    tables = {
        table["name"]: table
        for table in run("experiment", "algebras", SAMPLE_CORPUS, "--ours", "--json").json()["tables"]
    }
    assert list(tables) == ["corpus", "table-2", "table-3-allen", "table-3-tempeval"]
    graphs = {
        row[0]: dict(zip(tables["table-3-allen"]["columns"], row, strict=True))
        for row in tables["table-3-allen"]["rows"]
    }
    assert graphs["Allen NRO"]["strict paper F1"] == 59.9
    assert [graphs[name]["inconsistent"] for name in ("Allen NRO", "Bruce NRO", "tlinker linear")] == [
        0,
        0,
        0,
    ]
    assert graphs["TempEval without Bethard"]["strict paper F1"] is None
    assert graphs["tlinker linear"]["strict F1"] > graphs["Bruce"]["strict F1"]
