"""Correcting a text that is not English, in the browser."""

import pytest
from playwright.sync_api import expect

from annotator.timeml.markables import Kind
from tests.app.test_documents import button
from tests.support.documents import claims, parse
from tests.support.languages import ARABIC, GERMAN, HEBREW, annotated
from tests.support.team import Team

EVENTS = {"Arabic": ("غادرت", "أضرب", "أغلق"), "Hebrew": ("יצאה", "שבתו", "נסגר")}


def lefts(locator, *words):
    """Return how far from the window's left edge each of the words is drawn in an element."""
    return locator.evaluate(
        """(element, words) => words.map((word) => {
          const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
          while (!walker.nextNode().data.includes(word));
          const [node, range] = [walker.currentNode, new Range()];
          range.setStart(node, node.data.indexOf(word));
          range.setEnd(node, node.data.indexOf(word) + word.length);
          return range.getBoundingClientRect().left;
        })""",
        words,
    )


def runs_from_left(locator, *words):
    places = lefts(locator, *words)
    return places == sorted(places)


def paste(app, page, text):
    app.add(b"<TimeML></TimeML>")
    page.goto(app.url)
    button(page, "Paste a story").click()
    page.get_by_label("Story", exact=True).fill(text)
    expect(page.get_by_label("Story", exact=True)).to_have_css("unicode-bidi", "plaintext")
    page.get_by_label("Date", exact=True).fill("2024-03-05")
    button(page, "Tag and open").click()


def test_a_pasted_story_stays_untagged_until_the_lead_insists(app, page, screen):
    paste(app, page, GERMAN)
    screen.ready()
    expect(page.locator("#language")).to_contain_text("seems to be in German")
    expect(page.locator("#text p:not(.header) .mention")).to_have_count(0)

    button(page, "Use them anyway").click()
    expect(page.locator("#language")).to_contain_text("used on it anyway")
    expect(page.locator("#text .mention.unreviewed").first).to_be_visible()
    screen.ready().press("u")
    expect(page.locator("#text .mention.unreviewed")).to_have_count(0)
    button(page, "Stop using them").click()
    expect(page.locator("#language")).to_contain_text("propose nothing")


def test_an_imports_report_names_the_language_and_can_insist(app, page):
    app.add(b"<TimeML></TimeML>")
    page.goto(app.url)
    button(page, "Import").click()
    upload = {"name": "hafen.txt", "mimeType": "", "buffer": f"{GERMAN} Es regnete.".encode()}
    page.locator("input[type=file]").set_input_files([upload])
    expect(page.get_by_role("button", name="Remove hafen.txt")).to_be_visible()
    page.get_by_role("dialog").get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("1 document is not in English (German)")).to_be_visible()
    button(page, "Use them anyway").click()
    expect(page.get_by_text("spans added.")).to_be_visible()
    expect(button(page, "Use them anyway")).to_have_count(0)
    (listing,) = app.workspace.listings(search="hafen.tml")
    assert listing.any_language and listing.events
    button(page, "Dismiss").click()
    expect(button(page, "Dismiss")).to_have_count(0)


def test_a_french_document_is_corrected_without_proposals(app, page, screen, data):
    content = (data / "timeml/french/1999-05-19-0543.tml").read_bytes()
    screen.open(app, app.add(content))
    expect(page.locator("#language")).to_contain_text("French")
    assert screen.download() == content
    while page.locator("#conflicts .repair").count():
        page.locator("#conflicts .repair").first.click()
        screen.saved()
    expect(page.locator("#conflict-count")).to_have_text("No conflicts")
    expect(screen.card).to_contain_text("Repaired")
    page.keyboard.press("Enter")
    expect(screen.card).to_contain_text("Proposals are off")
    screen.link("ei7", "1", "ei3")
    assert "ei7 BEFORE ei3" in claims(parse(screen.download()).links)


@pytest.mark.parametrize(("language", "text"), [("Arabic", ARABIC), ("Hebrew", HEBREW)], ids=list(EVENTS))
def test_a_story_runs_from_right_to_left(app, page, screen, language, text):
    first, second, third = EVENTS[language]
    paste(app, page, text)
    screen.ready()
    expect(page.locator("#language")).to_contain_text(language)
    opening, with_latin_name = page.locator("#text p:not(.header)").all()
    assert runs_from_left(opening, second, first) and runs_from_left(with_latin_name, third, "BBC")

    for word in EVENTS[language]:
        screen.select(word)
        screen.press("e")
        expect(screen.card).to_contain_text("yours")
    screen.select(f"{first} {text.split(first)[1].split()[0]}")
    expect(screen.card).to_contain_text(first)
    page.keyboard.press("Escape")
    page.locator("#mode").select_option("review")
    screen.link("ei1", "1", "ei2")
    screen.link("ei2", "1", "ei3")
    screen.pick("ei1", "ei3")
    expect(screen.card).to_contain_text("Inferred")
    expect(screen.card.locator(".context").first).to_have_css("direction", "rtl")
    screen.press("2")
    expect(page.locator("#conflicts blockquote").first).to_have_css("direction", "rtl")

    page.get_by_role("tab", name="Links").click()
    assert runs_from_left(
        page.locator("#rows tr").filter(has_text=first).filter(has_text=second), first, second
    )
    exported = parse(screen.download())
    assert exported.text[slice(*exported.body)] == text
    assert (
        tuple(span.text for span in exported.mentions.values() if span.kind is Kind.EVENT) == EVENTS[language]
    )


@pytest.mark.parametrize(
    ("text", "date"), [(ARABIC, "5 مارس 2024"), (HEBREW, "5 במרץ 2024")], ids=list(EVENTS)
)
def test_a_date_that_starts_and_ends_with_digits_is_selected_as_it_is_seen(app, page, screen, text, date):
    number = app.add(annotated(text[text.index(date) - 12 :], ()).encode())
    screen.open(app, number)
    box = page.locator("#text").evaluate(
        """(pane, date) => {
          const walker = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
          while (!walker.nextNode().data.includes(date));
          const [node, range] = [walker.currentNode, new Range()];
          range.setStart(node, node.data.indexOf(date));
          range.setEnd(node, node.data.indexOf(date) + date.length);
          return range.getBoundingClientRect().toJSON();
        }""",
        date,
    )
    middle, edges = box["top"] + box["height"] / 2, (box["right"] - 1, box["left"] + 1)
    for start, end in (edges, edges[::-1]):
        page.mouse.move(start, middle)
        page.mouse.down()
        page.mouse.move(end, middle, steps=5)
        page.mouse.up()
        expect(screen.card.locator(".chosen")).to_have_text(date, timeout=10_000)
        page.keyboard.press("Escape")


def test_a_dispute_in_hebrew_is_adjudicated(new_app, page, screen):
    first, second, _ = EVENTS["Hebrew"]
    with new_app() as app:
        team = Team(app.workspace)
        number = team.give(annotated(HEBREW, EVENTS["Hebrew"]))
        team.annotate("Ana", number, "ei1 BEFORE ei2")
        team.annotate("Ben", number, "ei1 AFTER ei2")
        team.sign_in(page, app, "Jo")
        page.goto(f"{app.url}/?document={number}&work=adjudication")
        expect(screen.ready().card).to_contain_text("Dispute")
        expect(page.locator("#language button")).to_have_count(0)
        assert runs_from_left(screen.card.locator(".claim"), first, second)
        assert runs_from_left(screen.card.locator(".context"), second, first)
        screen.press("j")
        expect(screen.card).to_contain_text("No disputes left")
