"""The first screen, and the way from it to a document and back."""

import io
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from tests.app.stories import CHAIN, UNLINKED

ROOT = Path(__file__).resolve().parents[2]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def rows(page):
    return page.locator(".st-key-rows button")


def show(page, which):
    page.get_by_text(which, exact=True).click()


def tick(page, name):
    page.locator(".st-key-rows [data-testid=stHorizontalBlock]", has_text=name).locator("label").click()
    expect(page.get_by_text("1 selected")).to_be_visible()


def test_streamlit_run_leads_a_newcomer_from_an_empty_workspace_to_a_finished_story(
    new_app, monkeypatch, page, screen, tmp_path
):
    monkeypatch.chdir(ROOT)
    command = ["streamlit", "run", "annotator/app", "--server.port={port}", "--server.headless=true"]
    with new_app(command=command, environment={"TLINKER_WORKSPACE": str(tmp_path / "workspace")}) as app:
        page.goto(app.url)
        button(page, "Correct a sample story").click()
        screen.ready()
        expect(screen.card).to_contain_text("%")
        accepted = screen.press("Enter")
        (story,) = app.workspace.listings(search="ferry-strike")
        assert app.claims(story.id) == {accepted}

        page.go_back()
        expect(button(page, "Continue ferry-strike.tml")).to_be_visible()
        page.go_forward()
        expect(page.locator("#progress")).to_contain_text("1 of")
        page.locator("#finish").click()
        button(page, "Finish anyway").click()
        page.locator("#actions [data-action=next]").click()
        expect(page.locator("#name")).to_have_text(["fraud-verdict.tml"])
        assert app.workspace.listing(story.id).progress.finished

        page.get_by_role("button", name="Documents").click()
        show(page, "With conflicts")
        expect(rows(page)).to_have_count(2)
        rows(page).filter(has_text="bridge-closure").click()
        expect(screen.card).to_contain_text("In a conflict")
        screen.press("Delete")
        expect(page.locator("#conflict-count")).to_have_text("No conflicts")


def test_documents_are_uploaded_searched_removed_restored_reopened_and_exported(new_app, page, screen):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("ferry.tml", UNLINKED)
        zipped.writestr("broken.tml", b"<TimeML><TEXT>cut off")
    uploads = {"chain.tml": CHAIN, "batch.zip": archive.getvalue()}
    app = new_app()
    app.workspace.change_settings(model="")
    with app:
        page.goto(app.url)
        page.locator("input[type=file]").set_input_files(
            [{"name": name, "mimeType": "", "buffer": content} for name, content in uploads.items()]
        )
        expect(page.get_by_role("button", name="Remove batch.zip")).to_be_visible()
        expect(page.get_by_role("button", name="Remove chain.tml")).to_be_visible()
        button(page, "Import").click()
        expect(page.get_by_text("2 documents imported. 1 file could not be used.")).to_be_visible()
        expect(page.get_by_role("alert")).to_contain_text("broken.tml")
        expect(rows(page)).to_have_count(2)

        search = page.get_by_placeholder("Search names and text")
        search.fill("TRUNK")
        search.press("Enter")
        expect(rows(page)).to_have_count(1)
        rows(page).click()
        screen.ready().link("ei3", "1", "ei4")
        page.locator("#finish").click()
        page.get_by_role("button", name="Documents").click()
        expect(page.get_by_text("✓ Finished")).to_be_visible()

        tick(page, "chain.tml")
        button(page, "Remove").click()
        expect(page.get_by_text("No document matches.")).to_be_visible()
        show(page, "Removed")
        tick(page, "chain.tml")
        button(page, "Restore").click()
        expect(rows(page)).to_have_count(0)
        show(page, "All")
        tick(page, "chain.tml")
        button(page, "Reopen").click()
        expect(page.get_by_text("0 of 2 finished")).to_be_visible()

        button(page, "Export all").click()
        with page.expect_download() as download:
            button(page, "Download a zip of TimeML").click()
        with zipfile.ZipFile(download.value.path()) as zipped:
            exported = {Path(name).name: zipped.read(name) for name in zipped.namelist()}
    assert exported["ferry.tml"] == UNLINKED
    assert exported["chain.tml"].count(b"<TLINK") == 3
