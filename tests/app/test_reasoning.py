"""Repairs, reasons, the timeline and its questions, in the browser."""

import re

from playwright.sync_api import expect

from annotator.timeml.links import Origin
from tests.app.stories import CHAIN, CHAIN_LINKS
from tests.support.documents import dated, story


def test_a_clash_is_marked_beforehand_explained_and_repaired_in_a_click(app, page, screen):
    app.workspace.change_settings(model="")
    number = app.add(CHAIN)
    screen.open(app, number).pick("ei1", "ei3")
    why = page.locator("#why")
    expect(why).to_contain_text("It follows from these 2 links")
    expect(why).to_contain_text("Then she left town.")
    expect(page.locator("#palette button:not(.clashing)")).to_have_text(["1before"])

    screen.press("2")
    expect(why).to_be_hidden()
    repair = page.locator(".repair", has_text="Reverse").filter(
        has_text=re.compile("packed.* is after is before .*arrived")
    )
    expect(repair).to_contain_text("leaves no conflict")
    repair.hover()
    assert "is before" in [edge["label"] for edge in screen.drawn()]
    repair.click()
    expect(page.locator("#conflict-count")).to_have_text("No conflicts")
    assert app.claims(number) == {*CHAIN_LINKS, ("ei1", "BEFORE", "ei3")}

    screen.link("ei3", "1", "ei4")
    screen.pick("ei1", "ei4")
    expect(why).to_contain_text(re.compile("arrived.* is before .*slept"))
    screen.press("u")
    screen.pick("ei1", "ei4")
    expect(screen.card).to_contain_text("Nothing follows")
    expect(why).to_be_hidden()


def test_the_timeline_is_completed_by_questions_linked_to_the_text_and_exported(app, page, screen):
    number = app.add(dated(["1998", "1997"], "t1 BEFORE t2").encode())
    screen.open(app, number)
    expect(page.locator("#conflicts")).to_contain_text("This link cannot hold, given the dates")
    page.locator(".repair").first.click()
    screen.saved()
    page.get_by_role("tab", name="Timeline").click()
    page.get_by_role("button", name="Bars").click()
    page.locator("#filters").get_by_label("Proposed").uncheck()
    rows = page.locator("#bars [data-mention]")
    expect(rows.filter(has_text="not placed")).to_have_count(5)

    page.keyboard.press("m")
    order = ["t2", "ei5", "ei1", "t1", "ei3", "ei2", "ei4", "t0"]
    expect(screen.card).to_have_attribute("data-kind", "probe")
    while screen.card.get_attribute("data-kind") == "probe":
        source, _, target = screen.question()
        screen.press("1" if order.index(source) < order.index(target) else "2")
    expect(page.locator("#progress")).to_have_text("100% of pairs settled")
    assert len(app.answers(number)) < 20
    assert rows.evaluate_all("rows => rows.map((row) => row.dataset.mention)") == order

    page.locator("#filters").get_by_label("Times").uncheck()
    expect(rows).to_have_count(6)
    rows.first.click()
    expect(page.locator('#text [data-mention="ei5"]')).to_have_class("mention event a")
    picture = screen.download("Bars as SVG")
    assert b"reopened" in picture and b"time 1" not in picture


def test_enter_accepts_the_models_answer_to_a_question_of_the_timeline_and_undo_brings_it_back(
    app, page, screen
):
    number = app.add(story().encode())
    screen.open(app, number).press("m")
    expect(screen.card).to_have_attribute("data-kind", "probe")
    expect(screen.card.locator(".confidence")).to_contain_text("%")
    offered = screen.press("Enter")
    assert app.answers(number) == [offered]
    (link,) = app.draft(number).links.values()
    assert (link.origin, link.model) == (Origin.ACCEPTED, "linear")
    screen.press("u")
    assert screen.question() == offered and not app.claims(number)
