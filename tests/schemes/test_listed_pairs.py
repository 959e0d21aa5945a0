"""Which pairs a scheme lists, and how they are asked, filled in and counted. The texts are model-written."""

from dataclasses import replace

import pytest

from annotator.access import Access
from annotator.correction.editor import Editor
from annotator.errors import InputError
from annotator.formats.schemes import preset, read_scheme
from annotator.proposals.listing import list_pairs
from annotator.timeml import pairs
from annotator.timeml.links import Origin
from annotator.timeml.retagging import with_markables
from annotator.workspace.store import Workspace
from tests.support.documents import parse, store, story
from tests.support.protocol import Tab

NEWS = """<TimeML><DCT><TIMEX3 tid="t0" type="DATE" value="2024-05-02" functionInDocument="CREATION_TIME"/></DCT>
<TEXT>Police <EVENT eid="e1">said</EVENT> that the <EVENT eid="e2">fire</EVENT> <EVENT eid="e3">started</EVENT> on
<TIMEX3 tid="t1" type="DATE" value="2024-04-29">Monday</TIMEX3>. After they <EVENT eid="e4">arrived</EVENT>, crews
<EVENT eid="e5">closed</EVENT> the road. The owner <EVENT eid="e6">returned</EVENT>.</TEXT>
{}</TimeML>""".format("".join(f'<MAKEINSTANCE eventID="e{n}" eiid="ei{n}"/>' for n in range(1, 7)))
EVERY_PAIR = 'extends = "dense"\n[pairs]\nkinds = ["event-event"]\nsentences = "all"\n'


def listed(scheme, document=None):
    found = list_pairs(document or parse(NEWS), scheme.pairs).pairs
    return " ".join("-".join(pair).replace("ei", "") for pair in found)


@pytest.mark.slow
def test_matres_pairs_the_verbs_of_neighbouring_sentences_unless_a_person_says_that_one_is_none():
    assert listed(preset("matres")) == "1-3 1-4 1-5 3-4 3-5 4-5 4-6 5-6"
    document = parse(NEWS)
    noun = replace(document.markables["ei4"], attributes={"eid": "e4", "pos": "NOUN"})
    assert "4" in listed(preset("matres"), with_markables(document, {**document.markables, "ei4": noun}))
    checked = {**document.markables, "ei4": replace(noun, origin=Origin.PERSON)}
    assert listed(preset("matres"), with_markables(document, checked)) == "1-3 1-5 3-5 5-6"


@pytest.mark.slow
def test_tempeval_pairs_main_events_and_an_event_with_the_times_of_its_sentence_and_the_date():
    assert listed(preset("tempeval")) == "1-t0 1-t1 1-5 2-t0 2-t1 3-t0 3-t1 4-t0 5-t0 5-6 6-t0"


def test_dense_pairs_everything_in_neighbouring_sentences_and_with_the_date():
    found = listed(preset("dense")).split()
    assert len(found) == 15 + 2 + 7 and {"t1-t0", "t1-5", "4-6"} <= set(found) and "t1-6" not in found


def test_a_table_gives_the_order_and_direction_and_says_what_it_cannot_find():
    scheme = preset("dense")
    rows = [("e5", "ei1"), ("e1", "e5"), ("e2", "DCT"), ("e2", "e99")]
    policy = replace(scheme.pairs, table={"story": rows})
    found = list_pairs(parse(NEWS), policy)
    assert (
        found.pairs == (("ei5", "ei1"), ("ei2", "t0"))
        and "1 pair that this document lacks: e2 e99" in found.remark
    )
    assert "no pairs for “story”" in list_pairs(parse(NEWS), replace(policy, table={}, rules={})).remark


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(pairs, "MOST_PAIRS", 23)
    with pytest.raises(InputError, match="more than 23 pairs"):
        listed(preset("dense"))


def open_tab(tmp_path, text, *claims):
    workspace = Workspace(tmp_path)
    workspace.change_settings(model="")
    workspace.update_scheme(lambda _: read_scheme(text, "ours.toml"))
    editor, number = Editor(workspace), store(workspace, story(*claims))
    editor.review(number, wait=True)
    return Tab(Access(editor, None, local=True), number)


