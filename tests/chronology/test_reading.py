"""What a chronology says of particular links."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest

from annotator.chronology.building import Chronology
from annotator.chronology.choice import ReportFormat
from annotator.chronology.evidence import Evidence
from annotator.chronology.reports import Report
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import Scheme
from tests.support.documents import dated, parse


def chronology(content, dates=True):
    return Chronology(Evidence(TemporalGraph(parse(content), Scheme(dates=dates))))


def outline(content, **options):
    """Each heading, with "*" if it is on the line, and its sequences and loose events."""
    return {
        "*" * group.on_line + group.title: " | ".join(
            [
                *(
                    " < ".join(" ".join(entry.id for entry in step) for step in steps)
                    for steps in group.sequences
                ),
                *("=".join(entry.mentions) for entry in group.loose),
            ]
        )
        for group in Report(chronology(content, **options), {}).groups
    }


@pytest.mark.parametrize(
    ("values", "claims", "heading"),
    [
        (["2024-03-11"], ["ei1 IS_INCLUDED t1"], "Monday 11 March 2024"),
        (["1945"], ["ei1 BEFORE t1"], "Before 1945"),
        (["1945"], ["ei1 BEFORE ei2", "ei2 IS_INCLUDED t1"], "In or before 1945"),
        (["2024-03-11", "2024-03-14"], ["ei1 AFTER t1", "ei1 BEFORE t2"], "Between 11 and 14 March 2024"),
        (["1781-06-02", "1781-07-19"], ["ei1 AFTER t1", "ei1 BEFORE t2"], "Between 2 June and 19 July 1781"),
        (["1939", "1945"], ["ei1 BEGUN_BY t1", "ei1 ENDED_BY t2"], "From 1939 to 1945"),
        ([], ["ei1 INCLUDES t0"], "Under way at the time of writing"),
        ([], ["ei1 BEFORE t0"], "Before the time of writing"),
        (["1998-SU"], ["ei1 IS_INCLUDED t1"], "Summer 1998"),
        (["BC0480-08"], ["ei1 IS_INCLUDED t1"], "August 480 BC"),
        (["2024-03-10TNI"], ["ei1 IS_INCLUDED t1"], "The night of 10 March 2024"),
        (['1998" mod="START'], ["ei1 BEFORE t1"], "In or before 1998"),
    ],
)
def test_an_event_is_placed_as_exactly_as_the_links_allow(values, claims, heading):
    found = chronology(dated(values, *claims))
    (group,) = (group for group in found.dated if found.entries["ei1"] in group.entries)
    assert group.heading.words == heading


def test_dates_stand_in_calendar_order_and_what_is_vague_stands_off_the_line():
    claims = "ei1 IS_INCLUDED t1", "ei2 IS_INCLUDED t2", "ei3 IS_INCLUDED t3", "ei4 BEFORE t0"
    assert list(outline(dated(["1998-03", "BC0146", "1998"], *claims))) == [
        "*146 BC",
        "Some time in 1998",
        "*March 1998",
        "Before the time of writing",
        "Not placed",
    ]


def test_only_what_is_known_to_be_in_order_is_numbered():
    claims = "ei1 BEFORE ei2", "ei1 BEFORE ei3", "ei5 BEFORE ei4"
    assert outline(dated([], *claims)) == {"No date is known": "ei1 < ei2 ei3 | ei5 < ei4"}


def test_an_event_that_fits_no_step_names_its_neighbour():
    entry = chronology(dated([], "ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei1 BEFORE ei4")).entries["ei4"]
    assert (entry.after, entry.before) == ("ei1", None)


def test_mentions_of_one_event_are_one_entry_but_simultaneous_events_are_not():
    claims = "ei1 IS_INCLUDED t1", "ei3 IDENTITY ei1", "ei2 SIMULTANEOUS ei1"
    assert outline(dated(["1998"], *claims))["*1998"] == "ei1=ei3 | ei2"


def test_a_clock_time_or_a_time_with_no_date_is_a_note():
    found = chronology(dated(["2024-03-11T22:35", "XXXX-XX-XX"], "ei1 IS_INCLUDED t1", "ei2 IS_INCLUDED t2"))
    assert [found.entries[event].note for event in ("ei1", "ei2")] == ["22:35", "“time 2”"]


def test_links_that_contradict_the_dates_are_left_out_even_where_dates_do_not_count():
    content = dated(["1998", "1990"], "ei1 IS_INCLUDED t1", "ei1 IS_INCLUDED t2", "ei2 IS_INCLUDED t2")
    assert outline(content, dates=False) == {"*1990": "ei2", "Not placed": "ei1 | ei3 | ei4 | ei5"}
    assert "1 conflict are left out" in Report(chronology(content, dates=False), {}).about


def test_every_report_keeps_text_as_text():
    content = dated(["1998"], "ei1 IS_INCLUDED t1").replace(">opened<", ">=&lt;script&gt;<")
    written = {to: Report(chronology(content), {}).write(to) for to in ReportFormat}
    assert b"<script" not in written["html"] and b"=&lt;script&gt;" in written["html"]
    assert "=<script>" in "".join(ElementTree.fromstring(written["svg"]).itertext())
    row, *_ = csv.DictReader(io.StringIO(written["csv"].decode("utf-8-sig")))
    assert (row["event"], row["earliest"], row["latest"], row["proposed"]) == (
        "'=<script>",
        "1998",
        "1998",
        "no",
    )
    assert json.loads(written["json"])["events"][0]["event"] == "=<script>"
