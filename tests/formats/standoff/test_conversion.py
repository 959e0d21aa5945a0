"""Names, offsets, attributes and dates, whichever tool they come from."""

import datetime
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.formats.schemes import preset
from annotator.formats.standoff.conversion import convert
from annotator.formats.standoff.naming import Naming
from annotator.formats.standoff.record import Counting, Span, Standoff
from annotator.formats.standoff.report import Tally
from annotator.formats.timeml.reader import read_document
from annotator.timeml.document import NO_DATE
from annotator.timeml.markables import plain_attributes
from annotator.timeml.scheme import LINKS_ONLY
from annotator.timeml.subordination import other_links
from tests.support.standoff import (
    EXPECTED,
    SPANS,
    TEXT,
    anafora,
    annotation,
    as_line,
    brat,
    losses,
    only,
    refusal,
)


def with_lines(*lines, **named):
    files = brat(**named)
    return files | {"a.ann": files["a.ann"] + "\n".join(lines)}


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("TLINK_isIncluded", "IS_INCLUDED"),
        ("is-included", "IS_INCLUDED"),
        ("Contains", "INCLUDES"),
        ("tlink:begunBy", "BEGUN_BY"),
        ("meets", "IBEFORE"),
        ("before-or-overlap", "BEFORE-OR-OVERLAP"),
        ("no_relation", "NO_RELATION"),
        ("TLINK", "NONE"),
    ],
)
def test_a_common_name_maps_in_any_spelling(name, label):
    spans = [("left", "Event"), ("Monday", "TIME_X3")]
    assert annotation(only(brat(spans=spans, links=[(0, name, 1)])))[1] == [("left", label, "Monday")]


def test_a_state_is_an_event_only_beside_other_classes():
    assert losses(only(brat(spans=[("Zoë", "state")], links=[]))) == {"state": 1}
    events = only(brat(spans=[("left", "Occurrence"), ("shut", "State")], links=[])).read().mentions.values()
    assert [event.attributes["class"] for event in events] == ["OCCURRENCE", "STATE"]


def test_an_slink_and_an_alink_are_known_by_their_types():
    document = only(brat(links=[(0, "SLINK_modal", 2), (0, "Initiates", 2)])).read()
    assert [(link.kind, link.relation) for link in other_links(document)] == [
        ("SLINK", "MODAL"),
        ("ALINK", "INITIATES"),
    ]


@pytest.mark.parametrize(
    ("names", "is_own"), [(["BEFORE"], True), (["BEFORE", "EQUAL"], True), (["BEFORE", "IS_INCLUDED"], False)]
)
def test_a_label_is_the_schemes_only_in_a_document_that_is_written_in_it(names, is_own):
    matres = preset("matres")
    document = only(brat(links=[(0, name, 2) for name in names]), Naming(matres)).read()
    assert next(iter(document.links.values())).relation == (
        matres.label_named("BEFORE") if is_own else "BEFORE"
    )


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (["Trigger"], "not FROM=TO"),
        (["Trigger=Thing"], "not EVENT"),
        (["a=EVENT", "A=TIMEX3"], "mapped to both"),
    ],
)
def test_a_faulty_map_is_refused(entries, message):
    with pytest.raises(ValueError, match=message):
        Naming.of(LINKS_ONLY, entries)


def test_the_report_counts_a_batch_and_names_a_map_that_did_nothing():
    tally = Tally(Naming.of(LINKS_ONLY, ["Typo=EVENT", "causes=BEFORE"]))
    for _ in range(2):
        files = brat(spans=[*SPANS, ("Zoë", "Person")], links=[(0, "causes", 2), (3, "BEFORE", 2)])
        tally.add(only(files, tally.naming).conversion)
    assert tally.lines() == [
        "Read under another name: causes as BEFORE (2).",
        "Spans lack attributes that TimeML requires: class (4), tense (4), aspect (4), pos (4), type (2), "
        "value (2). TimeML files get placeholders for them, which tlinker neither scores nor learns from.",
        "Not carried over:",
        "    2 spans with a name that is not known: Person (2)",
        "    links to spans that were not carried over: 2",
        "To keep a name that is not known, add --map NAME=EVENT.",
        "The map changed nothing for Typo, which no converted file has.",
    ]
    assert list(tally.examples.values()) == ["Zoë"]


def test_a_span_that_does_not_fit_its_quote_is_named_and_left_out():
    source = only(with_lines("T4\tEVENT 0 3\tAnn", "T5\tEVENT 90 95\tgone"))
    assert (annotation(source), losses(source)) == (EXPECTED, {"spans whose offsets do not fit the text": 2})
    assert "Line 6: The span T4 runs from 0 to 3, where the text has “Zoë” and not “Ann”." in source.notes[0]


def test_a_text_that_is_not_the_annotated_one_is_refused():
    assert "a.ann, line 1: 3 of its 3 spans do not fit" in refusal(brat() | {"a.txt": f"Title\n{TEXT}"})


def test_offsets_that_count_both_characters_of_a_line_end_are_moved():
    source = only(brat(TEXT.replace("\n", "\r\n")) | {"a.txt": TEXT})
    assert (annotation(source), "as two characters" in source.notes[0]) == (EXPECTED, True)


