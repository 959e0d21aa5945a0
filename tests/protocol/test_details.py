"""What a tab is told of a pair's SLINKs, ALINKs and signal, and how two tabs' edits to them meet."""

import pytest

from annotator.access import Access
from annotator.correction.editor import Editor
from tests.support.details import SIGNALLED
from tests.support.documents import store
from tests.support.protocol import Tab

PAIR = {"source": "ei1", "target": "ei2"}
FACTIVE = [["SLINK", "ei1", "FACTIVE", "ei2"]]


@pytest.fixture
def tab(workspace):
    return Tab(Access(Editor(workspace), None, local=True), store(workspace, SIGNALLED))


def details_of(tab, *pair):
    return tab.look(focus=pair)["focus"]["details"]


def test_a_pair_is_offered_the_signals_of_its_sentences_and_the_types_that_suit_it(tab):
    shown = details_of(tab, "ei2", "ei1")
    assert [link["phrase"] for link in shown["others"]] == ["SLINK MODAL"] and len(shown["types"]) == 11
    assert shown["signal"] == "s1" and [signal["id"] for signal in shown["signals"]] == ["s1", "s3"]
    assert details_of(tab, "ei1", "t0") == {"others": [], "types": [], "signal": None, "signals": None}


def test_other_links_are_in_the_table_but_in_no_count_or_graph(tab):
    before = tab.look()
    claims = [["ALINK", "ei5", "TERMINATES", "ei1"]]
    assert tab.codes(tab.record("set-details", source="ei1", target="ei5", claims=claims)) == [None]
    after = tab.look()
    assert (after["progress"]["links"], after["picture"]) == (before["progress"]["links"], before["picture"])
    (row,) = tab.look(panel="links", search="alink your")["links"]["rows"]
    assert (row["source"], row["phrase"]) == ("ei5", "ALINK TERMINATES")
    assert tab.codes(tab.record("delete", key=row["key"], source="ei5", target="ei1")) == [None]
    assert not details_of(tab, "ei1", "ei5")["others"]


@pytest.mark.parametrize(
    ("first", "second", "code"),
    [
        ({"claims": FACTIVE}, {"claims": []}, "overtaken"),
        ({"signal": "s3"}, {"signal": ""}, "overtaken"),
        ({"signal": "s3"}, {"claims": FACTIVE}, None),
        ({"claims": FACTIVE}, {"signal": ""}, None),
    ],
)
def test_a_tab_does_not_overwrite_what_it_has_not_seen(tab, first, second, code):
    other = Tab(tab.access, tab.number)
    assert tab.codes(tab.record("set-details", **PAIR, **first)) == [None]
    assert other.codes(other.record("set-details", **PAIR, **second)) == [code]
    assert other.codes(other.record("set-details", **PAIR, **second, seen=None)) == [None]


def test_another_tabs_slink_does_not_hold_up_an_answer(tab):
    other = Tab(tab.access, tab.number)
    tab.codes(tab.record("set-details", **PAIR, claims=FACTIVE))
    assert other.codes(other.answer("ei1 AFTER ei2")) == [None]


@pytest.mark.parametrize("claims", ["MODAL", [["SLINK", "ei1"]], [[1, 2, 3, 4]]])
def test_claims_of_another_shape_are_unreadable(tab, claims):
    assert tab.codes(tab.record("set-details", **PAIR, claims=claims)) == ["unreadable"]
