"""`tlinker experiment proposers`, the source of the documented figures, on the sample corpus."""

import pytest

import annotator
from annotator.resources import SAMPLE_CORPUS

CORPUS = SAMPLE_CORPUS / "timebank"
DENSE = {"BEFORE": "b", "AFTER": "a", "INCLUDES": "i", "IS_INCLUDED": "ii", "SIMULTANEOUS": "s"}


@pytest.fixture
def splits(tmp_path):
    """The stories' own links stand in for TimeBank-Dense."""
    rows = [
        f"{path.stem} {link.source} {link.target} {DENSE[link.relation]}\n"
        for path in sorted(CORPUS.glob("*.tml"))
        for link in annotator.read(path).links.values()
        if link.relation in DENSE
    ]
    (tmp_path / "TimebankDense.T3.txt").write_text("".join(rows))
    for name in ("matres-timebank", "matres-aquaint"):
        (tmp_path / f"{name}.txt").touch()
    (tmp_path / "tbaq-dev.txt").write_text("fraud-verdict\ncoastal-storm\n")
    (tmp_path / "timebank-dense-test.txt").write_text("dairy-takeover\n")
    return tmp_path


def test_the_tables_score_each_model_on_the_held_out_stories(run, splits):
    result = run("experiment", "proposers", CORPUS, "--links", splits, "--json", "--csv", splits / "csv")
    awareness, calibration, dense = result.json()["tables"]
    assert {path.stem for path in (splits / "csv").iterdir()} == {
        "awareness",
        "calibration",
        "timebank-dense",
    }

    assert "Trained on 5 documents and scored on 2" in awareness["note"]
    rows = {row[0]: dict(zip(awareness["columns"], row, strict=True)) for row in awareness["rows"]}
    assert list(rows) == [
        "linear",
        "linear, decoded in reading order",
        "linear without the marker model",
        "linear without TimeBank-Dense and MATRES",
    ]
    for row in rows.values():
        # A model that had seen these stories would label nearly every pair correctly.
        assert 10 < row["chosen F1"] < row["given F1"] < 85
        for task in ("given", "chosen"):
            precision, recall = row[f"{task} P"], row[f"{task} R"]
            assert row[f"{task} F1"] == pytest.approx(2 * precision * recall / (precision + recall), abs=0.15)

    *bins, unsettled = calibration["rows"]
    assert unsettled[0] == "linear: not settled by the reference"
    confidences = [confidence for _, _, confidence, _ in bins]
    assert len(bins) > 2 and confidences == sorted(confidences)
    gap = sum(size * abs(confidence - accuracy) for _, size, confidence, accuracy in bins)
    error = gap / sum(size for _, size, _, _ in bins) / 100
    assert rows["linear"]["chosen calibration error"] == pytest.approx(error, abs=0.002)

    (name, score), published = dense["rows"]
    assert (name, published) == ("linear", ["CAEVO (published)", 50.7]) and 30 < score < 95


def test_a_split_that_names_none_of_the_stories_is_refused(run, splits):
    (splits / "tbaq-dev.txt").write_text("elsewhere\n")
    result = run("experiment", "proposers", CORPUS, "--links", splits)
    assert result.code == 2 and "tbaq-dev.txt: none of these documents" in result.err
