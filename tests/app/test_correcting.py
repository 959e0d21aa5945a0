"""What each control of the correction screen does."""

import pytest
from playwright.sync_api import expect

from annotator.editing.edits import Action
from annotator.formats.timeml.reader import read_document
from annotator.timeml.links import Origin
from tests.app.stories import CHAIN, CHAIN_LINKS, LONG_UNLINKED, UNLINKED

# How far each line's ends are from its nodes, and which nodes on screen were left out, in the last frame.
WATCH_FRAMES = """({ network }) => {
  const { nodes, edges } = network.body;
  const [drawnNodes, strays] = [new Set(), []];
  const [node] = Object.values(nodes);
  const [edge] = Object.values(edges);
  const spy = (prototype, look) => {
    const { draw } = prototype;
    prototype.draw = function (...rest) {
      look(this);
      return draw.apply(this, rest);
    };
  };
  spy(Object.getPrototypeOf(node), ({ id }) => drawnNodes.add(id));
  spy(Object.getPrototypeOf(edge), ({ id, edgeType: { toPoint }, to }) => {
    if (toPoint.x !== to.x || toPoint.y !== to.y) strays.push(id);
  });
  network.on("beforeDrawing", () => drawnNodes.clear());
  network.on("afterDrawing", () => {
    const { clientWidth, clientHeight } = network.canvas.frame;
    const inView = Object.values(nodes).filter((each) => {
      const { x, y } = network.canvasToDOM(each);
      return x > 0 && y > 0 && x < clientWidth && y < clientHeight;
    });
    window.frame = { strays, missing: inView.map(({ id }) => id).filter((id) => !drawnNodes.has(id)) };
  });
}"""


@pytest.fixture
def chain(app, screen):
    """The number of an open document with two links and no proposals."""
    app.workspace.change_settings(model="")
    number = app.add(CHAIN)
    screen.open(app, number)
    return number


def test_undo_goes_back_to_the_question_and_redo_answers_it_again(app, screen):
    number = app.add(UNLINKED)
    screen.open(app, number)
    accepted = screen.press("Enter")
    source, _, target = screen.press("x")
    screen.press("u")
    assert screen.question()[::2] == (source, target)
    assert app.claims(number) == {accepted}
    screen.press("Control+z")
    assert screen.question() == accepted
    assert not app.claims(number)
    screen.press("y")
    screen.press("y")
    assert app.claims(number) == {accepted, (source, "NO_RELATION", target)}
    skipped = screen.press("s")
    assert screen.question() != skipped
    assert len(app.claims(number)) == 2


def test_a_bulk_accept_is_undone_in_one_step(app, page, screen):
    number = app.add(UNLINKED)
    screen.open(app, number)
    page.keyboard.press("b")
    page.get_by_label("Least confidence").fill("0")
    offered = int(page.locator("#dialog .primary").inner_text().split()[1])
    page.keyboard.press("Enter")
    expect(page.locator("#notices")).to_contain_text(f"{offered} proposals accepted")
    assert [link.origin for link in app.draft(number).links.values()] == [Origin.BULK] * offered
    screen.press("u")
    assert not app.claims(number)
    assert [edit.action for edit in app.draft(number).log] == [Action.ACCEPT_ALL, Action.UNDO]


def test_clicking_two_mentions_links_them_and_clicking_an_edge_changes_or_deletes_it(app, chain, screen):
    screen.link("ei4", "2", "ei3")
    assert app.claims(chain) == CHAIN_LINKS | {("ei4", "AFTER", "ei3")}

    def click_edge(source, target):
        (edge,) = [each for each in screen.drawn() if (each["from"], each["to"]) == (source, target)]
        screen.click_edge(edge["id"])
        expect(screen.card).to_have_attribute("data-kind", "link")
        assert screen.question() == (source, "BEFORE", target)

    click_edge("ei1", "ei2")
    screen.press("3")
    click_edge("ei2", "ei3")
    screen.press("Delete")
    assert app.claims(chain) == {("ei1", "INCLUDES", "ei2"), ("ei4", "AFTER", "ei3")}


def test_another_algebra_changes_the_answers_on_offer_and_no_link(app, chain, page, screen):
    algebra = page.get_by_label("Algebra")
    for name, offered in (("bruce", 7), ("tempeval", 4)):
        algebra.select_option(name)
        expect(page.locator("#palette button")).to_have_count(offered)
    assert app.claims(chain) == CHAIN_LINKS
    screen.pick("ei3", "ei4")
    # A list that was opened and left as it was keeps the focus, and must not keep the keys.
    algebra.focus()
    screen.press("o")
    ((_, relation, _),) = app.answers(chain)
    assert "overlap" in relation.lower()


def test_switching_the_model_replaces_the_question(app, page, screen):
    screen.open(app, app.add(UNLINKED))
    model = page.get_by_label("Model", exact=True)
    model.select_option("")
    expect(screen.card).to_contain_text("Proposals are off")
    model.select_option("linear")
    expect(screen.card).to_have_attribute("data-kind", "proposal")


def test_the_files_links_are_set_aside_and_brought_back(app, chain, page, screen):
    for button, left in (("Set aside the file's 2 links", set()), ("Bring back 2 links", CHAIN_LINKS)):
        page.keyboard.press("b")
        page.get_by_role("button", name=button).click()
        screen.saved()
        assert app.claims(chain) == left
    assert screen.download() == CHAIN


def test_a_key_that_can_do_nothing_says_so(app, chain, page, screen):
    notices = page.locator("#notices")
    screen.press("1")
    expect(notices).to_contain_text("No pair is on screen")
    screen.pick("ei3", "ei4")
    screen.press("Enter")
    expect(notices).to_contain_text("nothing to accept")
    page.locator("#finish").click()
    screen.link("ei3", "1", "ei4")
    expect(notices).to_contain_text("This document is finished")
    assert [edit.action for edit in app.draft(chain).log] == [Action.FINISH]


def test_the_graph_is_drawn_complete_after_its_nodes_move(app, page, screen):
    screen.open(app, app.add(LONG_UNLINKED))
    screen.press("Enter")
    screen.drawn()
    page.locator("#canvas").evaluate(WATCH_FRAMES)
    for _ in range(4):
        screen.press("Enter")
    page.keyboard.press("g")
    expect(page.locator("#axis")).to_contain_text("Drag and zoom")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("window.frame") == {"strays": [], "missing": []}


def test_the_controls_fit_a_small_window(app, page, screen):
    page.set_viewport_size({"width": 1280, "height": 720})
    screen.open(app, app.add(UNLINKED, "a-long-name-of-the-kind-that-timebank-has.tml.xml"))
    is_cut = (
        "nodes => nodes.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.textContent)"
    )
    assert page.locator(".screen, .screen header, #palette button > span").evaluate_all(is_cut) == []
    assert page.locator(".screen header").bounding_box()["height"] < 60


def test_correcting_and_exporting_work_without_the_spacy_pipeline(new_app, page, screen, tmp_path):
    (tmp_path / "empty").mkdir()
    with new_app(environment={"TLINKER_SPACY_MODEL": str(tmp_path / "empty")}) as app:
        screen.open(app, app.add(CHAIN))
        expect(screen.card).to_contain_text("The model could not run")
        expect(screen.card).to_contain_text("TLINKER_SPACY_MODEL")
        screen.link("ei3", "1", "ei4")
        links = read_document(screen.download(), "exported").links.values()
    assert {(link.source, link.relation, link.target) for link in links} == CHAIN_LINKS | {
        ("ei3", "BEFORE", "ei4")
    }
