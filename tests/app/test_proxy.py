"""Both sites behind the shipped Caddyfile, on loopback and with Caddy's own certificates."""

import os
import shutil
import subprocess

import psutil
import pytest
from playwright.sync_api import expect

from annotator.resources import PACKAGE
from annotator.workspace.people import People, Role
from tests.support.browser import Screen, Server
from tests.support.documents import story
from tests.support.study import study_server

# These keep Caddy on this machine, and out of its trust store.
LOCAL_OPTIONS = """
	admin off
	default_bind 127.0.0.1
	local_certs
	skip_install_trust
	ocsp_stapling off
	auto_https disable_redirects
	https_port {port}
"""


class Caddy(Server):
    def __init__(self, folder):
        super().__init__()
        self.file = folder / "Caddyfile"
        self.environment |= dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
        self.corpus, self.study = (f"https://{name}.localhost:{self.port}" for name in ("corpus", "study"))

    def in_front_of(self, app, site):
        text = (PACKAGE / "Caddyfile").read_text(encoding="utf-8").replace(".example.org", ".localhost")
        text = text.replace(":8501", f":{app.port}").replace(":8600", f":{site.port}")
        self.file.write_text(text.replace("\n{\n", "\n{" + LOCAL_OPTIONS.format(port=self.port), 1))
        return self

    def start(self):
        """Returns when both sites have their certificates."""
        command = ["caddy", "run", "--config", self.file]
        self.process = subprocess.Popen(command, env=self.environment, stderr=subprocess.PIPE, text=True)
        opening = ""
        while opening.count("certificate obtained successfully") < 2:
            line = self.process.stderr.readline()
            assert line, f"Caddy stopped:\n{opening}"
            opening += line
        return self

    def later_log(self):
        """Stops Caddy, and returns what it has logged since it was ready."""
        self.process.terminate()
        return self.process.communicate()[1]


@pytest.fixture
def caddy(tmp_path):
    if not shutil.which("caddy"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Caddy; on Debian: apt-get install caddy")
    return Caddy(tmp_path)


@pytest.mark.parametrize("path", ["", "/our/corpus"])
def test_one_caddy_serves_both_sites_and_logs_nobody(caddy, new_app, browser, path):
    app = new_app(environment={"TLINKER_URL": caddy.corpus + path})
    app.workspace.change_settings(model="")
    number = app.add(story().encode())
    people = People(app.workspace.database)
    token = people.new_link(people.add("Lea", Role.LEAD))
    site = study_server(app.workspace.folder)
    link, invitation = f"{caddy.corpus}{path}/join/{token}", f"{caddy.study}/?PROLIFIC_PID=abc123"
    with app, site, caddy.in_front_of(app, site), browser.new_context(ignore_https_errors=True) as context:
        sockets = psutil.Process(caddy.process.pid).net_connections()
        assert {socket.laddr for socket in sockets} == {("127.0.0.1", caddy.port)}
        page, websockets = context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("websocket", lambda socket: websockets.append(socket.url))
        assert page.goto(f"{caddy.corpus}{path}/").status == 401
        page.goto(link)
        expect(page.get_by_role("link", name="Team")).to_be_visible()
        assert set(websockets) == {f"wss://corpus.localhost:{caddy.port}{path}/_stcore/stream"}
        page.goto(f"{caddy.corpus}{path}/?document={number}")
        screen = Screen(page).ready()
        screen.link("ei1", "1", "ei2")
        assert b'relType="BEFORE"' in screen.download()

        page.goto(caddy.study)
        page.get_by_role("button", name="I agree to take part").click()
        expect(page.get_by_role("heading", name="Instructions")).to_be_visible()
        cookies = [cookie for cookie in context.cookies() if cookie["name"].startswith("tlinker-")]
        assert sorted((cookie["domain"], cookie["secure"], cookie["httpOnly"]) for cookie in cookies) == [
            ("corpus.localhost", True, True),
            ("study.localhost", True, True),
        ]

        app.kill(), site.kill()
        for address in (link, invitation):
            tab = context.new_page()
            with tab.expect_response(address) as failed:
                tab.evaluate("(address) => location.assign(address)", address)
            assert failed.value.status == 502
        log = caddy.later_log()
    assert "shutting down" in log
    assert [private for private in (token, "abc123", "remote_ip", "127.0.0.1") if private in log] == []


def test_through_a_proxy_even_a_lead_is_offered_none_of_the_servers_paths(caddy, new_app, browser):
    app = new_app(environment={"TLINKER_URL": caddy.corpus})
    people = People(app.workspace.database)
    token = people.new_link(people.add("Lea", Role.LEAD))
    with app, caddy.in_front_of(app, app), browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto(f"{caddy.corpus}/join/{token}")
        expect(page.get_by_text("Your work is saved as you go.")).to_be_visible()
        expect(page.get_by_label("Or the path")).to_have_count(0)
        page.get_by_role("link", name="Rounds").click()
        page.get_by_role("button", name="Options").click()
        expect(page.get_by_text("upload it on the Team screen")).to_be_visible()
        expect(page.get_by_role("textbox")).to_have_count(0)


@pytest.mark.parametrize("ending", ["/corpus?page=1", "/#corpus", "/our corpus", "/../corpus"])
def test_an_address_under_which_the_app_cannot_be_served_is_refused(run, tmp_path, ending):
    result = run("team", "invite", "Lea", "--url", f"https://example.org{ending}", "--workspace", tmp_path)
    assert result.code == 2 and "plain" in result.err
