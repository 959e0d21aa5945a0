"""A round that halves the proposals says so, and waits to be chosen."""

import pytest

from annotator.formats.schemes import preset
from annotator.rounds.trial import is_held_out
from annotator.workspace.rounds import ProposalCount
from annotator.workspace.store import Workspace
from tests.support.rounds import REJECTIONS, links, report, write_corpus


@pytest.mark.parametrize(
    ("new", "rival", "halved"), [(5, 10, True), (0, 1, True), (6, 11, False), (0, 0, False), (20, 10, False)]
)
def test_half_as_many_or_fewer_counts_as_halved(new, rival, halved):
    assert ProposalCount(new, rival).is_halved is halved


@pytest.mark.slow
def test_a_better_round_that_halves_the_links_waits_to_be_chosen(run, tmp_path):
    corpus, where = write_corpus(tmp_path / "c", range(30), REJECTIONS), ("--workspace", tmp_path / "work")
    made = run("retrain", corpus, *where, "--json").json()
    assert (made["verdict"], made["halves_proposals"], made["current"]) == ("no-worse", True, False)
    counts = made["proposed_links"]
    assert 2 * counts["new"] <= counts["rival"]
    said = f"proposes {counts['new']} links where compact proposes {counts['rival']}."
    assert said in run("rounds", "list", *where).out

    run("rounds", "use", 1, *where)
    again = run("retrain", corpus, *where, "--json").json()
    assert (again["halves_proposals"], again["current"]) == (False, True)


@pytest.mark.slow
def test_promote_does_not_cover_a_round_that_halves_the_links(run, tmp_path):
    numbers = range(19)
    assert any(is_held_out(report(number)) for number in numbers)
    corpus = write_corpus(tmp_path / "c", numbers, REJECTIONS)
    said = run("retrain", corpus, "--workspace", tmp_path / "work", "--promote").out
    assert "half as many or fewer" in said and "`tlinker rounds use 1`" in said
    assert Workspace(tmp_path / "work").settings().model == "compact"


def test_nothing_is_counted_where_the_scheme_lists_the_pairs(run, tmp_path):
    corpus, workspace = write_corpus(tmp_path / "c", range(12), links("ei1 BEFORE ei2")), tmp_path / "work"
    Workspace(workspace).update_scheme(lambda _: preset("dense"))
    made = run("retrain", corpus, "--workspace", workspace, "--json").json()
    assert (made["proposed_links"], made["halves_proposals"]) == (None, False)
