"""A click or a key changes no more than the person saw."""

import pytest
from playwright.sync_api import expect

from tests.app.stories import CHAIN, CHAIN_LINKS, UNLINKED
from tests.support.browser import Screen, double_click
from tests.support.documents import story

TWO_LINKS = story("ei1 AFTER ei2", "ei1 DURING ei2").encode()


@pytest.fixture
def by_hand(app):
    app.workspace.change_settings(model="")
    return app


def relations(app, number):
    return [link.relation for link in app.draft(number).links.values()]


def test_every_link_of_a_pair_is_shown_and_keeping_changes_none(by_hand, page, screen):
    number = by_hand.add(TWO_LINKS)
    screen.open(by_hand, number).pick("ei1", "ei2")
    choices = screen.card.get_by_role("button")
    expect(choices).to_have_text(["both links", "✕ A is after B", "✕ A holds during B"])
    expect(page.locator("#palette .clashing")).to_have_count(0)
    screen.press("Enter")
    assert relations(by_hand, number) == ["AFTER", "DURING"]

    screen.pick("ei1", "ei2")
    choices.last.click()
    expect(page.locator("#palette button:not(.clashing)")).to_have_text(["2after"])
    screen.press("1")
    assert relations(by_hand, number) == ["AFTER", "BEFORE"]
    screen.link("ei1", "3", "ei2")
    assert relations(by_hand, number) == ["INCLUDES", "INCLUDES"]


@pytest.mark.parametrize("gap", [120, 300])
def test_a_double_click_on_delete_removes_one_link(by_hand, page, screen, gap):
    number = by_hand.add(CHAIN)
    screen.open(by_hand, number)
    page.get_by_role("tab", name="Links").click()
    double_click(page.locator("#rows").get_by_role("button", name="Delete").first, gap)
    screen.saved()
    assert by_hand.claims(number) == {("ei2", "BEFORE", "ei3")}


def test_a_double_click_on_accept_answers_one_question_but_undo_repeats(app, page, screen):
    number = app.add(UNLINKED)
    screen.open(app, number)
    double_click(page.get_by_role("button", name="Accept"))
    screen.saved()
    assert len(app.claims(number)) == 1
    screen.press("Enter")
    double_click(page.get_by_role("button", name="Undo"))
    screen.saved()
    assert not app.claims(number)


def test_a_double_click_on_a_streamlit_button_does_not_act_on_the_next_screen(by_hand, page, screen):
    number = by_hand.add(CHAIN, "twice.tml")
    page.goto(by_hand.url)
    page.get_by_placeholder("Search names and text").fill("twice.tml")
    page.keyboard.press("Enter")
    double_click(page.get_by_role("button", name="Select all 1", exact=True), 300)
    expect(page.get_by_text("1 selected")).to_be_visible()
    double_click(page.get_by_role("button", name="More"), 300)
    expect(page.get_by_text("Read DURING as inclusion")).to_be_visible()
    assert by_hand.claims(number) == CHAIN_LINKS


def test_digits_typed_in_the_sentences_box_are_not_answers(app, page, screen):
    number = app.add(UNLINKED)
    screen.open(app, number)
    page.get_by_role("tab", name="Whole graph").click()
    box = page.get_by_label("The first sentence")
    box.click()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("3")
    expect(box).to_be_focused()
    page.keyboard.press("Enter")
    expect(box).not_to_be_focused()
    screen.saved()
    assert not app.draft(number).log


def test_accepting_in_bulk_is_refused_once_another_tab_has_changed_the_proposals(app, context, page, screen):
    number = app.add(UNLINKED)
    screen.open(app, number)
    page.keyboard.press("b")
    page.get_by_label("Least confidence").fill("0")
    other = Screen(context.new_page()).open(app, number)
    other.press("2")
    page.get_by_role("button", name="of 0% or more").click()
    expect(page.locator("#notices")).to_contain_text("none was accepted")
    assert len(app.claims(number)) == 1
