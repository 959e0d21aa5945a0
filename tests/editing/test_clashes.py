"""A relation is marked ✕ exactly when choosing it leaves that link in a conflict."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.algebra.algebras import ALGEBRAS
from annotator.correction.review import Review
from annotator.editing.clashes import clashing_labels
from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.timeml.labels import TIMEML, label_in
from annotator.workspace.records import Settings
from tests.support.documents import dated, do, parse

LABELS = sorted(
    {*TIMEML, *(label_in(algebra, name) for algebra in ALGEBRAS.values() for name in algebra.classes)}
)
pairs = st.sampled_from(list(permutations(("t1", "t2", "ei1", "ei2", "ei3"), 2)))


def claims(labels):
    return st.builds(lambda pair, label: f"{pair[0]} {label} {pair[1]}", pairs, st.sampled_from(labels))


def in_conflict_once_chosen(draft, chosen, source, target, key):
    found = []
    for label in LABELS:
        do(draft, f"{source} {label} {target}", key=key)
        if not Review(draft, chosen).graph.conflicting.isdisjoint(
            [key] if key else draft.links_on((source, target))
        ):
            found.append(label)
        do(draft, Action.UNDO)
    return found


@settings(max_examples=150)
@given(
    st.lists(claims(list(TIMEML)), max_size=7),
    st.lists(claims(LABELS), max_size=3),
    pairs,
    st.builds(Settings, dates=st.booleans(), during_as_inclusion=st.booleans()),
    st.data(),
)
def test_a_relation_is_marked_exactly_when_choosing_it_leaves_a_conflict(links, answers, pair, chosen, data):
    draft = Draft(parse(dated(["1997", "1998"], *links)))
    for answer in answers:
        do(draft, answer)
    key = data.draw(st.sampled_from([None, *draft.links_on(pair)]))
    marked = clashing_labels(Review(draft, chosen).graph, *pair, LABELS, key)
    assert marked == in_conflict_once_chosen(draft, chosen, *pair, key)


@pytest.mark.parametrize(
    ("name", "label"), [("NYT20000601.0442", "AFTER"), ("VOA19980331.1700.1533", "BEFORE")]
)
def test_the_link_that_a_conflicted_document_opens_on_is_marked_truly(data, name, label):
    folders = data / "timeml" / "aquaint-1.0", data / "timeml" / "timebank-1.1"
    (path,) = (path for folder in folders for path in folder.rglob(f"{name}*"))
    draft = Draft(parse(path.read_bytes()))
    graph = Review(draft, Settings()).graph
    key, link = graph.conflicts[0].keys[0], graph.conflicts[0].links[0]
    marked = clashing_labels(graph, link.source, link.target, LABELS, key)
    assert label in marked
    assert marked == in_conflict_once_chosen(draft, Settings(), link.source, link.target, key)
