"""The report on an import, and an import that outlives its page."""

import re

from playwright.sync_api import expect

from annotator.timeml.markables import Kind
from annotator.workspace.people import People, Role
from tests.app.test_documents import button
from tests.formats.test_sources import zipped
from tests.support.batches import MIXED, PASSED_OVER, REFUSED, SENTENCE, TIMES_ONLY
from tests.support.documents import story
from tests.support.standoff import brat, encoded


def choose(page, name, content):
    page.locator("input[type=file]").set_input_files([{"name": name, "mimeType": "", "buffer": content}])
    expect(page.get_by_role("button", name=f"Remove {name}")).to_be_visible()


def upload(app, page, name, content, tagging=None):
    app.add(story().encode())
    page.goto(app.url)
    button(page, "Import").click()
    choose(page, name, content)
    if tagging:
        page.get_by_role("combobox", name="Find events and times").click()
        page.get_by_role("option", name=tagging).click()
    page.get_by_role("dialog").get_by_role("button", name="Import", exact=True).click()


def dismiss(page):
    """A report would otherwise greet the next test on the shared server."""
    button(page, "Dismiss").click()
    expect(button(page, "Dismiss")).to_have_count(0)


def test_the_report_accounts_for_every_file_of_a_zip(app, page):
    upload(app, page, "all.zip", zipped(MIXED))
    expect(page.get_by_text("4 documents imported. 5 items could not be used.")).to_be_visible()
    for name, (_, reason) in REFUSED.items():
        expect(page.get_by_role("alert").filter(has_text=name)).to_contain_text(reason)
    expect(page.get_by_text("6 files passed over")).to_be_visible()
    for name, (_, reason) in PASSED_OVER.items():
        expect(page.get_by_text(re.compile(f"{name}: passed over, as [^\\n]*{reason}"))).to_be_visible()
    expect(page.get_by_text("“spans” was left out")).to_be_visible()
    assert len(app.workspace.listings(search="pension-changes.tml")) == 1
    dismiss(page)


def test_an_import_runs_to_its_end_despite_a_click_and_its_report_outlives_a_reload(new_app, page):
    app = new_app()
    app.workspace.change_settings(model="")
    app.add(story().encode())
    with app:
        page.goto(app.url)
        button(page, "Import").click()
        choose(page, "many.zip", zipped({f"{number}.tml": story().encode() for number in range(40)}))
        # The import can store nothing while this holds the workspace's lock, so the click comes in its course.
        with app.workspace.documents():
            page.get_by_role("dialog").get_by_role("button", name="Import", exact=True).click()
            expect(page.get_by_text("Importing… 0 of 40")).to_be_visible()
            page.get_by_text("With conflicts", exact=True).click()
            expect(page.get_by_text("There are none.")).to_be_visible()
        expect(page.get_by_text("40 documents imported.")).to_be_visible()
        page.reload()
        expect(page.get_by_text("40 documents imported.")).to_be_visible()
        assert len(app.workspace.listings()) == 41


def test_events_that_were_not_looked_for_are_added_with_one_click(app, page):
    upload(app, page, "times-only.tml", TIMES_ONLY.encode())
    expect(page.get_by_text("times-only.tml: It has no events, and none were looked for.")).to_be_visible()
    button(page, "Find and add them").click()
    expect(page.get_by_text("1 document imported. 2 spans added.")).to_be_visible()
    (listing,) = app.workspace.listings(search="times-only.tml")
    mentions = app.draft(listing.id).document.mentions.values()
    assert [mention.text for mention in mentions if mention.kind is Kind.EVENT] == ["shut", "reopened"]
    dismiss(page)


def test_a_story_can_be_imported_untagged_and_tagged_by_hand(app, page, screen):
    upload(app, page, "by-hand.txt", SENTENCE.encode(), tagging="Nowhere")
    expect(page.get_by_text("1 document imported.")).to_be_visible()
    dismiss(page)
    (listing,) = app.workspace.listings(search="by-hand.tml")
    assert not app.draft(listing.id).document.markables
    screen.open(app, listing.id).select("shut")
    page.keyboard.press("e")
    expect(screen.span("shut")).to_be_visible()
    screen.saved()
    assert [mention.text for mention in app.draft(listing.id).document.mentions.values()] == ["shut"]


def test_a_persons_imported_work_is_reported_file_by_file(new_app, page):
    app = new_app()
    app.workspace.change_settings(model="")
    People(app.workspace.database).add("Ana", Role.ANNOTATOR)
    with app:
        page.goto(f"{app.url}/team")
        page.get_by_text("Import work", exact=True).click()
        page.get_by_role("combobox", name="Whose work it is").click()
        page.get_by_role("option", name="Ana").click()
        choose(page, "ana.zip", zipped({"a.tml": story().encode(), "notes.docx": b"PK"}))
        button(page, "Import").click()
        expect(
            page.get_by_text("1 document imported as the work of Ana; 0 already there, 0 unusable.")
        ).to_be_visible()
        expect(page.get_by_text("notes.docx: passed over, as it is not TimeML.")).to_be_visible()

        page.get_by_role("button", name="Remove ana.zip").click()
        choose(page, "brat.zip", zipped(encoded(brat(links=[(0, "*causes*", 2)]))))
        for answer in ("Cancel", "Import them"):
            button(page, "Import").click()
            expect(page.get_by_text("*causes* · 1 link")).to_be_visible()
            button(page, answer).click()
            expect(button(page, answer)).to_have_count(0)
        expect(page.get_by_text("1 link with a name that is not known: *causes* (1)")).to_be_visible()
        expect(page.get_by_text("1 document imported as the work of Ana; 0 already there")).to_be_visible()
