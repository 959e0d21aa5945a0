import pytest

from annotator.scoring.spans import score_spans, summarise_spans
from tests.support.documents import parse, story

DATE = '<TIMEX3 tid="t0" type="DATE" value="2024-05-02" functionInDocument="CREATION_TIME">2 May</TIMEX3>'


def time(number, words, value="2024"):
    return f'<TIMEX3 tid="t{number}" type="DATE" value="{value}">{words}</TIMEX3>'


def text(body, header=""):
    return f"<TimeML>{header}<TEXT>{body}</TEXT></TimeML>"


def compare(gold, system):
    return summarise_spans([score_spans(parse(gold), system and parse(system))])


def test_an_attribute_scores_relaxed_f1_times_its_accuracy():
    gold = text(f"Shut {time(1, 'last May')}, sold {time(2, 'today')}, open {time(3, 'soon')} for a week.")
    system = text(
        f"Shut last {time(1, 'May')}, sold {time(2, 'today', '2023')}, open soon {time(3, 'for')} {time(4, 'a week')}."
    )
    times = compare(gold, system)["times"]
    assert (times["strict"]["precision"], times["strict"]["recall"]) == (1 / 4, 1 / 3)
    assert (times["relaxed"]["precision"], times["relaxed"]["recall"]) == (2 / 4, 2 / 3)
    assert times["attributes"]["value"]["accuracy"] == 0.5
    assert times["attributes"]["value"]["f1"] == pytest.approx(times["relaxed"]["f1"] / 2)
    assert times["attributes"]["type"]["f1"] == times["relaxed"]["f1"]


def test_one_long_span_is_credited_once():
    gold, system = text(f"{time(1, '2019')} to {time(2, '2021')}"), text(time(1, "2019 to 2021"))
    assert compare(gold, system)["times"]["relaxed"]["recall"] == 0.5
    assert compare(system, gold)["times"]["relaxed"]["precision"] == 0.5


def test_the_date_the_header_and_white_space_are_not_scored():
    gold = text(f"{DATE}: shut {time(1, 'last May')}.", f"<TITLE>Shut {time(2, 'in spring')}</TITLE>")
    same_body = text(f"2 May:\n shut{time(1, 'last  May')}.", "<DOCID>7</DOCID>")
    no_body = f"<TimeML>Shut {time(1, 'in spring')} 2 May: shut {time(2, 'last May')}.</TimeML>"
    for system in (same_body, no_body):
        times = compare(gold, system)["times"]
        assert (times["gold"], times["system"], times["strict"]["f1"]) == (1, 1, 1)


def test_words_that_the_gold_text_lacks_spoil_a_strict_match():
    times = compare(text(f"Shut in {time(1, 'May')} ."), text(f"Shut in {time(1, 'early May')} ."))["times"]
    assert (times["strict"]["f1"], times["relaxed"]["f1"]) == (0, 1)


def test_an_event_counts_once_with_its_first_instance_and_the_schemas_defaults():
    gold = story(tail='<MAKEINSTANCE eventID="e1" eiid="ei9" tense="FUTURE" aspect="NONE"/>')
    system = story().replace('aspect="NONE"', 'aspect="PERFECTIVE" polarity="POS" modality="none"', 1)
    events = compare(gold, system)["events"]
    assert (events["gold"], events["strict"]["f1"]) == (5, 1)
    assert {name for name, each in events["attributes"].items() if each["accuracy"] < 1} == {"aspect"}


def test_signals_are_scored_only_against_a_gold_that_has_some():
    plain, marked = story(), story().replace("The", '<SIGNAL sid="s1">The</SIGNAL>', 1)
    assert compare(plain, marked)["signals"] is None
    assert [compare(marked, each)["signals"]["strict"]["recall"] for each in (plain, marked)] == [0, 1]


def test_a_missing_document_counts_as_missed():
    events = compare(story(), None)["events"]
    assert (events["gold"], events["system"], events["attributes"]["class"]["accuracy"]) == (5, 0, None)
