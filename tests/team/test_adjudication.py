import random

import pytest

from annotator.correction.drafts import load_draft
from annotator.editing.edits import Action
from annotator.errors import AccessError
from annotator.formats.sources import find_files
from annotator.rounds.material import gather
from annotator.team.agreement import agreement_between
from annotator.team.import_work import import_work
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.markables import Kind
from annotator.timeml.scheme import Scheme
from annotator.workflows.exporting import FolderExport, UnadjudicatedError, prepare_exports
from annotator.workspace.records import ADJUDICATION
from tests.support.documents import claims, dated, parse, story
from tests.support.editing import any_edit, selecting, standing


def merged_from(team, first, second, content=None):
    number = team.give(content or story())
    team.annotate("Ana", number, *first)
    team.annotate("Ben", number, *second)
    return number, team.merged(number)


def disputes(review):
    return {
        " ".join(pair): [opinion.relation for opinion in found.opinions]
        for pair, found in review.disputes.items()
    }


def exported(team, number):
    (export,) = prepare_exports(team.workspace, [number])
    return export.timeml()


@pytest.mark.parametrize(
    ("first", "second", "agreed"),
    [
        (["ei1 BEFORE ei2"], ["ei2 AFTER ei1"], ["ei1 BEFORE ei2"]),
        (["ei1 IDENTITY ei2"], ["ei2 SIMULTANEOUS ei1"], ["ei1 SIMULTANEOUS ei2"]),
        (["ei1 NO_RELATION ei2"], [], ["ei1 NO_RELATION ei2"]),
        (
            ["ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei1 BEFORE ei3"],
            ["ei1 BEFORE ei2", "ei3 AFTER ei2"],
            ["ei1 BEFORE ei2", "ei1 BEFORE ei3", "ei2 BEFORE ei3"],
        ),
    ],
)
def test_what_both_graphs_say_merges_without_a_question(team, first, second, agreed):
    _, review = merged_from(team, first, second)
    assert claims(review.graph.links) == agreed and not review.disputes


def test_a_dispute_shows_what_each_person_gave_or_implied(team):
    _, review = merged_from(
        team,
        ["ei1 AFTER ei3", "ei4 BEFORE ei5", "ei1 tempeval:overlap ei5"],
        ["ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei1 INCLUDES ei5"],
    )
    assert not review.graph.links
    assert disputes(review) == {
        "ei1 ei2": ["NO_RELATION", "BEFORE"],
        "ei2 ei3": ["NO_RELATION", "BEFORE"],
        "ei4 ei5": ["BEFORE", "NO_RELATION"],
        "ei1 ei3": ["AFTER", "BEFORE"],
        "ei1 ei5": ["tempeval:overlap", "INCLUDES"],
    }


def test_decisions_settle_what_follows_from_them_and_are_checked_live(team):
    number, _ = merged_from(team, ["ei1 BEFORE ei2", "ei2 BEFORE ei3"], ["ei3 BEFORE ei1"])
    team.decide(number, "ei1 BEFORE ei2")
    team.decide(number, "ei2 BEFORE ei3")
    assert not team.merged(number).disputes
    team.decide(number, "ei3 BEFORE ei1")
    assert len(team.merged(number).graph.conflicts) == 1
    for _ in range(3):
        team.decide(number, Action.UNDO)
    assert team.decide(number, Action.UNDO).action is Action.REFUSED
    assert len(team.merged(number).disputes) == 3


def test_the_files_own_element_survives_agreement_and_a_decision(team):
    content = story("ei1 BEFORE ei2", "ei2 BEFORE ei3").replace('"ei3"/>', '"ei3" comment="kept"/>')
    number, _ = merged_from(team, ["ei2 INCLUDES ei3"], [], content)
    team.decide(number, "ei3 IS_INCLUDED ei2")
    team.decide(number, Action.FINISH)
    assert exported(team, number).decode().replace("<!-- tlinker-finished -->\n", "") == content.replace(
        '"l2" relType="BEFORE"', '"l2" relType="INCLUDES"'
    ).replace('"kept"', '"kept" origin="tlinker:person"')


