"""Off the timeline, a scheme's own attributes, further instances and a time's references, in the browser."""

import pytest
from playwright.sync_api import expect

from annotator.editing.edits import Action
from annotator.formats.schemes import preset, read_scheme
from annotator.timeml.attributes import time_references
from annotator.timeml.markables import AXIS, plain_attributes
from tests.app.conftest import App
from tests.support.browser import double_click
from tests.support.documents import dated, parse, story
from tests.support.team import Team

OWN = """extends = "matres"
[attributes.EVENT]
certainty = ["certain", "hedged"]
note = "text"
[attributes.TIMEX3]
source = ["stated", "guessed"]
"""
VERBS = (
    story()
    .replace('aspect="NONE"', 'aspect="NONE" pos="VERB"')
    .replace('eiid="ei2"', 'eiid="ei2" modality="would"')
)


@pytest.fixture(scope="module")
def _project(_chromium_is_installed, tmp_path_factory):
    with App(tmp_path_factory.mktemp("project")) as app:
        yield app


@pytest.fixture
def open_in(_project, screen):
    """Open a new document under a scheme, and return a function that gives its draft."""

    def open_document(scheme, content):
        _project.workspace.update_scheme(lambda _: scheme)
        number = _project.add(content.encode())
        screen.open(_project, number)
        return lambda: _project.draft(number)

    return open_document


def ends(screen):
    return screen.question()[::2]


@pytest.mark.parametrize("name", ["timeml", "timeline", "matres", "dense", "thyme"])
def test_an_event_is_taken_off_the_timeline_from_a_pairs_card_and_the_queue_goes_on(
    open_in, screen, page, name
):
    draft = open_in(preset(name), VERBS)
    expect(screen.card).to_have_attribute("data-kind", "proposal")
    expect(page.locator("[data-action=off-timeline]")).to_have_count(int(name != "timeml"))
    first = ends(screen)
    event, key = (first[0], "3") if first[0] != "t0" else (first[1], "7")
    screen.card.evaluate(
        """card => {
          card.asked = [];
          const note = () => card.asked.push(card.dataset.source, card.dataset.target);
          new MutationObserver(note).observe(card, { childList: true });
        }"""
    )
    page.keyboard.press("h")
    screen.press(key)
    assert draft().markables[event].attributes[AXIS] == "generic"
    expect(page.locator("#text .off")).to_have_attribute("data-mention", event)
    expect(screen.card).to_have_attribute("data-kind", "proposal")
    assert event not in screen.card.evaluate("card => card.asked")

    screen.press("u")
    assert ends(screen) == first and not draft().document.off_timeline
    expect(screen.card).to_have_attribute("data-kind", "proposal")
    expect(page.locator("#notices")).not_to_contain_text("another tab")
    screen.press("y")
    expect(screen.card).to_have_attribute("data-kind", "proposal")
    while screen.card.get_attribute("data-kind") == "proposal":
        assert event not in screen.press("Enter")
    assert draft().links and all(event not in link.pair for link in draft().links.values())


def test_the_suggested_reason_is_one_more_h_away_and_a_chosen_pair_stays_on_screen(open_in, screen, page):
    draft = open_in(preset("matres"), VERBS)
    screen.link("ei1", "1", "ei2")
    screen.pick("ei1", "ei2")
    expect(page.locator("[data-action=off-timeline]")).to_contain_text("B hypothetical?")
    page.keyboard.press("h")
    screen.press("h")
    assert ends(screen) == ("ei1", "ei2") and len(draft().links) == 1
    expect(screen.card.locator(".claim .b")).to_have_attribute("data-off", "hypothetical")
    page.keyboard.press("h")
    screen.press("b")
    assert not draft().document.off_timeline


def test_h_goes_through_the_reasons_on_the_span_card_and_the_default_card_shows_nothing_more(
    open_in, screen, page
):
    draft = open_in(preset("timeml"), VERBS.replace('modality="would"', 'polarity="NEG"'))
    screen.span("flooded").click()
    page.keyboard.press("e")
    expect(page.locator("#fields label")).to_have_count(6)
    expect(page.locator("#actions button")).to_have_text(["EnterDone", "DelDelete"])
    screen.press("h")
    expect(screen.card).to_contain_text("off the timeline: negated")
    page.get_by_role("tab", name="Spans").click()
    expect(page.locator("#spans [data-span=ei2]")).to_contain_text("off the timeline: negated")
    for _ in range(4):
        page.keyboard.press("h")
    screen.saved()
    reasons = [edit.spans[0].after.attributes.get(AXIS) for edit in draft().log]
    assert reasons == ["negated", "hypothetical", "generic", "intended", None]
    expect(page.locator(".mention.off")).to_have_count(0)


