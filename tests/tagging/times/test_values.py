"""Each case is a model-written sentence, with its times in brackets and their values after a bar."""

from datetime import date

import pytest

from annotator.nlp.parsing import parse_text
from annotator.tagging.times import find_times, resolve_times
from tests.support.times import WEDNESDAY, find, mark, plain

DATED = """
It opened on [March 3, 1998|1998-03-03] and shut on [the 21st of June 2001|2001-06-21].
Logs for [2021-11-05|2021-11-05], [05-Nov-2021|2021-11-05] and [2021-11-05T08:15:00Z|2021-11-05T08:15:00] were lost.
It ran from [01/02/2024|2024-02-01] to [25/02/2024|2024-02-25].
It ran from [01/02/2024|2024-01-02] to [02/25/2024|2024-02-25].
It ran from [01/02/2024|2024-02-01] to [5 March|2024-03-05].
It was dated [February 30, 2023|2023-02-XX] and runs to [December 31, 9999|9999-12-31].
She left on [Friday|2024-03-08]. She will return on [Friday|2024-03-15].
The trial resumes on [Monday|2024-03-18]. A verdict is expected in [November|2024-11].
He resigned in [November|2023-11]. The vote had been scheduled for [Monday|2024-03-11].
They met [last Wednesday|2024-03-06] and meet again on [Tuesday next week|2024-03-19].
It rained [yesterday|2024-03-12], [last week|2024-W10] and [two months ago|2024-01].
It flooded over [the weekend|2024-W10-WE] and will dry [this weekend|2024-W11-WE].
They will sit in [the week of April 9|2024-W15].
Shares fell ahead of [Monday|2024-03-18]'s vote.
The vote is on [Tuesday|2024-03-19], and the ban would last [90 days|P90D].
It sat on [the last Monday in May 2021|2021-05-31] and in [the first week of January 2021|2021-W01].
It formed [10,000 years ago|PAST_REF] and was mapped in [the 1800s|18].
It began in [June 1990|1990-06]. [That year|1990] was dry. It ended [three years later|1993].
It opened on [4 July 2020|2020-07-04] and burned down [the next morning|2020-07-05TMO].
Sales rose in [the fourth quarter|2023-Q4] from [a year earlier|2022-Q4].
Sales rose in [the fourth quarter|2023-Q4]. In [the nine months|P9M] they fell from [a year earlier|2023].
In [2010|2010] sales rose from [a year earlier|2009], and costs fell from [a year earlier|2009].
It was signed [last February|2023-02], and will pay by [the fourth quarter|2024-Q4] or [mid-year|2024 MID].
The cost of [the 1986 year|1986] was spread over [five years|P5Y].
It expects losses in [fiscal 2025|2025], [Q2 2026|2026-Q2] and [the first half of next year|2025-H1].
It closed [last summer|2023-SU] and will reopen [this autumn|2024-FA].
It grew in [the late 1980s|198 END], [the nineties|199] and [the 19th century|18].
It was built in [44 BC|BC0044] and sold in ['45|1945] and [nineteen ninety-six|1996].
They danced [all night|P1D] and slept [all day|P1D].
It shut on [St. Patrick's Day 2020|2020-03-17], not Sts Patrick's Day.
The war of [1914|1914]–[18|1918] came first.
The fair ran [March 3|2023-03-03]-[5, 2023|2023-03-05].
It was shut from [November|2019-11] to [February 2020|2020-02].
The fair will run from [3|2024-05-03] to [5 May|2024-05-05].
It struck at [10:35 p.m. EST Monday|2024-03-11T22:35].
It struck at [about 0630 GMT|2024-03-11T06:30 APPROX] on [Monday|2024-03-11].
Doors will open from [11|2024-03-14T11:00] to [2 pm tomorrow|2024-03-14T14:00].
Shots came [overnight|2024-03-12TNI] and at [half past six this evening|2024-03-13T18:30].
It snowed [last Christmas|2023-12-25] and will thaw by [Easter|2024-03-31].
It is shut [now|PRESENT_REF], failed [recently|PAST_REF] and may open in [the near future|FUTURE_REF].
The [three-day|P3D] strike came after [nearly two decades|P20Y LESS_THAN] and [weeks|PXW] of talks.
It took [two and a half hours|PT2H30M], or [2 hours 29 minutes|PT2H29M], over [the past year|P1Y].
Repairs take [two to three weeks|P2W EQUAL_OR_MORE].
It began [more than a decade ago|2014 BEFORE] and will stop at [the end of the month|2024-03 END].
They meet [every Monday|XXXX-WXX-1 EVERY], train [twice a week|P1W 2X] and pay [annually|P1Y].
It shut on [3\u00a0March\\r\\n  2020|2020-03-03], 😀 and İ saw it [today|2024-03-13].
In [May|2023-05] 20 people left.
The mayor said [Monday|2024-03-11] the bridge would open. Police will study [Friday|2024-03-08]'s crash.
Prices rose in [January|2024-01] from [a year earlier|2023-01].
It froze in [the winter of 1962-63|1963-WI] and sold out on [Black Friday 2023|2023-11-24].
It shut for [a while|PXX] [some time ago|PAST_REF].
The [decades-old|PXDE] ban stays for [the time being|PRESENT_REF].
[Today|PRESENT_REF]'s teenagers watch Saturday Night Live and the Today programme.
It struck at [0630 KST Mon., 4 March|2024-03-04T06:30].
Order 2019 and order no. 1998 cost $2000 or £1999, so call 555-2020 about AB-2021-77.
See https://example.org/2021/03/05/today or write to may2020@example.org.
They may march 10 miles, and Theresa May may first watch prices fall.
About 2000 people saw a second attempt by the 40-year-old, who won 3-1 in 2:05:45.
A quarter of readers of the Sunday Times watch "60 Minutes".
"""
UNDATED = """
She left on [Friday|XXXX-WXX-5], [Friday night|XXXX-WXX-5TNI] or [yesterday|XXXX-XX-XX].
It shut on [March 3|XXXX-03-03], [last week|XXXX-WXX] or [last summer|XXXX-SU], at [9 am today|XXXX-XX-XXT09:00].
It began in [1990|1990] and ended [a year later|1991], not [a year ago|XXXX].
"""


