from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.algebra.algebras import ALGEBRAS
from annotator.correction.review import Review
from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.proposals.decoding import rank
from annotator.proposals.prediction import Prediction
from annotator.relations.estimates import Estimate
from annotator.timeml.labels import TIMEML
from annotator.workspace.records import Settings
from tests.support.documents import MENTIONS, do, parse, story, tlink

PAIRS = list(combinations(MENTIONS, 2))
labels = st.sampled_from(list(TIMEML))
answers = st.builds(lambda pair, label: f"{pair[0]} {label} {pair[1]}", st.sampled_from(PAIRS), labels)
# Models learn DURING as SIMULTANEOUS, so they never propose it.
guesses = st.sampled_from([label for label in TIMEML if not label.startswith("DURING")])
some_settings = st.builds(
    Settings, algebra=st.sampled_from(list(ALGEBRAS)), during_as_inclusion=st.booleans()
)
steps = st.sampled_from(["accept"] * 3 + [Action.UNDO, Action.SET_ASIDE, Action.BRING_BACK]) | answers


def estimate(claim, chance=0.9, second="VAGUE"):
    source, label, target = claim.split()
    return Estimate(source, target, {second: 1 - chance, label: chance}, "made up", chosen=True)


def predicted(estimates):
    return Prediction("made-up", rank(estimates))


def asked(review):
    return [
        f"{question.link.source} {question.link.relation} {question.link.target}"
        for question in review.questions
    ]


@settings(max_examples=80)
@given(st.lists(answers, max_size=4), some_settings, st.data())
def test_proposals_fit_the_links_and_each_other_after_any_edits(links, chosen, data):
    prediction = predicted(
        estimate(f"{a} {data.draw(guesses)} {b}", data.draw(st.floats(0.5, 0.9)), data.draw(guesses))
        for a, b in PAIRS
    )
    draft = Draft(parse(story(*links)))
    review = Review(draft, chosen, prediction)
    for step in data.draw(st.lists(steps, min_size=1, max_size=8)):
        if step != "accept":
            do(draft, step)
        elif review.open_proposals:
            link = data.draw(st.sampled_from(review.open_proposals))
            do(draft, f"{link.source} {link.relation} {link.target}", proposed=link.relation)
        chosen = data.draw(st.just(chosen) | some_settings)
        review = Review(draft, chosen, prediction, previous=review)
        closure = review.graph.closure.copy()
        for pair, proposal in review.proposals.items():
            assert not review.graph.asserted_on(*pair)
            assert closure.add(review.graph.constraint(proposal.link))


def test_accepting_a_proposal_that_shifts_a_conflict_decodes_the_others_again():
    links = (
        "t0 BEGINS ei4, t0 DURING ei3, ei1 ENDED_BY ei3, ei1 ENDED_BY ei4, "
        "ei2 SIMULTANEOUS ei5, ei3 BEGINS ei5, t0 ENDED_BY ei5"
    )
    draft = Draft(parse(story(*links.split(", "))))
    prediction = predicted(map(estimate, ["ei3 SIMULTANEOUS ei4", "t0 BEGINS ei2"]))
    review = Review(draft, Settings(), prediction)
    assert "t0 BEGINS ei2" in asked(review)
    do(draft, "ei3 SIMULTANEOUS ei4")
    assert "t0 BEGINS ei2" not in asked(Review(draft, Settings(), prediction, previous=review))


def test_a_proposal_that_an_edit_contradicts_falls_back_to_its_next_choice():
    draft = Draft(parse(story("ei1 BEFORE ei2")))
    prediction = predicted([estimate("ei2 BEFORE ei3", 0.7, "INCLUDES")])
    review = Review(draft, Settings(), prediction)
    assert asked(review) == ["ei2 BEFORE ei3"]
    do(draft, "ei3 BEFORE ei4")
    do(draft, "ei2 INCLUDES ei4")
    assert asked(Review(draft, Settings(), prediction, previous=review)) == ["ei2 INCLUDES ei3"]


def test_questions_come_in_reading_order_with_skipped_ones_last_and_rejected_ones_gone():
    draft = Draft(parse(story()))
    prediction = predicted(map(estimate, ["ei4 BEFORE ei5", "ei3 AFTER t0", "ei1 BEFORE ei2"]))
    assert asked(Review(draft, Settings(), prediction)) == [
        "ei1 BEFORE ei2",
        "ei3 AFTER t0",
        "ei4 BEFORE ei5",
    ]
    do(draft, Action.SKIP, source="ei2", target="ei1")
    do(draft, "ei3 NO_RELATION t0")
    assert asked(Review(draft, Settings(), prediction)) == ["ei4 BEFORE ei5", "ei1 BEFORE ei2"]


def test_a_coarser_algebra_offers_the_coarser_relation():
    prediction = predicted([estimate("ei1 BEFORE ei2", 0.75, "IBEFORE")])
    (link,) = Review(Draft(parse(story())), Settings(algebra="bruce"), prediction).open_proposals
    assert (link.relation, link.confidence) == ("bruce:before", 1.0)


def test_a_proposal_of_the_file_follows_the_reading_of_during():
    draft = Draft(parse(story(tail=tlink("ei1 DURING ei2", 1, ' origin="tlinker:proposed"'))))
    review = Review(draft, Settings(algebra="bruce", during_as_inclusion=True), Prediction())
    assert asked(review) == ["ei1 bruce:included ei2"]


def test_a_doubted_link_is_asked_about_until_a_person_confirms_it():
    draft, prediction = (
        Draft(parse(story("ei1 BEFORE ei2"))),
        predicted([estimate("ei1 AFTER ei2", 0.95, "BEFORE")]),
    )
    assert asked(Review(draft, Settings(), prediction)) == ["ei1 BEFORE ei2"]
    do(draft, "ei1 BEFORE ei2")
    assert asked(Review(draft, Settings(), prediction)) == []


def test_a_very_long_documents_proposals_come_a_batch_at_a_time(monkeypatch):
    monkeypatch.setattr("annotator.correction.review.MOST_PROPOSALS", 2)
    prediction = predicted(Estimate(f"ei{n}", "t0", {"BEFORE": n / 10}, "", True) for n in range(1, 6))
    draft = Draft(parse(story()))
    first = Review(draft, Settings(), prediction)
    assert ([link.source for link in first.open_proposals], first.progress.open) == (["ei1", "ei2"], 5)
    do(draft, "ei1 BEFORE t0")
    second = Review(draft, Settings(), prediction, previous=first)
    assert ([link.source for link in second.open_proposals], second.progress.open) == (["ei2", "ei3"], 4)


def test_the_model_does_not_disagree_with_a_link_that_the_algebra_calls_the_same():
    draft, prediction = (
        Draft(parse(story("ei1 INCLUDES ei2"))),
        predicted([estimate("ei1 IS_INCLUDED ei2", 0.95, "BEFORE")]),
    )
    assert asked(Review(draft, Settings(), prediction)) == ["ei1 INCLUDES ei2"]
    assert asked(Review(draft, Settings(algebra="tempeval"), prediction)) == []
