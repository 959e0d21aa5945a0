"""A researcher looks after a study that exists, while others use it too."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from annotator.markers.items import Item
from annotator.study.design import default_items
from annotator.workflows.studies.making import from_defaults
from annotator.workspace.studies import Studies
from tests.support.study import take_part


@pytest.fixture
def studies(app):
    """The app is shared, so it has no study before the test or after it."""
    studies = Studies(app.workspace.database)

    def delete_all():
        for study in studies.all():
            studies.delete(study, studies.turnout(study).consented)

    delete_all()
    yield studies
    delete_all()


@pytest.fixture
def study(studies):
    return studies.add("pilot", from_defaults())


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_tab(page, app, tab):
    page.goto(f"{app.url}/study")
    page.get_by_role("tab", name=tab).click()


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.path().read_text(encoding="utf-8-sig")


def test_downloads_from_an_open_tab_leave_out_someone_who_has_withdrawn(app, page, study):
    take_part(app.workspace.database, study, "stayer", "as")
    withdraw = take_part(app.workspace.database, study, "leaver", "when")
    open_tab(page, app, "Report")
    expect(page.get_by_text("2 participants.")).to_be_visible()
    withdraw()
    responses = download(page, "Download the responses")
    assert "stayer" in responses and "leaver" not in responses
    assert "1 participant." in download(page, "Download the report")

    withdraw = take_part(app.workspace.database, study, "latecomer")
    page.get_by_role("tab", name="Participants").click()
    expect(page.get_by_role("cell", name="latecomer")).to_be_visible()
    withdraw()
    consents = download(page, "Download the consents")
    assert "stayer" in consents and "18 or older" in consents and "latecomer" not in consents


def test_saving_keeps_another_tabs_fields_and_asks_before_it_replaces_one(app, page, studies, study):
    open_tab(page, app, "Wording")
    title = page.get_by_label("Title")
    title.fill("Mine")
    study = studies.change(study, title="Theirs", contact="The lab")
    button(page, "Save").click()
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    expect(page.get_by_test_id("stCode").filter(has_text="Theirs")).to_be_visible()
    expect(page.get_by_text("Saved. A running study")).to_have_count(0)
    expect(title).to_have_value("Mine")
    assert studies.current(study) == study
    button(page, "Save mine in its place").click()
    expect(page.get_by_text("Saved. A running study")).to_be_visible()
    assert studies.current(study).design == replace(study.design, title="Mine")
    expect(page.get_by_role("textbox", name="Contact")).to_have_value("The lab")


def test_unsaved_wording_outlasts_another_study_and_screen_and_a_reload_asks(app, page, studies, study):
    studies.add("main", from_defaults())
    open_tab(page, app, "Wording")
    title, consent = page.get_by_label("Title").first, page.get_by_label("Consent, in Markdown").first
    title.fill("Half a title")
    choose(page, "Study", "main")
    expect(title).to_have_value(study.design.title)
    choose(page, "Study", "pilot")
    expect(title).to_have_value("Half a title")
    consent.fill("Half a text")
    page.get_by_role("link", name="Documents").click()
    expect(consent).to_have_count(0)
    page.get_by_role("link", name="Study").click()
    page.get_by_role("tab", name="Wording").click()
    expect(consent).to_have_value("Half a text")
    expect(title).to_have_value("Half a title")
    assert studies.current(study) == study

    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    button(page, "Discard my changes").click()
    expect(title).to_have_value(study.design.title)
    page.wait_for_function("window.onbeforeunload === null")


def test_the_switch_closes_a_study_and_opens_it_again(app, page, studies, study):
    for is_open, state in ((False, "0 finished, 0 part-way. Closed"), (True, "0 finished, 0 part-way")):
        page.goto(f"{app.url}/study")
        page.get_by_text("Open to new participants").click()
        expect(page.get_by_text(state, exact=True)).to_be_visible()
        expect(page.get_by_label("Open to new participants", exact=True)).to_be_checked(checked=is_open)
        assert studies.current(study).design.is_open == is_open


def test_every_preview_starts_at_the_consent_page(app, page, context, study):
    page.goto(f"{app.url}/study")
    for _ in range(2):
        with context.expect_page() as preview:
            page.get_by_role("link", name="Preview").click()
        button(preview.value, "I agree to take part").click()
        expect(preview.value.get_by_role("heading", name="Instructions")).to_be_visible()
        preview.value.close()


def test_whole_sentences_are_shown_and_one_item_is_edited_or_dropped(app, page, studies):
    long = Item("long", f"It <b>rose</b> *far* ____ it fell{', and fell' * 40}.", "when", 1)
    first, second = default_items()[:2]
    study = studies.add("pilot", replace(from_defaults(), items=(long, first, second)))
    open_tab(page, app, "Items")
    cell = page.get_by_role("cell", name=long.text)
    expect(cell).to_be_in_viewport(ratio=1)
    assert cell.evaluate("cell => cell.scrollWidth <= cell.clientWidth")

    button(page, "Edit or drop an item").click()
    choose(page, "Item", "1: Shares")
    page.get_by_role("textbox", name="Sentence", exact=True).fill("Shares fell __ it warned.")
    button(page, "Save the item").click()
    expect(page.get_by_role("cell", name="Shares fell ____ it warned.")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    button(page, "Edit or drop an item").click()
    choose(page, "Item", "long: It")
    button(page, "Drop the item").click()
    expect(cell).to_have_count(0)
    assert studies.current(study).design.items == (replace(first, text="Shares fell ____ it warned."), second)


def test_a_participant_is_removed_and_a_study_is_renamed_and_deleted(app, page, studies, study):
    other = studies.add("main", from_defaults())
    for platform_id in ("tester", "stayer"):
        take_part(app.workspace.database, study, platform_id, "as")
    open_tab(page, app, "Participants")
    button(page, "Remove a participant").click()
    choose(page, "Participant", "tester")
    button(page, "Remove them").click()
    expect(page.get_by_text("1 participant agreed")).to_be_visible()
    assert [person.platform_id for person in studies.consenting(study)] == ["stayer"]

    button(page, "Rename").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("first *try*")
    button(page, "Rename it").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    button(page, "Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("“first *try*” will be deleted, with the answers")
    expect(button(page, "Delete it")).to_be_disabled()
    page.get_by_text("Delete the participants' data too").click()
    button(page, "Delete it").click()
    expect(page.get_by_text("Nobody is taking part yet")).to_be_visible()
    assert studies.all() == [other]
