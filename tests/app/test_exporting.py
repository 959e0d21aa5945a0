"""The export dialog."""

import pytest
from playwright.sync_api import expect

from tests.app.test_documents import button
from tests.support.documents import parse, story, tlink

PROPOSED = tlink("ei1 BEFORE ei2", 9, ' origin="tlinker:proposed model=linear confidence=0.60"')


def open_dialog(page):
    page.locator("header").get_by_role("button", name="Export").click()
    expect(button(page, "Graph as GraphML")).to_be_visible()
    return page.get_by_role("dialog")


def download(page, name="Download TimeML"):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.path().read_bytes()


def test_the_dialog_says_that_the_only_tlinks_are_unreviewed_and_can_leave_them_out(app, page, screen):
    app.workspace.change_settings(model="", algebra="tempeval")
    screen.open(app, app.add(story(tail=PROPOSED).encode())).link("ei3", "o", "ei4")
    dialog = open_dialog(page)
    expect(dialog).to_contain_text("1 document with 1 TLINK: 1 proposed and not reviewed.")
    expect(dialog).to_contain_text("Other tools will not see 1 answer")
    assert download(page).count(b"<TLINK") == 1
    dialog.get_by_text("Reviewed links only", exact=True).click()
    expect(dialog).to_contain_text("1 document with no TLINKs.")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    content = download(page)
    assert b"<TLINK" not in content
    assert [link.pair for link in parse(content).links.values()] == [("ei3", "ei4")]


@pytest.mark.parametrize("name", ["Download TimeML", "Graph as a page"])
def test_escape_closes_the_dialog_after_a_download(app, page, screen, name):
    screen.open(app, app.add(story("ei1 BEFORE ei2").encode()))
    dialog = open_dialog(page)
    assert download(page, name)
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)


def test_a_restart_leaves_no_dead_download_on_the_screen(app, page, screen):
    content = story("ei1 BEFORE ei2").encode()
    screen.open(app, app.add(content))
    open_dialog(page)
    app.kill()
    app.start()
    expect(button(page, "Download TimeML")).to_have_count(0)
    screen.ready()
    open_dialog(page)
    assert download(page) == content
