"""Files that other tools wrote, with what each folder is known to hold."""

import datetime
import random
from collections import Counter

import pytest
from lxml import etree

from annotator.editing.draft import Draft
from annotator.errors import InputError
from annotator.formats.inputs import find_inputs
from annotator.formats.schemes import preset
from annotator.formats.sources import find_files, watched
from annotator.formats.standoff.naming import NO_NAMING, Naming
from annotator.formats.standoff.record import Lost
from annotator.formats.standoff.report import Tally
from annotator.formats.timeml.writer import write_document
from annotator.formats.walking import PassedOver
from annotator.timeml.labels import label_name
from annotator.timeml.markables import Kind
from annotator.timeml.subordination import other_links
from tests.editing.test_spans import any_edit, check_round_trip

# Documents, dated ones, events, times, signals, TLINKs, other links; and spans and links of unknown names.
COUNTS = {
    "formats/brat/caters": (2, 0, 318, 0, 0, 253, 0, 0, 70),
    "formats/brat/text2story": (2, 0, 23, 6, 0, 20, 0, 44, 84),
    "formats/brat/because": (1, 0, 0, 0, 0, 0, 0, 30, 19),
    "formats/brat/brat-tutorial-news": (1, 0, 0, 0, 0, 0, 0, 7, 6),
    "formats/anafora/thyme-demo": (1, 1, 145, 20, 0, 199, 2, 0, 0),
    "formats/anafora/timebank": (1, 1, 46, 11, 0, 37, 9, 0, 0),
    "formats/xmi/e3c-english": (36, 36, 2155, 190, 0, 2080, 37, 1423, 205),
    "formats/xmi/inception": (2, 0, 0, 0, 0, 0, 0, 5, 1),
    "formats/label-studio/export.json": (100, 0, 0, 13, 0, 0, 0, 226, 141),
    "formats/label-studio/predictions": (2, 0, 0, 2, 0, 0, 0, 0, 0),
    "formats/jsonl/prodigy.jsonl": (12, 0, 0, 0, 0, 0, 0, 41, 29),
    "formats/jsonl/doccano.jsonl": (1, 0, 0, 1, 0, 0, 0, 3, 3),
    "formats/cat/meantime": (30, 30, 583, 144, 74, 522, 0, 958, 2106),
    "dialects/cat-standoff.xml": (1, 1, 9, 2, 0, 6, 0, 0, 0),
}


def documents_in(path, naming=NO_NAMING, tally=None):
    found = watched(find_inputs([path], naming=naming), tally or Tally())
    return [source.read() for source in found if not isinstance(source, PassedOver)]


@pytest.mark.parametrize("path", COUNTS)
def test_each_folder_gives_its_counts(data, path):
    tally = Tally()
    documents = documents_in(data / path, tally=tally)
    kinds = Counter(span.kind for document in documents for span in document.markables.values())
    assert (
        len(documents),
        sum(bool(document.creation_time) for document in documents),
        *(kinds[kind] for kind in Kind),
        sum(len(document.links) for document in documents),
        sum(len(other_links(document)) for document in documents),
        *(sum(n for loss, n in tally.unknown() if loss.kind is kind) for kind in (Lost.SPAN, Lost.LINK)),
    ) == COUNTS[path]
    assert all(document.is_sound(link) for document in documents for link in document.links.values())


@pytest.mark.parametrize("path", ["anafora", "xmi", "cat", "jsonl", "label-studio", "brat/text2story"])
def test_what_is_converted_meets_tempeval_3s_schema(data, path):
    schema = etree.XMLSchema(etree.parse(data / "schemas" / "tempeval3.xsd"))
    for document in documents_in(data / "formats" / path):
        root = etree.fromstring(write_document(document, document.links))
        # The schema has no place for a span inside another, which is kept all the same.
        assert schema.validate(root) != bool(root.xpath("//TEXT/*/*")), schema.error_log


@pytest.mark.parametrize("path", ["anafora/timebank", "brat/text2story", "cat/meantime", "xmi/e3c-english"])
def test_a_converted_document_takes_any_edits(data, path):
    for document in documents_in(data / "formats" / path, Naming(date=datetime.date(2016, 5, 3)))[::9]:
        draft, choose = Draft(document), random.Random(document.name).choice
        for _ in range(40):
            any_edit(draft, choose)
        check_round_trip(draft)


def test_the_thyme_note_keeps_its_labels_its_attributes_and_its_date(data):
    (note,) = documents_in(data / "formats/anafora/thyme-demo", Naming(preset("thyme")))
    labels = Counter(label_name(link.relation) for link in note.links.values())
    assert labels == {"CONTAINS": 97, "OVERLAP": 68, "BEFORE": 27, "BEGINS-ON": 4, "ENDS-ON": 3}
    assert sum("@docTimeRel" in span.attributes for span in note.markables.values()) == 145
    assert note.creation_time.attributes["value"] == "2014-05-02"


def test_anaforas_timebank_says_what_its_timeml_does(data):
    (converted,) = documents_in(data / "formats/anafora/timebank")
    (original,) = documents_in(next((data / "timeml/tbaq-cleaned").rglob("ABC19980108.1830.0711.tml")))

    def claims(document):
        ends = {key: (m.text, m.attributes.get("tense")) for key, m in document.mentions.items()}
        return Counter(
            (ends[link.source], link.relation, ends[link.target]) for link in document.links.values()
        )

    assert claims(converted) == claims(original)


def test_inceptions_governor_is_the_source_and_its_offsets_are_utf16(data):
    names = ["NamedEntity=EVENT", "city=EVENT", "state=EVENT", "located in=IS_INCLUDED"]
    emoji, related = documents_in(data / "formats/xmi/inception", Naming.of(preset("timeml"), names))
    assert [event.text for event in emoji.mentions.values()] == ["😊"]
    assert [event.text for event in related.mentions.values()] == [
        "Darmstadt",
        "Hessen",
        "Hannover",
        "Lower Saxony",
    ]
    (link,) = related.links.values()
    assert (related.mentions[link.source].text, "\r\n" in related.text) == ("Darmstadt", True)


def test_of_the_small_cases_two_are_refused_by_name(data):
    found = list(find_files([data / "formats/other"]))
    assert [error.problem[:19] for error in found if isinstance(error, InputError)] == ["this is WebAnno TSV"]
    with pytest.raises(InputError, match="TIMEX2"):
        next(source for source in found if source.path.endswith("timex2.xml")).read()
