import io
import zipfile

from playwright.sync_api import expect

from annotator.formats.schemes import preset
from annotator.workflows.changing_scheme import change_scheme
from tests.support.browser import double_click
from tests.support.standoff import brat, encoded


def test_case_reports_and_news_of_other_tools_are_mapped_opened_and_corrected(new_app, page, screen, data):
    report = data / "formats/xmi/e3c-english/EN104184.xml"
    news = next((data / "formats/cat/meantime").glob("127461_*"))
    with new_app() as app:
        change_scheme(app.workspace, thyme := preset("thyme"))
        app.workspace.change_settings(model="linear")
        page.goto(app.url)
        page.locator("input[type=file]").set_input_files([report, news])
        expect(page.get_by_role("button", name=f"Remove {news.name}")).to_be_visible()
        page.get_by_role("button", name="Import", exact=True).click()

        expect(page.get_by_text("Found 2 documents from UIMA XMI and CAT.")).to_be_visible()
        assert not app.workspace.listings()
        choice = page.get_by_role("combobox", name="Read the links called SLINK as")
        choice.scroll_into_view_if_needed()
        choice.click()
        page.keyboard.type("EVIDENTIAL")
        page.get_by_role("option", name="EVIDENTIAL", exact=True).click()
        double_click(page.get_by_role("button", name="Import them"))
        expect(page.get_by_text("2 documents imported.")).to_be_visible()
        expect(page.get_by_text("SLINK as EVIDENTIAL")).to_be_visible()
        expect(page.get_by_text("with a name that is not known: ENTITY_MENTION")).to_be_visible()

        page.get_by_role("button", name="Select all 2").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Originals").click()
        with zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())) as originals:
            assert originals.read(report.name) == report.read_bytes()

        for listing in app.workspace.listings():
            first, *_, last = (key for key in app.draft(listing.id).document.mentions if key.startswith("ei"))
            screen.open(app, listing.id).link(first, "2", last)
            assert app.answers(listing.id) == [(first, thyme.label_named("AFTER"), last)]


def test_files_in_thymes_labels_wait_while_that_scheme_is_chosen_and_keep_them(new_app, page):
    with new_app() as app:
        app.workspace.change_settings(model="")
        page.goto(app.url)
        files = encoded(brat(links=[(1, "CONTAINS", 0)])).items()
        page.locator("input[type=file]").set_input_files(
            [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files]
        )
        expect(page.get_by_role("button", name="Remove a.ann")).to_be_visible()
        expect(page.get_by_role("button", name="Remove a.txt")).to_be_visible()
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_text("choose the scheme thyme first")).to_be_visible()
        page.get_by_role("button", name="Scheme: timeml").click()
        page.get_by_text("thyme", exact=True).click()
        expect(page.get_by_role("button", name="Scheme: thyme")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_text("choose the scheme thyme first")).to_be_hidden()
        page.get_by_role("button", name="Import them").click()
        expect(page.locator("#card").or_(page.get_by_text("1 document imported."))).to_be_visible()
        (link,) = app.draft(1).links.values()
        assert link.relation == preset("thyme").label_named("CONTAINS")
