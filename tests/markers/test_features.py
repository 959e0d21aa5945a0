from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.markers.extraction import extract_from_text, extract_from_trees
from annotator.markers.features import CLASSES, clause_features, conjunctive_features, disjunctive_features
from annotator.markers.gaps import open_gap, read_gaps
from annotator.markers.lexicon import Lexicon
from annotator.markers.pairs import MARKERS
from annotator.workflows.training import choose_lexicon
from tests.support.trees import FIGURE_1, FRONTED_WHEN

FIGURE_1_TEXT = "The company said employees will lose their jobs after the sale is completed."


@pytest.fixture(scope="module")
def lexicon():
    return choose_lexicon(None)


def from_trees(*trees):
    return list(extract_from_trees("doc", trees, Counter()))


def from_text(text):
    return extract_from_text([("doc", text)])


@pytest.mark.parametrize("examples", [lambda: from_trees(FIGURE_1), lambda: from_text(FIGURE_1_TEXT)])
def test_all_ten_classes_on_the_papers_figure_1(examples, lexicon):
    (example,) = examples()
    pair = example.pair
    main, subordinate = (
        {name: clause_features(clause, name, lexicon) for name in CLASSES if name != "P"}
        for clause in (pair.main, pair.subordinate)
    )
    assert example.marker == "after"
    assert pair.main.signature == ("present", "0", "future", "imperfective", "active", "affirmative")
    assert pair.subordinate.signature == ("present", "0", "0", "imperfective", "passive", "affirmative")
    assert main["T"][2] == "modality:future"
    assert (main["V"], subordinate["V"]) == (["lose"], ["complete"])
    assert (main["V_W"], subordinate["V_W"]) == (["possession"], ["change"])
    assert subordinate["V_L"] == ["55.2-complete"]
    assert (main["N"], subordinate["N"]) == (["employee", "job"], ["sale"])
    assert (main["N_W"], subordinate["N_W"]) == (["person", "act"], ["act"])
    assert main["A"] == subordinate["A"] == []
    assert main["S"] == ["NP:2", "VP:2", "ADJP:0", "ADVP:0", "PP:0"]
    assert subordinate["S"] == ["NP:1", "VP:2", "ADJP:0", "ADVP:0", "PP:0"]
    assert (main["R"], subordinate["R"]) == (["SUBJ OBJ"], ["OBJ"])
    assert disjunctive_features(pair, "P", lexicon) == ["P subordinate=second"]
    assert conjunctive_features(pair, "N", lexicon) == ["N both=employee + sale", "N both=job + sale"]


def test_a_fronted_when_clause_loses_its_trace_and_reads_tense_from_aux():
    (example,) = from_trees(FRONTED_WHEN)
    pair = example.pair
    assert (example.marker, pair.subordinate_first) == ("when", True)
    assert example.text == "____ the mill was closing, Harlow Textiles Inc. hadn't paid its old tax bills."
    assert pair.subordinate.phrases == (1, 2, 0, 0, 0)
    assert pair.subordinate.signature == ("past", "0", "0", "progressive", "active", "affirmative")
    assert pair.main.signature == ("past", "0", "0", "perfective", "active", "negative")
    assert (pair.main.nouns, pair.main.adjectives) == (("ORGANIZATION", "bill"), ("old",))


MAINS = ["the workers left", "prices will not rise", "she had sold the old farm", "nobody spoke"]
SUBORDINATES = ["the bank closed", "leaving the office", "it is approved by the board", "they were arguing"]


@pytest.mark.slow
@settings(max_examples=25)
@given(st.sampled_from(MAINS), st.sampled_from(SUBORDINATES), st.booleans())
def test_features_of_text_do_not_depend_on_the_marker(main, subordinate, fronted):
    def sentence(marker):
        return (
            f"{marker.capitalize()} {subordinate}, {main}."
            if fronted
            else f"Then {main} {marker} {subordinate}."
        )

    mined = [example.pair for marker in MARKERS for example in from_text(sentence(marker))]
    at = 0 if fronted else len(f"Then {main} ")
    gapped = read_gaps([open_gap(sentence(marker), at, at + len(marker)) for marker in MARKERS])
    assert len(mined) >= 2
    assert len({*mined, *gapped}) == 1