def test_export_and_retraining_never_pick_between_two_versions(team, tmp_path):
    number = team.give(story())
    team.annotate("Ana", number, "ei1 BEFORE ei2")
    assert "Ana alone" in next(prepare_exports(team.workspace, [number])).cautions()[0]
    with pytest.raises(AccessError, match="all finished"):
        team.merged(number)
    team.annotate("Ben", number, "ei1 AFTER ei2")
    team.merged(number)
    assert "1 more dispute" in team.decide(number, Action.FINISH).note
    (error,) = FolderExport(team.workspace, tmp_path / "out")
    assert (
        isinstance(error, UnadjudicatedError)
        and "adjudication is unfinished" in str(error)
        and not (tmp_path / "out").exists()
    )
    material = gather(team.workspace, [])
    assert not material.documents and "no adjudication" in material.notes[0]
    (own,) = FolderExport(team.workspace, tmp_path / "ben", owner=team["Ben"].id)
    assert claims(own.links) == ["ei1 AFTER ei2"]

    assert team.decide(number, "ei1 INCLUDES ei2").author == team["Jo"].id
    team.decide(number, Action.FINISH)
    assert claims(parse(exported(team, number)).links) == ["ei1 INCLUDES ei2"]
    assert claims(gather(team.workspace, []).documents[0].links) == ["ei1 INCLUDES ei2"]


def test_later_changes_are_flagged_and_merging_again_keeps_decisions(team):
    number, _ = merged_from(team, ["ei1 BEFORE ei2"], ["ei1 AFTER ei2"])
    team.decide(number, "ei1 INCLUDES ei2")
    team.decide(number, Action.FINISH)
    team.do("Ana", number, Action.COMMENT, comment="Still sure.")
    assert not next(prepare_exports(team.workspace, [number])).cautions()
    team.annotate("Ben", number, Action.REOPEN, "ei4 BEFORE ei5")
    assert "has changed since" in next(prepare_exports(team.workspace, [number])).cautions()[0]
    team.decide(number, Action.MERGE)
    review = team.merged(number)
    assert claims(review.graph.links) == ["ei1 INCLUDES ei2"] and list(disputes(review)) == ["ei4 ei5"]


def test_spans_merge_by_their_words_whatever_their_ids(team):
    number = team.give(dated(["2024"]).replace("</TEXT>", " Rain fell and winds rose.</TEXT>"))
    draft = load_draft(team.workspace, number)
    for name, words in (
        ("Ana", "fell"),
        ("Ana", "rose"),
        ("Ben", "winds rose"),
        ("Ben", "fell"),
        ("Ben", "Rain"),
    ):
        team.do(name, number, Action.ADD_SPAN, kind=Kind.EVENT, **selecting(draft, words))
    team.do("Ben", number, Action.CHANGE_SPAN, span="t1", attributes={"value": "2023"})
    team.annotate("Ana", number, "ei6 BEFORE ei7")
    team.annotate("Ben", number, "ei7 BEFORE ei6", "ei8 BEFORE ei1")
    review = team.merged(number)
    (link,) = review.graph.links.values()
    assert [review.document.mentions[end].text for end in (link.source, link.target)] == ["fell", "rose"]
    assert len(review.span_disputes) == 3 and len(review.disputes) == 1
    for dispute, choice in zip(review.span_disputes, (1, 0, 1), strict=True):
        team.decide(number, Action.DECIDE_SPAN, span=dispute.ids[0], choice=choice)
    assert team.decide(number, Action.FINISH).action is Action.FINISH
    read = parse(exported(team, number))
    assert [mention.text for mention in read.mentions.values()][-2:] == ["fell", "winds rose"]
    assert read.mentions["t1"].attributes["value"] == "2023" and len(read.links) == 1


