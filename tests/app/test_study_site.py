"""The participants' site on a phone."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from annotator.study.design import default_items
from annotator.workflows.studies.making import from_defaults
from annotator.workspace.store import Workspace
from annotator.workspace.studies import Studies
from tests.support.study import study_server, take_part

PHONE = {"width": 390, "height": 844}


@pytest.fixture
def site(tmp_path):
    """The server, with the study's storage beside it."""
    server = study_server(tmp_path)
    server.database = Workspace(tmp_path).database
    server.studies = Studies(server.database)
    server.study = server.studies.add("study", replace(from_defaults(), items=default_items()[:2]))
    with server:
        yield server


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def click_then_click_again(page, first, second, milliseconds):
    """Click `first`. Then click where the next page has `second`, with that page's clock held at this age."""
    first.click(trial=True)
    clock = page.context.new_cdp_session(page)
    clock.send("Animation.setPlaybackRate", {"playbackRate": 0})
    with page.expect_navigation():
        first.click()
    page.evaluate(
        "(age) => document.getAnimations().forEach((cover) => (cover.currentTime = age))", milliseconds
    )
    box = second.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    clock.send("Animation.setPlaybackRate", {"playbackRate": 1})


@pytest.mark.parametrize("scripts", [True, False])
def test_the_second_half_of_a_double_click_does_nothing_on_the_next_page(site, browser, scripts):
    take_part(site.database, site.study, "abc")
    with browser.new_context(viewport=PHONE, java_script_enabled=scripts) as context:
        page = context.new_page()
        page.goto(f"{site.url}/?PROLIFIC_PID=abc")
        marker = page.locator("[name=marker]")
        marker.first.check()
        click_then_click_again(page, button(page, "Next"), marker.last, 120)
        expect(page.get_by_role("heading")).to_have_text("Sentence 2 of 2")
        expect(marker.last).not_to_be_checked()
        marker.first.check()
        button(page, "Next").click()
        expect(page.get_by_role("heading")).to_have_text("Thank you")

        delete = button(page, "Yes, delete my data")
        click_then_click_again(page, button(page, "Withdraw from the study"), delete, 300)
        button(page, "No, go back to the study").click()
        expect(page.get_by_role("heading")).to_have_text("Thank you")
        assert len(site.studies.participants(site.study)[0].responses) == 2

        button(page, "Withdraw from the study").click()
        delete.click()
        expect(page.get_by_text("go back there and return your submission")).to_be_visible()
    assert site.studies.consenting(site.study) == []


def test_wording_that_changes_under_a_participant_and_the_plain_link_after_them(site, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{site.url}/?PROLIFIC_PID=abc")
    study = site.studies.change(site.study, consent="New terms.", questionnaire="Your “town”?")
    button(page, "I agree to take part").click()
    expect(page.get_by_role("alert")).to_contain_text("changed while you were reading")
    button(page, "I agree to take part").click()
    page.get_by_label("until").check()
    button(page, "Continue").click()
    page.get_by_label("Yes", exact=True).check()
    page.get_by_label("Your “town”?").fill("Hull")
    site.studies.change(study, questionnaire="Where do you live?")
    button(page, "Start").click()
    expect(page.get_by_role("heading")).to_have_text("Sentence 1 of 2")
    (person,) = site.studies.consenting(study)
    assert (person.consent, person.questionnaire["Your “town”?"]) == ("New terms.", "Hull")
    page.goto(site.url)
    expect(button(page, "I agree to take part")).to_be_visible()
