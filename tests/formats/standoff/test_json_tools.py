"""What is particular to our own JSON lines, Prodigy's, doccano's and Label Studio's JSON."""

import json

import pytest

from annotator.formats.inputs import find_uploaded_inputs
from annotator.formats.schemes import preset
from annotator.formats.walking import PassedOver
from annotator.timeml.links import Origin
from tests.support.standoff import (
    EXPECTED,
    TEXT,
    annotation,
    as_line,
    doccano_row,
    label_studio_results,
    losses,
    only,
    own_row,
    prodigy_row,
    refusal,
    upload,
)


def made(source):
    return [(link.origin, link.model, link.confidence) for link in source.read().links.values()]


def test_only_the_text_is_required():
    source = only(as_line({"text": "It fell."}))
    assert (source.name, annotation(source)) == ("a-1.tml", ([], []))


def test_a_link_with_a_confidence_and_no_origin_is_a_proposal():
    row = own_row()
    row["links"][0] |= {"confidence": 0.9, "model": "mine"}
    row["links"][1] |= {"confidence": 0.8, "origin": "accepted"}
    assert made(only(as_line(row))) == [(Origin.PROPOSED, "mine", 0.9), (Origin.ACCEPTED, None, 0.8)]


def test_a_documents_model_makes_proposals_of_what_has_no_origin():
    source = only(as_line(own_row() | {"model": "lab model"}))
    assert made(source) == [(Origin.PROPOSED, "lab model", None)] * 2
    assert not any(span.reviewed for span in source.read().markables.values())


def test_ids_stay_and_dct_names_the_date():
    row = own_row() | {
        "date": "5 March 2024",
        "links": [{"source": "x0", "relation": "before", "target": "DCT"}],
    }
    document = only(as_line(row)).read()
    (link,) = document.links.values()
    assert (link.source, document.mentions[link.target].attributes["value"]) == ("x0", "2024-03-05")
    assert losses(only(as_line(row | {"date": None}))) == {"links to the date of an undated document": 1}


def test_the_labels_are_those_of_the_scheme_that_the_line_names():
    (link,) = only(as_line(own_row(links=[(0, "BEFORE", 2)]) | {"scheme": "matres"})).read().links.values()
    assert link.relation == preset("matres").label_named("BEFORE")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": None}, "no “text”"),
        ({"spans": [{"type": "EVENT", "start": 1.5, "end": 3}]}, "“start” is “1.5”"),
        ({"spans": [{"id": "x", "type": "EVENT", "start": 0, "end": 3}] * 2}, "two spans have the id x"),
        ({"spans": [{"type": "EVENT", "start": 30, "end": 99}]}, "in a text of 36 characters"),
        ({"links": [{"source": "x0", "target": "x1", "confidence": 90}]}, "not a number from 0 to 1"),
        ({"links": [{"source": "x0", "target": "x1", "origin": "me"}]}, "origin “me”"),
        ({"links": [{"source": "x0"}]}, "no “target”"),
        ({"date": "05/03/2024"}, "day or the month first"),
    ],
)
def test_a_faulty_line_is_refused_and_the_others_are_read(change, message):
    lines = "".join(json.dumps(row) + "\n" for row in (own_row(), own_row() | change, own_row()))
    first, error, last = upload({"a.jsonl": lines})
    assert (error.line, message in error.problem) == (2, True), error
    assert annotation(first) == annotation(last) == EXPECTED


def test_a_files_name_cannot_lead_out_of_the_folder():
    assert only(as_line(own_row() | {"file": "/../../etc/a.tml"})).name == "etc/a.tml"


@pytest.mark.parametrize(
    "more",
    [{"entities": {"hashtags": []}}, {"links": ["http://127.0.0.1/"]}, {"label": "sport"}, {"labels": ["a"]}],
)
def test_a_story_with_other_fields_is_still_plain_text(more):
    (story,) = find_uploaded_inputs([("a.jsonl", json.dumps({"text": "It fell.", **more}).encode())])
    assert story.identity and not story.conversion


def test_annotation_is_found_after_any_number_of_lines_without_it():
    lines = '{"text": "It fell."}\n' * 300 + json.dumps(prodigy_row())
    *_, last = find_uploaded_inputs([("a.jsonl", lines.encode())])
    assert annotation(last) == EXPECTED


