from lxml import etree
from playwright.sync_api import expect

from annotator.editing.edits import Action
from annotator.timeml.links import Origin
from tests.support.documents import parse, story

# Model-written.
STORY = (
    "🚢 The ferry Zoe\u0308 sailed on Friday after a strike ended yesterday.\n\n"
    "AT&T fell <5% and its workers will return next week. A brouhaha was the talk of the port."
)
SLINK = '<SLINK lid="l9" relType="MODAL" eventInstanceID="ei1" subordinatedEventInstance="ei2"/>'


def values(document):
    return {each.text: each.attributes.get("value") for each in document.mentions.values()}


def test_a_pasted_story_is_corrected_linked_and_exported(app, screen, page, data):
    app.add(story().encode())
    page.goto(app.url)
    page.get_by_role("button", name="Paste").click()
    # In Firefox, Playwright's `fill` sets a value by script, which Streamlit's fields ignore.
    page.get_by_role("textbox", name="Story").press_sequentially(STORY)
    page.get_by_role("textbox", name="Date").press_sequentially("2024-03-05")
    page.get_by_role("button", name="Tag and open").click()
    screen.ready()
    expect(screen.card).to_contain_text("unreviewed")

    screen.select("on Friday")
    expect(screen.card).to_contain_text("Spans cannot cross")
    screen.select("ferry Zoe")
    screen.press("e")
    expect(screen.card).to_contain_text("yours")
    screen.select("Zoe")
    screen.press("Enter")
    page.get_by_label("Class").select_option("STATE")

    screen.span("Friday").click()
    page.keyboard.press("v")
    page.keyboard.type("23 Feb\n")
    expect(page.locator("#notices")).to_contain_text("is not a TimeML value")
    expect(page.get_by_label("Value")).to_have_value("23 Feb")
    page.get_by_label("Value").press("ControlOrMeta+a")
    page.keyboard.type("2024-02-23")
    screen.press("Enter")

    page.get_by_role("button", name="Change", exact=True).click()
    page.keyboard.type("2024-03-07\n")
    expect(page.locator("#notices")).to_contain_text("1 relative value recomputed")

    page.keyboard.press("l")
    accepted = []
    for _ in range(2):
        expect(screen.card).to_have_attribute("data-kind", "proposal")
        accepted.append(screen.press("Enter"))
    content = screen.download()

    etree.XMLSchema(file=data / "schemas" / "tempeval3.xsd").assertValid(etree.fromstring(content))
    exported = parse(content)
    assert exported.text[slice(*exported.body)] == STORY
    assert values(exported).items() >= {"Friday": "2024-02-23", "yesterday": "2024-03-06"}.items()
    (added,) = (each for each in exported.mentions.values() if each.text == "Zoe\u0308")
    assert added.attributes["class"] == "STATE" and exported.markables[added.id].origin is Origin.PERSON
    assert [(each.source, each.relation, each.target) for each in exported.links.values()] == accepted


def test_deleting_an_event_first_shows_its_links_and_can_be_undone(app, screen, page):
    content = story("ei1 BEFORE ei3", tail=SLINK).encode()
    number = app.add(content)
    screen.open(app, number).span("opened").click()
    page.keyboard.press("e")
    page.keyboard.press("Delete")
    dialog = page.locator("#dialog")
    expect(dialog.locator("li")).to_contain_text(
        ["opened1 is before café closed3", "opened1 SLINK MODAL café flooded2"]
    )
    assert "ei1" in app.draft(number).markables
    dialog.get_by_role("button", name="Delete it and 2 links").click()
    expect(screen.span("opened")).to_have_count(0)
    assert b"LINK" not in screen.download()
    screen.press("u")
    expect(screen.span("opened")).to_have_count(1)
    assert screen.download() == content


def test_quick_keys_confirm_and_delete_each_span_once(app, screen, page):
    marks = '<!-- tlinker-spans {"proposed": ["ei1", "ei2", "ei3", "ei4", "ei5"]} -->'
    number = app.add(story(tail=marks).encode())
    screen.open(app, number)
    expect(page.locator("#text .unreviewed")).to_have_count(5)
    for key in ("Enter", "Delete", "Enter", "u", "Delete", "Enter"):
        page.keyboard.press(key)
    screen.saved()
    expect(page.locator("#unreviewed")).to_have_text("1 span unreviewed")
    draft = app.draft(number)
    assert {key: each.origin for key, each in draft.markables.items() if key != "t0"} == {
        "ei1": Origin.ACCEPTED,
        "ei4": Origin.ACCEPTED,
        "ei5": Origin.PROPOSED,
    }
    assert Action.REFUSED not in [edit.action for edit in draft.log]
    page.reload()
    screen.ready()
    expect(screen.card).to_have_attribute("data-span", "ei5")
