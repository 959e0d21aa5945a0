"""No key is lost, applied twice or applied to another pair, and "saved" means on disk."""

import re
import sys
from itertools import combinations, cycle, islice

import pytest
from playwright.sync_api import expect

import annotator
from annotator.formats.timeml.reader import read_document
from tests.app.stories import CHAIN, CHAIN_LINKS, LONG_UNLINKED, UNLINKED
from tests.support.browser import Screen

RELATIONS = {"1": "BEFORE", "2": "AFTER", "3": "INCLUDES", "5": "SIMULTANEOUS", "x": "NO_RELATION"}
# Registered before the app's own listener, so it sees the card as it was when the key went down.
WITNESS = """
window.witnessed = [];
addEventListener("keydown", ({ key }) => window.card && witnessed.push({ key, ...window.card.dataset }), true);
"""
# Holds back what the tab sends, as a slow network would, until `release` lets some through.
DELAY = """
const send = XMLHttpRequest.prototype.send;
window.held = null;
XMLHttpRequest.prototype.send = function (data) {
  if (window.held) window.held.push(() => send.call(this, data));
  else send.call(this, data);
};
"""


def claims(links):
    return {(link.source, link.relation, link.target) for link in links}


def answer_with(screen, key):
    """Press a key without waiting, and return the answer that it should record."""
    source, shown, target = screen.question()
    screen.page.keyboard.press(key)
    return source, RELATIONS.get(key, shown), target


def is_red(edge):
    red, green, blue = map(int, re.findall(r"\d+", edge["color"]["color"]))
    return red > 150 and red > 2 * max(green, blue)


def test_thirty_keys_in_three_seconds_land_on_the_pairs_that_were_on_screen(app, page, screen):
    number = app.add(LONG_UNLINKED)
    page.add_init_script(WITNESS)
    screen.open(app, number)
    screen.card.evaluate("card => { window.card = card; }")
    keys = ["Enter", *islice(cycle("12x35"), 29)]
    page.keyboard.press(keys[0])
    page.keyboard.type("".join(keys[1:]), delay=100)
    screen.saved()
    seen = page.evaluate("witnessed")
    assert [each["key"] for each in seen] == keys
    assert app.answers(number) == [
        (each["source"], RELATIONS.get(each["key"], each["relation"]), each["target"]) for each in seen
    ]
    assert len(app.draft(number).links) == 30


def test_a_second_tab_loses_nothing_and_asks_before_overwriting(app, context, screen):
    number = app.add(CHAIN)
    app.workspace.change_settings(model="")
    other = Screen(context.new_page()).open(app, number)
    screen.open(app, number)
    other.pick("ei3", "ei4")
    expect(other.card).to_contain_text("New link")
    screen.link("ei3", "1", "ei4")
    other.press("3")
    expect(other.page.locator("#notices")).to_contain_text("Another tab changed this first")
    assert app.claims(number) == CHAIN_LINKS | {("ei3", "BEFORE", "ei4")}
    other.page.get_by_role("button", name="Use mine instead").click()
    other.saved()
    screen.link("ei1", "1", "ei4")
    assert app.claims(number) == CHAIN_LINKS | {("ei3", "INCLUDES", "ei4"), ("ei1", "BEFORE", "ei4")}


def test_a_reply_that_does_not_show_another_tabs_answer_gives_no_licence_to_overwrite_it(
    app, context, screen
):
    number = app.add(UNLINKED)
    slow = Screen(context.new_page())
    slow.page.add_init_script(DELAY)
    slow.open(app, number)
    screen.open(app, number)
    slow.page.evaluate("window.held = []")
    stale = [answer_with(slow, "x") for _ in range(2)]
    source, _, target = slow.question()
    screen.page.locator(f'[data-mention="{source}"]').first.click()
    screen.page.locator(f'[data-mention="{target}"]').first.click()
    screen.press("1")
    slow.page.evaluate("window.held.shift()()")
    expect(slow.page.locator("#progress")).not_to_have_text(re.compile(r"^\s*0 of"))
    assert answer_with(slow, "2") == (source, "AFTER", target)
    slow.page.evaluate("() => { for (const send of held) send(); window.held = null; }")
    slow.saved()
    expect(slow.page.locator("#notices")).to_contain_text("Another tab changed this first")
    assert app.claims(number) == {*stale, (source, "BEFORE", target)}


