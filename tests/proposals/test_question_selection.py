import random

import pytest

from annotator.algebra.algebras import ALGEBRAS, ALLEN
from annotator.algebra.closure import Closure
from annotator.algebra.matrices import settled_share
from annotator.algebra.relations import BEFORE, Constraint, relation_between
from annotator.proposals import question_selection
from annotator.proposals.question_selection import Knowledge, best_question


def interview(spans, algebra=ALLEN):
    """Answers from `spans`, or "cannot tell" for a mention that has none, until no question is left."""
    known = Knowledge(Closure(), [], [])
    while question := best_question(known, list(spans), algebra):
        a, b = pair = question.source, question.target
        assert not algebra.simple(known.closure.relation(a, b)) and pair not in known.untold
        if spans[a] and spans[b]:
            known.linked.append(pair)
            known.closure.add(Constraint(a, algebra.coarsen(relation_between(spans[a], spans[b])), b))
        else:
            known.untold.append(pair)
    return known


def shuffled_days(size):
    return {
        f"e{at}": (2 * day, 2 * day + 1) for at, day in enumerate(random.Random(0).sample(range(size), size))
    }


@pytest.mark.parametrize("algebra", ALGEBRAS.values(), ids=ALGEBRAS)
def test_it_settles_everything_without_asking_what_follows(algebra):
    chance = random.Random(1)
    spans = {f"e{at}": tuple(sorted(chance.sample(range(9), 2))) for at in range(12)}
    assert settled_share(interview(spans, algebra).closure, list(spans), algebra) == 1


def test_it_orders_a_sequence_about_as_fast_as_sorting_can():
    # Sorting 24 things takes at least 80 comparisons, and there are 276 pairs.
    assert len(interview(shuffled_days(24)).linked) < 105


def test_an_event_that_cannot_be_placed_is_left_until_last():
    spans = {"vague": None, **shuffled_days(16)}
    known = Knowledge(Closure(), [], [("vague", "e0"), ("vague", "e1")])
    for _ in range(25):
        question = best_question(known, list(spans), ALLEN)
        assert "vague" not in (question.source, question.target)
        source, target = question.source, question.target
        known.linked.append((source, target))
        known.closure.add(Constraint(source, relation_between(spans[source], spans[target]), target))


def test_a_skipped_pair_comes_back_only_at_the_end():
    def asked(skipped):
        question = best_question(
            Knowledge(Closure([Constraint("a", BEFORE, "b")]), [("a", "b")], [], skipped),
            "abc",
            ALLEN,
        )
        return question.source, question.target

    assert asked([("a", "c")]) == ("b", "c") and asked([("b", "c")]) == ("a", "c")
    assert asked([("a", "c"), ("b", "c")])[1] == "c"


def test_a_long_document_is_asked_about_a_stretch_at_a_time(monkeypatch):
    monkeypatch.setattr(question_selection, "WINDOW", 6)
    known = interview({f"e{at:02}": (2 * at, 2 * at + 1) for at in range(17)})
    assert known.closure.relation("e00", "e16") == BEFORE
