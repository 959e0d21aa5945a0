"""The kinds of time that other taggers' bug reports name, in model-written sentences."""

from pathlib import Path

import pytest

from tests.support.times import find, mark, plain

RELATIVES = {
    "shared month or year": """
It was shut on [2|2018-06-02], [9|2018-06-09] and [16 June 2018|2018-06-16].
It was shut on [June 2|2018-06-02], [9|2018-06-09] and [16, 2018|2018-06-16].
It ran from [Monday 4|2019-03-04] to [Friday 8 March 2019|2019-03-08].
It ran from [28 December|2015-12-28] to [3 January 2016|2016-01-03].
It rained in [spring|2011-SP] and [summer 2011|2011-SU].
Ice came in [November|2009-11], [December|2009-12] and [January 2010|2010-01].
""",
    "clock": """
They left at [7 yesterday evening|2024-03-12T19:00].
The fire began at [2 last night|2024-03-13T02:00].
We will meet [tomorrow morning at nine|2024-03-14T09:00].
They met at [quarter to ten last night|2024-03-12T21:45].
It landed on [6 June 1944 at 0630 hours|1944-06-06T06:30].
It landed on [March 3, 2020 at 5:15 p.m.|2020-03-03T17:15] and stayed.
It shut at [12 midnight yesterday|2024-03-12T24:00].
Shares closed at 10 [yesterday|2024-03-12].
""",
    "part of a period": """
Sales dipped in [the last month of 2018|2018-12] and [the first week of 2019|2019-W01].
They met on [the last Friday of last month|2024-02-23].
They met on [the first day of 2020|2020-01-01] and [the last day of February 2020|2020-02-29].
Sales dipped in [week 7, 2021|2021-W07].
He died in [the final year|P1Y] of the siege.
""",
    "compound length": """
It took [two days and six hours|P2DT6H].
It took [1 year, 2 months and 3 days|P1Y2M3D].
It took [two weeks and three days|P17D].
It took [1h30m|PT1H30M].
It will shut [a year and two months from now|2025-05].
They stayed for [three days|P3D] and [two nights|P2D].
""",
    "fraction": """
It took [1 1/2 hours|PT1H30M].
It took [¾ hour|PT45M].
It took [three quarters of an hour|PT45M].
It took [1.5 years|P1Y6M].
""",
    "invisible character": """
It opened on [4 Oc\u200btober 1998|1998-10-04].
It opened in [the \ufb01rst quarter of 2020|2020-Q1].
It opened [yester-\\nday|2024-03-12].
It lasted [twenty-\\nfive days|P25D].
It opened in [\uff12\uff10\uff11\uff19|2019].
""",
    "early year": """
It stood from [AD 43|0043] to [410|0410].
It was fought between [499|BC0499] and [449 BCE|BC0449].
It fell on [24 August 410|0410-08-24].
He died on [15 March 44 BC|BC0044-03-15]. [The next year|BC0043] war came.
It began in [2 BC|BC0002]. [Three years later|0002] it ended.
It grew in [the 5th century BC|BC04].
""",
    "short form": """
it was shut [yday|2024-03-12] and will open [nxt wk|2024-W12]
The sample was spun for [30 min|PT30M] and kept for [48h|PT48H].
She had pain for [3 mos|P3M] and a limp for [2 yrs|P2Y].
The wall is 3 m high and the lamp takes 40 W.
""",
    "case report": """
He was fed on [day 3|XXXX-XX-XX] and walked on [POD#2|XXXX-XX-XX].
She went home on [the fifth postoperative day|XXXX-XX-XX].
She had fever [x3 days|P3D].
He took 500 mg [q8h|PT8H EVERY] and then 250 mg [BID|P1D 2X].
He took 5 mg [t.i.d.|P1D 3X] with food.
She did well [postoperatively|XXXX-XX-XX AFTER].
The firm made a bid for its rival, and a 54-year-old man took it.
""",
}


@pytest.mark.parametrize("line", [line for lines in RELATIVES.values() for line in lines.strip().split("\n")])
def test_relatives(line):
    marked = line.replace("\\n", "\n")
    assert mark(plain(marked)) == marked


CASES = [row.split("\t") for row in Path(__file__).with_name("cases.tsv").read_text().splitlines()[1:]]


@pytest.mark.parametrize(("text", "values"), [case[1:] for case in CASES])
def test_reported_cases(text, values):
    """A case lists its values in order, with a bar between those that are equally right."""
    found = find(text.encode().decode("unicode_escape"))
    for time, wanted in zip(found, values.split(), strict=True):
        assert time.attributes["value"] in wanted.split("|")
