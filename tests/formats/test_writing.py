from difflib import ndiff

import pytest

from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.formats.timeml.writer import write_document
from annotator.timeml.labels import MEANINGS, inverse
from annotator.timeml.links import Link, Origin
from tests.support.documents import claims, do, meaning, parse, story, tlink, written

PERSON = ' origin="tlinker:person"'
FIRST = tlink("ei1 BEFORE ei2")


def changed_lines(draft):
    lines = ndiff(draft.document.content.decode().splitlines(), written(draft).decode().splitlines())
    return sorted(line for line in lines if line[0] in "+-")


def comment(claim):
    source, relation, target = claim.split()
    fields = f'"source": "{source}", "relation": "{relation}", "target": "{target}"'
    return f'<!-- tlinker-link {{{fields}, "origin": "tlinker:person"}} -->'


@pytest.fixture
def draft():
    return Draft(parse(story("ei1 BEFORE ei2", "ei2 BEFORE t0", instances=4)))


@pytest.mark.parametrize(
    ("claim", "added", "removed"),
    [
        ("t0 INCLUDES ei3", tlink("t0 INCLUDES ei3", 3, PERSON), None),
        ("ei2 INCLUDES ei1", tlink("ei1 IS_INCLUDED ei2", 1, PERSON), FIRST),
        ("ei1 BEFORE ei2", tlink("ei1 BEFORE ei2", 1, PERSON), FIRST),
        ("ei3 DURING_INV ei4", tlink("ei4 DURING ei3", 3, PERSON), None),
        ("ei2 DURING ei1", tlink("ei2 DURING ei1", 1, PERSON), FIRST),
        ("ei1 NO_RELATION ei2", comment("ei1 NO_RELATION ei2"), FIRST),
        ("ei3 CANNOT_TELL ei4", comment("ei3 CANNOT_TELL ei4"), None),
        ("ei3 allen:overlaps ei4", comment("ei3 allen:overlaps ei4"), None),
        ("ei2 bruce:includes ei1", comment("ei1 bruce:included ei2"), FIRST),
        ("ei3 tempeval:overlap ei4", comment("ei3 tempeval:overlap ei4"), None),
    ],
    ids=lambda value: value if value and value[0] != "<" else "",
)
def test_an_answer_changes_only_its_own_line(draft, claim, added, removed):
    do(draft, claim)
    assert changed_lines(draft) == [f"+ {added}", *([f"- {removed}"] if removed else [])]


def test_deleting_a_link_removes_its_line_and_its_confidence():
    confidence = '<CONFIDENCE tagType="TLINK" tagID="l1" confidenceValue="0.5"/>'
    draft = Draft(parse(story("ei1 BEFORE ei2", tail=confidence)))
    do(draft, Action.DELETE, key=next(iter(draft.links)))
    assert written(draft).decode() == story()


def test_linking_an_event_with_no_instance_declares_one(draft):
    do(draft, "ei5 AFTER ei4")
    assert changed_lines(draft) == [
        '+ <MAKEINSTANCE eventID="e5" eiid="ei5" tense="NONE" aspect="NONE"/>',
        f"+ {tlink('ei5 AFTER ei4', 3, PERSON)}",
    ]


def test_relabelling_keeps_other_attributes_and_their_spelling():
    element = (
        "<TLINK  signalID='s1' relType = \"%s\"\n  note='a > b' eventInstanceID='ei1' relatedToTime='t0'%s />"
    )
    draft = Draft(parse(story(tail=element % ("BEFORE", ""))))
    do(draft, "ei1 AFTER t0")
    assert written(draft).decode() == story(tail=element % ("AFTER", PERSON))


def test_a_new_id_is_never_one_that_the_file_points_at():
    draft = Draft(parse(story("ei1 BEFORE ei5", instances=4, tail='<SLINK lid="l7"/>')))
    do(draft, "ei6 AFTER ei4")
    assert b'lid="l8" relType="AFTER" eventInstanceID="ei6"' in written(draft)
    assert "points at ei5" in parse(written(draft)).warnings[0].message


def test_a_comment_becomes_a_tlink_again():
    draft = Draft(parse(story(tail=comment("ei1 CANNOT_TELL ei2"))))
    do(draft, "ei1 BEFORE ei2")
    assert written(draft).decode() == story(tail=tlink("ei1 BEFORE ei2", 1, PERSON))


def test_a_comment_outside_the_root_becomes_a_tlink_inside_it():
    draft = Draft(parse(story() + comment("ei1 CANNOT_TELL ei2") + "\n"))
    do(draft, "ei1 BEFORE ei2")
    assert written(draft).decode() == story(tail=tlink("ei1 BEFORE ei2", 1, PERSON))


@pytest.mark.parametrize("origin", Origin)
@pytest.mark.parametrize("label", ["BEFORE", "bruce:before"])
def test_provenance_survives_a_round_trip(origin, label):
    details = () if origin is Origin.FILE else ('round--2 "é" <&>', 0.87)
    document, links = parse(story()), {"new": Link("ei1", label, "ei2", origin, *details)}
    again = parse(write_document(document, links))
    assert meaning(again, again.links) == meaning(document, links)


def test_another_tools_origin_means_the_file_asserts_the_link():
    (link,) = parse(story(tail=tlink("ei1 BEFORE ei2", 1, ' origin="closure"'))).links.values()
    assert link.origin is Origin.FILE


def test_every_label_has_an_inverse_that_inverts_back():
    assert [label for label in MEANINGS if inverse(inverse(label)) != label] == []


def test_answers_survive_the_loss_of_the_last_link_that_named_events():
    draft = Draft(parse(story("e1 BEFORE e2", instances=0)))
    do(draft, "e1 CANNOT_TELL e2")
    again = parse(written(draft))
    assert again.warnings == ()
    assert claims(again.links) == ["ei1 CANNOT_TELL ei2"]
