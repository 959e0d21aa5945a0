import re

import pytest

from annotator.markers.features import CLASSES, WORDS, conjunctive_features, disjunctive_features
from annotator.markers.gaps import read_gaps
from annotator.markers.logistic import rich_features
from annotator.markers.wording import evidence_in_words, feature_in_words
from annotator.workflows.training import choose_lexicon

SENTENCES = [
    "____ the bell rang, the children ran outside.",
    "Anna Weiss could not have given him 1,200 old books in 1999 ____ the shop was being sold by its owner.",
    "There is nothing to do ____ leaving, + or so they say.",
    "She must hurry up, ____ it may seem late today and he thinks that they want to make it public.",
]
CODES = re.compile(r"=|_|\d\.\d|\b[A-Z]{2,}\b|nsubj|dobj|comp\b|advmod|-form|True|False|perfective|:\S")


def test_every_feature_of_every_model_is_worded_without_codes():
    lexicon = choose_lexicon(None)
    for pair in read_gaps(SENTENCES, repair=True):
        features = rich_features(pair, lexicon)
        for feature_class in (*CLASSES, WORDS):
            features += disjunctive_features(pair, feature_class, lexicon)
            features += conjunctive_features(pair, feature_class, lexicon)
        assert [words for words in map(feature_in_words, features) if CODES.search(words)] == []


@pytest.mark.parametrize(
    ("feature", "words"),
    [
        ("verb groups=was VBG + VBD", "main: “was” + -ing form; subordinate: bare past tense"),
        ("subordinate verb and dependent=ring, nsubj:bell", "subordinate: verb “ring”, subject “bell”"),
        ("V_L main=51.1-advance", "main: verb like “advance”"),
        ("T subordinate=modality:0", "subordinate: no modal verb"),
        ("word before the gap=(start)", "the gap opens the sentence"),
        ("same subject=False", "the clauses do not have the same subject"),
    ],
)
def test_a_feature_is_worded(feature, words):
    assert feature_in_words(feature) == words


def test_features_that_say_the_same_share_one_bar():
    evidence = [("main verb=run", 0.75), ("main form=past", 0.5), ("main signature=finite:past", 0.5)]
    assert evidence_in_words(evidence) == [("main: past", 1.0), ("main: verb “run”", 0.75)]
