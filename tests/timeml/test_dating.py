"""A document's date is written where its schema, and other people's tools, expect it."""

import pytest
from lxml import etree

from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.formats.stories import Story
from annotator.formats.timeml.plain import as_timeml
from annotator.timeml.document import NO_DATE
from annotator.timeml.markables import Kind
from tests.formats.test_corpora import problems, schema
from tests.support.documents import do, parse, written

DAY = "2024-03-05"
UNDATED = as_timeml(Story("mill", "The mill shut on Monday."))


def dated(content):
    draft = Draft(parse(content))
    do(draft, Action.SET_DATE, attributes={"value": DAY})
    return written(draft)


def dates_for_the_scorer(content):
    """TempEval-3's normaliser wants one DCT with one TIMEX3 in every file of a folder."""
    (dct,) = etree.fromstring(content).iter("DCT")
    return [time.get("value") for time in dct.iter("TIMEX3")]


def test_dating_an_aquaint_file_keeps_it_valid_and_adds_no_words(data):
    validator, seen = schema(data, "aquaint-timebank.dtd"), 0
    for path in sorted((data / "timeml" / "aquaint-1.0").rglob("*.tml")):
        document = parse(path.read_bytes())
        if document.creation_time is None:
            content, seen = dated(document.content), seen + 1
            assert problems(validator, content) == problems(validator, document.content), path.name
            again = parse(content)
            assert (again.creation_time.attributes["value"], again.text.rstrip()) == (
                DAY,
                document.text.rstrip(),
            )
    assert seen == 38


def test_dating_a_file_with_aquaints_wrappers_keeps_it_valid(data):
    content = dated("<TimeML><DOC><BODY><TEXT>It rained.</TEXT></BODY></DOC></TimeML>")
    assert problems(schema(data, "aquaint-timebank.dtd"), content) == []
    assert parse(content).creation_time.attributes["value"] == DAY


@pytest.mark.parametrize("header", ["", "<DCT/>", "<DCT >unknown</DCT>"])
def test_a_file_in_tempeval_3s_layout_ends_up_with_one_dct(header):
    assert dates_for_the_scorer(dated(f"<TimeML>{header}<TEXT>It rained.</TEXT></TimeML>")) == [DAY]


def test_an_undated_story_is_written_with_a_dct_and_read_back_as_undated(data):
    draft = Draft(parse(UNDATED))
    start = draft.document.text.index("Monday")
    do(draft, Action.ADD_SPAN, kind=Kind.TIME, extent=(start, start + 6), quote="Monday")
    content = written(draft)
    assert dates_for_the_scorer(content) == ["XXXX-XX-XX"]
    assert problems(schema(data, "tempeval3.xsd"), content) == []
    again = parse(content)
    assert (again.creation_time, again.warnings) == (None, (NO_DATE,))
    assert again.markables == draft.markables and written(Draft(again)) == content


def test_a_story_with_no_spans_gets_a_dct_too_and_a_date_takes_its_place():
    content = written(Draft(parse(UNDATED)))
    assert dates_for_the_scorer(content) == ["XXXX-XX-XX"]
    assert dates_for_the_scorer(dated(content)) == [DAY]
    assert [time.text for time in parse(dated(content)).mentions.values()] == [DAY]


def test_an_unknown_date_that_another_tool_has_linked_is_kept():
    content = written(Draft(parse(UNDATED))).decode()
    content = content.replace("Monday", '<TIMEX3 tid="t1" type="DATE" value="XXXX-WXX-1">Monday</TIMEX3>')
    link = '<TLINK lid="l1" timeID="t1" relatedToTime="t0" relType="BEFORE"/>'
    document = parse(content.replace("</TimeML>", f"{link}</TimeML>"))
    assert [document.is_sound(link) for link in document.links.values()] == [True]
