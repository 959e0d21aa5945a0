"""A time's value is checked against its type."""

import pytest

from annotator.timeml.attributes import time_problem, type_of
from tests.support.documents import dated, story


@pytest.mark.parametrize(
    ("time_type", "value", "words"),
    [
        ("DATE", "P1M", "P1M is a length of time, but the type is DATE"),
        ("time", "pt2h", "PT2H is a length of time, but the type is TIME"),
        ("DURATION", "2024-03", "2024-03 is not a length of time"),
        ("DURATION", "PAST_REF", "PAST_REF is not a length of time"),
        ("DATE", " ", "It has no value"),
        ("DATE", "2023-02-29", "The calendar has no 2023-02-29"),
        ("DURATION", "P5H", "is not a TimeML value"),
    ],
)
def test_a_value_that_cannot_be_right_is_explained(time_type, value, words):
    assert words in time_problem({"type": time_type, "value": value})


@pytest.mark.parametrize(
    ("time_type", "value"),
    [
        ("DATE", "PRESENT_REF"),
        ("DATE", "2024-03-05TEV"),
        ("TIME", "2024-03-05"),
        ("TIME", "2024-03-05T14:30+01:00"),
        ("DURATION", "PXX"),
        ("SET", "P1W"),
        ("SET", "XXXX-WXX-4"),
        ("", "P3M"),
    ],
)
def test_what_the_corpora_rightly_write_is_accepted(time_type, value):
    assert time_problem({"type": time_type, "value": value}) is None


@pytest.mark.parametrize(
    ("time_type", "value"), [("DURATION", "P3D"), ("DATE", "PRESENT_REF"), ("SET", "2024-03-05")]
)
def test_the_documents_date_must_be_on_the_calendar(time_type, value):
    assert "document's date" in time_problem({"type": time_type, "value": value}, is_document_date=True)


def test_a_value_has_a_type_of_its_own():
    values = "PT1H 2024-03-05T14:30 TMO 2024-T1 2024-W09-WE PRESENT_REF".split()
    assert list(map(type_of, values)) == ["DURATION", "TIME", "TIME", "DATE", "DATE", "DATE"]


def test_check_warns_of_each_with_its_line(run, tmp_path):
    (tmp_path / "a.tml").write_text(dated(["P1M", "", "2024"]).replace("2024-05-02", "P3D"), encoding="utf-8")
    (tmp_path / "b.tml").write_text(story(), encoding="utf-8")
    result = run("check", tmp_path, "--json")
    faulty, sound = (report["warnings"] for report in result.json()["documents"])
    assert [warning.partition(". ")[0] for warning in faulty] == [
        "line 3: TIMEX3 t0: P3D cannot be the document's date, as it is not on the calendar",
        "line 10: TIMEX3 t1: P1M is a length of time, but the type is DATE",
        "line 10: TIMEX3 t2: It has no value",
    ]
    assert (sound, result.code) == ([], 0)
