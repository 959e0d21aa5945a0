"""Ten people edit at once in Chromium while the app is killed and restarted. Is any acknowledged edit lost?

Run it as `.ci/with-postgres python -m benchmarks.team` to cover both databases. An edit's time runs from its key
to its receipt, and is read from the tab's outbox, which drops an edit only when the server says that it is on disk.
"""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle
from pathlib import Path

from playwright.sync_api import Browser, ConsoleMessage

from annotator.access import Access
from annotator.correction.editor import Editor
from annotator.editing.edits import Action, Edit
from annotator.resources import DATABASE_VARIABLE
from annotator.team.assigning import assign
from annotator.timeml.document import Document
from annotator.workspace.people import People, Role
from annotator.workspace.store import Workspace
from benchmarks.support import documents_in, otc_folders, spread
from tests.support.browser import WINDOW, Screen, Server, chromium
from tests.support.database import SERVER, empty_database
from tests.support.documents import store

PEOPLE, MENTIONS = 10, 150
KEYS, RUSH, SECONDS_A_KEY = 20, 8, 2.0
"""Each person's keys while they are timed; those on each side of the kill; and their pace while timed."""
WATCH = """
for (const [method, news] of [["setItem", "made"], ["removeItem", "acknowledged"]]) {
  const original = Storage.prototype[method];
  Storage.prototype[method] = function (key, value) {
    if (key.startsWith("tlinker/")) console.log("outbox", news, key.split("/").at(-1), performance.now());
    return original.call(this, key, value);
  };
}
"""


class Annotator:
    """One person's browser, with when it made each edit and when it had the receipt."""

    def __init__(self, browser: Browser, server: Server, token: str) -> None:
        self.page = browser.new_context(viewport=WINDOW).new_page()
        self.made: dict[str, float] = {}
        self.acknowledged: dict[str, float] = {}
        self._keys = cycle(("Enter", "Enter", "2", "Enter", "x"))
        self.page.add_init_script(WATCH)
        self.page.on("console", self._hear)
        self.page.goto(f"{server.url}/join/{token}")
        Screen(self.page).open(server)
        self.page.keyboard.press("Escape")

    def answer(self) -> None:
        self.page.keyboard.press(next(self._keys))

    def _hear(self, message: ConsoleMessage) -> None:
        match message.text.split():
            case ["outbox", "made", edit, moment]:
                self.made[edit] = float(moment)
            case ["outbox", "acknowledged", edit, moment]:
                self.acknowledged.setdefault(edit, float(moment))


def work(team: Sequence[Annotator], keys: int, seconds_a_key: float = 0) -> None:
    """They take turns, evenly spaced, and nobody waits for a receipt."""
    start = time.monotonic()
    for turn, each in enumerate([*team] * keys):
        time.sleep(max(0, start + turn * seconds_a_key / len(team) - time.monotonic()))
        each.answer()


def wait_for_receipts(team: Sequence[Annotator]) -> None:
    deadline = time.monotonic() + 120
    for each in team:
        each.page.wait_for_timeout(100)
        while each.made.keys() - each.acknowledged.keys() and time.monotonic() < deadline:
            each.page.wait_for_timeout(100)


def latency(team: Sequence[Annotator]) -> str:
    work(team, KEYS, SECONDS_A_KEY)
    wait_for_receipts(team)
    times = [end - each.made[edit] for each in team for edit, end in each.acknowledged.items()]
    return f"{len(times)} edits, {spread(times)}"


def stored(workspace: Workspace) -> list[Edit]:
    found = []
    for number, person in workspace.logs():
        with workspace.log(number, owner=person) as log:
            found += log.since(0)
    return found


def audit(moment: str, workspace: Workspace, team: Iterable[Annotator]) -> int:
    """Returns how many edits are lost, doubled or still waiting."""
    made = {edit for each in team for edit in each.made}
    acknowledged = {edit for each in team for edit in each.acknowledged}
    edits = stored(workspace)
    copies = Counter(each.id for each in edits)
    lost, doubled = len(acknowledged - copies.keys()), sum(each > 1 for each in copies.values())
    waiting = made - acknowledged
    print(
        f"  {moment}: {len(made)} made, {len(acknowledged)} acknowledged, {lost} lost, {doubled} doubled, "
        f"{sum(each.action is Action.REFUSED for each in edits)} refused; {len(waiting)} waiting, "
        f"of which {len(waiting & copies.keys())} on disk",
        flush=True,
    )
    return lost + doubled + len(waiting)


def invite(workspace: Workspace, document: Document) -> list[str]:
    """Give everyone the document, and return their tokens. The first is for the person who works alone."""
    people = People(workspace.database)
    lead = Access(Editor(workspace), people.add("Lead", Role.LEAD), local=True)
    team = [people.add(f"Annotator {number}", Role.ANNOTATOR) for number in range(PEOPLE + 1)]
    assign(lead, [store(workspace, document.content.decode(), document.name)], team)
    return [people.new_link(each) for each in team]


def trial(document: Document, url: str | None) -> int:
    print("PostgreSQL" if url else "SQLite", flush=True)
    with tempfile.TemporaryDirectory() as folder, closing(Workspace(Path(folder), url)) as workspace:
        first, *others = invite(workspace, document)
        with Server(folder, environment={DATABASE_VARIABLE: url or ""}) as server, chromium() as browser:
            alone = Annotator(browser, server, first)
            print(f"  one person:  {latency([alone])}", flush=True)
            alone.page.close()
            team = [Annotator(browser, server, token) for token in others]
            print(f"  {PEOPLE} at once:  {latency(team)}", flush=True)
            work(team, RUSH)
            server.kill()
            team[0].page.wait_for_timeout(500)
            audit("at the kill", workspace, [alone, *team])
            with ThreadPoolExecutor(1) as pool:
                restarting = pool.submit(server.start)
                work(team, RUSH, SECONDS_A_KEY)
                restarting.result()
            wait_for_receipts(team)
            return audit("after the restart", workspace, [alone, *team])


def main() -> None:
    document = min(documents_in(*otc_folders()), key=lambda each: abs(len(each.mentions) - MENTIONS))
    print(f"{document.name}: {len(document.mentions)} mentions, {len(document.links)} links")
    faults = trial(document, None)
    if SERVER:
        with empty_database() as url:
            faults += trial(document, url)
    else:
        print("PostgreSQL is left out. Run this under .ci/with-postgres, or set TLINKER_TEST_DATABASE.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
