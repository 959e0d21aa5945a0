"""Which time an incomplete date is counted from. The texts are model-written."""

import pytest

from annotator.nlp.parsing import parse_text
from annotator.tagging.times import read_times
from annotator.text.sentences import split_sentences
from annotator.timeml.anchoring import Anchoring
from tests.support.times import WEDNESDAY, find, mark, plain

PAST = "The walls were low, the gates were weak and the town had no guns. It was cold, and food was short. "
TELLING = f"""
The army left in [November 1776|1776-11]. It reached the river in [January|1777-01].
The mill opened in [May 1902|1902-05]. Its roof had been finished in [March|1902-03].
They sailed on [28 May 1940|1940-05-28] and landed on [the 2nd|1940-06-02].
She was born in [1931|1931]. In [the summer|1931-SU] her family moved.
{PAST}The siege began in [March 1743|1743-03]. The [1720|1720] wall held. The town fell in [July|1743-07].
{PAST}The siege began on [6 June 1944|1944-06-06]. On [Friday|1944-06-09] the town fell.
{PAST}The siege began on [2 June 1781|1781-06-02]. "We attack [tomorrow|1781-06-03]," he wrote.
{PAST}The siege began in [June 1781|1781-06]. A museum will open in [October|2024-10].
"""
REPORTING = """
The club, founded in [1888|1888], said on [Monday|2024-03-11] that it would move.
The club, which won the cup in [May 1990|1990-05], was sold in [January|2024-01].
Sales were the worst since [June 2009|2009-06]. They fell again in [February|2024-02].
The [1954|1954] treaty was ended on [5 March|2024-03-05].
He was jailed in [June 2001|2001-06]. He is ill, his lawyer says. He collapsed on [5 March|2024-03-05].
He was jailed in [June 2001|2001-06].\\n\\nHe collapsed on [5 March|2024-03-05].
The mine shut [yesterday|2024-03-12]. It opened in [May 1902|1902-05] and flooded in [August|1902-08]. \
Its owners met on [Monday|2024-03-11].
"""


@pytest.mark.parametrize("line", [*TELLING.strip().split("\n"), *REPORTING.strip().split("\n")])
def test_the_text_says_what_to_count_from(line):
    marked = line.replace("\\n", "\n")
    assert mark(plain(marked)) == marked


def test_a_story_needs_no_date():
    marked = "The siege began on [2 June 1781|1781-06-02]. The town fell on [19 July|1781-07-19]."
    assert mark(plain(marked), None) == marked


@pytest.mark.parametrize(
    ("anchoring", "values"),
    [
        (Anchoring.TEXT, ["1781-06-02", "1781-07-19", "2024-03-12"]),
        (Anchoring.DATE, ["1781-06-02", "2023-07-19", "2024-03-12"]),
        (Anchoring.STORY, ["1781-06-02", "1781-07-19", "1781-07-18"]),
    ],
)
def test_the_choice_can_be_overruled(anchoring, values):
    text = "The siege began on 2 June 1781. The town fell on 19 July. It rained yesterday."
    assert [time.attributes["value"] for time in find(text, anchoring=anchoring)] == values


SIEGE = "It began on 2 June 1781. It fell on 19 July. Two days later it burned. A book came out yesterday."


def counted(text, **given):
    """Return each time's value, with the index of its anchor or the word "date"."""
    extents = [(time.start, time.end) for time in find(text)]
    readings = read_times(text, parse_text(text, split_sentences(text)), extents, WEDNESDAY, **given)
    return [(each.attributes["value"], "date" if each.from_date else each.anchor) for each in readings]


def test_each_reading_names_its_anchor():
    assert counted(SIEGE) == [
        ("1781-06-02", None),
        ("1781-07-19", 0),
        ("1781-07-21", 1),
        ("2024-03-12", "date"),
    ]


def test_others_count_from_a_corrected_value():
    assert counted(SIEGE, settled={0: "1782-06-02"})[1:3] == [("1782-07-19", 0), ("1782-07-21", 1)]
    assert counted(SIEGE, settled={1: "1781-08-30"})[2] == ("1781-09-01", 1)


def test_a_list_follows_its_corrected_last_member():
    text = "Floods came in March and April 2019."
    assert counted(text, settled={1: "2018-04"})[0] == ("2018-03", 1)


def test_a_chosen_anchor_replaces_the_story():
    assert counted(SIEGE, anchors={2: 0})[2] == ("1781-06-04", 0)
    assert counted(SIEGE, anchors={1: None})[1] == ("2023-07-19", "date")


def test_a_chosen_anchor_may_stand_later():
    text = "It fell on 19 July. The siege had begun on 2 June 1781."
    assert counted(text, anchors={0: 1})[0] == ("1781-07-19", 1)


def test_anchors_that_name_each_other_still_give_values():
    assert len(counted("It fell a day later. It burned a day later.", anchors={0: 1, 1: 0})) == 2


def test_an_empty_selection_has_no_reading():
    assert read_times(SIEGE, [], [(0, 0), (2, 3), (len(SIEGE), len(SIEGE))], WEDNESDAY) == [None] * 3
