import json
import textwrap
from collections import Counter
from dataclasses import replace

import pytest

from annotator.errors import StudyError, TlinkerError
from annotator.markers.pairs import GAP, MARKERS, Example
from annotator.study.design import default_items, whole_table
from annotator.study.responses import write_items
from annotator.workflows.studies.making import draw_items, find_study, from_defaults
from annotator.workspace.store import Workspace


def plain(items):
    return [(item.id, item.text, item.gold) for item in items]


def test_the_default_study_has_five_model_written_items_for_each_marker(run, tmp_path):
    assert "model-written" in run("study", "create", "--workspace", tmp_path).out
    items = find_study(Workspace(tmp_path), None).design.items
    assert Counter(item.gold for item in items) == dict.fromkeys(MARKERS, 5)
    assert plain(whole_table(write_items(items), "items.csv")) == plain(items)


def test_the_appendix_loads_as_a_table_and_as_pasted_from_the_paper(data):
    table = whole_table((data / "study" / "appendix-a.tsv").read_bytes(), "a.tsv")
    paper = (data.parent / "papers" / "lapata-lascarides-2006.txt").read_text(encoding="utf-8")
    pasted = paper[paper.rindex("\nAppendix A.") :].partition("\nReferences")[0]
    assert len(table) == 40
    for text in (pasted, pasted.replace("\t", " ")):
        assert plain(whole_table(text.encode(), "pasted")) == plain(table)


def beside(item):
    first, *rest = textwrap.wrap(item.text, 45)
    return "\n".join([f"{item.id} {first} {item.gold}", *rest])


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("", lambda item: textwrap.fill(f"{item.id}. {item.text} {item.gold}", 45)),
        ("", beside),
        ("", lambda item: f"{item.text}\t{item.gold.title()}"),
        ("Sentence;Marker\n\n", lambda item: f'"{item.text}";{item.gold}'),
        ("| id | text | gold |\n|---|---|---|\n", lambda item: f"| {item.id} | {item.text} | {item.gold} |"),
    ],
)
def test_other_ways_of_pasting_a_table(head, row):
    items = default_items()
    assert plain(whole_table((head + "\r\n".join(map(row, items))).encode(), "pasted")) == plain(items)


def test_the_gaps_width_and_spacing_are_made_alike():
    rows = "text\nIt rose__it fell.\nIt rose   _________ it fell.\nIt rose _ _ _ it fell."
    assert {item.text for item in whole_table(rows.encode(), "t")} == {"It rose ____ it fell."}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1\tNo gap here.\twhen", "line 2: The sentence needs exactly one gap"),
        ("1\tIt ____ fell.\tbecause", "line 2: the gold marker “because”"),
        ("1\tIt ____ fell.\twhen\n1\tIt ____ rose.\twhen", "Two items have the id “1”"),
        ("", "from 1 to"),
    ],
)
def test_a_faulty_table_makes_no_study(run, tmp_path, rows, cause):
    (tmp_path / "items.tsv").write_text(f"id\ttext\tgold\n{rows}")
    result = run("study", "create", "--items", tmp_path / "items.tsv", "--workspace", tmp_path)
    assert result.code == 2 and cause in result.err
    assert "no study" in run("study", "export", "--out", tmp_path, "--workspace", tmp_path).err


def test_a_study_is_changed_only_on_request_and_only_into_a_sound_one(run, tmp_path):
    def create(*flags):
        return run("study", "create", "--workspace", tmp_path, *flags)

    create("--title", "Mine")
    assert "already a study" in create().err
    assert "https://" in create("--update", "--completion-url", "javascript:alert(1)").err
    (tmp_path / "questions.txt").write_text("Hand: left | right\nWhere do you live?\n")
    assert create("--update", "--questionnaire", tmp_path / "questions.txt").code == 0
    design = find_study(Workspace(tmp_path), None).design
    assert (design.title, design.completion_url) == ("Mine", "")
    assert [question.options for question in design.questions] == [("left", "right"), ()]
    create("--name", "second")
    assert "--name" in run("study", "report", "--workspace", tmp_path).err
    assert "no study called “third”" in create("--update", "--name", "third").err