def test_a_real_file_exports_exactly_the_edits_made_before_a_restart(app, data, page, screen):
    content = (data / "timeml" / "aquaint-1.0" / "N16" / "APW19980808.0022.tml").read_bytes()
    original = read_document(content, "original")
    assert not annotator.check(original)
    number = app.add(content)
    screen.open(app, number)

    made = []
    for wish in ("accept", "accept", "change", "accept", "change"):
        while screen.card.get_attribute("data-kind") != "proposal":
            screen.press("s")
        key = "Enter" if wish == "accept" else "2" if screen.question()[1] == "BEFORE" else "1"
        made.append(answer_with(screen, key))
        screen.saved()
        if page.locator("#conflicts").is_visible():
            screen.press("u")
            made[-1] = answer_with(screen, "x")
            screen.saved()
    assert sum(relation != "NO_RELATION" for _, relation, _ in made) >= 3

    links = app.draft(number).links.values()
    earlier = {(link.source, link.target) for link in links if link.relation == "BEFORE"}
    earlier |= {(link.target, link.source) for link in links if link.relation == "AFTER"}
    linked = {frozenset(link.pair) for link in links}
    first, last = next(
        (a, d)
        for one, two in combinations(sorted(earlier), 2)
        for (a, b), (c, d) in ((one, two), (two, one))
        if b == c and {a, d} not in linked
    )
    screen.link(first, "2", last)
    conflict = page.locator("#conflicts .conflict").first
    expect(conflict).to_contain_text(re.compile(r"After your last edit, these \d+ links cannot all hold"))
    words = [" ".join(original.mentions[end].text.split()) for end in (first, last)]
    mine = conflict.locator(
        ".clash", has_text=re.compile(f"{words[0]}.* is after .*{words[1]}.* · your answer")
    )
    expect(mine).to_be_visible()
    start, end = original.sentences[original.sentence_at(original.mentions[first].start)]
    expect(conflict.locator("blockquote", has_text=" ".join(original.text[start:end].split()))).to_have_count(
        1
    )
    red = [edge for edge in screen.drawn() if is_red(edge)]
    assert {first, last} in [{edge["from"], edge["to"]} for edge in red]
    assert len(red) >= 3
    assert all(edge["label"].startswith("✕") for edge in red)

    mine.get_by_role("button", name="Delete").click()
    expect(page.locator("#conflict-count")).to_have_text("No conflicts")
    assert not any(map(is_red, screen.drawn()))

    app.kill()
    app.start()
    page.reload()
    expect(page.locator("#progress")).to_have_text(re.compile(r"^5 "))
    exported = screen.download()
    assert claims(read_document(exported, "exported").links.values()) == claims(original.links.values()) | {
        *made
    }
    kept = set(content.splitlines())
    added = [line for line in exported.splitlines() if line not in kept]
    assert len(added) == len(made)
    assert [line for line in exported.splitlines() if line not in added] == content.splitlines()


def test_keys_pressed_while_the_server_is_dead_arrive_once_after_a_reload(app, page, screen):
    number = app.add(UNLINKED)
    screen.open(app, number)
    made = [answer_with(screen, "Enter")]
    screen.saved()
    app.kill()
    # Streamlit's own warning takes the keys until it is closed.
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    made += [answer_with(screen, key) for key in "12x"]
    assert page.locator("#saved").get_attribute("data-state") != "saved"
    expect(page.locator("#saved")).to_have_text("3 edits not saved yet, kept in this browser")
    assert app.answers(number) == made[:1]
    # Leave first, or the page would reconnect and send them without the help of what the browser stored.
    address = page.url
    page.goto("about:blank")
    app.start()
    for _ in range(2):
        page.goto(address)
        expect(page.locator("#progress")).to_have_text(re.compile(r"^4 "))
        screen.saved()
    assert app.answers(number) == made
    assert len(app.draft(number).log) == 4


def test_an_open_tab_sends_its_keys_when_its_own_workspace_comes_back(app, new_app, page, screen):
    number = app.add(CHAIN)
    app.workspace.change_settings(model="")
    screen.open(app, number).pick("ei3", "ei4")
    app.kill()
    page.keyboard.press("1")

    stranger = new_app()
    stranger.workspace.change_settings(model="")
    for at in range(number):
        stranger.add(CHAIN, f"stranger-{at}.tml")
    stranger.command = [
        word.replace(str(stranger.port), str(app.port)) if word.isdigit() else word
        for word in stranger.command
    ]
    stranger.port = app.port
    with stranger:
        expect(page.locator("#notices")).to_contain_text("on another workspace")
        expect(page.locator("#saved")).to_have_text("1 edit not saved yet, kept in this browser")
        assert stranger.answers(number) == []

    app.start()
    screen.saved()
    assert app.answers(number) == [("ei3", "BEFORE", "ei4")]
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert b'relatedToEventInstance="ei4"' in screen.download()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can cap a running process")
def test_edits_wait_in_the_browser_while_the_disk_is_full(app, page, screen):
    import resource

    number = app.add(UNLINKED)
    screen.open(app, number)
    limits = resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        given = [answer_with(screen, key) for key in "12"]
        expect(page.locator("#saved")).to_contain_text("2 edits not saved yet")
        expect(page.get_by_text("Free some space")).to_be_visible()
        assert app.answers(number) == []
    finally:
        resource.prlimit(app.process.pid, resource.RLIMIT_FSIZE, limits)
    screen.saved()
    assert app.answers(number) == given
