import http.client
import json

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from annotator.addresses import is_local
from tests.app.conftest import App
from tests.app.stories import CHAIN
from tests.support.protocol import Tab
from tests.support.team import Team

SIGNED_OUT = "You are not signed in"


@pytest.fixture(scope="module")
def served(_chromium_is_installed, tmp_path_factory):
    with App(tmp_path_factory.mktemp("team")) as app:
        app.team = Team(app.workspace)
        app.team.people.new_link(app.team.people.named("Lea"))
        yield app


def link(app, name):
    return f"/join/{app.team.people.new_link(app.team.people.named(name))}"


def fetch(app, path, method="GET", body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", app.port)
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def opens_socket(app, origin=None, **headers):
    try:
        address = f"ws://127.0.0.1:{app.port}/_stcore/stream"
        with connect(address, origin=origin or app.url, additional_headers=headers, proxy=None):
            return True
    except InvalidStatus:
        return False


@pytest.mark.parametrize(
    ("address", "headers", "peer", "expected"),
    [
        ("127.0.0.1", {"host": "127.0.0.1:8501", "origin": "http://127.0.0.1:8501"}, "127.0.0.1", True),
        ("::1", {"host": "[::1]:8501"}, "::1", True),
        ("localhost", {"host": "localhost"}, None, True),
        (None, {"host": "localhost"}, None, False),
        ("0.0.0.0", {"host": "localhost"}, None, False),
        ("127.0.0.1", {"host": "localhost"}, "192.0.2.7", False),
        ("127.0.0.1", {"host": "corpus.example.org"}, None, False),
        ("127.0.0.1", {"host": "localhost", "origin": "https://corpus.example.org"}, None, False),
        ("127.0.0.1", {"host": "localhost", "x-forwarded-for": "192.0.2.7"}, None, False),
        ("127.0.0.1", {"host": "localhost", "forwarded": "for=192.0.2.7"}, None, False),
        ("127.0.0.1", {"host": "[broken"}, None, False),
        ("127.0.0.1", {}, None, False),
    ],
)
def test_only_a_direct_visit_to_loopback_is_local(address, headers, peer, expected):
    assert is_local(address, headers, peer) is expected


def test_a_signed_out_visitor_gets_one_page_and_nothing_else(served, page):
    number = served.team.give(CHAIN.decode(), name="secret.tml")
    page.goto(f"{served.url}/?document={number}")
    expect(page.get_by_role("heading")).to_have_text(SIGNED_OUT)
    assert "<script" not in page.content()
    for method, path in (("GET", "/media/a.zip"), ("PUT", "/_stcore/upload_file/a/b"), ("POST", "/own-link")):
        assert fetch(served, path, method).status == 401
    assert not opens_socket(served)


def test_a_link_becomes_a_guarded_cookie_however_often_it_is_opened(served):
    path = link(served, "Ben")
    preview, visit = fetch(served, path), fetch(served, path, X_Forwarded_Proto="https")
    assert (visit.status, visit.getheader("location")) == (303, "/")
    assert visit.getheader("referrer-policy") == "no-referrer"
    cookie, *attributes = visit.getheader("set-cookie").split("; ")
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(attributes)
    assert "Secure" not in preview.getheader("set-cookie").split("; ")
    assert served.workspace.id[:12] in cookie
    assert path.removeprefix("/join/") not in cookie
    assert opens_socket(served, Cookie=cookie)
    assert not opens_socket(served, f"http://127.0.0.1:{served.port + 1}", Cookie=cookie)
    assert fetch(served, "/own-link", "POST", Cookie=cookie).status == 403


def test_a_message_is_taken_only_from_its_own_person_and_site(served):
    number = served.team.give(CHAIN.decode(), name="posted.tml")
    ana, ben = (
        fetch(served, link(served, name)).getheader("set-cookie").split("; ")[0] for name in ("Ana", "Ben")
    )
    tab = Tab(served.team["Ana"], number)
    message = {"workspace": tab.access.outbox, "document": number, "log": tab.owner}
    body = json.dumps(message | {"requests": [tab.answer("ei3 BEFORE ei4")]})

    def post(body=body, **headers):
        return fetch(served, "/messages", "POST", body, **{"Content_Type": "application/json"} | headers)

    assert post().status == 401
    assert post(Cookie=ana, Origin=f"http://127.0.0.1:{served.port + 1}").status == 403
    assert post(Cookie=ana, Content_Type="text/plain").status == 403
    assert [post(broken, Cookie=ana).status for broken in ("{", "[]", '{"document": "1"}')] == [400] * 3
    refused = json.loads(post(Cookie=ben).text)
    assert (refused["receipts"], "revision" in refused) == ([], False)
    assert "opened by someone else" in refused["error"]
    prying = json.loads(post(json.dumps(message | {"workspace": served.team["Ben"].outbox}), Cookie=ben).text)
    assert "not among your documents" in prying["error"]
    assert "revision" not in prying
    assert tab.look()["revision"] == 0

    assert [json.loads(post(Cookie=ana).text)["revision"] for _ in range(2)] == [1, 1]


def test_a_reload_keeps_you_signed_in_until_the_link_is_revoked(served, page, screen):
    number, path = served.team.give(CHAIN.decode(), name="revoked.tml"), link(served, "Ana")
    page.goto(served.url + path)
    assert page.url == f"{served.url}/"
    screen.open(served, number)
    page.reload()
    screen.ready().pick("ei3", "ei4")
    ana = served.team.people.named("Ana")
    served.team.people.revoke(ana)
    page.keyboard.press("1")
    expect(page.get_by_role("heading", name=SIGNED_OUT)).to_be_visible()
    assert not served.team["Ana"].review(number)[1].revision
    page.goto(served.url + path)
    expect(page.get_by_role("heading")).to_have_text("This link does not work")