@given(st.sampled_from(MARKERS), st.sampled_from(["", "(ADVP (RB shortly))", "(NP (CD two) (NNS days))"]))
def test_features_of_trees_do_not_depend_on_the_marker(marker, premodifier):
    opening = "(WHADVP-1 (WRB when))" if marker == "when" else f"(IN {marker})"
    trace = "(ADVP-TMP (-NONE- *T*-1))" if marker == "when" else ""
    tree = FIGURE_1.replace("(IN after)", premodifier + opening).replace("completed)", f"completed) {trace}")
    (example,), (original,) = from_trees(tree), from_trees(FIGURE_1)
    assert (example.marker, example.pair) == (marker, original.pair)


@pytest.mark.parametrize(
    ("sentence", "main", "subordinate", "first"),
    [
        ("____ the bell rang, the children ran outside.", "run", "ring", True),
        ("____ the phone rang, I was cooking dinner.", "cook", "ring", True),
        ("I was cooking dinner ____ the phone rang.", "cook", "ring", False),
        ("____ the doorbell rang, the dog barked.", "bark", "ring", True),
        ("____ the telephone rings, I jump.", "jump", "ring", True),
        ("____ the sun set, the birds sang.", "sing", "set", True),
        ("____ leaving school, she worked in a bank.", "work", "leave", True),
        ("____ the guests arrived we ate.", "eat", "arrive", True),
        ("He said that ____ the bell rang, the children ran outside.", "run", "ring", True),
    ],
)
def test_the_clause_after_a_persons_gap_is_the_subordinate_one(sentence, main, subordinate, first):
    (pair,) = read_gaps([sentence], repair=True)
    assert (pair.main.verbs, pair.subordinate.verbs, pair.subordinate_first) == (
        (main,),
        (subordinate,),
        first,
    )


def test_a_repaired_clause_has_its_tense_and_its_subject_and_a_noun_phrase_stays_one():
    repaired, parsed, *nouns = read_gaps(
        [
            f"I was cooking ____ the {words}."
            for words in ("phone rang", "war ended", "party", "birthday party")
        ],
        repair=True,
    )
    assert repaired.subordinate.roles == ("group:VBD", "nsubj:phone")
    assert repaired.subordinate.signature == parsed.subordinate.signature
    assert nouns == [None, None]


def test_a_premodifier_in_text_does_not_give_the_marker_away():
    plain, *modified = read_gaps(
        [f"The firm closed {words}____ the owner died." for words in ("", "shortly ", "two days ")]
    )
    assert modified == [plain, plain]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("He resigned after losing the vote.", [("after", True)]),
        ("The crowd cheered as the ship left the harbour.", [("as", True)]),
        ("We stayed at home, as the road was dangerous.", [("as", False)]),
        ("She fell asleep while the band was playing.", [("while", True)]),
        ("While the plan is cheap, it would anger farmers.", [("while", False)]),
        ("Sales have doubled since the shop moved.", [("since", True)]),
        ("We walked, since the bus is so slow.", [("since", False)]),
        ("The town was once a port.", []),
        ("She worked as a pilot after the war.", []),
    ],
)
def test_non_temporal_uses_are_marked_or_passed_over(sentence, expected):
    assert [(example.marker, example.temporal) for example in from_text(sentence)] == expected


def test_the_lexicon_is_built_from_the_source_lists(data, lexicon):
    built = Lexicon.build(data / "lexicons")
    assert built.levin_classes["announce"] == "37.7-say"
    assert (built.levin_classes, built.noun_senses) == (lexicon.levin_classes, lexicon.noun_senses)
    assert "Princeton" in lexicon.licence