def test_a_schemes_attributes_are_edited_exported_and_outlast_the_scheme(open_in, _project, screen, page):
    content = dated(["2024"]).replace('eid="e2" ', 'eid="e2" certainty="hedged" ')
    draft = open_in(read_scheme(OWN, "own.toml"), content)
    page.get_by_role("tab", name="Spans").click()
    expect(page.locator("#spans [data-span=ei2]")).to_contain_text("certainty hedged")
    page.locator("#spans [data-span=ei2]").click()
    expect(page.get_by_label("certainty")).to_have_value("hedged")
    page.locator("#spans [data-span=t1]").click()
    page.get_by_label("source").select_option("guessed")
    page.locator("#spans [data-span=ei1]").click()
    page.get_by_label("certainty").select_option("certain")
    page.get_by_label("note").fill("<b>ask</b> -- Ana")
    screen.press("Enter")
    expect(page.locator("#spans [data-span=ei1]")).to_contain_text("note <b>ask</b> -- Ana")
    exported = {key: plain_attributes(span) for key, span in parse(screen.download()).markables.items()}
    assert (exported["ei1"]["note"], exported["t1"]["source"]) == ("<b>ask</b> -- Ana", "guessed")

    _project.workspace.update_scheme(lambda _: preset("timeml"))
    page.reload()
    screen.ready().span("opened").click()
    page.keyboard.press("e")
    former = page.get_by_label("certainty (not in this scheme)")
    expect(former).to_have_value("certain")
    former.select_option("")
    expect(former).to_have_count(0)
    assert plain_attributes(draft().markables["ei1"]).keys() & {"certainty", "note"} == {"note"}


def test_a_further_instance_is_edited_linked_and_deleted_on_its_own(open_in, screen, page):
    draft = open_in(preset("timeml"), VERBS)
    screen.span("opened").click()
    page.keyboard.press("e")
    page.get_by_role("button", name="More").click()
    double_click(page.get_by_role("button", name="Add an instance"))
    expect(screen.card).to_contain_text("Event ei6, instance 2 of 2")
    page.get_by_label("Tense").select_option("FUTURE")
    screen.press("Escape")
    screen.link("ei1", "1", "ei6")
    read = parse(screen.download())
    assert [read.mentions[key].attributes["tense"] for key in ("ei1", "ei6")] == ["PAST", "FUTURE"]
    assert [link.pair for link in read.links.values()] == [("ei1", "ei6")]

    screen.span("ei6").click()
    page.keyboard.press("e")
    page.keyboard.press("Delete")
    page.get_by_role("button", name="Delete it and 1 link").click()
    expect(screen.span("ei6")).to_have_count(0)
    assert draft().markables == draft().document.source.markables


def test_a_times_anchor_is_chosen_by_its_words_and_goes_with_that_time(open_in, screen, page):
    draft = open_in(preset("timeml"), dated(["2024", "2025"]))
    screen.span("time 1").click()
    page.keyboard.press("e")
    page.keyboard.press("o")
    anchor = page.get_by_label("Anchor time")
    expect(anchor.locator("option")).to_have_text(
        ["none", "Document date · 2024-05-02 · t0", "time 2 · 2025 · t2"]
    )
    anchor.select_option("t2")
    screen.saved()
    assert time_references(draft().markables["t1"]) == {"anchorTimeID": "t2"}
    page.keyboard.press("ArrowRight")
    screen.press("Delete")
    assert not time_references(draft().markables["t1"])
    screen.press("u")
    page.keyboard.press("ArrowLeft")
    expect(anchor).to_have_value("t2")


def test_an_adjudicator_sees_how_instances_anchors_and_reasons_differ(new_app, screen, page):
    with new_app() as app:
        team = Team(app.workspace)
        number = team.give(dated(["2024", "2025"]), proposals=False)
        team.do("Ben", number, Action.ADD_INSTANCE, span="ei1")
        team.do("Ben", number, Action.CHANGE_SPAN, span="ei2", attributes={AXIS: "negated"})
        team.do("Ben", number, Action.CHANGE_SPAN, span="t1", attributes={"anchorTimeID": "t2"})
        team.annotate("Ana", number), team.annotate("Ben", number)
        team.sign_in(page, app, "Jo")
        page.goto(f"{app.url}/?document={number}&work=adjudication")
        screen.ready()
        for words in ("PAST; event “opened”", "off the timeline: negated", "anchorTimeID “time 2”"):
            expect(screen.card).to_contain_text(words)
            screen.press("k")
        document = team.merged(number).document
        assert document.off_timeline == {"ei2"} and document.mentions["ei6"].text == "opened"
        assert time_references(document.markables["t1"]) == {"anchorTimeID": "t2"}