def test_files_with_other_ids_and_spacing_are_one_story(team):
    team.bring("Ana", story("ei1 BEFORE ei2", "ei3 BEFORE ei4"))
    other = story("ei2 AFTER ei1", "ei3 AFTER ei4").replace('"ei', '"ei7').replace("The café", " The  café")
    assert team.bring("Ben", other, "story.xml").name == "story.tml"
    review = team.merged(1)
    assert claims(review.graph.links) == ["ei1 BEFORE ei2"] and not review.span_disputes
    assert disputes(review) == {"ei3 ei4": ["BEFORE", "AFTER"]}
    assert not team.bring("Ben", other).is_new
    assert "already has other work" in str(team.bring("Ben", story()))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_following_one_person_throughout_gives_their_spans(team, seed):
    number = team.give(dated(["2024", "2025"], "ei1 BEFORE ei2", "ei3 AFTER t1"))
    choose = random.Random(seed).choice
    for name in ("Ana", "Ben"):
        draft = load_draft(team.workspace, number)
        with team.workspace.log(number, write=True, owner=team[name].id) as log:
            for position in range(40):
                log.append(any_edit(draft, choose), position)
        team.annotate(name, number)
    team.merged(number)
    team.decide(number, Action.PREFER, person=team["Ben"].id)
    assert team.decide(number, Action.FINISH).action is Action.FINISH
    read = parse(exported(team, number))
    ours, theirs = ([(*span[:2], span[4]) for span in standing(one, {})[0]] for one in (read, draft.document))
    assert ours == theirs and not read.warnings


def test_narrativetime_is_adjudicated_to_a_consistent_export(team, data):
    folder = data / "timeml" / "narrativetime"
    names = ("ABC19980120.1830.0957.tml", "ea980120.1830.0456.tml")
    for name, own in (("Ana", "a1"), ("Ben", "a2")):
        assert all(
            report.is_new
            for report in import_work(team["Lea"], name, find_files(folder / own / n for n in names))
        )
    for number in (1, 2):
        assert team.merged(number).disputes
        team.decide(number, Action.PREFER, person=team["Ana"].id)
        assert team.decide(number, Action.FINISH).action is Action.FINISH
        read = parse(exported(team, number))
        assert read.links and not TemporalGraph(read, Scheme(dates=True)).conflicts
        assert load_draft(team.workspace, number, ADJUDICATION).finished


def test_the_adjudicator_reads_the_comments_as_they_stand_now(team):
    number = team.annotate_weather()
    team.do("Ana", number, Action.COMMENT, comment="Unsure.")
    team.merged(number)
    team.decide(number, Action.DECIDE_SPAN, span="ei7", choice=0)

    def comments():
        permit, review, _ = team["Jo"].review(number, ADJUDICATION)
        return [(said.pair, said.text) for said in team["Jo"].annotators_comments(permit, review)]

    assert comments() == [(None, "Unsure.")]
    team.do("Ana", number, Action.COMMENT, comment="")
    team.do("Ben", number, Action.COMMENT, source="ei6", target="ei5", comment="See the verb.")
    team.do("Ben", number, Action.COMMENT, source="ei7", target="ei5", comment="Later.")
    assert comments() == [(("ei5", "ei6"), "See the verb."), (None, "(about “reopened” and “rose”) Later.")]


@pytest.mark.parametrize(
    ("span", "attributes"),
    [("ei1", {"class": "STATE"}), ("t1", {"mod": "START"}), ("t0", {"value": "2024-05-03"})],
)
def test_agreement_counts_the_attribute_disputes_that_adjudication_asks(team, span, attributes):
    number = team.give(dated(["2024"]))
    team.do("Ben", number, Action.CHANGE_SPAN, span=span, attributes=attributes)
    team.annotate("Ana", number), team.annotate("Ben", number)
    (document,) = agreement_between(team["Jo"], team["Ana"].person, team["Ben"].person)["by_document"]
    assert document["disputed_spans"] == len(team.merged(number).span_disputes) == 1
