"""The Corpus screen, in Chromium."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from annotator.formats.sources import find_files
from annotator.workflows.importing import import_documents
from tests.support.browser import Screen, double_click
from tests.support.corpus import strike
from tests.support.documents import story
from tests.support.team import Team


@pytest.fixture
def app(new_app):
    with new_app() as app:
        app.workspace.change_settings(model="")
        yield app


def choose(page, field, option):
    page.get_by_role("combobox", name=field).fill(option)
    page.get_by_role("option", name=option).first.click()


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    with zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_every_identity_of_timebank_is_relabelled_as_previewed_and_undone_to_the_original_bytes(
    app, page, data
):
    folder = data / "timeml" / "timebank-1.1"
    originals = {path.name: path.read_bytes() for path in folder.glob("*.xml")}
    list(import_documents(app.workspace, find_files([folder])))

    def conflicts():
        return sum(listing.progress.conflicts for listing in app.workspace.listings())

    before, identities = (
        conflicts(),
        sum(content.count(b'relType="IDENTITY"') for content in originals.values()),
    )
    page.goto(f"{app.url}/corpus")
    expect(page.get_by_text("5,957 links")).to_be_visible()
    choose(page, "Relation", "IDENTITY")
    page.get_by_role("button", name=f"Tick all {identities}").click()
    page.get_by_role("button", name="Relabel…").click()
    choose(page, "New relation", "BEFORE: A")
    words = page.get_by_role("dialog").get_by_role("alert").inner_text().split()
    made, _, now, then = (int(word.strip(".")) for word in words if word.strip(".").isdigit())
    assert made and conflicts() == before
    double_click(page.get_by_role("dialog").get_by_role("button", name="as BEFORE"))
    expect(page.get_by_text("links changed.")).to_be_visible()
    assert conflicts() - before == then - now > 0

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("taken back.")).to_be_visible()
    expect(page.get_by_text(f"{identities} links", exact=True)).to_be_visible()
    page.get_by_role("link", name="Documents").click()
    page.get_by_role("button", name="Export all").click()
    exported = downloaded(page, "Download a zip of TimeML")
    assert {name.rpartition("/")[2]: content for name, content in exported.items()} == originals
    assert conflicts() == before


def test_one_key_goes_from_hit_to_hit_across_documents_and_the_search_is_kept(app, page):
    first, second = app.add(strike().encode(), "a.tml"), app.add(story("ei2 AFTER ei1").encode(), "b.tml")
    screen = Screen(page)
    page.goto(f"{app.url}/corpus?relation=BEFORE")
    expect(page.get_by_text("4 links", exact=True)).to_be_visible()
    expect(page.locator(".hit", has_text="Owners")).to_have_count(1)
    expect(page.get_by_role("button", name="a.tml")).to_have_count(3)
    page.get_by_role("button", name="a.tml").nth(1).click()
    expect(page.locator("#hits")).to_contain_text("Hit 2 of 4")
    expect(screen.card).to_have_attribute("data-relation", "BEFORE")
    assert screen.question() == ("ei1", "BEFORE", "ei4")
    page.keyboard.press("Delete")
    page.keyboard.press(".")
    expect(screen.card).to_have_attribute("data-source", "ei3")
    page.keyboard.press(",")
    expect(page.locator("#hits")).to_contain_text("It has been deleted")
    for number in (3, 4):
        page.keyboard.press(".")
        expect(page.locator("#hits")).to_contain_text(f"Hit {number} of 4")
    page.reload()
    expect(page.locator("#name")).to_have_text("b.tml")
    expect(screen.card).to_have_attribute("data-relation", "BEFORE")
    screen.press("2")
    assert app.claims(second) == {("ei2", "BEFORE", "ei1")} and len(app.claims(first)) == 3
    page.get_by_role("button", name="← Corpus").click()
    expect(page.get_by_text("3 links", exact=True)).to_be_visible()


def test_spans_get_an_attribute_in_bulk_and_their_words_stay_text(app, page):
    number = app.add(strike().replace("say<", "&lt;i&gt;*say*&lt;/i&gt;<").encode(), "*a* [b](c).tml")
    page.goto(f"{app.url}/corpus?find=Spans&span-has=class%3DREPORTING")
    expect(page.get_by_text("Also filtered by: attributes class=REPORTING.")).to_be_visible()
    expect(page.locator("mark").last).to_have_text("<i>*say*</i>")
    page.locator(".st-key-rows [data-testid=stCheckbox]").last.click()
    page.get_by_role("button", name="Set an attribute…").click()
    choose(page, "Attribute", "class")
    choose(page, "Value", "STATE")
    page.get_by_role("button", name="Set class to STATE on 1 span in 1 document").click()
    expect(page.get_by_text("1 span changed.")).to_be_visible()
    assert [app.draft(number).markables[key].attributes["class"] for key in ("ei1", "ei4")] == [
        "REPORTING",
        "STATE",
    ]
    page.get_by_role("button", name="*a* [b](c).tml").click()
    expect(page.locator("#fields")).to_be_visible()
    expect(page.locator("#card")).to_contain_text("said")


def test_a_lead_sees_likely_mistakes_statistics_and_a_release_and_an_annotator_only_their_own(app, page):
    team = Team(app.workspace)
    team.adjudicate_weather()
    cycle = team.give(story("ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei1"), ["Ben"], "cycle.tml")
    team.annotate("Ben", cycle)
    team.sign_in(page, app, "Lea")
    page.get_by_role("link", name="Corpus").click()
    page.get_by_role("tab", name="Likely mistakes").click()
    expect(page.get_by_text("It is one of 3 links that cannot all hold.")).to_have_count(3)
    page.get_by_role("button", name="Tick all").click()
    page.get_by_role("button", name="Delete…").click()
    expect(page.get_by_role("dialog")).to_contain_text("in other people's work")
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Statistics").click()
    expect(page.get_by_text("Each annotator's labels")).to_be_visible()
    assert {"relations.csv", "annotators.png"} <= downloaded(page, "Download the tables and plots").keys()
    page.get_by_role("tab", name="Release").click()
    page.get_by_role("button", name="Make the release").click()
    expect(page.get_by_text("With conflicts: cycle.tml.")).to_be_visible()
    assert b"Annotator 1 and Annotator 2" in downloaded(page, "Download the release")["DATA-STATEMENT.md"]

    page.context.clear_cookies()
    team.sign_in(page, app, "Ana")
    page.get_by_role("link", name="Corpus").click()
    expect(page.get_by_text("3 links", exact=True)).to_be_visible()
    expect(page.get_by_role("tab")).to_have_count(3)
    expect(page.get_by_text("Ben")).to_have_count(0)


def test_documents_are_finished_and_reopened_in_bulk(app, page):
    numbers = [app.add(story("ei1 BEFORE ei2", "ei2 BEFORE ei1").encode()), app.add(strike().encode())]
    page.goto(app.url)
    page.get_by_role("button", name="Select all 2").click()
    page.get_by_role("button", name="Finish…").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 with conflicts")
    page.get_by_role("button", name="Finish 2 documents").click()
    expect(page.get_by_text("2 of 2 finished")).to_be_visible()
    assert all(app.draft(number).finished for number in numbers)
    page.get_by_role("button", name="Reopen").click()
    expect(page.get_by_text("0 of 2 finished")).to_be_visible()