def test_a_task_that_was_not_accepted_in_prodigy_is_passed_over():
    lines = "".join(json.dumps(prodigy_row() | {"answer": answer}) + "\n" for answer in ("reject", "accept"))
    rejected, accepted = find_uploaded_inputs([("a.jsonl", lines.encode())])
    assert (type(rejected), "“reject”" in rejected.problem, annotation(accepted)) == (
        PassedOver,
        True,
        EXPECTED,
    )


@pytest.mark.parametrize(("text", "spans"), [("text", "label"), ("data", "label"), ("text", "labels")])
@pytest.mark.parametrize("start", [6, 7], ids=["code points", "UTF-16"])
def test_doccanos_spans_may_be_triples_counted_in_either_unit(text, spans, start):
    assert annotation(only(as_line({text: TEXT, spans: [[start, start + 4, "EVENT"]]})))[0] == [
        ("left", "event")
    ]


def test_doccanos_comments_are_counted():
    assert losses(only(as_line(doccano_row() | {"Comments": ["Is it?"]}))) == {"comments": 1}


def task(**work):
    return as_line(
        {"id": 7, "data": {"story": TEXT, "url": "a longer string than the story, and not the text"}, **work}
    )


def test_label_studios_predictions_are_proposals():
    results = label_studio_results()
    results[-1]["score"] = 0.75
    source = only(task(annotations=[], predictions=[{"model_version": "v2", "result": results}]))
    assert (source.name, made(source)) == (
        "7.tml",
        [(Origin.PROPOSED, "v2", None), (Origin.PROPOSED, "v2", 0.75)],
    )


def test_each_persons_annotation_is_a_document_and_the_rest_is_counted():
    work = [{"completed_by": person, "result": label_studio_results()} for person in (1, {"id": 2})]
    first, second = upload(task(annotations=[*work, {"was_cancelled": True}], predictions=[12]))
    assert (first.name, second.name, annotation(second)) == (
        "annotator-1/7.tml",
        "annotator-2/7.tml",
        EXPECTED,
    )
    assert [name.split()[0] for name in losses(first)] == ["values", "cancelled", "predictions"]


def test_an_old_export_counts_utf16_and_a_relation_has_a_direction():
    results = label_studio_results(codec="utf-16-le")
    results[-1] |= {"direction": "left"}
    del results[-2]["labels"]
    results.append({"id": "r1x", "type": "textarea", "from_name": "value", "value": {"text": ["2024-03-04"]}})
    source = only(task(completions=[{"result": results}]))
    assert annotation(source) == (EXPECTED[0], [("left", "NONE", "Monday"), ("shut", "BEFORE", "left")])
    assert [time.attributes.get("value") for time in source.read().mentions.values()] == [
        None,
        "2024-03-04",
        None,
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (as_line({"text": TEXT, "annotator": 1, "annotation_id": 2}), "JSON-MIN"),
        (as_line({"data": {"text": "/data/upload/1/a.txt"}, "annotations": []}), "never fetched"),
        ({"a.json": '{"%TYPES": {}}'}, "UIMA CAS JSON"),
        (
            {"a.tsv": "#FORMAT=WebAnno TSV 3.3\n"},
            "WebAnno TSV, which tlinker does not read. Export the documents as UIMA",
        ),
    ],
)
def test_a_format_that_cannot_be_read_is_refused_by_name(files, message):
    assert message in refusal(files)


def test_fields_that_are_not_read_are_counted_and_prodigys_timestamp_is_no_date():
    source = only(
        as_line(prodigy_row() | {"_timestamp": 1709596800, "meta": {"source": "wire"}, "accept": ["a"]})
    )
    assert losses(source) == {"values of the field source": 1, "values of the field accept": 1}
    assert source.read().creation_time is None


def test_a_prodigy_relation_may_name_only_tokens():
    row = prodigy_row(links=[])
    row |= {"tokens": row["spans"], "relations": [{"head": 0, "child": 2, "label": "BEFORE"}]}
    assert annotation(only(as_line(row)))[1] == [("left", "BEFORE", "shut")]


@pytest.mark.parametrize("date", [1709596800000, "2024-03-05 00:00:00"])
def test_a_date_that_went_through_a_data_frame_is_still_its_day(date):
    source = only(as_line(own_row() | {"scheme": "timeml", "date": date, "date_id": "t0"}))
    assert source.read().creation_time.attributes["value"] == "2024-03-05"


def test_a_label_studio_task_without_work_is_a_text_to_tag():
    (source,) = find_uploaded_inputs([("a.json", b'[{"data": {"text": "It fell."}}]')])
    assert (annotation(source), source.among_annotated) == (([], []), False)
