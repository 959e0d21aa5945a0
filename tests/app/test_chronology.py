"""Reading and editing the chronology, and finding one's way, in the browser."""

import json

import pytest
from playwright.sync_api import expect

from annotator.timeml.links import Origin
from tests.support.browser import double_click
from tests.support.documents import claims, dated, parse, story

LINKS = "ei1 BEFORE ei2", "ei1 IS_INCLUDED t1", "ei2 IS_INCLUDED t1"


class Pane:
    """The Timeline tab, as a person uses it."""

    def __init__(self, screen):
        self.screen, self.page, self.move = screen, screen.page, screen.page.locator("#move")
        self.page.get_by_role("tab", name="Timeline").click()
        self.page.keyboard.press("z")
        self.row("ei1").wait_for()

    def row(self, mention):
        return self.page.locator(f'#chronology [data-mention="{mention}"]')

    def heading(self, words):
        return self.page.locator(f'#chronology [data-heading="{words}"]')

    def under(self, words):
        return self.heading(words).locator("..").locator(".entry b")

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def previewed(self):
        expect(self.move).to_have_attribute("data-previewed", "true")

    def apply(self):
        self.previewed()
        self.screen.press("Enter")

    def drag(self, mention, target, depth=0.5):
        self.row(mention).hover()
        self.page.mouse.down()
        box = target.bounding_box()
        for shift in (40, 50, 60):
            self.page.mouse.move(box["x"] + shift, box["y"] + depth * box["height"], steps=2)
        self.previewed()
        self.page.mouse.up()
        self.screen.saved()

    def exported(self):
        return claims(parse(self.screen.download()).links)


@pytest.fixture
def pane(app, screen):
    app.workspace.change_settings(model="")
    return Pane(screen.open(app, app.add(dated(["1998", "1999"], *LINKS).encode())))


def under_a_date_by_keys(pane):
    pane.keys("ArrowDown", "ArrowDown", "ArrowDown", "Space", "ArrowRight")
    expect(pane.move).to_contain_text("Gives waycafé flooded2 is included in time 1")
    pane.apply()
    expect(pane.under("1999")).to_have_text(["flooded"])
    return ["ei1 BEFORE ei2", "ei1 IS_INCLUDED t1", "ei2 IS_INCLUDED t2"]


def under_a_date_by_mouse(pane):
    pane.drag("ei4", pane.heading("1999"))
    return [*LINKS, "ei4 IS_INCLUDED t2"]


def between_two_by_mouse(pane):
    pane.drag("ei3", pane.row("ei1"), depth=0.9)
    expect(pane.under("1998")).to_have_text(["opened", "closed", "flooded"])
    return [*LINKS, "ei3 AFTER ei1", "ei3 BEFORE ei2"]


def onto_another_by_mouse(pane):
    pane.drag("ei5", pane.row("ei1"))
    pane.move.get_by_role("button", name="As the same event").click()
    pane.apply()
    expect(pane.row("ei1").locator("sup")).to_have_text("1, 5")
    return [*LINKS, "ei5 IDENTITY ei1"]


def several_from_the_text_in_sequence(pane):
    for word in ("reopened", "closed", "dried"):
        pane.screen.span(word).click(modifiers=["Shift"])
    pane.apply()
    expect(pane.under("No date is known")).to_have_text(["reopened", "closed", "dried"])
    return [*LINKS, "ei5 BEFORE ei3", "ei3 BEFORE ei4"]


def several_under_a_date_of_the_text(pane):
    for mention in ("ei3", "ei4"):
        pane.row(mention).locator(".tick").click()
    pane.screen.span("time 2").click()
    pane.apply()
    return [*LINKS, "ei3 IS_INCLUDED t2", "ei4 IS_INCLUDED t2"]


def several_as_one_by_keys(pane):
    pane.heading("Not placed").click()
    pane.keys("Space", "ArrowDown", "2")
    pane.previewed()
    double_click(pane.move.get_by_role("button", name="Move"))
    expect(pane.row("ei3").locator("sup")).to_have_text("3, 4, 5")
    return [*LINKS, "ei3 IDENTITY ei4", "ei4 IDENTITY ei5"]


