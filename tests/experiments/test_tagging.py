from annotator.resources import SAMPLE_CORPUS


def test_held_out_stories_are_scored_from_plain_text(run, tmp_path):
    for name in ("TimebankDense.T3", "matres-timebank", "matres-aquaint"):
        (tmp_path / f"{name}.txt").touch()
    (tmp_path / "tbaq-dev.txt").write_text("fraud-verdict\ncoastal-storm\n")
    result = run("experiment", "tagging", SAMPLE_CORPUS / "timebank", "--links", tmp_path, "--json")
    (table,) = result.json()["tables"]
    scores = {row[0]: row[table["columns"].index("linear")] for row in table["rows"]}
    assert "trained on 5 documents, scored on 2" in table["note"]
    assert scores["event class"] < scores["event extent"] < 100
    assert min(scores["event extent"], scores["time value"]) > 50
    assert scores["temporal awareness"] > 0
