from datetime import date

import pytest

from annotator.text.dates import Order, read_date, readings_of


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-05",
        " 2024/3/5 ",
        "20240305",
        "2024-03-05T23:30:00-08:00",
        "2024-03-05 00:10:00.000Z",
        "5 March 2024",
        "5th of March, 2024",
        "Mar 5, 2024",
        "Tue, 05 Mar 2024 09:00:00 GMT",
        "Tuesday, March 5, 2024 9:00 PM",
        "5-Mar-24",
        " 5-MAR-2024 15:01:01.79",
        "1709596800",
        "1709596800000",
    ],
)
def test_a_day_is_read_however_it_is_spelled(written):
    assert set(readings_of(written).values()) == {date(2024, 3, 5)}


@pytest.mark.parametrize(
    "written",
    [
        "2024",
        "2024-03",
        "March 2024",
        "5 March",
        "Tuesday",
        "10:30",
        "today",
        "2024-02-30",
        "2024-13-05",
        "45356",
    ],
)
def test_a_partial_or_impossible_date_is_never_completed(written):
    assert readings_of(written) == {}


def test_the_order_is_open_only_where_both_give_a_day():
    assert readings_of("25/03/2024 10:00") == {Order.DAY_FIRST: date(2024, 3, 25)}
    assert readings_of("3/25/87") == {Order.MONTH_FIRST: date(1987, 3, 25)}
    with pytest.raises(ValueError, match="5 March 2024 or 3 May 2024"):
        read_date("05.03.2024")
