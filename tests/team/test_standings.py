from collections import Counter

from annotator.editing.edits import Action
from annotator.team.assigning import assign, unassign
from annotator.team.progress import tallies
from annotator.workspace.assignments import Stage
from tests.support.documents import store, story


def test_the_database_gives_each_document_the_stage_that_its_status_has(team):
    lead = team["Lea"]
    store(team.workspace, story(), "nobody's")
    team.annotate("Ana", team.give(story(), ["Ana"], "single"))
    team.do("Ana", team.give(story(), name="begun"), "ei1 BEFORE ei2")
    names = "ready", "merged", "done", "edited", "fewer", "more", "deserted", "removed"
    numbers = {name: team.give(story(), ["Lea", "Ana"], name) for name in names}
    for name, number in numbers.items():
        team.annotate("Lea", number, "ei1 BEFORE ei2")
        team.annotate("Ana", number)
        if name != "ready":
            team.merged(number)
    team.decide(numbers["done"], Action.PREFER, person=lead.id)
    team.decide(numbers["done"], Action.FINISH)
    team.do("Lea", numbers["edited"], "ei2 BEFORE ei3")
    unassign(lead, [numbers["fewer"]], [team["Ana"].person])
    assign(lead, [numbers["more"]], [team["Ben"].person])
    unassign(lead, [numbers["deserted"]], [lead.person, team["Ana"].person])
    team.editor.set_removed([numbers["removed"]], True)

    rows, standings = lead.overviews(), lead.standings()
    assert standings.counts() == Counter(
        row.status.stage for row in rows
    ) and standings.counts().keys() == set(Stage)
    for stage in Stage:
        assert standings.numbers([stage]) == [row.listing.id for row in rows if row.status.stage is stage]
    waiting = [row.listing for row in rows if row.status.is_ready or row.status.adjudication]
    assert [listing for listing, _ in team["Jo"].to_adjudicate(part=slice(1, 4))] == waiting[1:4]
    assert team["Jo"].adjudications().counts().total() == len(waiting)
    assert standings.with_people(2, None) == [
        row.listing.id for row in rows if len(row.status.assignments) > 1
    ]
    _, ana, ben, jo = tallies(lead, lead.people())
    assert (ana.assigned, ana.begun, ana.finished, ana.links) == (7, 1, 6, 1)
    assert (ben.assigned, ben.edited_at, jo.assigned) == (2, None, 0)
