import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.editing.draft import Draft
from annotator.errors import InputError
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import LINKS_ONLY, Scheme
from tests.support.documents import DECLARATION, MENTIONS, claims, do, parse, story, tlink, written

PLAIN = story("ei1 BEFORE ei2")
FORMS = {
    "byte-order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "latin-1": lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    "mac roman": lambda text: text.replace("UTF-8", "macintosh").encode("mac-roman"),
    "utf-8 declared as latin-1": lambda text: text.replace("UTF-8", "ISO-8859-1").encode(),
    "undeclared windows-1252": lambda text: text.removeprefix(DECLARATION).encode("cp1252"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "unmarked utf-16": lambda text: text.encode("utf-16-be"),
    "blank first line": lambda text: b"\n" + text.encode(),
    "doctype": lambda text: text.replace("<TimeML>", '<!DOCTYPE TimeML SYSTEM "a.dtd"><TimeML>').encode(),
    "namespace": lambda text: text.replace("<TimeML>", '<TimeML xmlns="urn:timeml">').encode(),
    "wrapped": lambda text: (text.replace("<TimeML>", "<item><TimeML>") + "</item>").encode(),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_file_reads_the_same_and_keeps_its_form_through_an_edit(form):
    draft, plain = Draft(parse(form(PLAIN))), Draft(parse(PLAIN))
    assert "The café opened." in draft.document.text
    assert claims(draft.links) == ["ei1 BEFORE ei2"]
    assert draft.document.warnings == ()
    for warning in (draft, plain):
        do(warning, "ei1 AFTER ei2")
        do(warning, "ei3 BEFORE t0")
    assert written(draft) == form(written(plain).decode())


def test_a_rel_type_is_read_in_any_case_and_with_stray_spaces():
    assert claims(parse(PLAIN.replace('"BEFORE"', '" before "')).links) == ["ei1 BEFORE ei2"]


@pytest.mark.parametrize(
    ("element", "warning"),
    [
        (tlink("ei1 BEFORE ei1", 9), "l9 links ei1 to itself"),
        (tlink("ei1 BEFORE ei99", 9), "l9 points at ei99"),
        (tlink("ei2 SOONER ei1", 9), "l9 has the unknown relType SOONER"),
        ('<TLINK relType="BEFORE" eventInstanceID="ei1"/>', "has no target"),
        ('<MAKEINSTANCE eventID="e99" eiid="ei9"/>', "points at the event e99"),
        ('<SLINK eventInstanceID="ei1" subordinatedEventInstance="ei99"/>', "SLINK points at ei99"),
        ('<EVENT eid="e1">again</EVENT>', "e1 is defined twice"),
        ('<!-- tlinker-link {"source": -->', "comment is damaged"),
        pytest.param(f"<!-- tlinker-link {'[' * 100_000} -->", "comment is damaged", id="nested comment"),
    ],
)
def test_a_defect_is_a_warning_on_its_line_and_constrains_nothing(element, warning):
    text = story("ei1 BEFORE ei2", tail=element)
    document = parse(text)
    (defect,) = document.warnings
    assert warning in defect.message
    assert text.splitlines()[defect.line - 1] == element
    assert len(TemporalGraph(document, LINKS_ONLY).trusted) == 1


def test_a_missing_date_is_a_warning():
    document = parse(PLAIN.replace("CREATION_TIME", "NONE").replace("DCT>", "P>"))
    assert document.creation_time is None
    assert ["no date" in mention.message for mention in document.warnings] == [True]


def test_offsets_count_code_points():
    document = parse(PLAIN.replace("café", "☕𝄞 &amp; bar"))
    assert tuple(document.mentions) == MENTIONS
    assert all(
        document.text[conflict.start : conflict.end] == conflict.text
        for conflict in document.mentions.values()
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "empty"),
        ("The café opened.", "not XML"),
        ("<!DOCTYPE html><html></html>", "web page"),
        ("<notes/>", "not TimeML"),
        (PLAIN[:300], "stops before its XML is complete"),
        (PLAIN.replace("café", "B & B"), "line 5: the XML is malformed"),
        (PLAIN.replace("café", "\x1b"), r"line 5: column 5 holds the invisible character U\+001B"),
        (PLAIN.replace("<TLINK ", "<TLINK\xa0"), r"U\+00A0"),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "b.txt">]><TimeML>&b;</TimeML>', "never fetched"),
        ('<!DOCTYPE a [<!ENTITY b "x"><!ENTITY c "&b;&b;">]><TimeML>&c;</TimeML>', "expands"),
        ("<TimeML>" + "<s>" * 300, "nested more than"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=f"story.tml.*{cause}"):
        parse(content)


@given(st.integers(0, len(PLAIN)), st.integers(0, 40), st.binary(max_size=3))
def test_damage_gives_a_document_or_a_refusal(at, length, noise):
    content = PLAIN.encode()[:at] + noise + PLAIN.encode()[at + length :]
    try:
        assert written(Draft(parse(content))) == content
    except InputError as error:
        assert error.path == "story.tml"


def test_during_reads_as_simultaneous_unless_asked():
    document = parse(story("ei1 DURING ei2", "ei1 IS_INCLUDED ei2"))
    assert len(TemporalGraph(document, LINKS_ONLY).conflicts) == 1
    assert TemporalGraph(document, Scheme(dates=False, during_as_inclusion=True)).conflicts == []


def test_links_outside_a_conflict_still_yield_inferences():
    graph = TemporalGraph(
        parse(story("ei1 BEFORE ei2", "ei2 BEFORE ei1", "ei3 BEFORE ei4", "ei4 BEFORE ei5")), LINKS_ONLY
    )
    assert [[link.id for link in example.links] for example in graph.conflicts] == [["l1", "l2"]]
    assert claims(dict(enumerate(graph.inferred_links()))) == ["ei3 BEFORE ei5"]


def test_the_head_of_a_noun_phrase_does_not_end_a_sentence_as_a_headline_does():
    document = parse(
        "<TimeML><HEAD>Ferry sails</HEAD> By a reporter <TEXT><s><NG>The <HEAD>crews</HEAD></NG> "
        '<EVENT eid="e1">returned</EVENT>.</s></TEXT></TimeML>'
    )
    sentences = [document.text[start:end] for start, end in document.sentences]
    assert sentences == ["Ferry sails", "By a reporter", "The crews returned."]


def test_an_instance_may_name_its_event_with_eid(data, run):
    path = data / "formats" / "other" / "makeinstance-eid.tml"
    result = run("check", path, "--json")
    (report,) = result.json()["documents"]
    assert (result.code, report["warnings"]) == (1, [])
    assert [{link["id"] for link in conflict["links"]} for conflict in report["conflicts"]] == [
        {"l2", "l3", "l4"}
    ]
    draft = Draft(parse(path.read_bytes()))
    do(draft, "ei2 BEFORE t0")
    assert written(draft).count(b"<MAKEINSTANCE") == 3


def test_a_datetime_header_is_the_documents_date(data):
    document = parse((data / "formats" / "other" / "datetime-header.tml").read_bytes())
    assert (document.creation_time.attributes["value"], document.warnings) == ("2024-03-13T12:00:00", ())


def test_timex2_is_refused_by_name_and_never_ignored_in_silence(data, run):
    result = run("check", data / "formats" / "other" / "timex2.xml")
    assert result.code == 2 and "this is TIMEX2 annotation" in result.err
    mixed = parse(PLAIN.replace("</TEXT>", '<TIMEX2 val="2024">This year</TIMEX2>.</TEXT>'))
    assert [str(warning)[:41] for warning in mixed.warnings] == ["line 10: TIMEX2 tags are kept but ignored"]