def counts(tab):
    sheet = tab.look()["sheet"]
    return sheet["answered"], sheet["implied"], sheet["open"]


def test_an_implied_answer_is_filled_in_goes_with_its_premise_and_can_be_overruled(tmp_path):
    tab = open_tab(tmp_path, EVERY_PAIR)
    assert counts(tab) == (0, 0, 10) and tab.look()["questions"][0]["kind"] == "pair"
    tab.codes(tab.answer("ei1 BEFORE ei2"), tab.answer("ei2 BEFORE ei3"))
    reply = tab.look(focus=["ei1", "ei3"], panel="links", search="implied")
    assert counts(tab) == (2, 1, 7) and reply["progress"]["answered"] == 3
    assert reply["focus"]["inferred"]["relation"] == "BEFORE" and reply["focus"]["why"]["size"] == 2
    assert [(row["source"], row["target"], row["origin"]) for row in reply["links"]["rows"]] == [
        ("ei1", "ei3", "implied")
    ]
    tab.codes(tab.record("undo"))
    assert counts(tab) == (1, 0, 9)
    tab.codes(tab.record("redo"), tab.answer("ei1 CANNOT_TELL ei3"))
    assert counts(tab) == (3, 0, 7) and "ei1 VAGUE ei3" in tab.claims() and not tab.look()["conflicts"]
    tab.codes(tab.answer("ei1 AFTER ei3"))
    assert tab.look()["conflicts"][0]["size"] == 3


def test_a_scheme_can_have_implied_pairs_asked(tmp_path):
    tab = open_tab(tmp_path, EVERY_PAIR + 'implied = "ask"\n', "ei1 BEFORE ei2", "ei2 BEFORE ei3")
    assert counts(tab) == (2, 0, 8)
    first = tab.look()["questions"][0]
    assert (first["source"], first["target"]) == ("ei1", "ei3")


def test_a_files_links_answer_a_pair_only_where_the_scheme_can_say_them(tmp_path):
    starts = 'extends = "matres"\n[pairs]\nevents = "all"\n'
    tab = open_tab(
        tmp_path, starts, "ei2 IS_INCLUDED ei1", "ei2 OVERLAP ei3", "ei3 NONE ei4", "ei4 VAGUE ei5"
    )
    assert counts(tab) == (2, 0, 2)
    assert tab.look(focus=["ei1", "ei2"])["focus"]["links"][0]["phrase"] == "starts before"
    tab.codes(tab.answer("ei2 NO_RELATION ei3"))
    assert counts(tab) == (3, 0, 1) and "ei2 CANNOT_TELL ei3" in tab.claims()


def test_without_a_model_the_nearest_partner_is_asked_first_and_a_skipped_one_last(tmp_path):
    tab = open_tab(tmp_path, EVERY_PAIR, "ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei4")
    assert tab.look()["questions"][0]["source"] == "ei4"
    tab.codes(tab.record("skip", source="ei4", target="ei5"))
    assert [question["source"] for question in tab.look()["questions"]] == ["ei3", "ei2", "ei1", "ei4"]


def test_a_tab_is_sent_the_scheme_again_only_when_it_has_changed(tmp_path):
    tab = open_tab(tmp_path, EVERY_PAIR)
    stamp = tab.look(held={"scheme": "older"})["rules"]["scheme"]["stamp"]
    assert tab.look(held={"scheme": stamp})["rules"] is None
    written = "# Rules\n<script>alert(1)</script> ![x](http://example.org/x.png) [y](javascript:alert(1))"
    Workspace(tmp_path).update_scheme(lambda scheme: replace(scheme, guidelines=written))
    html = tab.look(held={"scheme": stamp})["rules"]["scheme"]["guidelines"]
    assert "<h1>Rules</h1>" in html and not any(
        live in html for live in ("<script", "<img", 'href="javascript')
    )
