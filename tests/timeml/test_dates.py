from itertools import permutations

import pytest

from annotator.algebra.algebras import BRUCE
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import Scheme
from annotator.timeml.values import compare_values
from tests.support.documents import dated, parse


def graph(values, *claims):
    return TemporalGraph(parse(dated(values, *claims)), Scheme(dates=True))


@pytest.mark.parametrize(
    ("first", "relation", "second", "holds"),
    [
        ("1998", "BEFORE", "1997", False),
        ("1998", "BEFORE", "1998", False),
        ("1998-03", "INCLUDES", "1998", False),
        ("1998-W06", "IS_INCLUDED", "1998-03", False),
        ("1997", "BEFORE", "1998", True),
        ("1997", "IBEFORE", "1998", True),
        ("1998-01", "IS_INCLUDED", "1998", True),
        ("1998-12", "ENDS", "1998", True),
        ('1998" mod="START', "BEFORE", '1998" mod="END', True),
        ('1998" mod="START', "BEFORE", "1997", False),
        ("1998-02-13T15:44", "IDENTITY", "1998-02-13T15:44:00", True),
        *(
            (vague, "BEFORE", "1950", True)
            for vague in ("XXXX-03", "199X", "PAST_REF", "P1Y", "1998-SU", "1998-13")
        ),
        ("1998-02-13TEV", "BEFORE", "1998-02-12", False),
        ("1998-02-13TEV", "IS_INCLUDED", "1998-02-13", True),
        ("1998-02-13TNI", "INCLUDES", "1998-02-14T01:00", True),
        ("1998-02-13TNI", "AFTER", "1998-02-14", False),
        ('1998" mod="BEFORE', "BEFORE", "1997", True),
    ],
)
def test_what_two_values_allow(first, relation, second, holds):
    assert bool(graph([first, second], f"t1 {relation} t2").conflicts) != holds


def test_dates_are_caught_through_events_and_only_on_request(run, tmp_path):
    path = tmp_path / "a.tml"
    path.write_text(
        dated(["1998", "1997", "1990"], "ei1 IS_INCLUDED t1", "ei2 IS_INCLUDED t2", "ei1 BEFORE ei2")
    )
    assert run("check", path).code == 0
    (conflict,) = run("check", path, "--dates", "--json").json()["documents"][0]["conflicts"]
    assert len(conflict["links"]) == 3 and [time["value"] for time in conflict["dates"]] == ["1998", "1997"]
    assert "given the dates" in run("check", path, "--dates").out


def test_something_can_happen_today_and_before_the_document():
    assert not graph(["2024-05-02"], "ei1 IS_INCLUDED t1", "ei1 BEFORE t0").conflicts


def test_conflicts_share_dates_and_leave_them_in_force():
    found = graph(["1998", "1997", "1997", "1998"], "t1 BEFORE t2", "t3 INCLUDES t4")
    assert [len(conflict.keys) for conflict in found.conflicts] == [1, 1]
    assert BRUCE.simple(found.closure.relation("t1", "t2")) == "after"


def test_the_few_facts_order_every_two_dates():
    values = (
        "199 1997 1998 1998-01 1998-Q1 1998-W05 1998-02 1998-02-01 1998-02-02 1998-H2 1998-12-31 2001".split()
    )
    closure = graph(values).closure
    for (a, first), (b, second) in permutations(enumerate(values, 1), 2):
        assert BRUCE.simple(closure.relation(f"t{a}", f"t{b}")) == BRUCE.simple(compare_values(first, second))


def test_a_chain_runs_from_one_mention_to_the_other_and_names_its_dates():
    found = graph(["1990", "1995", "1998"], "ei2 IS_INCLUDED t3", "ei3 IS_INCLUDED t1", "ei3 AFTER ei1")
    chain = found.why("ei1", "ei2")
    assert [found.links[key].id for key in chain.keys] == ["l3", "l2", "l1"] and chain.dates == ("t1", "t3")
