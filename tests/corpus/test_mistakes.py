import time

from annotator.algebra.relations import AFTER, ANYTHING, BEFORE
from annotator.corpus.cases import cases_of
from annotator.corpus.suspicion import Evidence, Opinion, Source, opinion_from, rank_suspects
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.corpus.mistakes import Doubter, likely_mistakes
from tests.support.corpus import indexed, strike
from tests.support.documents import parse, store, story


def evidence(content, **opinions):
    graph = TemporalGraph(parse(content), LINKS_ONLY)
    ids = {link.id: key for key, link in graph.links.items()}
    return Evidence(list(cases_of(graph)), {ids[name]: Opinion(*said) for name, said in opinions.items()})


def test_a_link_that_breaks_the_habit_of_its_signal_is_suspected_whichever_way_the_others_are_written():
    turned = strike().replace(
        '"AFTER" eventInstanceID="ei2" relatedToEventInstance="ei3"',
        '"BEFORE" eventInstanceID="ei3" relatedToEventInstance="ei2"',
    )
    corpus = {n: evidence(content) for n, content in enumerate([strike(), turned] * 3)}
    assert rank_suspects(corpus) == []
    (suspect,) = rank_suspects(corpus | {"odd": evidence(strike().replace('"AFTER"', '"BEFORE"'))})
    assert suspect.place == "odd"
    assert suspect.reasons == {
        Source.UNLIKE: "6 of 6 other links like it are AFTER: event … the signal “after” … event."
    }


def test_the_link_of_a_conflict_that_the_model_doubts_comes_first():
    cycle = story("ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei1", "ei4 BEFORE ei5")
    agreeing = 0.9, 0.02, 0.1, "BEFORE", 0.9
    corpus = {
        "a": evidence(cycle, l1=agreeing, l2=agreeing, l3=(0.03, 0.9, 0.97, "BEFORE", 0.9), l4=agreeing)
    }
    ranked = rank_suspects(corpus)
    assert [list(suspect.reasons) for suspect in ranked] == [
        [Source.CONFLICT, Source.DOUBT],
        *[[Source.CONFLICT]] * 2,
    ]
    assert ranked[0].reasons[Source.DOUBT] == "The model gives BEFORE 90%, and AFTER 3%."
    assert [list(suspect.reasons) for suspect in rank_suspects(corpus, [Source.DOUBT])] == [[Source.DOUBT]]


def test_a_doubt_does_not_count_if_the_other_links_rule_out_what_the_model_prefers():
    case = evidence(story("ei1 BEFORE ei2")).cases[0]
    ranked = [
        rank_suspects(
            {
                "a": Evidence(
                    [case], {case.key: opinion_from(case, {BEFORE: 0.1, AFTER: 0.9}, allowed, ("AFTER", 0.9))}
                )
            }
        )
        for allowed in (ANYTHING, BEFORE)
    ]
    assert [len(suspects) for suspects in ranked] == [1, 0]


def read_all(visitor):
    doubter = Doubter()
    while (reading := doubter.go_on(indexed(visitor))).pending:
        time.sleep(0.05)
    return reading, likely_mistakes(indexed(visitor), [Source.DOUBT])


def test_the_model_doubts_a_reversed_link_but_says_nothing_to_someone_who_works_without_proposals(team):
    team.workspace.change_settings(model="linear")
    number = team.give(strike().replace('"AFTER"', '"BEFORE"'), ["Ana"], proposals=False)
    team.annotate("Ana", number)
    reading, suspects = read_all(team["Lea"])
    assert (reading.read, reading.total) == (1, 1)
    assert any("The model gives AFTER" in suspect.reasons[Source.DOUBT] for suspect in suspects)
    reading, suspects = read_all(team["Ana"])
    assert (reading.total, suspects) == (0, [])


def test_a_model_that_is_missing_is_reported(team):
    team.workspace.change_settings(model="nowhere")
    store(team.workspace, strike())
    reading, suspects = read_all(team["Lea"])
    assert "nowhere" in reading.problems[0] and (reading.read, suspects) == (0, [])
