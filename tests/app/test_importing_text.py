"""Pasting and uploading plain text. The stories are model-written."""

from playwright.sync_api import expect

from tests.app.test_documents import button
from tests.support.stories import body_of

STORY = "AT&T fell <5% yesterday after crews walked out.\nTalks ended on Friday."


def test_a_story_is_pasted_and_a_table_is_asked_about_its_dates(app, page, screen):
    app.add(b"<TimeML></TimeML>")
    page.goto(app.url)
    button(page, "Paste a story").click()
    page.get_by_label("Story", exact=True).fill(STORY)
    page.get_by_label("Title", exact=True).fill("Shares slip")
    page.get_by_label("Date", exact=True).fill("March")
    button(page, "Tag and open").click()
    expect(page.get_by_role("alert")).to_contain_text("not a whole date")
    page.get_by_label("Date", exact=True).fill("5 March 2024")
    page.keyboard.press("Tab")  # Without a key between them, the two clicks would count as a double click.
    button(page, "Tag and open").click()
    screen.ready()
    (listing,) = app.workspace.listings(search="Shares-slip.tml")
    document = app.draft(listing.id).document
    assert (body_of(document), document.creation_time.text, listing.title) == (
        STORY,
        "2024-03-05",
        "Shares slip",
    )

    page.get_by_role("button", name="Documents").click()
    button(page, "Import").click()
    table = b"id,text,date\nspate,The river rose yesterday.,05/03/2024\nthaw,The ice melted today.,\n"
    page.locator("input[type=file]").set_input_files([{"name": "news.csv", "mimeType": "", "buffer": table}])
    expect(page.get_by_role("button", name="Remove news.csv")).to_be_visible()
    page.get_by_role("dialog").get_by_role("button", name="Import", exact=True).click()
    button(page, "3 May 2024 (month first)").click()
    expect(page.get_by_text("2 documents imported.")).to_be_visible()
    expect(page.get_by_text("1 story has no date")).to_be_visible()
    (listing,) = app.workspace.listings(search="spate.tml")
    assert app.draft(listing.id).document.creation_time.text == "2024-05-03"
    button(page, "Dismiss").click()
    expect(button(page, "Dismiss")).to_have_count(0)


def test_pasted_text_is_kept_when_spacy_is_missing(new_app, page, tmp_path):
    with new_app(environment={"TLINKER_SPACY_MODEL": str(tmp_path)}) as app:
        page.goto(app.url)
        page.get_by_label("Story", exact=True).fill(STORY)
        button(page, "Tag and open").click()
        expect(page.get_by_role("alert")).to_contain_text("Point it at a spaCy pipeline")
        expect(page.get_by_label("Story", exact=True)).to_have_value(STORY)
        assert app.workspace.listings() == []
