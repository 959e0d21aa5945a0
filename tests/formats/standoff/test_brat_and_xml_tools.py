"""What is particular to brat, Anafora, UIMA XMI and CAT."""

import pytest

from annotator.formats.inputs import find_inputs
from annotator.formats.sources import find_files
from annotator.formats.standoff.naming import Naming
from annotator.formats.walking import PassedOver
from annotator.timeml.scheme import LINKS_ONLY
from tests.formats.test_sources import lay_out
from tests.support.documents import story
from tests.support.standoff import (
    EXPECTED,
    TEXT,
    anafora,
    annotation,
    brat,
    cat,
    encoded,
    losses,
    only,
    refusal,
    upload,
    xmi,
)


def ann(*lines):
    return {"a.txt": TEXT, "a.ann": "\n".join(lines)}


def test_a_brat_link_may_end_on_an_event_that_a_later_line_defines():
    source = only(
        ann(
            "R1\tBefore Arg2:E2 Arg1:E1",
            "E1\tEVENT:T1 Time:T3",
            "E2\tEVENT:T2 ",
            "M1\tPolarity E2 Neg",
            "*\tSimultaneous E1 T3",
            "N1\tReference T1 Wiki:1\tleaving",
            "T1\tEVENT 6 10\tleft",
            "T2 EVENT 31 35 shut",
            "T3\tTIMEX3 14 20\tMonday",
        ),
        Naming.of(LINKS_ONLY, ["Time=IS_INCLUDED"]),
    )
    assert annotation(source)[1] == [*EXPECTED[1], ("left", "SIMULTANEOUS", "Monday")]
    assert (source.read().mentions["ei2"].attributes["polarity"], losses(source)) == (
        "NEG",
        {"normalisations": 1},
    )


def test_two_brat_events_on_one_trigger_are_instances_of_one_event():
    events = only(ann("T1\tEVENT 6 10\tleft", "E1\tEVENT:T1", "E2\tEVENT:T1")).read().mentions
    assert {key: event.attributes["eid"] for key, event in events.items()} == {"ei1": "e1", "ei2": "e1"}


@pytest.mark.parametrize("line", ["T1\tTIMEX3 14 21;22 25\tMonday. The", "T1\tTIMEX3 14 25\tMonday.\nThe"])
def test_a_brat_span_over_a_line_break_is_whole(line):
    source = only(ann(line))
    assert (annotation(source)[0], losses(source)) == ([("Monday.\nThe", "time")], {})


@pytest.mark.parametrize(
    "note", ['value="2024-03-04"', '"2024-03-04"', "2024-03-04", "VAL = 2024-03-04; I think"]
)
def test_a_times_value_may_be_in_a_note(note):
    time = only(ann("T1\tTime 14 20\tMonday", f"#1\tAnnotatorNotes T1\t{note}")).read().mentions["t1"]
    assert time.attributes["value"] == "2024-03-04"


def test_a_faulty_brat_line_is_named():
    assert "a.ann, line 2: “T2 EVENT six ten”" in refusal(ann("T1\tEVENT 6 10\tleft", "T2\tEVENT six ten"))


@pytest.mark.parametrize("tool", [brat, anafora])
def test_annotation_without_its_text_is_refused(tool):
    assert "its text is missing" in refusal(dict([*tool().items()][1:]))


def test_a_text_that_is_given_alone_is_plain_text(tmp_path):
    lay_out(tmp_path, encoded(brat()))
    (source,) = find_inputs([tmp_path / "a.txt"])
    assert source.identity and not source.conversion


def test_a_text_beside_timeml_of_its_name_is_still_a_story(tmp_path):
    lay_out(tmp_path, {"a.txt": b"It fell down.", "a.xml": story().encode()})
    assert [bool(source.identity) for source in find_inputs([tmp_path])] == [True, False]