@pytest.mark.parametrize(
    ("line", "day"),
    [
        (line, day)
        for cases, day in ((DATED, WEDNESDAY), (UNDATED, None))
        for line in cases.strip().split("\n")
    ],
)
def test_times_are_found_and_valued(line, day):
    marked = line.replace("\\r\\n", "\r\n")
    assert mark(plain(marked), day) == marked


@pytest.mark.parametrize(
    ("marked", "day"),
    [
        ("They will vote [this week|2024-W12].", date(2024, 3, 17)),
        ("Shares fell during [the week|2024-W11].", date(2024, 3, 18)),
    ],
)
def test_at_the_turn_of_a_week_the_tense_says_which(marked, day):
    assert mark(plain(marked), day) == marked


def test_only_values_that_are_counted_from_another_are_marked_so():
    found = find("In 1990 and that year, but now, for a week, last year and that year.")
    assert ["temporalFunction" in each.attributes for each in found] == [
        False,
        True,
        False,
        False,
        True,
        True,
    ]


def test_only_the_given_sentences_are_searched():
    text = "It shut in 1990. It opened in 1991."
    assert [each.start for each in find_times(text, parse_text(text, [(17, 35)]), None)] == [30]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("may", ("DATE", "2024-05")),
        (" on Friday. ", ("DATE", "2024-03-08")),
        ("Tue", ("DATE", "2024-03-12")),
        ("noon", ("TIME", "2024-03-13T12:00")),
        ("a week", ("DURATION", "P1W")),
        ("each day", ("SET", "P1D")),
        ("harbour", None),
        ("", None),
    ],
)
def test_a_selection_is_read_without_a_parse(words, expected):
    (found,) = resolve_times(words, [], [(0, len(words))], WEDNESDAY)
    assert (found and (found["type"], found["value"])) == expected