def test_drawing_is_seeded_balanced_and_free_of_giveaways():
    def example(marker, text, temporal=True):
        return Example(text, text, marker, temporal, None)

    fit = [
        example(m, f"The {'a' * n}{m} shop shut its doors {GAP} the rain came.")
        for m in MARKERS
        for n in range(9)
    ]
    unfit = [
        example("since", f"The shop has been shut ever {GAP} the rain came."),
        example("before", f"The shop had been shut way {GAP} the rain came."),
        example("when", f"That's {GAP} the rain came to the little town."),
        example("as", f"The shop was shut to all {GAP} it was Sunday.", temporal=False),
    ]
    draws = [draw_items(fit + unfit, seed) for seed in range(8)]
    assert draws[0] == draw_items([*unfit, *reversed(fit)], 0) != draws[1]
    assert Counter(item.gold for item in draws[0]) == dict.fromkeys(MARKERS, 5)
    assert all("its doors" in item.text for draw in draws for item in draw)
    with pytest.raises(StudyError, match=r"too few for while \(4\)"):
        draw_items(fit[:-5], 0)


def test_items_are_drawn_from_text_but_not_from_pairs_that_the_model_never_held_out(run, tmp_path):
    forms = ["The {} closed its doors ____ the workers left the town."] * 8
    forms[MARKERS.index("since")] = "The {} has lost money ____ the workers left the town."
    forms[MARKERS.index("while")] = "The {} closed its doors ____ the workers were leaving the town."
    places = "bank mill shop mine school clinic hotel".split()
    adjectives = "old new small large local main last first".split()
    with (tmp_path / "news.jsonl").open("w") as file:
        for marker, form, adjective in zip(MARKERS, forms, adjectives, strict=True):
            for place in places:
                print(
                    json.dumps({"text": form.format(f"{adjective} {place}").replace(GAP, marker)}), file=file
                )
    run("markers", "mine", tmp_path / "news.jsonl", "--out", tmp_path / "pairs", "--jobs", 1)
    assert (
        "not trained on these"
        in run("study", "create", "--pairs", tmp_path / "pairs", "--workspace", tmp_path).err
    )
    made = run("study", "create", "--text", tmp_path / "pairs", "--seed", 3, "--workspace", tmp_path)
    assert "40 items, from pairs, drawn with seed 3" in made.out


ROSE, LEFT = "It rose ____ the bank cut rates.", "____ the deal closed, 300 staff left."


@pytest.mark.parametrize(
    "pasted",
    [
        f'1,{ROSE},when\n2,"{LEFT}",once',
        f"q1;{ROSE};when\nq2;{LEFT};once",
        f"Key\tStimulus\nwhen\t{ROSE}\nonce\t{LEFT}",
        f"| No | Stimulus | Key |\n|-|-|-|\n| 1 | {ROSE} | when |\n| 2 | {LEFT} | once |",
        f"```\n| text | correct |\n|-|-|\n| {ROSE} | when |\n| {LEFT} | once |\n```",
        f"21. {ROSE} (when)\n22. {LEFT} [once]",
        f"(1) {ROSE} when\n(2) {LEFT} once",
        f"My items\n\n- {ROSE} - when\n- {LEFT} – once",
        f"1\n{ROSE}\nwhen\n2\n{LEFT}\nonce",
        f"{ROSE}\nwhen\n{LEFT}\nonce",
    ],
)
def test_no_id_marker_or_rule_of_a_pasted_table_ends_up_in_a_sentence(pasted):
    items = whole_table(pasted.encode(), "pasted")
    assert [(item.text, item.gold) for item in items] == [(ROSE, "when"), (LEFT, "once")]


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("It rose ____ the bank\ncut rates. when", "line 1: it is unclear where the sentence ends"),
        (f"{ROSE}\twhen\nIt rose ... it fell.\tafter", "line 2: this row has no gap"),
        (f"1. {ROSE} because", "unclear where the sentence ends"),
        ("1. It rose ____ it fell when", "unclear where the sentence ends"),
        (f"1. {ROSE} when\n115\nA running head\n2. {LEFT} once", "unclear where the sentence ends"),
        (f"1. It rose ____ he said that as\nof May it would.\n2. {LEFT}", "“as” could be this row's marker"),
        (f"1\t{ROSE}\ta note\twhen", "more than an id, a sentence and a marker"),
        ("However, it rose ____ it fell.,when", "more than an id, a sentence and a marker"),
        (f"text\ttext\n{ROSE}\t{LEFT}", "two columns are called text"),
    ],
)
def test_an_unclear_paste_is_refused(pasted, cause):
    with pytest.raises(TlinkerError, match=cause):
        whole_table(pasted.encode(), "pasted")


def test_an_option_can_hold_a_colon_and_native_language_is_not_asked_twice():
    (question,) = replace(from_defaults(), questionnaire="Up at: 6:30 | 9:00").questions
    assert (question.text, question.options) == ("Up at", ("6:30", "9:00"))
    with pytest.raises(StudyError, match="always asked"):
        replace(from_defaults(), questionnaire="Native language: Welsh | Other").check()
