"""Other keyboard layouts, and other browsers' ways of giving a selection."""

import pytest
from playwright.sync_api import expect

from tests.app.stories import CHAIN, CHAIN_LINKS

CONTROL = 2
SAFARI_17 = """
const standard = Selection.prototype.getComposedRanges;
delete ShadowRoot.prototype.getSelection;
Selection.prototype.getComposedRanges = function (...shadowRoots) {
  if (!shadowRoots.every((root) => root instanceof ShadowRoot)) throw new TypeError("not a ShadowRoot");
  return standard.call(this, { shadowRoots });
};
"""


def press(screen, key, code, modifiers=0):
    devtools = screen.page.context.new_cdp_session(screen.page)
    for kind in ("keyDown", "keyUp"):
        devtools.send(
            "Input.dispatchKeyEvent", {"type": kind, "key": key, "code": code, "modifiers": modifiers}
        )
    screen.saved()


@pytest.mark.parametrize(("x", "z", "q"), [("ч", "я", "й"), ("χ", "ζ", ";")], ids=["Russian", "Greek"])
def test_letter_keys_work_by_their_place_on_a_layout_without_latin_letters(app, screen, x, z, q):
    app.workspace.change_settings(model="")
    number = app.add(CHAIN)
    screen.open(app, number).pick("ei3", "ei4")
    press(screen, x, "KeyX")
    assert app.claims(number) - CHAIN_LINKS == {("ei3", "NO_RELATION", "ei4")}
    press(screen, z, "KeyZ", CONTROL)
    assert app.claims(number) == CHAIN_LINKS
    press(screen, q, "KeyQ")
    assert app.claims(number) - CHAIN_LINKS == {("ei3", "IBEFORE", "ei4")}


def test_a_latin_layout_goes_by_its_letters(app, screen):
    app.workspace.change_settings(model="")
    number = app.add(CHAIN)
    screen.open(app, number).pick("ei3", "ei4")
    press(screen, "a", "KeyQ")
    press(screen, "w", "KeyZ")
    assert app.claims(number) - CHAIN_LINKS == {("ei3", "IAFTER", "ei4")}


def test_words_can_be_selected_where_the_shadow_root_is_a_positional_argument(app, page, screen):
    page.add_init_script(SAFARI_17)
    screen.open(app, app.add(CHAIN)).select("trunk")
    expect(screen.card).to_contain_text("Add these words as a span.")
    expect(screen.card.locator(".chosen")).to_have_text("trunk")
