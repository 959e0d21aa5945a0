import os
from itertools import count

import pytest

from annotator.correction.drafts import load_draft
from annotator.editing.edits import Action
from annotator.formats.sources import find_uploads
from annotator.workflows.importing import import_documents
from annotator.workspace.store import Workspace
from tests.support.browser import WINDOW, Screen, Server, chromium, find_chromium
from tests.support.forking import CAN_FORK, Forked

_NUMBERS = count(1)
# This build of Chromium has no toolbar, which the others take over a second to make for each test.
_WITHOUT_WINDOW = "chromium-headless-shell"


class App(Server):
    """A server, and a way to see what it has put on disk."""

    def __init__(self, folder, **options):
        super().__init__(folder, **options)
        self.workspace = Workspace(folder)
        self._is_forked = CAN_FORK and not options

    def launch(self):
        """A server that is given a command or an environment starts as a user's does."""
        return Forked(self.command[2:], self.environment) if self._is_forked else super().launch()

    def add(self, content, name=None):
        uploads = find_uploads([(name or f"story-{next(_NUMBERS)}.tml", content)])
        (imported,) = import_documents(self.workspace, uploads)
        return imported.id

    def draft(self, number):
        return load_draft(self.workspace, number)

    def answers(self, number):
        """Each answer in the log as (source, relation, target), in order, repeats included."""
        edits = [edit for edit in self.draft(number).log if edit.action is Action.ANSWER]
        return [
            (edit.pair[0], edit.changes[0].after.seen_from(edit.pair[0]).relation, edit.pair[1])
            for edit in edits
        ]

    def claims(self, number):
        return {(link.source, link.relation, link.target) for link in self.draft(number).links.values()}

    def __exit__(self, *_):
        self.kill()
        self.workspace.close()


@pytest.fixture(scope="session")
def _chromium_is_installed():
    if not find_chromium(_WITHOUT_WINDOW):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "no Chromium; install it or set TLINKER_CHROMIUM"
        )


# Playwright's event loop lives as long as the browser, and would break `asyncio.run` in other tests.
@pytest.fixture(scope="module")
def browser(_chromium_is_installed):
    with chromium(_WITHOUT_WINDOW) as launched:
        yield launched


@pytest.fixture
def context(browser):
    """Every test also fails on a script error, or on a request to anywhere but the app."""
    faults = []

    def check(address):
        if not address.startswith(("http://127.0.0.1:", "ws://127.0.0.1:", "blob:", "data:")):
            faults.append(f"outside request: {address}")

    with browser.new_context(viewport=WINDOW) as context:
        context.set_default_timeout(60_000)
        context.on("request", lambda request: check(request.url))
        context.on("page", lambda page: page.on("websocket", lambda socket: check(socket.url)))
        context.on("weberror", lambda error: faults.append(error.error.stack))
        yield context
    assert not faults


@pytest.fixture
def page(context):
    return context.new_page()


@pytest.fixture
def screen(page):
    return Screen(page)


@pytest.fixture(scope="session")
def _shared_app(_chromium_is_installed, tmp_path_factory):
    with App(tmp_path_factory.mktemp("workspace")) as app:
        yield app


@pytest.fixture
def app(_shared_app):
    """Shared, since loading spaCy is slow. A test adds documents of its own, and may kill the server."""
    if _shared_app.process.poll() is not None:
        _shared_app.start()
    _shared_app.workspace.change_settings(model="linear", algebra="allen")
    return _shared_app


@pytest.fixture
def new_app(tmp_path):
    """Makes a server on an empty workspace."""
    return lambda **options: App(tmp_path / "workspace", **options)
