import pytest

from annotator.algebra import relations as allen
from annotator.timeml.values import compare_values


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("1998-02-27", "1998-02", allen.DURING),
        ("19980227", "1998-02-27", allen.EQUALS),
        ("1998-Q4", "1998", allen.FINISHES),
        ("1998-12", "1999", allen.MEETS),
        ("199", "1995-SU", allen.CONTAINS),
        ("1998-W09-WE", "1998-02-27T09:30", allen.AFTER),
        ("1998-02-27TMO", "1998-02-27TEV", allen.BEFORE),
        *((vague, "1998", None) for vague in ("P3D", "PAST_REF", "XXXX-02", "1998-02-30", "1998-13", "")),
    ],
)
def test_values_compare_as_stretches_of_the_calendar(first, second, expected):
    assert compare_values(first, second) == expected
