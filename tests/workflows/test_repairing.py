import pytest
from hypothesis import given
from hypothesis import strategies as st

import annotator
from annotator.correction.background import estimate
from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.proposals.prediction import Prediction
from annotator.proposals.repairs import find_repairs
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import TIMEML
from annotator.timeml.links import Origin
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.repairing import Method, repair_document
from tests.support.documents import MENTIONS, claims, dated, do, parse, story, tlink
from tests.support.rounds import links, report

CYCLE = "ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei1"
any_claims = st.lists(
    st.builds(
        lambda ends, label: f"{ends[0]} {label} {ends[1]}",
        st.permutations(MENTIONS),
        st.sampled_from(list(TIMEML)),
    ),
    min_size=4,
    max_size=9,
)


def apply(draft, repair):
    ends = {"source": repair.old.source, "target": repair.old.target}
    return do(
        draft, Action.REPAIR, keys=repair.keys, relation=repair.new.relation if repair.new else "", **ends
    )


def test_all_of_otc_is_repaired_by_touching_70_links(run, data, tmp_path):
    folders = [data / "timeml" / name for name in ("timebank-1.1", "aquaint-1.0")]
    found = run("repair", *folders, "--out", tmp_path, "--model", "none", "--json").json()
    assert (found["links_touched"], sum(bool(each["changes"]) for each in found["documents"])) == (70, 57)
    assert all(each["exact"] for each in found["documents"])
    assert run("check", tmp_path).code == 0


def test_the_command_lists_its_changes_and_touches_nothing_else(run, tmp_path):
    files = {
        "cycle.tml": story(*CYCLE),
        "sound.tml": story(*CYCLE[:2]),
        "years.tml": dated(["1998", "1997"], "t1 BEFORE t2"),
    }
    (tmp_path / "in").mkdir()
    for name, content in {**files, "broken.tml": "<TimeML>"}.items():
        (tmp_path / "in" / name).write_text(content, encoding="utf-8")
    result = run("repair", tmp_path / "in", "--out", tmp_path / "out")
    assert result.code == 2 and "the other links imply it" in result.out and "touching 1 link." in result.out
    written = {name: (tmp_path / "out" / name).read_text(encoding="utf-8") for name in files}
    (changed,) = set(written.pop("cycle.tml").splitlines()) - set(files["cycle.tml"].splitlines())
    assert 'relType="AFTER"' in changed and "tlinker:inferred" in changed
    assert written.items() <= files.items()
    assert (
        "removed"
        in run(
            "repair", tmp_path / "in" / "years.tml", "--out", tmp_path / "out", "--dates", "--remove-only"
        ).out
    )
    assert not annotator.read(tmp_path / "out" / "years.tml").links
    assert "not overwritten" in run("repair", tmp_path / "in", "--out", tmp_path / "in").err


def test_a_search_that_runs_out_of_time_says_so(run, tmp_path):
    (tmp_path / "a.tml").write_text(
        story(*CYCLE, "ei2 BEFORE ei4", "ei4 BEFORE ei1", "ei2 BEFORE ei5", "ei5 BEFORE ei1")
    )
    result = run("repair", tmp_path / "a.tml", "--out", tmp_path / "out", "--seconds", 0, "--model", "none")
    assert "fewer might do" in result.out and run("check", tmp_path / "out").code == 0


@pytest.mark.slow
@given(any_claims)
def test_a_repaired_file_is_consistent_even_for_tools_that_ignore_origins(given_claims):
    stale = tlink("ei1 BEFORE ei2", 99, ' origin="tlinker:proposed"')
    content = repair_document(parse(story(*given_claims, tail=stale)), Method(LINKS_ONLY)).timeml()
    assert not annotator.check(parse(content.replace(b"tlinker:", b"other:")))


@given(any_claims)
def test_each_offered_repair_resolves_its_conflict_and_makes_no_other(given_claims):
    document = parse(story(*given_claims))
    graph = TemporalGraph(document, LINKS_ONLY)
    for conflict in graph.conflicts[:1]:
        repairs = find_repairs(graph, conflict, Prediction())
        costs = [len(each.keys) + each.conflicts_left for each in repairs]
        assert repairs and costs == sorted(costs)
        for repair in repairs:
            draft = Draft(document)
            assert len(apply(draft, repair).changes) == len(repair.keys)
            after = TemporalGraph(document, LINKS_ONLY, draft.links, watch=repair.keys)
            assert after.conflicting.isdisjoint(repair.keys) and len(after.conflicts) == repair.conflicts_left
            do(draft, Action.UNDO)
            assert draft.links == document.links


def test_the_model_ranks_first_the_link_that_goes_against_the_text():
    document = report(1)
    given_links = links("ei1 BEFORE ei2", "ei2 IS_INCLUDED t1", "ei1 AFTER t1", origin=Origin.FILE)
    graph = TemporalGraph(document, LINKS_ONLY, given_links)
    best = find_repairs(graph, graph.conflicts[0], estimate(document, "linear", LINKS_ONLY).prediction)[0]
    assert (best.remedy, best.keys, best.new.relation) == ("relabel", ("ei1 AFTER t1",), "IS_INCLUDED")


def test_a_repair_is_refused_once_another_tab_has_edited():
    draft = Draft(parse(story(*CYCLE)))
    key = next(iter(draft.links))
    do(draft, "ei4 BEFORE ei5", tab="other")
    assert do(draft, Action.REPAIR, source="ei1", target="ei2", keys=(key,), seen=0).action is Action.REFUSED
    assert do(draft, Action.REPAIR, source="ei2", target="ei3", keys=(key,)).action is Action.REFUSED
    assert len(claims(draft.links)) == 4
