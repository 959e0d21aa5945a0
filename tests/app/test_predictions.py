"""Correcting another model's predictions in the browser."""

from playwright.sync_api import expect

from tests.support.predictions import CYCLE, predictions

MODEL = "<b>big</b> llm"


def test_predictions_are_the_proposals_and_ours_mix_in_only_on_request(app, page, screen):
    number = app.add(predictions(*CYCLE, model=MODEL, name="predicted").encode(), "predictions.jsonl")
    screen.open(app, number)
    menu = page.locator("#model")
    expect(screen.card).to_contain_text(f"Proposal by {MODEL}")
    expect(screen.card).to_contain_text("90%")
    expect(menu.locator(":checked")).to_have_text(f"Model: {MODEL}")
    expect(page.locator("#progress")).to_contain_text("0 of 2 answered")
    expect(page.locator("#unfit")).to_have_text("1 contradictory prediction held back")
    assert [screen.press("Enter"), screen.press("Enter")] == [
        ("ei1", "BEFORE", "ei2"),
        ("ei2", "BEFORE", "ei3"),
    ]
    expect(screen.card).to_contain_text("No questions left")
    assert {link.model for link in app.draft(number).links.values() if link.asserted} == {MODEL}

    menu.select_option(label=f"Model: {MODEL} + linear")
    expect(screen.card).to_contain_text("Proposal by linear")
    menu.select_option(label=f"Model: {MODEL}")
    expect(screen.ready().card).to_contain_text("No questions left")
    assert (app.workspace.settings().model, app.workspace.settings().mix_predictions) == ("linear", False)
