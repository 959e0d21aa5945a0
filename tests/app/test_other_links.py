"""Editing and adjudicating SLINKs, ALINKs and signals in the browser."""

from playwright.sync_api import expect

from annotator.editing.edits import Action
from tests.app.test_adjudicating import open_adjudication
from tests.support.browser import Screen
from tests.support.details import SIGNALLED, details, others, signals
from tests.support.documents import claims, parse
from tests.support.team import Team


def edit(screen, *keys):
    """Open the dialog, and press keys in it."""
    screen.page.keyboard.press("l")
    expect(screen.page.locator("#other-links")).to_be_visible()
    for key in keys:
        screen.page.keyboard.press(key)
    screen.saved()


def test_links_and_a_signal_are_edited_by_keyboard_and_exported(app, page, screen):
    app.workspace.change_settings(model="")
    number = app.add(SIGNALLED.encode())
    screen.open(app, number).pick("ei2", "ei3")
    edit(screen, "e", "Tab", "Space", "Enter")
    expect(page.locator("[data-action=other-links]")).to_contain_text("✓ SLINK")
    assert "ei3 EVIDENTIAL ei2" in others(app.draft(number).document)

    screen.pick("ei1", "ei2")
    edit(screen, "f", "Tab", "Tab", "t", "Tab", "Tab", "l", "Enter")
    edited = ["ei1 FACTIVE ei2", "ei1 TERMINATES ei2", "ei3 EVIDENTIAL ei2", "ei3 INITIATES ei4"]
    assert others(app.draft(number).document) == edited
    screen.press("u")
    assert others(app.draft(number).document) == ["ei1 MODAL ei2", *edited[2:]]
    screen.press("y")
    revision = app.draft(number).revision
    screen.pick("ei1", "ei2")
    edit(screen, "d", "Escape")
    edit(screen, "Enter")
    assert app.draft(number).revision == revision

    page.get_by_role("tab", name="Links").click()
    expect(page.locator("#rows")).to_contain_text("signal “later”")
    page.locator("#rows tr", has_text="INITIATES").get_by_role("button", name="Delete").click()
    page.locator("#rows tr", has_text="EVIDENTIAL").get_by_role("button", name="Edit").click()
    expect(page.get_by_label("Type of link")).to_contain_text("“closed” reports or perceives “flooded”")
    page.keyboard.press("Escape")
    read = parse(screen.download())
    assert others(read) == edited[:3] and signals(read, read.links) == {(1, 2): "later"}
    assert claims(read.links) == ["ei1 BEFORE ei2", "ei3 BEFORE ei4"]


def test_a_dialog_left_open_does_not_overwrite_another_tab(app, context, page, screen):
    app.workspace.change_settings(model="")
    number = app.add(SIGNALLED.encode())
    screen.open(app, number).pick("ei1", "ei2")
    edit(screen, "d")
    other = Screen(context.new_page()).open(app, number)
    other.pick("ei1", "ei2")
    edit(other, "f", "Enter")
    page.bring_to_front()
    screen.press("Enter")
    expect(page.locator("#notices")).to_contain_text("Another tab changed this first")
    assert "ei1 FACTIVE ei2" in others(app.draft(number).document)
    page.get_by_role("button", name="Use mine instead").click()
    screen.saved()
    assert others(app.draft(number).document) == ["ei3 INITIATES ei4"]


def test_disputes_about_an_slink_and_a_signal_are_decided(new_app, page, screen):
    with new_app() as app:
        team = Team(app.workspace)
        number = team.give(SIGNALLED)
        for fields in (details("ei1 ei2", "ei2 FACTIVE ei1", signal="s3"), details("ei3 ei4")):
            team.do("Ben", number, **fields)
        team.annotate("Ana", number), team.annotate("Ben", number)
        open_adjudication(app, team, screen, number)
        actions = page.locator("#actions")
        expect(screen.card).to_contain_text("Dispute about SLINKs and ALINKs")
        expect(actions).to_contain_text("Ben: SLINK FACTIVE B → A")
        expect(page.locator("#progress")).to_have_text("0 of 3 decided")
        screen.press("2"), screen.press("Delete")
        expect(page.locator("#notices")).to_contain_text("not about the pair's relation")
        screen.press("k")
        expect(screen.card).to_contain_text("Dispute about the link's signal")
        screen.press("k")
        expect(actions).to_contain_text("Ben: no SLINK or ALINK")
        edit(screen, "t", "Enter")
        expect(screen.card).to_contain_text("No disputes left")
        read = parse(screen.download())
        assert others(read) == ["ei2 FACTIVE ei1", "ei3 TERMINATES ei4"]
        assert signals(read, read.links) == {(1, 2): "later"} and len(read.links) == 2
        assert team.decide(number, Action.FINISH).action is Action.FINISH
