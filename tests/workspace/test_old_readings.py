"""Edits that were stored when the reader saw less in a file still mean what they meant."""

from dataclasses import replace

from annotator.correction.drafts import load_draft
from annotator.editing.disputes import LinkDispute, Merge, Opinion, Side, SpanDispute
from annotator.editing.edits import Action, Change, Edit, SpanChange
from annotator.timeml.links import Link, Origin
from annotator.timeml.markables import Kind, Markable
from annotator.workspace.store import Workspace
from tests.support.documents import claims, do, parse, store, story, written

EID = story("ei1 BEFORE ei2").replace("eventID=", "eid=")


def draft_after(folder, content, *edits):
    workspace = Workspace(folder)
    number = store(workspace, content)
    with workspace.log(number, write=True) as log:
        for position, edit in enumerate(edits):
            log.append(edit, position)
    return load_draft(workspace, number)


def as_bare_event(key):
    """The five events had the ids ei6 to ei10, and only their EVENT's attributes."""
    markable = parse(EID).markables[key]
    return replace(markable, attributes={name: markable.attributes[name] for name in ("eid", "class")})


def test_edits_to_events_whose_instances_were_passed_over_are_kept(tmp_path):
    old = as_bare_event("ei3")
    new = replace(old, attributes={**old.attributes, "class": "STATE"}, origin=Origin.PERSON)
    draft = draft_after(
        tmp_path,
        EID,
        Edit("a", Action.ANSWER, (Change("a", None, Link("ei7", "BEFORE", "ei8", Origin.PERSON)),)),
        Edit("b", Action.CHANGE_SPAN, spans=(SpanChange("ei8", old, new),)),
    )
    exported = parse(written(draft))
    assert claims(exported.links) == ["ei1 BEFORE ei2", "ei2 BEFORE ei3"]
    assert len(exported.markup.named("MAKEINSTANCE")) == 5
    assert [exported.mentions["ei3"].attributes[name] for name in ("class", "tense")] == ["STATE", "PAST"]
    start = draft.document.text.index("café")
    added = do(draft, Action.ADD_SPAN, kind=Kind.EVENT, extent=(start, start + 4), quote="café")
    assert [span.key for span in added.spans] == ["ei11"]


def test_disputes_about_such_events_are_kept(tmp_path):
    link = LinkDispute("ei9", "ei10", (Opinion(("ana",), "BEFORE"), Opinion(("ben",), "AFTER")))
    span = SpanDispute((Side(("ana",), {"ei8": as_bare_event("ei3")}), Side(("ben",), {})))
    merge = draft_after(tmp_path, EID, Edit("a", Action.MERGE, merge=Merge({}, (link,), (span,)))).merge
    assert merge.links == (replace(link, source="ei4", target="ei5"),)
    assert merge.spans[0].spans_of("ana") == {"ei3": parse(EID).markables["ei3"]}


def test_a_date_that_someone_set_wins_over_a_header_that_was_passed_over(tmp_path):
    content = story().replace("DCT>", "DATETIME>").replace(' functionInDocument="CREATION_TIME"', "")
    attributes = {"tid": "t1", "type": "DATE", "value": "2020-01-01", "functionInDocument": "CREATION_TIME"}
    date = SpanChange("t1", None, Markable(Kind.TIME, 0, 0, attributes, Origin.PERSON))
    draft = draft_after(tmp_path, content, Edit("a", Action.SET_DATE, spans=(date,)))
    assert draft.document.creation_time.id == parse(written(draft)).creation_time.id == "t1"
