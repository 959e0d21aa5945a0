from annotator.editing.edits import Action
from annotator.workspace.doubts import DocumentDoubt, count_read, most_doubted, note_doubt, unread
from annotator.workspace.selections import State, Totals
from tests.support.documents import store, story

CONFLICT = ("ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei1")


def test_the_database_counts_and_pages_documents_in_the_state_that_their_rows_show(team):
    alone, _ = (store(team.workspace, story(*links), name) for name, links in (("a", ()), ("B", CONFLICT)))
    single = team.give(story(), ["Ana"], "c")
    waiting, merging, merged, removed = (team.give(story(), name=name) for name in "defg")
    team.annotate("Lea", alone)
    team.annotate("Ana", single)
    for number in (waiting, merging, merged):
        team.annotate("Ana", number, *CONFLICT)
        team.annotate("Ben", number)
    team.merged(merging), team.merged(merged)
    team.decide(merged, Action.PREFER, person=team["Ben"].id)
    team.decide(merged, Action.FINISH)
    team.editor.set_removed([removed], True)

    everything, rows = team["Lea"].everything(), team["Lea"].overviews()
    assert everything.totals() == Totals(documents=6, finished=3, conflicted=2, assigned=4)
    assert everything.numbers(part=slice(1, 4)) == [row.listing.id for row in rows[1:4]]
    assert everything.numbers(State.FINISHED) == [row.listing.id for row in rows if row.finished]
    assert everything.numbers(State.UNFINISHED) == [row.listing.id for row in rows if not row.finished]
    assert everything.numbers(State.CONFLICTED) == [
        row.listing.id for row in rows if any(version.conflicts for version in row.versions)
    ]
    assert team["Ben"].own().totals() == Totals(documents=3, finished=3, conflicted=0, assigned=3)
    assert team["Lea"].everything("café", removed=True).numbers() == [removed]
    assert team["Lea"].overviews(among=range(70_000)) == rows and team["Lea"].overviews(among=[]) == []


def test_each_person_continues_with_their_own_latest_unfinished_work(team):
    alone = store(team.workspace, story(), "alone")
    first, second = (team.give(story(), name=name) for name in ("first", "second"))
    for name, number in (("Ana", second), ("Ana", first), ("Ben", second), ("Lea", alone)):
        team.do(name, number, "ei1 BEFORE ei2")
    assert [team[name].last_left(or_unassigned=True).id for name in ("Ana", "Ben", "Lea")] == [
        first,
        second,
        alone,
    ]
    assert team["Lea"].last_left() is None
    team.annotate("Ana", first)
    assert team["Ana"].last_left().id == second


def test_only_unassigned_documents_are_read_and_ranked_for_the_model_in_use(team):
    sure, unsure, stale = (store(team.workspace, story(), name) for name in "abc")
    given = team.give(story())
    for model, number, mistakes in (("m", sure, 1), ("m", unsure, 5), ("old", stale, 9), ("m", given, 9)):
        note_doubt(team.workspace, model, DocumentDoubt(number, 10, mistakes))
    ranked = most_doubted(team.workspace, "m", lambda mistakes, proposals: mistakes / proposals, 3)
    assert [doubt.document for doubt in ranked] == [unsure, sure]
    assert (count_read(team.workspace, "m"), unread(team.workspace, "m", 5)) == ((2, 3), [stale])
