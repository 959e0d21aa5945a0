from playwright.sync_api import expect

from annotator.formats.schemes import preset
from annotator.workflows.changing_scheme import change_scheme
from tests.support.documents import story

TABLE = b"a\topened\tflooded\t1\t2\tBEFORE\na\tflooded\tclosed\t2\t3\tEQUAL\na\tdried\tleft\t4\t9\tAFTER\n"


def test_an_uploaded_table_gives_a_document_links_that_can_be_corrected(new_app, page, screen):
    with new_app() as app:
        change_scheme(app.workspace, matres := preset("matres"))
        number = app.add(story("ei4 BEFORE ei5").encode(), "a.tml")
        page.goto(app.url)
        page.get_by_role("button", name="Import", exact=True).click()
        page.locator("input[type=file]").set_input_files([{"name": "t.txt", "mimeType": "", "buffer": TABLE}])
        expect(page.get_by_role("button", name="Remove t.txt")).to_be_visible()
        page.get_by_role("dialog").get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_text("2 links from tables added to 1 document.")).to_be_visible(timeout=60_000)
        expect(page.get_by_text("t.txt, line 3: a has no ei9")).to_be_visible()
        screen.open(app, number).link("ei1", "2", "ei2")
        screen.saved()
        assert app.claims(number) == {
            ("ei1", matres.label_named("AFTER"), "ei2"),
            ("ei2", matres.label_named("EQUAL"), "ei3"),
        }
