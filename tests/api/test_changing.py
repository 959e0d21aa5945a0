from dataclasses import replace

import pytest

import annotator
from annotator import InputError, Link, Origin, with_links, without_links
from tests.support.documents import claims, parse, story, tlink

PROPOSED = ' origin="tlinker:proposed model=m confidence=0.80"'


def test_setting_a_link_changes_only_its_element_and_not_the_original():
    content = story("ei1 BEFORE ei2", "ei2 BEFORE ei3").replace("\n", "\r\n")
    document = parse(content)
    changed = with_links(document, [Link("ei1", "INCLUDES", "ei2")])
    assert changed.content.decode() == content.replace('"l1" relType="BEFORE"', '"l1" relType="INCLUDES"')
    assert claims(document.links) == ["ei1 BEFORE ei2", "ei2 BEFORE ei3"] and changed.name == document.name


def test_a_link_replaces_all_on_its_pair_in_either_direction_and_can_name_the_date():
    document = parse(story("ei1 BEFORE ei2", "ei2 AFTER ei1", instances=2))
    changed = with_links(document, iter([Link("ei2", "BEFORE", "ei1"), Link("ei5", "AFTER", "DCT")]))
    assert claims(changed.links) == ["ei2 BEFORE ei1", "ei5 AFTER t0"] and changed.mentions["ei5"].declared


@pytest.mark.parametrize("origin", [Origin.FILE, Origin.PERSON, "accepted"])
def test_setting_a_proposed_link_asserts_it(origin):
    document = parse(story(tail=tlink("ei1 BEFORE ei2", extra=PROPOSED)))
    (link,) = with_links(document, [Link("ei1", "BEFORE", "ei2", origin)]).links.values()
    assert (link.origin, link.model) == (origin, None)


def test_a_proposal_replaces_a_proposal_but_never_an_asserted_link():
    document = parse(story("ei2 BEFORE ei3", tail=tlink("ei1 BEFORE ei2", 2, PROPOSED)))
    proposals = [
        Link(a, "AFTER", b, Origin.PROPOSED, "new", 0.5) for a, b in (("ei1", "ei2"), ("ei2", "ei3"))
    ]
    assert claims(with_links(document, proposals).links) == [
        "ei1 AFTER ei2",
        "ei2 AFTER ei3",
        "ei2 BEFORE ei3",
    ]


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (Link("ei1", "BEFORE", "ei9"), "no mention 'ei9'. Its mentions are t0, ei1"),
        (Link("e1", "BEFORE", "ei2"), "Give its instance's, which is ei1"),
        (Link("ei1", "BEFORE", "ei1"), "to itself"),
        (Link("ei1", "EQUAL", "ei2"), "unknown relation. The scheme timeml has BEFORE"),
        (Link("ei1", "BEFORE", "ei2", "me"), "the origin 'me'"),
        (Link("ei1", "BEFORE", "ei2", Origin.PROPOSED, "m", 90), "from 0 to 1"),
        (Link("ei1", "BEFORE", "ei2", confidence=0.9), "needs an origin"),
    ],
)
def test_a_faulty_link_is_refused_with_its_cause(link, message):
    with pytest.raises(InputError, match=message):
        with_links(parse(story()), [link])


def test_links_are_removed_one_by_one_or_by_pair_and_defective_ones_too():
    document = parse(story("ei1 BEFORE ei2", "ei1 BEFORE ei2", "ei2 INCLUDES ei1", "ei3 BEFORE ei9"))
    first, _, _, dangling = document.links.values()
    assert [link.id for link in without_links(document, [first, dangling]).links.values()] == ["l2", "l3"]
    assert [link.id for link in without_links(document, [Link("ei2", "AFTER", "ei1")]).links.values()] == [
        "l3",
        "l4",
    ]
    assert claims(without_links(document, [("ei2", "ei1")]).links) == ["ei3 BEFORE ei9"]
    assert without_links(document, []).content == document.content
    for absent in (("ei1", "ei3"), replace(first, relation="ENDS")):
        with pytest.raises(InputError, match="no link"):
            without_links(document, [absent])
    with pytest.raises(TypeError, match="list of links or of pairs"):
        without_links(document, ("ei1", "ei2"))


def test_the_rest_of_a_file_in_a_schemes_labels_keeps_its_meaning():
    # Only EQUAL shows that this BEFORE is MATRES's, which allows the two to overlap.
    document = parse(story("ei1 BEFORE ei2", "ei2 EQUAL ei3"))
    changed = without_links(document, [Link("ei3", "EQUAL", "ei2")], scheme="matres")
    assert annotator.graph(changed, "matres").relation("ei1", "ei2") == "BEFORE"
    with pytest.warns(UserWarning, match="name that scheme"):
        assert annotator.graph(changed).relation("ei1", "ei2") is None
