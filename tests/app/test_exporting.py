"""The export dialog."""

import io
import json
import zipfile

import pytest
from playwright.sync_api import expect

from annotator.formats.schemes import preset
from annotator.workflows.changing_scheme import change_scheme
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
    dialog.get_by_text("Reviewed links and spans only", exact=True).click()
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


@pytest.fixture
def dense_app(new_app):
    with new_app() as app:
        app.workspace.change_settings(model="")
        change_scheme(app.workspace, preset("dense"))
        yield app


def test_the_dialog_writes_a_schemes_labels_and_says_what_is_open(dense_app, page, screen):
    app = dense_app
    screen.open(app, app.add(story("ei1 BEFORE ei2", "ei2 BEFORE t0", "ei1 OVERLAP ei3").encode()))
    dialog = open_dialog(page)
    expect(dialog).to_contain_text("Still open: 6 pairs")
    assert download(page).count(b"tlinker:inferred") == 1
    dialog.get_by_text("Table of pairs", exact=True).click()
    expect(dialog).to_contain_text("Left out of the table: 1 link that the scheme has no label for")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    rows = download(page, "Download the table").decode().splitlines()
    assert [row.split("\t")[1:] for row in rows] == [["e1", "t0", "b"], ["e1", "e2", "b"], ["e2", "t0", "b"]]
    dialog.get_by_text("JSON lines", exact=True).click()
    expect(dialog).to_contain_text("Kept under “other_links”: 1 link")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    links = json.loads(download(page, "Download JSON lines"))["links"]
    assert [link["origin"] for link in links] == ["inferred", "file", "file"]


def test_many_documents_are_split_into_folders_of_brat_files_or_docbins(new_app, page):
    def zipped(name):
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        return sorted(zipfile.ZipFile(io.BytesIO(download(page, name))).namelist())

    with new_app() as app:
        for number in range(4):
            app.add(story("ei1 BEFORE ei2").encode(), f"s{number}.tml")
        page.goto(app.url)
        button(page, "Export all").click()
        dialog = page.get_by_role("dialog")
        dialog.get_by_text("brat", exact=True).click()
        assert len(zipped("Download a zip of brat files")) == 9
        dialog.get_by_text("spaCy", exact=True).click()
        dialog.get_by_text("Split into sets for training and testing").click()
        expect(dialog).to_contain_text("2 in train, 1 in dev, 1 in test")
        shares = dialog.get_by_label("Percentages for train, dev and test")
        shares.fill("75/20")
        shares.press("Enter")
        expect(dialog).to_contain_text("“75/20” is no split")
        expect(button(page, "Download the DocBin")).to_be_disabled()
        shares.fill("75/25")
        shares.press("Enter")
        expect(dialog).to_contain_text("3 in train, 1 in test")
        assert zipped("Download a zip of the DocBin") == ["test/documents.spacy", "train/documents.spacy"]
