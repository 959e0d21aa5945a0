"""The figures that Lapata & Lascarides (2006) report, to print beside ours."""

import numpy as np

from annotator.markers.kinds import ModelKind
from annotator.markers.pairs import MARKERS

TABLE_1 = {
    "when": 35895,
    "as": 15904,
    "after": 13228,
    "before": 6572,
    "until": 5307,
    "while": 3524,
    "since": 2742,
    "once": 638,
}
PRIOR = np.array([TABLE_1[marker] for marker in MARKERS]) / sum(TABLE_1.values())
# Columns: *once* main, *once* subordinate, *since* main, *since* subordinate. Its NEG row counts affirmatives.
TABLE_3 = {
    "finite": (0.69, 0.72, 0.75, 0.79),
    "past": (0.28, 0.34, 0.35, 0.71),
    "active": (0.87, 0.51, 0.85, 0.81),
    "modal": (0.22, 0.02, 0.07, 0.05),
    "affirmative": (0.97, 0.98, 0.95, 0.97),
}
# The most frequent value of three feature classes, each for the main and then the subordinate clause.
TABLE_4 = {
    "after": "sell leave communication communication say say",
    "as": "come acquire motion motion say begin",
    "before": "say announce stative stative say begin",
    "once": "become complete stative stative say get",
    "since": "rise expect stative change say begin",
    "until": "protect pay communication possession say get",
    "when": "make sell stative motion characterize get",
    "while": "wait complete communication social say amuse",
}
TABLE_5 = {
    "after": "year company act act last new",
    "as": "market dollar act act recent previous",
    "before": "time year act group long new",
    "once": "stock place act act more new",
    "since": "company month act act first last",
    "until": "president year act act new next",
    "when": "act act year year last last",
    "while": "group act chairman plan first other",
}
# Accuracy, F-score and features.
TABLE_7: dict[ModelKind, tuple[float, float | None, str]] = {
    ModelKind.MAJORITY: (42.6, None, ""),
    ModelKind.WORDS: (48.2, 44.7, ""),
    ModelKind.CONJUNCTIVE: (60.3, 53.3, "V V_W V_L S P"),
    ModelKind.DISJUNCTIVE: (62.6, 62.3, "V S"),
    ModelKind.CONJUNCTIVE_ENSEMBLE: (64.5, 59.9, "22 models"),
    ModelKind.ENSEMBLE: (70.6, 69.1, "12 models"),
}
# Features and accuracy of the disjunctive model, then of the conjunctive one.
TABLE_8 = {
    "after": ("T V N S R P", 69.9, "T V V_W P", 79.6),
    "as": ("V N N_W A S P", 57.0, "V V_W V_L S", 57.0),
    "before": ("V S", 42.1, "T V", 11.3),
    "once": ("S R P", 40.7, "V_W P", 3.7),
    "since": ("T S R P", 25.1, "V V_L", 1.0),
    "until": ("T V_W V_L R", 69.4, "V V_W V_L P", 9.5),
    "when": ("V_L S P", 85.5, "V V_L N", 86.5),
    "while": ("T S P", 49.0, "V V_L P", 9.6),
}
# Accuracy and F-score of the disjunctive ensemble, then of the conjunctive one.
TABLE_10 = {
    "after": (66.4, 63.9, 59.3, 57.6),
    "as": (62.5, 62.0, 59.0, 55.1),
    "before": (51.4, 50.6, 17.1, 22.3),
    "once": (24.6, 35.3, 0.0, 0.0),
    "since": (26.2, 38.2, 3.9, 4.5),
    "until": (47.8, 52.4, 17.3, 24.4),
    "when": (91.0, 86.9, 90.5, 84.7),
    "while": (28.8, 41.2, 11.5, 15.8),
    "all": (70.6, 69.1, 64.5, 59.9),
}
# Training and test instances.
TABLE_14 = {
    "BEFORE": (31643, 877),
    "INCLUDES": (21859, 246),
    "SIMULTANEOUS": (22165, 360),
    "BEGINS": (2810, 19),
    "ENDS": (5333, 64),
    "NO-TEMP-REL": (22523, 967),
}
TABLE_15 = ((34.7, None), (39.1, 21.1), (53.0, 45.8), (42.7, 40.5))
# Accuracy and F-score when trained on BLLIP, then on TimeBank.
TABLE_16 = {
    "BEFORE": (46.4, 47.6, 63.2, 53.2),
    "INCLUDES": (50.0, 51.5, 8.5, 9.8),
    "SIMULTANEOUS": (46.7, 47.8, 6.7, 8.9),
    "BEGINS": (10.5, 7.8, 0.0, 0.0),
    "ENDS": (14.1, 3.7, 4.7, 7.7),
    "NO-TEMP-REL": (62.8, 66.1, 49.6, 53.5),
    "all": (53.0, 45.8, 42.7, 40.5),
}

# The human study: kappa and percent agreement. The lenient figures are from the prose of section 6.
TABLE_11 = {
    "human_human": (0.410, 45.0),
    "human_gold": (0.421, 46.9),
    "model_human": (0.390, 44.3),
    "model_gold": (0.413, 47.5),
}
LENIENT = {"human_human": (0.640, 67.7), "model_human": (0.609, 67.0)}
TABLE_12 = {
    "after": (55, 6, 3, 10, 4, 1, 20, 1),
    "as": (14, 33, 2, 2, 3, 3, 20, 23),
    "before": (5, 5, 52, 8, 3, 15, 8, 4),
    "once": (17, 6, 10, 35, 7, 3, 17, 5),
    "since": (10, 9, 4, 4, 63, 3, 6, 1),
    "until": (6, 3, 5, 10, 3, 65, 5, 3),
    "when": (20, 7, 9, 9, 4, 3, 45, 3),
    "while": (16, 5, 8, 3, 4, 2, 10, 52),
}
