from collections import Counter
from pathlib import Path

import pytest

from annotator.access import admit
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.errors import AccessError
from annotator.team.assigning import assign, assign_evenly, unassign
from annotator.workflows.exporting import prepare_exports
from annotator.workspace.assignments import team_statuses
from annotator.workspace.people import Role
from annotator.workspace.records import ADJUDICATION
from annotator.workspace.store import Workspace
from tests.support.database import stored_bytes
from tests.support.documents import claims, store, story, tlink


def test_someone_alone_needs_no_sign_in_unless_the_app_is_served_to_others(tmp_path):
    editor = Editor(Workspace(tmp_path))
    assert admit(editor, None, local=True).as_lead() is editor
    with pytest.raises(AccessError, match="not signed in"):
        admit(editor, None, local=False)


def test_a_link_signs_in_until_it_is_revoked_and_is_not_stored(team):
    ana = team.people.named("ana")
    token = team.people.new_link(ana)
    cookie = team.people.sign_in(token)
    assert admit(team.editor, cookie, local=False).id == ana.id
    stored = stored_bytes(team.workspace)
    assert b"Ana" in stored and token.encode() not in stored and cookie.encode() not in stored
    team.people.revoke(ana)
    assert team.people.sign_in(token) is None
    for held in (cookie, token, None):
        with pytest.raises(AccessError):
            admit(team.editor, held, local=True)


def test_annotators_are_blind_to_each_other(team):
    number, other = team.give(story()), team.give(story(), ["Ben"], "other.tml")
    team.annotate("Ben", number, "ei1 BEFORE ei2")
    team.annotate("Ana", number)
    ana = team["Ana"]
    assert not ana.review(number)[1].graph.links and [listing.id for listing in ana.assigned()] == [number]
    for place in ((number, team["Ben"].id), (number, ADJUDICATION), (number, ""), (other, None), (99, None)):
        for attempt in (ana.review, ana.export, lambda *place: ana.submit(*place, [])):
            with pytest.raises(AccessError, match="not among your documents"):
                attempt(*place)


def test_only_a_lead_gets_the_workspace_and_nobody_remote_its_paths(team):
    for name in ("Ana", "Jo"):
        with pytest.raises(AccessError, match="Only a lead"):
            assign(team[name], [], [])
    with pytest.raises(AccessError, match="lead or an adjudicator"):
        team["Ana"].to_adjudicate()
    with pytest.raises(AccessError, match="server's files"):
        team["Lea"].server_path(Path("corpus"))


def test_a_lead_reads_anyones_work_but_cannot_change_it_nor_peek_while_annotating(team):
    number = team.give(story())
    team.do("Ana", number, "ei1 BEFORE ei2")
    assert claims(team["Lea"].review(number, team["Ana"].id)[1].graph.links) == ["ei1 BEFORE ei2"]
    with pytest.raises(AccessError, match="not change"):
        team.do("Lea", number, Action.UNDO, team["Ana"].id)
    with pytest.raises(AccessError):
        team["Jo"].review(number, team["Ana"].id)
    assign(team["Lea"], [number], [team.people.named("Lea")])
    with pytest.raises(AccessError, match="Finish your own"):
        team["Lea"].review(number, team["Ana"].id)


def test_a_second_lead_cannot_peek_at_the_first_leads_work_while_annotating(team):
    team.people.add("Max", Role.LEAD)
    number = team.give(story(), ["Lea", "Max"])
    team.annotate("Lea", number, "ei1 BEFORE ei2")
    with pytest.raises(AccessError, match="Finish your own"):
        team["Max"].review(number, team["Lea"].id)
    team.annotate("Max", number)
    permit, review, _ = team["Max"].review(number, team["Lea"].id)
    assert not permit.writable and claims(review.graph.links) == ["ei1 BEFORE ei2"]


def test_exporting_everything_withholds_others_work_from_a_lead_who_has_yet_to_annotate(team):
    numbers = [team.give(story(), ["Lea", "Ana"]), team.give(story(), ["Ana"], "other.tml")]
    for number in numbers:
        team.annotate("Ana", number, "ei1 BEFORE ei2")
    withheld, exported = team["Lea"].exports(numbers)
    assert isinstance(withheld, AccessError) and "story.tml: Finish your own" in str(withheld)
    assert claims(exported.links) == ["ei1 BEFORE ei2"]


def test_a_new_annotators_count_of_links_is_not_that_of_the_leads_imported_version(team):
    number = store(team.workspace, story())
    team.bring("Lea", story("ei1 BEFORE ei2"))
    assign(team["Lea"], [number], [team.people.named("Ana")])
    assert team["Ana"].assigned()[0].progress.links == 0


def test_with_proposals_off_not_even_the_files_are_shown(team):
    content = story(tail=tlink("ei1 BEFORE ei2", extra=' origin="tlinker:proposed"'))
    aided, unaided = team.give(content), team.give(content, name="other.tml", proposals=False)
    assert [len(team["Ana"].review(review)[1].questions) for review in (aided, unaided)] == [1, 0]


def test_work_done_alone_still_counts_once_the_document_is_assigned(team):
    number = store(team.workspace, story())
    team.annotate("Lea", number, "ei1 BEFORE ei2")
    (note,) = assign(team["Lea"], [number], [team.people.named("Ana")])
    assert "Lea had already worked" in note
    assert claims(next(prepare_exports(team.workspace, [number])).links) == ["ei1 BEFORE ei2"]
    assert team["Ana"].assigned()[0].progress.links == 0


def test_work_outlasts_being_unassigned(team):
    number, ana = team.give(story()), team.people.named("Ana")
    team.do("Ana", number, "ei1 BEFORE ei2")
    unassign(team["Lea"], [number], [ana])
    assert not team["Ana"].assigned()
    assign(team["Lea"], [number], [ana])
    assert team["Ana"].assigned()[0].progress.links == 1


def test_even_assignment_balances_people_and_pairs(team):
    numbers = [store(team.workspace, story(), f"{at}.tml") for at in range(24)]
    people = [
        team.people.named("Ana"),
        team.people.named("Ben"),
        *(team.people.add(n, Role.ANNOTATOR) for n in "CD"),
    ]
    for _ in range(2):
        assign_evenly(team["Lea"], numbers, people, without_proposals=0.25)
    given = [status.assignments for status in team_statuses(team.workspace.database).values()]
    assert Counter(one.name for assignments in given for one in assignments) == {
        "Ana": 12,
        "Ben": 12,
        "C": 12,
        "D": 12,
    }
    assert len({frozenset(one.name for one in assignments) for assignments in given}) == 6
    assert Counter(tuple(one.proposals for one in assignments) for assignments in given) == {
        (True, True): 18,
        (False, False): 6,
    }
