from annotator.corpus.queries import End
from annotator.correction.drafts import load_draft
from annotator.correction.requests import REQUEST_TYPES
from annotator.editing.edits import Action
from annotator.team.assigning import unassign
from annotator.workflows.corpus.planning import Verb
from annotator.workspace.records import ADJUDICATION
from tests.support.corpus import find, planned, strike
from tests.support.documents import claims, store, story

CYCLE = ("ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei1")


def carry_out(visitor, plan):
    visitor.mender().carry_out(plan)
    return visitor.mender().latest()[0].outcome


def undo(visitor, plan):
    visitor.mender().undo(plan.id)
    return next(record.outcome for record in visitor.mender().latest() if record.id == plan.id)


def test_each_operation_is_one_edit_and_undoing_it_gives_back_the_imported_bytes(team):
    lead, numbers = team["Lea"], [store(team.workspace, strike(), name) for name in "ab"]
    reporting = End(attributes=("class=REPORTING",))
    operations = [
        (
            planned,
            (Verb.RELABEL, "IBEFORE"),
            {"relation": "BEFORE"},
            6,
            b'relType="IAFTER" eventInstanceID="ei2"',
        ),
        (planned, (Verb.REVERSE,), {"signal": "after"}, 2, b'relType="BEFORE" eventInstanceID="ei2"'),
        (planned, (Verb.DELETE,), {}, 8, b"<SLINK"),
        (planned, (Verb.DELETE,), {"relation": "EVIDENTIAL"}, 2, b"<TLINK"),
        (
            planned,
            (Verb.SET, "I_ACTION", "class"),
            {"spans": True, "source": reporting},
            4,
            b'"I_ACTION">said',
        ),
    ]
    for make, operation, query, changes, expected in operations:
        plan, revision = make(lead, *operation, **query), load_draft(team.workspace, numbers[0]).revision
        assert plan.changes == changes and lead.export(numbers[0]).timeml() == strike().encode()
        for _ in range(2):
            assert carry_out(lead, plan) == f"{changes} {plan.noun}s changed."
        assert load_draft(team.workspace, numbers[0]).revision == revision + 1
        assert expected in lead.export(numbers[1]).timeml() != strike().encode()
        for _ in range(2):
            assert undo(lead, plan) == f"Undone: {changes} changes taken back."
        assert {lead.export(number).timeml() for number in numbers} == {strike().encode()}


def test_the_preview_counts_the_conflicts_that_are_made_and_mended(team):
    lead = team["Lea"]
    store(team.workspace, story(*CYCLE), "mended")
    store(team.workspace, story("ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei1 BEFORE ei3"), "broken")
    store(team.workspace, story("ei1 SIMULTANEOUS ei3"), "symmetric")
    plan = planned(lead, Verb.REVERSE, source=End("opened"), target=End("closed"))
    assert (plan.made, plan.mended, plan.conflicts_before, plan.conflicts_after) == (1, 1, 1, 1)
    assert (plan.changes, plan.unchanged) == (2, 1) and plan.examples[0][0].startswith("broken")
    carry_out(lead, plan)
    assert [listing.progress.conflicts for listing in team.workspace.listings()] == [1, 0, 0]


def test_a_document_that_was_edited_after_the_preview_is_left_and_named(team):
    lead, (first, second) = team["Lea"], (store(team.workspace, story(*CYCLE), f"{n}.tml") for n in "ab")
    team.annotate("Lea", second)
    plan = planned(lead, Verb.DELETE)
    team.do("Lea", second, Action.REOPEN)
    assert carry_out(lead, plan).endswith("edited after the preview: b.tml.")
    drafts = [load_draft(team.workspace, number) for number in (first, second)]
    assert [len(draft.links) for draft in drafts] == [0, 3] and not drafts[1].finished


def test_undo_keeps_the_work_that_came_later(team):
    lead, number = team["Lea"], store(team.workspace, story(*CYCLE))
    plan = planned(lead, Verb.DELETE)
    carry_out(lead, plan)
    team.do("Lea", number, "ei2 INCLUDES ei1")
    team.do("Lea", number, "ei4 BEFORE ei5")
    assert "2 changes taken back" in (outcome := undo(lead, plan)) and "edited again: 1." in outcome
    assert claims(load_draft(team.workspace, number).links) == [
        "ei2 BEFORE ei3",
        "ei2 INCLUDES ei1",
        CYCLE[2],
        "ei4 BEFORE ei5",
    ]


def test_a_change_that_was_undone_in_its_document_is_not_undone_again(team):
    lead, number = team["Lea"], store(team.workspace, story("ei1 BEFORE ei2"))
    plan = planned(lead, Verb.REVERSE)
    carry_out(lead, plan)
    team.do("Lea", number, Action.UNDO)
    team.do("Lea", number, "ei1 AFTER ei2")
    assert undo(lead, plan) == "Undone: 0 changes taken back." and find(lead) == ["ei1 AFTER ei2"]


def test_a_finished_document_stays_finished(team):
    lead, number = team["Lea"], store(team.workspace, story(*CYCLE))
    team.annotate("Lea", number)
    plan = planned(lead, Verb.REVERSE)
    for act in (carry_out, undo):
        act(lead, plan)
        assert (
            load_draft(team.workspace, number).finished and team.workspace.listing(number).progress.finished
        )
    assert claims(load_draft(team.workspace, number).links) == list(CYCLE)


def test_a_span_that_cannot_have_the_attribute_is_refused_and_the_others_get_it(team):
    store(team.workspace, strike())
    plan = planned(team["Lea"], Verb.SET, "generic", "@axis", spans=True)
    assert (plan.changes, plan.refusals.total(), plan.unchanged) == (4, 3, 0)
    carry_out(team["Lea"], plan)
    assert len(find(team["Lea"], spans=True, source=End(attributes=("axis=generic",)))) == 4


def test_nobody_changes_or_undoes_the_work_of_another(team):
    number = team.give(story())
    for name in ("Ana", "Ben"):
        team.annotate(name, number, "ei1 BEFORE ei2")
    team.merged(number)
    plan = planned(team["Lea"], Verb.REVERSE)
    assert plan.withheld == 2 and [step.version.owner for step in plan.steps] == [ADJUDICATION]
    anas = planned(team["Ana"], Verb.REVERSE)
    carry_out(team["Ana"], anas)
    team["Lea"].mender().undo(anas.id)
    assert team["Ben"].mender().latest() == [] and find(team["Ana"]) == ["Ana: ei1 AFTER ei2"]
    bens = planned(team["Ben"], Verb.DELETE)
    unassign(team["Lea"], [number], [team["Ben"].person])
    assert "may no longer change them" in carry_out(team["Ben"], bens)
    assert len(load_draft(team.workspace, number, team["Ben"].id).links) == 1
    assert Action.MEND not in REQUEST_TYPES


def test_a_lead_finishes_their_own_documents_in_bulk_and_nobody_elses(team):
    store(team.workspace, story(), "alone")
    team.give(story(), ["Ana"], "hers")
    team.give(story(), ["Lea", "Ana"], "shared")
    disputed = team.give(story(), name="with a dispute")
    team.annotate("Ana", disputed, "ei1 BEFORE ei2")
    team.annotate("Ben", disputed, "ei1 AFTER ei2")
    team.merged(disputed)
    lead = team["Lea"]
    (note,) = lead.finish(row for row in lead.overviews() if row.finishable_by(lead.id))
    assert note.startswith("with a dispute") and "1 more dispute" in note
    assert [[version.finished for version in row.versions] for row in lead.overviews()] == [
        [True],
        [False],
        [True, False],
        [False],
    ]
