"""A document's text, ids and name are shown as text. The `context` fixture watches for outside requests."""

from xml.sax.saxutils import escape

from playwright.sync_api import expect

from tests.app.stories import CHAIN

HTML = "<img src=marked onerror=window.ran=1>"
MARKDOWN = "![a](marked) [b](marked) *c* `d` $e$ :red[f] :smile:"
NAME = f"{HTML}{MARKDOWN.partition(' :')[0]}.tml"
ID = f"ei1{HTML}"
RENDERED = "img[src*=marked], a[href*=marked], em, code, .katex"
LINKS = f"""<TLINK lid="{escape(HTML)}" relType="AFTER" eventInstanceID="ei1" relatedToEventInstance="ei3"/>
<TLINK relType="AFTER" eventInstanceID="ei2" relatedToEventInstance="{escape(HTML + MARKDOWN)}"/></TimeML>"""
CONTENT = (
    CHAIN.decode()
    .replace("</TimeML>", LINKS)
    .replace('"ei1"', f'"{escape(ID)}"')
    .replace("packed", escape(HTML))
    .replace("Ada", escape(f"{MARKDOWN} <script>window.ran=1</script>"))
    .encode()
)


def test_markup_is_never_rendered_on_either_screen(app, page, screen):
    def shows(locator, text):
        expect(locator).to_contain_text(text)
        assert page.locator(RENDERED).count() == 0
        assert page.evaluate("window.ran") is None

    def shows_name(locator):
        shows(locator, "![a](marked) [b](marked) *c* `d` $e$")
        assert NAME in locator.inner_text().replace("\u2060", "")

    app.add(CHAIN)
    page.goto(app.url)
    page.get_by_role("button", name="Import", exact=True).click()
    dialog = page.get_by_role("dialog")
    uploads = {NAME: CONTENT, f"bad{NAME}": b"<TimeML>", "<b>.tml": CONTENT.replace(b"trunk", b"box")}
    dialog.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in uploads.items()]
    )
    expect(dialog.get_by_role("button", name="Remove ")).to_have_count(3)
    dialog.get_by_role("button", name="Import", exact=True).click()
    shows_name(page.get_by_role("alert"))
    page.locator("summary").click()
    shows(page.get_by_test_id("stExpander"), HTML + MARKDOWN)
    shows(page.locator(".st-key-rows button", has_text="<b>.tml"), "![a](marked) [b](marked) *c*")
    row = page.locator(".st-key-rows button", has_text=HTML).last
    shows_name(row)

    row.click()
    screen.ready()
    shows(page.locator("#name"), NAME)
    shows(page.locator("#text"), f"{MARKDOWN} <script>window.ran=1</script> {HTML}")
    shows(page.locator("#conflicts"), HTML)
    screen.pick(ID, "ei4")
    shows(screen.card, HTML)
    screen.press("1")
    assert (ID, "BEFORE", "ei4") in app.claims(int(page.url.rpartition("=")[2]))
    for tab, panel, text in (
        ("Whole graph", "#axis", "Drag and zoom"),
        ("Links", "#rows", HTML),
        ("Warnings", "#warnings", HTML),
    ):
        page.get_by_role("tab", name=tab).click()
        shows(page.locator(panel), text)
    page.keyboard.press("?")
    shows(page.locator("#dialog"), "Other keys")
    page.keyboard.press("Escape")
    page.locator("header").get_by_role("button", name="Export").click()
    shows_name(dialog.get_by_role("alert"))