@pytest.mark.parametrize("tool", [brat, anafora])
def test_a_text_whose_accents_were_taken_apart_still_fits(tool):
    files = tool(spans=[("Zoë", "EVENT"), *SPANS], links=[])
    source = only(files | {next(iter(files)): unicodedata.normalize("NFD", TEXT)})
    assert [words for words, _ in annotation(source)[0]] == ["Zoe\u0308", "left", "Monday", "shut"]


def test_without_quotes_a_changed_text_shows_in_the_words_that_are_cut():
    (note,) = only(anafora() | {"a": f"A {TEXT}"}).notes
    assert "A word is cut by 3 of its 3 spans" in note


@given(st.lists(st.text("aé😊𝄞<&\r\n ]>", min_size=1), min_size=2, max_size=6), st.sampled_from(Counting))
def test_offsets_become_code_points_and_the_text_stays(pieces, counting):
    pieces = [f"w{piece}w" for piece in pieces]
    codec, width = ("utf-16-le", 2) if counting is Counting.UTF16 else ("utf-32-le", 4)
    edges = [len("".join(pieces[:at]).encode(codec)) // width for at in range(len(pieces) + 1)]
    spans = [
        Span(str(at), "EVENT", [(edges[at], edges[at + 1])], quote=piece) for at, piece in enumerate(pieces)
    ]
    document = read_document(convert(Standoff("test", "".join(pieces), spans, counting=counting))[0], "a.tml")
    assert document.text[slice(*document.body)] == "".join(pieces)
    assert [document.text[event.start : event.end] for event in document.mentions.values()] == pieces


@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), st.sampled_from(["EVENT", "TIMEX3", "SIGNAL"])))
)
def test_any_spans_nest_and_keep_their_starts(extents):
    spans = [Span(str(at), name, [(min(a, b), max(a, b))]) for at, (a, b, name) in enumerate(extents)]
    document = read_document(convert(Standoff("test", "abcdefghi", spans, verbatim=True))[0], "a.tml")
    starts = [span.start - document.body[0] for span in document.markables.values()]
    assert sorted(starts) == sorted(span.parts[0][0] for span in spans)


def test_a_crossing_span_is_shortened_and_a_discontinuous_one_keeps_its_longest_part():
    lines = "T1\tEVENT 6 13\tleft on\nT2\tTIMEX3 11 20\ton Monday\nT3\tEVENT 22 25;31 35\tThe shut"
    source = only({"a.txt": TEXT, "a.ann": lines})
    assert [words for words, _ in annotation(source)[0]] == ["left on", "on", "shut"]
    assert sorted(losses(source).values()) == [1, 1]


def test_attributes_become_timemls_and_the_others_are_kept():
    lines = ["A1\tClass T1 Occurrence", "A2\tTense T1 Past1", "A3\tPolarity T1 negative", "A4\tHedged T1"]
    event = only(with_lines(*lines, "A5\tDocTimeRel T1 BEFORE")).read().markables["ei1"]
    assert plain_attributes(event) == {
        **{"eid": "e1", "eventID": "e1", "eiid": "ei1", "class": "OCCURRENCE", "polarity": "NEG"},
        **{"original_tense": "Past1", "Hedged": "true", "docTimeRel": "BEFORE"},
    }


def test_only_a_document_without_a_date_gets_the_users():
    naming = Naming(date=datetime.date(2024, 3, 5))
    dated = with_lines('#1\tAnnotatorNotes T2\tvalue="2020-01-06" functionInDocument="CREATION_TIME"')
    dates = [only(files, naming).read().creation_time.attributes["value"] for files in (brat(), dated)]
    assert dates == ["2024-03-05", "2020-01-06"]


def test_a_publication_time_of_another_tool_does_not_date_the_document():
    files = with_lines("A1\tFunctionInDocument T2 Publication_Time", "#1\tAnnotatorNotes T2\t2010")
    assert only(files).read().creation_time is None


def test_what_xml_cannot_hold_becomes_a_space_and_is_told():
    source = only(brat(TEXT.replace("\n", "\f")))
    assert (annotation(source), "U+000C" in source.notes[0]) == (EXPECTED, True)


def test_offsets_in_a_script_without_spaces_are_not_moved_to_suit_its_punctuation():
    row = {"text": "他说、工厂关闭了。", "label": [[4, 6, "EVENT"], [1, 2, "EVENT"]]}
    source = only(as_line(row))
    assert ([words for words, _ in annotation(source)[0]], source.notes) == (["说", "厂关"], ())


def test_another_tools_ids_and_axes_are_not_taken_for_ours():
    document = only(
        with_lines("A1\teid T1 e9", "A2\taxis T1 main", "T4\tSIGNAL 11 13\ton", "A3\tkind T4 x")
    ).read()
    assert (document.off_timeline, document.warnings) == (frozenset(), (NO_DATE,))
    assert document.markables["ei1"].attributes["@original_eid"] == "e9"


def test_two_events_on_the_same_words_keep_their_own_classes():
    events = only(with_lines("T4\tEVENT 6 10\tleft", "A1\tclass T4 STATE")).read().mentions
    assert [events[key].attributes.get("class") for key in ("ei1", "ei4")] == [None, "STATE"]


def test_spans_that_together_cover_too_much_are_refused():
    lines = "".join(f"T{number}\tEVENT 0 900000\tx\n" for number in range(6))
    assert "together cover more than the limit" in refusal({"a.txt": "word " * 180_000, "a.ann": lines})
