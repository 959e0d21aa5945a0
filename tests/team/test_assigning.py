import pytest

from annotator.editing.edits import Action
from annotator.errors import AccessError
from annotator.rounds.material import gather
from annotator.team.assigning import assign, unassign
from annotator.team.bulk_adjudication import adjudicate_all
from annotator.workflows.exporting import UnadjudicatedError, prepare_exports
from annotator.workspace.assignments import Stage, team_status
from annotator.workspace.records import ADJUDICATION
from annotator.workspace.selections import State
from tests.support.documents import claims, store, story


def export_of(team, number):
    (export,) = prepare_exports(team.workspace, [number])
    return export


def assignees(team, number):
    return {work.name: work.proposals for work in team_status(team.workspace.database, number).assignments}


def take_off(team, number, *names):
    return unassign(team["Lea"], [number], [team[name].person for name in names])


def test_proposals_stay_off_until_someone_switches_them_on(team):
    number = team.give(story(), ["Ana"], proposals=False)
    assign(team["Lea"], [number], [team["Ana"].person, team["Ben"].person])
    assert assignees(team, number) == {"Ana": False, "Ben": True}
    team.bring("Ana", story("ei1 BEFORE ei2"))
    assert assignees(team, number) == {"Ana": False, "Ben": True}
    assign(team["Lea"], [number], [team["Ana"].person], proposals=True)
    assert assignees(team, number) == {"Ana": True, "Ben": True}


def test_the_work_of_a_lead_who_is_taken_off_is_neither_exported_nor_trained_on(team):
    number = team.give(story("ei4 BEFORE ei5"), ["Lea", "Ana"])
    team.annotate("Lea", number, "ei1 BEFORE ei2")
    assert take_off(team, number, "Lea") == []
    assert claims(export_of(team, number).links) == ["ei4 BEFORE ei5"]
    assert not gather(team.workspace, []).documents
    assign(team["Lea"], [number], [team["Lea"].person])
    assert claims(export_of(team, number).links) == ["ei1 BEFORE ei2", "ei4 BEFORE ei5"]


@pytest.mark.parametrize("turns", [[["Lea"], ["Ana"]], [["Ana"], ["Lea"]], [["Lea", "Ana"]]])
def test_a_lead_whose_work_is_the_only_version_left_is_told_and_keeps_the_document(team, turns):
    number = team.give(story(), ["Lea", "Ana"])
    team.annotate("Lea", number, "ei1 BEFORE ei2")
    *_, (note,) = (take_off(team, number, *names) for names in turns)
    assert "Lea now has 1 document that nobody else has" in note and assignees(team, number) == {"Lea": True}


def adjudicated(team):
    number = team.give(story())
    team.annotate("Ana", number, "ei1 BEFORE ei2", "ei4 BEFORE ei5")
    team.annotate("Ben", number, "ei1 AFTER ei2", "ei4 AFTER ei5")
    team.merged(number)
    for what in ("ei1 BEFORE ei2", "ei4 AFTER ei5", "ei3 BEFORE t0", Action.FINISH):
        team.decide(number, what)
    return number


def test_an_adjudication_is_merged_again_with_the_one_annotator_who_is_left(team):
    number = adjudicated(team)
    assert "until it is merged again" in take_off(team, number, "Ben")[0]
    assert "has changed since" in export_of(team, number).cautions()[0]
    team.decide(number, Action.REOPEN)
    with pytest.raises(UnadjudicatedError, match="adjudication is unfinished"):
        export_of(team, number)
    assert team["Lea"].overviews()[0].status.stage is Stage.STALE
    assert team["Lea"].everything().numbers(State.UNFINISHED) == [number]

    (settled,) = adjudicate_all(team["Jo"])
    assert (settled.disputes, settled.notes) == (1, ("1 earlier decision reopened by merging again",))
    team.decide(number, "ei4 BEFORE ei5")
    team.decide(number, Action.FINISH)
    export = export_of(team, number)
    assert claims(export.links) == ["ei1 BEFORE ei2", "ei3 BEFORE t0", "ei4 BEFORE ei5"]
    assert not export.cautions() and team["Lea"].overviews()[0].status.stage is Stage.ADJUDICATED


def test_an_adjudication_stands_when_nobody_is_left(team):
    number = adjudicated(team)
    take_off(team, number, "Ana", "Ben")
    assert team["Lea"].overviews()[0].status.stage is Stage.ADJUDICATED
    assert export_of(team, number).owner == ADJUDICATION


def test_a_removed_document_is_not_shown_but_edits_on_their_way_are_kept(team):
    number = store(team.workspace, story())
    team.editor.set_removed([number], True)
    team.do("Lea", number, "ei1 BEFORE ei2")
    with pytest.raises(AccessError, match="has been removed"):
        team["Lea"].review(number)
    team.editor.set_removed([number], False)
    assert claims(team["Lea"].review(number)[1].graph.links) == ["ei1 BEFORE ei2"]
