"""PostgreSQL goes away under an open tab, which waits and resumes."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from annotator.correction.drafts import load_draft
from annotator.editing.edits import Action
from annotator.workspace.store import Workspace
from tests.app.stories import CHAIN
from tests.support.browser import Server
from tests.support.relay import Relay
from tests.support.team import Team

# This is long enough for a tab to try again twice.
OUTAGE_MS = 4000


@pytest.fixture
def relay(postgres):
    with closing(Relay(postgres)) as relay:
        yield relay


@pytest.fixture
def team(tmp_path, postgres):
    with closing(Workspace(tmp_path, postgres)) as workspace:
        yield Team(workspace)


@pytest.fixture
def server(browser, team, relay):
    """The test's PostgreSQL is shared, so it is the way to it that is cut."""
    url = f"{team.workspace.database.url}&host=127.0.0.1&port={relay.port}"
    with Server(team.workspace.folder, environment={"TLINKER_DATABASE": url}) as server:
        yield server


@pytest.fixture
def proxy(server):
    """Whoever comes this way is not at the server's machine."""
    with closing(
        Relay(server.url, lambda sent: sent.replace(b"\r\nHost:", b"\r\nVia: 1.1 test\r\nHost:"))
    ) as proxy:
        yield proxy


def sign_in(page, server, team, name):
    page.goto(f"{server.url}/join/{team.people.new_link(team.people.named(name))}")


@pytest.mark.parametrize("visitor", ["local", "remote"])
def test_keys_pressed_while_the_database_is_away_wait_and_are_saved_once(
    server, proxy, relay, team, page, screen, visitor
):
    number = team.give(CHAIN.decode())
    entrance = proxy if visitor == "remote" else server
    sign_in(page, entrance, team, "Ana")
    screen.open(entrance, number).pick("ei3", "ei4")
    with relay.down():
        page.keyboard.press("1")
        if visitor == "local":
            expect(page.locator("#notices")).to_contain_text("server is running")
        page.wait_for_timeout(OUTAGE_MS)
        screen.pick("ei1", "ei4")
        page.keyboard.press("2")
        expect(page.locator("#saved")).to_have_text("2 edits not saved yet, kept in this browser")
    screen.saved()
    log = load_draft(team.workspace, number, team["Ana"].id).log
    saved = [(*edit.pair, edit.changes[0].after.relation) for edit in log if edit.action is Action.ANSWER]
    assert saved == [("ei3", "ei4", "BEFORE"), ("ei1", "ei4", "AFTER")]


def test_a_screen_that_met_the_outage_comes_back_by_itself(server, relay, team, page, screen):
    def click_in_an_outage(name):
        button = page.get_by_role("button", name=name)
        button.hover()
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        with relay.down():
            button.click()
            expect(page.get_by_text("will come back by itself")).to_be_visible()
        expect(page.get_by_text("will come back by itself")).to_have_count(0)

    team.give(CHAIN.decode(), name="ferry.tml")
    sign_in(page, server, team, "Lea")
    click_in_an_outage("ferry.tml")
    screen.ready()
    expect(page.get_by_text("If your last click had no effect, repeat it")).to_be_visible()
    click_in_an_outage("Documents")
    expect(page.locator("#name")).to_have_text("ferry.tml")
