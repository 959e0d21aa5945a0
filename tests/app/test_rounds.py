"""The loop that the product is named for, from the browser."""

import io
import zipfile

from playwright.sync_api import expect

from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.rounds.jobs import run_round
from annotator.workspace.rounds import Rounds
from tests.support.documents import ask
from tests.support.rounds import REJECTIONS, write_corpus


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def first_question(screen, app, number):
    screen.open(app, number)
    return screen.question(), screen.card.inner_text(), screen.page.locator("#progress").inner_text()


def test_correct_finish_retrain_see_new_proposals_and_restore_the_old_model(new_app, page, screen):
    with new_app() as app:
        page.goto(f"{app.url}/rounds")
        button(page, "Retrain").click()
        expect(page.get_by_text("There is nothing to learn from")).to_be_visible()

        page.get_by_role("link", name="Documents").click()
        button(page, "Correct a sample story").click()
        screen.ready()
        for key in ("Enter", "x", "3", "Enter", "x"):
            screen.press(key)
        page.locator("#finish").click()
        button(page, "Finish anyway").click()
        screen.saved()
        for each in app.workspace.listings():
            if each.progress.links > 30:
                Editor(app.workspace).submit(each.id, [ask(Action.FINISH)])
        (fresh,) = app.workspace.listings(search="cup-final")
        before = first_question(screen, app, fresh.id)

        page.goto(f"{app.url}/rounds")
        button(page, "Retrain").dblclick()
        expect(page.get_by_text("You can go on correcting")).to_be_visible()
        expect(page.get_by_text("it is too early to tell")).to_be_visible()
        assert (Rounds(app.workspace).numbers(), app.workspace.settings().model) == ([1], "compact")
        button(page, "Use this model").click()
        expect(page.get_by_text("In use")).to_be_visible()
        with page.expect_download() as download:
            button(page, "Download the model").click()
        assert (
            "round-1/start/manifest.json"
            in zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())).namelist()
        )
        assert first_question(screen, app, fresh.id) != before
        expect(page.locator("#model")).to_have_value("round-1")

        page.goto(f"{app.url}/rounds")
        page.get_by_role("combobox").click()
        page.get_by_role("option", name="Round 0: compact").click()
        button(page, "Use this model").click()
        expect(page.get_by_text("The current model is compact")).to_be_visible()
        assert first_question(screen, app, fresh.id) == before

        page.goto(app.url)
        page.get_by_role("button", name="in doubt").first.click()
        screen.ready()


def test_a_round_that_halves_the_proposals_says_so_and_can_be_chosen(new_app, page, tmp_path):
    with new_app() as app:
        made = run_round(app.workspace, [write_corpus(tmp_path / "corpus", range(30), REJECTIONS)]).round
        page.goto(f"{app.url}/rounds")
        counted = made.proposed_links
        expect(page.get_by_role("alert")).to_contain_text(
            f"proposes {counted.new} links where compact proposes {counted.rival}."
        )
        expect(page.get_by_text("The current model is compact")).to_be_visible()
        button(page, "Use this model").click()
        expect(page.get_by_text("The current model is round 1")).to_be_visible()
