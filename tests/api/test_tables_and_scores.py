import json

import pytest

import annotator
from annotator import SAMPLE_CORPUS, InputError
from tests.support.documents import parse, story

SLINK = '<SLINK lid="l9" relType="MODAL" eventInstanceID="ei1" subordinatedEventInstance="ei2"/>'


def test_every_link_has_a_row_with_its_words_and_its_label_in_a_scheme():
    document = parse(story("ei1 INCLUDES ei2", "ei2 OVERLAP t0", "ei3 BEFORE ei9", tail=SLINK))
    plain = annotator.links_frame(document)
    assert list(plain.relation) == ["INCLUDES", "OVERLAP", "BEFORE"] and "label" not in plain
    assert list(plain.target_text.fillna("")) == ["flooded", "2 May", ""]
    everything = annotator.links_frame([document], scheme="matres", all_kinds=True)
    assert list(everything.kind) == ["TLINK", "TLINK", "TLINK", "SLINK"]
    assert list(everything.label.fillna("")) == ["BEFORE", "", "", ""]


def test_spans_have_their_offsets_and_attributes_and_join_with_links():
    documents = {document.name: document for document in annotator.read_corpus(SAMPLE_CORPUS / "timebank")}
    spans, links = (
        annotator.spans_frame(documents.values()),
        annotator.links_frame(SAMPLE_CORPUS / "timebank"),
    )
    assert (spans.kind == "event").sum() == 256 and len(links) == 185
    for span in spans.itertuples():
        document = documents[span.document]
        start, end = document.sentences[span.sentence]
        assert document.text[span.start : span.end] == span.text and start <= span.start < end
    joined = links.merge(spans, left_on=["document", "source"], right_on=["document", "id"])
    assert list(joined.source_text) == list(joined.text) and len(joined) == len(links)


def test_an_attribute_never_overwrites_a_column_and_empty_tables_have_their_columns():
    spans = annotator.spans_frame(parse(story().replace('eid="e1"', 'eid="e1" text="other"')))
    assert (spans.text[1], spans.attribute_text[1]) == ("opened", "other")
    assert "start" in annotator.spans_frame([]) and annotator.links_frame([]).confidence.dtype == float
    with pytest.raises(TypeError, match="Expected documents"):
        annotator.links_frame(["a.tml"])


@pytest.fixture
def folders(tmp_path):
    for name, gold, system in [
        ("a", ("ei1 BEFORE ei2", "ei2 BEFORE ei3"), ("ei1 BEFORE ei2", "ei2 AFTER ei3")),
        ("b", ("ei1 INCLUDES ei2", "ei4 BEFORE t0"), ("ei2 IS_INCLUDED ei1",)),
    ]:
        annotator.write(parse(story(*gold)), tmp_path / "gold" / f"{name}.tml")
        annotator.write(parse(story(*system)), tmp_path / "system" / f"{name}.tml.xml")
    return tmp_path / "gold", tmp_path / "system"


@pytest.mark.parametrize("scheme", ["timeml", "dense"])
def test_scores_and_agreement_are_those_of_the_commands(run, folders, scheme):
    def printed(command):
        return json.loads(run(command, *folders, "--json", "--scheme", scheme).out)

    def as_json(report):
        return json.loads(json.dumps(report))

    assert as_json(annotator.score(*folders, scheme=scheme)) == printed("score")
    report, expected = (
        as_json(annotator.agreement(*map(annotator.read_corpus, folders), scheme=scheme)),
        printed("agreement"),
    )
    assert report["labels"]["pairs"] and report.keys() == expected.keys() - {"unpaired"}
    assert all(report[key] == expected[key] for key in report.keys() - {"people", "cautions"})


def test_a_document_without_a_partner_is_told_of_and_no_partner_at_all_is_an_error(folders):
    gold, system = (list(annotator.read_corpus(folder)) for folder in folders)
    with pytest.warns(UserWarning, match=r"`system` lacks, so their spans and links count as missed: b\.tml"):
        assert annotator.score(gold, gold[:1])["awareness"]["recall"] == 0.5
    with pytest.warns(UserWarning, match=r"`first` lacks, so they are left out: b\.tml\.xml"):
        assert annotator.agreement(gold[:1], system)["documents"] == 1
    for other, message in [
        ([], "only once"),
        (parse(story()), "same name"),
        (gold * 2, "two documents are called"),
    ]:
        with pytest.raises(InputError, match=message):
            annotator.score(gold, other)
