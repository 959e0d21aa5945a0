"""Model-written files in the tools' other layouts."""

import json

import pytest

from tests.support.standoff import (
    EXPECTED,
    TEXT,
    anafora,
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
    xmi,
)


def as_lines(*rows):
    return {"a.jsonl": "\n".join(map(json.dumps, rows))}


def test_doccano_may_have_data_and_one_label_that_holds_everything():
    row = doccano_row()
    nested = {"data": row["text"], "label": {"entities": row["entities"], "relations": row["relations"]}}
    found = upload(as_lines(nested, {"data": TEXT, "label": []}))
    assert list(map(annotation, found)) == [EXPECTED, ([], [])]


def test_label_studios_predictions_may_stand_beside_their_text():
    source = only(as_line({"text": TEXT, "predictions": [{"result": label_studio_results()}]}))
    assert (annotation(source), source.conversion.tool) == (EXPECTED, "Label Studio")


def test_prodigys_tasks_on_one_text_have_one_name():
    rows = [prodigy_row() | {"meta": {}, "_input_hash": number} for number in (-71, 5, -71)]
    assert [source.name for source in upload(as_lines(*rows))] == ["71.tml", "5.tml", "71.tml"]


def test_xmi_may_have_an_emoji_as_two_references():
    source = only({"a.xmi": xmi()["a.xmi"].replace("😊", "&#55357;&#56842;")})
    assert (annotation(source), TEXT in source.read().text) == (EXPECTED, True)


def test_an_id_that_anafora_has_twice_is_counted():
    files = {name: content.replace("<id>1@r", "<id>0@r") for name, content in anafora().items()}
    assert losses(only(files)) == {"annotations whose id a later one has too": 1}


def test_a_span_whose_id_is_dct_is_the_date_or_is_refused():
    row = own_row(links=[]) | {"date": "2024-03-04"}
    row["spans"][1]["id"] = "DCT"
    date = only(as_line(row)).read().creation_time
    assert (date.text, date.attributes["value"]) == ("Monday", "2024-03-04")
    row["spans"][1]["type"] = "EVENT"
    assert "its span is no time" in refusal(as_line(row))


@pytest.mark.parametrize("field", ["model", "id", "signal", "relation"])
def test_half_an_emoji_in_one_line_does_not_hide_the_next(field):
    row = own_row()
    row["links"][0][field] = "cut \ud83d"
    row["spans"][0]["attributes"] = {"stem": "\ud83d", "note": "\ud83d"}
    first, second = upload(as_lines(row | {"title": "\ud83d"}, own_row()))
    assert annotation(first)[0] == EXPECTED[0] and annotation(second) == EXPECTED
