"""The marker models that can be trained. Apart from the trainer, so that `--help` need not import it."""

from enum import StrEnum


class ModelKind(StrEnum):
    BEST = "best"
    ENSEMBLE = "ensemble"
    CONJUNCTIVE_ENSEMBLE = "conjunctive-ensemble"
    DISJUNCTIVE = "disjunctive"
    CONJUNCTIVE = "conjunctive"
    WORDS = "words"
    MAJORITY = "majority"


TITLES = {
    ModelKind.MAJORITY: "Majority baseline",
    ModelKind.WORDS: "Word-based baseline",
    ModelKind.CONJUNCTIVE: "Conjunctive",
    ModelKind.DISJUNCTIVE: "Disjunctive",
    ModelKind.CONJUNCTIVE_ENSEMBLE: "Conjunctive ensemble",
    ModelKind.ENSEMBLE: "Disjunctive ensemble",
    ModelKind.BEST: "Logistic regression",
}