def test_a_tools_settings_are_no_failure_beside_its_files(tmp_path):
    settings = {"annotation.conf": "[entities]", "TypeSystem.xml": "<typeSystemDescription/>"}
    lay_out(tmp_path, encoded(brat() | settings))
    assert [type(found) for found in find_files([tmp_path]) if isinstance(found, Exception)] == [
        PassedOver
    ] * 2
    assert annotation(only(brat() | settings)) == EXPECTED
    assert "brat's configuration" in refusal({"annotation.conf": "[entities]"})


def test_anaforas_two_passes_are_one_document_and_two_people_are_two():
    text, relations = anafora().values()
    entities = anafora(links=[])["a.Temporal-Relation.gold.completed.xml"]
    files = {"a.1.txt": text, "a.1.Temporal-Entity.ann.completed.xml": entities}
    files["a.1.Temporal-Relation.ann.completed.xml"] = relations
    source = only(files)
    assert (source.name, annotation(source), len(source.original)) == ("a.1.tml", EXPECTED, 3)
    found = upload(files | {"a.1.Temporal-Entity.bo.inprogress.xml": entities})
    assert [source.name for source in found] == [
        "Temporal-Relation.ann/a.1.tml",
        "Temporal-Entity.bo/a.1.tml",
    ]


def test_anaforas_doctime_dates_the_document_and_says_how():
    source = only(anafora("Seen 05/02/2014.", [("05/02/2014", "DOCTIME")], []))
    assert (source.read().creation_time.attributes["value"], "month first" in source.notes[0]) == (
        "2014-05-02",
        True,
    )


def test_xmi_slots_are_links_and_metadata_gives_the_date():
    more = """
        <custom:EVENT xmi:id="2" sofa="1" begin="7" end="11" TLINK="3 4" degree="4"/>
        <custom:EVENTTLINKLink xmi:id="3" role="IS_INCLUDED" target="10"/>
        <custom:EVENTTLINKLink xmi:id="4" role="BEFORE" target="11"/>
        <custom:METADATA xmi:id="5" sofa="1" begin="0" end="0" docTime="2024-03-05"/>
        <custom:EVENT xmi:id="6" sofa="99" begin="0" end="1"/>"""
    source = only(xmi(spans=[("Monday", "TIMEX3"), ("shut", "EVENT")], links=[], more=more))
    assert (annotation(source), losses(source)) == (EXPECTED, {"annotations of other views": 1})
    document = source.read()
    assert (document.creation_time.text, document.markables["ei2"].attributes["@degree"]) == (
        "2024-03-05",
        "4",
    )


def test_an_xmi_layer_can_be_mapped_whatever_its_labels():
    document = only(xmi(spans=[("left", "motion")], links=[]), Naming.of(LINKS_ONLY, ["Span=EVENT"])).read()
    assert [event.attributes["@label"] for event in document.markables.values()] == ["motion"]


def test_a_projects_export_gets_a_folder_for_each_person():
    content = xmi(more='<custom:DocumentMetaData xmi:id="2" sofa="1" documentTitle="ferry.txt"/>')["a.xmi"]
    assert only({"annotation/ferry.txt/ann.xmi": content}).name == "annotation/ann/ferry.tml"


def test_xml_1_1_may_hold_a_control_character():
    content = xmi()["a.xmi"].replace('"1.0"', '"1.1"').replace("&#10;", "&#12;")
    assert annotation(only({"a.xmi": content})) == EXPECTED


@pytest.mark.parametrize("tool", [xmi, cat, anafora])
def test_an_external_entity_is_refused(tool):
    *text, (name, content) = tool().items()
    body = content.removeprefix('<?xml version="1.0" encoding="UTF-8"?>')
    doctype = '<!DOCTYPE a [<!ENTITY other SYSTEM "other.txt">]>'
    assert "never fetched" in refusal({**dict(text), name: doctype + body})


def test_a_cat_time_may_have_no_tokens_but_an_event_may_not():
    empty = '<TIMEX3 m_id="8" type="DATE" value="2009"/><EVENT m_id="9"/></Markables>'
    source = only({"a.xml": cat()["a.xml"].replace("</Markables>", empty)})
    assert annotation(source)[0] == [("", "time"), *EXPECTED[0]]
    assert losses(source) == {"EVENT annotations that cover no text": 1}
