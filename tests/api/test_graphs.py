import io
from itertools import permutations

import networkx as nx
import pytest

import annotator
from annotator import InputError, Link, Origin, graph
from tests.support.documents import claims, dated, parse, story, tlink

PROPOSED = ' origin="tlinker:proposed model=m confidence=0.80"'


def test_a_relation_follows_through_a_chain_from_either_end():
    document = parse(story("ei2 AFTER ei1", "ei3 IS_INCLUDED ei2", "ei2 BEFORE t0", "ei4 IDENTITY ei1"))
    found = graph(document)
    assert [found.relation("ei1", "ei3"), found.relation(document.mentions["ei3"], "ei1")] == [
        "BEFORE",
        "AFTER",
    ]
    assert found.relation("ei1", "DCT") == "BEFORE" and found.relation("ei1", "ei4") == "SIMULTANEOUS"
    assert [link.id for link in found.why("ei3", "ei1")] == ["l2", "l1"]
    assert found.relation("ei1", "ei5") is None and not found.why("ei1", "ei5")
    assert found.relation("ei1", "ei1") == "SIMULTANEOUS" and not found.why("ei1", "ei1")
    with pytest.raises(InputError, match="no mention 'ei9'"):
        found.why("ei1", "ei9")


def test_each_explanation_in_a_story_implies_its_relation_by_itself():
    document = annotator.read(annotator.SAMPLE_CORPUS / "timebank" / "bridge-closure.tml")
    whole, bare = graph(document), annotator.without_links(document, document.links.values())
    related = [pair for pair in permutations(list(document.mentions)[:12], 2) if whole.relation(*pair)]
    assert len(related) > 30
    for pair in related:
        assert graph(annotator.with_links(bare, whole.why(*pair))).relation(*pair) == whole.relation(*pair)


def test_dates_count_only_when_asked_for():
    document = parse(dated(["2020", "2021"], "ei1 IS_INCLUDED t1", "ei2 IS_INCLUDED t2"))
    assert graph(document).relation("ei1", "ei2") is None
    found = graph(document, dates=True)
    assert found.relation("ei1", "ei2") == "BEFORE" and found.why("ei1", "ei2").dates == ("t1", "t2")
    assert found.why("t1", "t2") and "has the value 2021" in str(found.why("t1", "t2"))


def test_a_wide_label_of_the_pairs_own_is_its_relation_unless_more_follows():
    found = graph(parse(story("ei1 OVERLAP ei2", "ei3 VAGUE ei4", "ei4 NONE ei5", "ei1 WHEN ei5")))
    assert [
        found.relation(*pair) for pair in (("ei2", "ei1"), ("ei4", "ei3"), ("ei4", "ei5"), ("ei1", "ei5"))
    ] == [
        "OVERLAP",
        "VAGUE",
        None,
        None,
    ]
    assert [link.id for link in found.why("ei3", "ei4")] == ["l2"]
    assert (
        graph(parse(story("ei1 VAGUE ei3", "ei1 BEFORE ei2", "ei2 BEFORE ei3"))).relation("ei1", "ei3")
        == "BEFORE"
    )


def test_relations_and_reasons_are_in_the_schemes_names():
    given = [Link("ei1", "EQUAL", "ei2"), Link("ei2", "BEFORE", "ei3"), Link("ei3", "VAGUE", "ei4")]
    found = graph(annotator.with_links(parse(story()), given, scheme="matres"), scheme="matres")
    assert [found.relation("ei3", other) for other in ("ei1", "ei4", "ei5")] == ["AFTER", "VAGUE", None]
    assert [link.relation for link in found.why("ei1", "ei3")] == ["EQUAL", "BEFORE"]
    assert repr(found.why("ei1", "ei2").links[0]).startswith("Link(source='ei1', relation='EQUAL'")


def test_proposals_count_only_when_asked_for_and_stay_proposals():
    document = parse(story("ei1 BEFORE ei2", tail=tlink("ei2 BEFORE ei3", 2, PROPOSED)))
    assert graph(document).relation("ei2", "ei3") is None and len(graph(document).to_networkx().edges) == 1
    trusting = graph(document, proposed=True)
    assert trusting.relation("ei1", "ei3") == "BEFORE"
    assert [link.origin for link in trusting.why("ei1", "ei3")] == [Origin.FILE, Origin.PROPOSED]
    assert trusting.to_networkx().edges["ei2", "ei3", 0]["confidence"] == 0.8


def test_links_in_a_conflict_imply_nothing_and_the_repair_is_the_smallest():
    cycles = "ei1 BEFORE ei2", "ei2 BEFORE ei4", "ei1 BEFORE ei3", "ei3 BEFORE ei4", "ei4 BEFORE ei1"
    found = graph(parse(story(*cycles)))
    assert found.conflicts and found.relation("ei4", "ei1") != "BEFORE"
    repair = found.repair()
    ((old, new),) = repair.changes
    assert (old.id, new.relation, new.origin, repair.is_smallest) == ("l5", "AFTER", Origin.INFERRED, True)
    assert claims(repair.document.links) == sorted([*cycles[:4], "ei4 AFTER ei1"])
    again = graph(repair.document).repair()
    assert again.changes == () and again.document.content == repair.document.content


@pytest.mark.parametrize(("belief", "removed"), [("BEFORE", "l2"), ("AFTER", "l1")])
def test_a_model_chooses_among_equally_small_repairs(belief, removed):
    class Believer:
        def predict(self, document, pairs):
            return [{belief: 0.9} for _ in pairs]

    repair = graph(parse(story("ei1 BEFORE ei2", "ei1 AFTER ei2"))).repair(model=Believer())
    assert [old.id for old, _ in repair.changes] == [removed]


def test_the_networkx_graph_keeps_repeated_links_and_survives_graphml():
    network = graph(
        parse(story("ei1 BEFORE ei2", "ei1 AFTER ei2", "ei3 BEFORE t0", "ei3 BEFORE ei9"))
    ).to_networkx()
    file = io.BytesIO()
    nx.write_graphml(network, file)
    read = nx.parse_graphml(file.getvalue().decode())
    assert (read.nodes["ei1"]["text"], read.nodes["t0"]["value"], len(read)) == ("opened", "2024-05-02", 6)
    assert [(edge["relation"], edge["in_conflict"]) for *_, edge in read.edges(data=True)] == [
        ("BEFORE", True),
        ("AFTER", True),
        ("BEFORE", False),
    ]
