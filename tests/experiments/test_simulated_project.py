import pytest

from annotator.experiments.simulated_project import correct
from annotator.timeml.links import Origin
from tests.support.documents import claims, parse, story
from tests.support.rounds import links, write_corpus


def test_the_simulated_corrector_accepts_relabels_rejects_and_adds():
    gold = parse(story("ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 INCLUDES ei4"))
    offered = links("ei1 BEFORE ei2", "ei2 AFTER ei3", "ei4 BEFORE ei5", origin=Origin.PROPOSED)
    outcome = correct(gold, list(offered.values()))
    assert (outcome.accepted, outcome.relabelled, outcome.rejected, outcome.added) == (1, 1, 1, 1)
    assert claims(outcome.links) == [*claims(gold.links), "ei4 NO_RELATION ei5"]


@pytest.mark.slow
def test_corrections_fall_in_a_simulated_project(run, tmp_path):
    corpus = write_corpus(
        tmp_path, range(30), links("ei2 IBEFORE t0", "ei1 IS_INCLUDED t1", origin=Origin.FILE)
    )
    result = run(
        "experiment", "bootstrap", corpus, "--rounds", 2, "--documents", 10, "--repeats", 1, "--json"
    )
    curve = result.json()["tables"][0]
    assert curve["columns"] == ["round", "by doubt", "at random"]
    assert curve["rows"][0] == [0, 3, 3] and max(curve["rows"][2][1:]) <= 1
    assert "Lower --rounds" in run("experiment", "bootstrap", corpus).err


def test_a_start_that_has_seen_the_scored_documents_is_said_to_be_flattered(run, tmp_path):
    corpus = write_corpus(tmp_path / "c", range(6), links("ei1 IS_INCLUDED t1", origin=Origin.FILE))
    (corpus / "report-0.tml").rename(corpus / "wsj_0026.tml")
    for name, is_seen in (("wsj_0026", True), ("report-1", False)):
        (tmp_path / "held.txt").write_text(name)
        options = "--rounds", 1, "--documents", 4, "--repeats", 1, "--held-out", tmp_path / "held.txt"
        result = run("experiment", "bootstrap", corpus, "--start", "compact", *options, "--json")
        assert (result.code, "the figures flatter it" in result.out) == (0, is_seen)