@pytest.mark.parametrize(
    "edit",
    [
        under_a_date_by_keys,
        under_a_date_by_mouse,
        between_two_by_mouse,
        onto_another_by_mouse,
        several_from_the_text_in_sequence,
        several_under_a_date_of_the_text,
        several_as_one_by_keys,
    ],
)
def test_an_edit_makes_ordinary_links_and_is_undone_in_one_step(pane, edit):
    expected = edit(pane)
    assert pane.exported() == sorted(expected)
    pane.screen.press("u")
    expect(pane.under("1998")).to_have_text(["opened", "flooded"])
    assert pane.exported() == sorted(LINKS)


def test_a_drop_that_costs_a_link_waits_and_another_tabs_edit_refuses_it(app, context, pane):
    pane.drag("ei2", pane.heading("1999"))
    expect(pane.move).to_contain_text("Gives way")
    other = type(pane.screen)(context.new_page())
    other.page.goto(pane.page.url)
    other.ready().link("ei2", "1", "ei3")
    pane.screen.press("Enter")
    expect(pane.page.locator("#notices")).to_contain_text("Another tab has edited")
    expect(pane.under("1998")).to_have_text(["opened", "flooded"])


def test_one_key_confirms_a_groups_proposed_places(app, screen):
    number = app.add(story().encode())
    pane = Pane(screen.open(app, number))
    proposed = pane.page.locator("#chronology .proposed")
    before = proposed.count()
    pane.keys("Enter")
    expect(pane.move).to_contain_text("Accept")
    pane.apply()
    links = app.draft(number).links
    assert {link.origin for link in links.values()} == {Origin.BULK} and proposed.count() < before
    assert pane.exported() == claims(links)
    events = json.loads(screen.download("Timeline as JSON"))["events"]
    assert sum(event["proposed"] for event in events) == proposed.count()
    screen.press("u")
    expect(proposed).to_have_count(before)


def test_a_reload_keeps_the_mode_and_the_view(pane):
    pane.page.reload()
    expect(pane.row("ei1")).to_be_visible()
    expect(pane.screen.card).to_be_hidden()
    pane.keys("Escape", "m")
    pane.page.reload()
    expect(pane.page.locator("#progress")).to_contain_text("settled")


def test_a_changed_link_stays_in_view_and_says_what_it_was(app, page, screen):
    screen.open(app, app.add(story("ei4 BEFORE ei5").encode()))
    page.get_by_role("tab", name="Links").click()
    page.locator("#rows tr").click()
    expect(screen.card.locator(".claim")).to_have_text("café dried4is beforecafé reopened5")
    screen.press("2")
    expect(screen.card).to_contain_text("Changed from “is before”")
    assert screen.question() == ("ei4", "AFTER", "ei5")
    expect(page.locator("#rows [aria-current=true]")).to_contain_text("is after")
    page.keyboard.press("Enter")
    expect(screen.card).to_have_attribute("data-kind", "proposal")


def test_the_whole_graph_finds_a_word_and_a_bracket_opens_its_link(app, data, page, screen):
    app.workspace.change_settings(model="")
    path = next((data / "timeml" / "tbaq-cleaned").rglob("NYT19990312.0271.tml"))
    screen.open(app, app.add(path.read_bytes()))
    page.get_by_role("tab", name="Links").click()
    page.locator("#search").fill("document date")
    expect(page.locator("#rows tr")).to_have_count(132)
    page.get_by_role("tab", name="Whole graph").click()
    page.get_by_label("Find a word").fill("said")
    expect(page.locator("#axis")).to_contain_text("“said” is in")
    place = page.locator("#canvas").evaluate(
        """({ network, clientHeight }) => {
          const nodes = network.body.data.nodes.get().filter(({ label }) => label.endsWith(")"));
          const lastLine = ({ x, y, label }) => ({ x, y: y + 8 * label.split("\\n").length - 8 });
          const places = nodes.map((node) => network.canvasToDOM(lastLine(node)));
          return { ...places.find(({ x, y }) => x > 9 && y > 9 && y < clientHeight - 9), scale: network.getScale() };
        }"""
    )
    assert place.pop("scale") >= 0.9
    page.locator("#canvas").click(position=place)
    expect(screen.card).to_have_attribute("data-kind", "link")


def test_enter_leads_on_from_the_last_card_and_help_opens_at_its_top(app, page, screen):
    app.workspace.change_settings(model="")
    page.set_viewport_size({"width": 1280, "height": 720})
    screen.open(app, app.add(story().encode()))
    expect(page.locator("#legend .conflict")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_contain_text("settled")
    page.keyboard.press("?")
    expect(page.get_by_role("heading", name="Relations")).to_be_in_viewport()
