"""The card shows a time's anchor, values follow a correction, and a person can overrule the anchoring."""

from playwright.sync_api import expect

from annotator.timeml.anchoring import Anchoring
from tests.support.anchors import tagged_story, times
from tests.support.documents import parse

SIEGE = "The siege began on 2 June 1781. The town surrendered on 19 July."


def test_a_person_goes_to_an_anchor_corrects_it_and_chooses_another(app, screen, page):
    number = app.add(tagged_story().content)
    screen.open(app, number).span("the next day").click()
    expect(screen.card.locator(".anchor")).to_have_text("Counted from “three days later” 1781-06-05")
    screen.card.get_by_role("button", name="three days later").click()
    expect(screen.card).to_have_attribute("data-span", "t2")
    page.keyboard.press("c")
    expect(screen.card).to_have_attribute("data-span", "t1")
    expect(screen.card.locator(".anchor")).to_have_count(0)

    page.keyboard.press("v")
    page.keyboard.type("1782-06-02\n")
    expect(page.locator("#notices")).to_have_text("2 relative values recomputed.")
    screen.span("the next day").click()
    expect(page.get_by_label("Value")).to_have_value("1782-06-06")

    page.keyboard.press("o")
    anchor = page.get_by_label("Anchor time")
    expect(anchor.locator("option:checked")).to_have_text("automatic")
    anchor.select_option("t4")
    expect(page.get_by_label("Value")).to_have_value("1790-05-10")
    expect(screen.card.locator(".anchor")).to_contain_text("9 May 1790")
    expect(anchor).to_have_value("t4")

    for _ in range(2):
        screen.press("u")
    assert times(app.draft(number).document) == times(tagged_story())


def test_the_anchoring_is_overruled_in_the_dates_dialog(app, screen, page):
    screen.open(app, app.add(tagged_story(SIEGE).content)).span("19 July").click()
    note, choice = page.locator("#overruled"), page.get_by_label("What times count from")
    expect(note).to_be_hidden()
    page.get_by_role("button", name="Change", exact=True).click()
    expect(choice).to_be_hidden()
    page.get_by_text("What times count from").click()
    choice.select_option("date")
    page.get_by_role("button", name="Apply").click()
    expect(note).to_have_text("Read as news")
    expect(screen.card.locator(".anchor")).to_have_text("Counted from the document's date 2024-03-13")

    page.get_by_role("button", name="Change", exact=True).click()
    expect(choice).to_have_value("date")
    choice.select_option("story")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#notices")).to_contain_text("1 relative value recomputed.")
    expect(page.get_by_label("Value")).to_have_value("1781-07-19")
    screen.press("u")
    expect(note).to_have_text("Read as news")
    assert parse(screen.download()).anchoring is Anchoring.DATE

    page.get_by_role("button", name="Change", exact=True).click()
    choice.select_option("story")
    page.get_by_label("The document's date").fill("2020-01-01")
    page.get_by_role("button", name="Set the date").click()
    expect(note).to_have_text("Read as a history")
    expect(page.locator("#date")).to_contain_text("2020-01-01")
