import json
import shutil

import pytest
from sklearn.linear_model import LogisticRegression

from annotator.errors import ModelError
from annotator.learning.fitting import fit_logistic, vectorise
from annotator.proposals.registry import load_estimator
from annotator.resources import MODELS

ROWS = [["a"], ["a", "b"], ["b"], ["c"], ["c", "b"], []]


@pytest.mark.parametrize("labels", [list("xxyyyx"), list("xxyzzy")])
def test_probabilities_are_scikit_learns(labels):
    matrix = vectorise(ROWS)[1]
    expected = LogisticRegression().fit(matrix, labels).predict_proba(matrix)
    rows = [[*row, "never seen"] for row in ROWS]
    assert fit_logistic(ROWS, labels).probabilities(rows) == pytest.approx(expected, abs=1e-4)


def test_a_single_label_is_always_chosen():
    assert fit_logistic(ROWS, ["x"] * 6).probabilities([["a"]]).tolist() == [[1.0]]


def newer(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"format": 99}))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: next(folder.glob("*.npz")).write_bytes(b"PK"), "damaged"),
        (lambda folder: (folder / "lexicon.json").unlink(), "damaged"),
        (lambda folder: (folder / "manifest.json").write_text("[]"), "damaged"),
        (lambda folder: (folder / "manifest.json").unlink(), "not a model folder"),
        (newer, "newer tlinker"),
    ],
)
def test_a_damaged_model_folder_is_named(tmp_path, damage, message):
    folder = shutil.copytree(MODELS / "linear", tmp_path / "mine")
    damage(folder)
    with pytest.raises(ModelError, match=rf"mine: .*{message}"):
        load_estimator(str(folder))
