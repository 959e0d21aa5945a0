"""How promptly a workspace of 5,000 documents opens and lists in Chromium, against one of 50.

The documents are copies of TimeBank and AQUAINT's. The two servers run side by side and take turns, so that noise
falls on both.
"""

import statistics
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import count, cycle
from pathlib import Path

from playwright.sync_api import Page

from annotator.access import Access
from annotator.correction.editor import Editor
from annotator.formats.sources import find_uploads
from annotator.team.assigning import assign
from annotator.timeml.document import Document
from annotator.workflows.importing import import_documents
from annotator.workspace.people import People, Role
from annotator.workspace.store import Workspace
from benchmarks.support import documents_in, otc_folders, seconds
from tests.support.browser import WINDOW, Server, chromium

SIZES = (50, 5000)
TURNS = 9
IS_OPEN = """() => [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
  .some((each) => each.shadowRoot?.querySelector("#text .mention"))"""
Step = tuple[str, Callable[[], object]]


def fill(workspace: Workspace, corpus: list[Document], size: int) -> None:
    files = ((f"{at:04}.tml", each.content) for at, each in zip(range(size), cycle(corpus)))
    taken = seconds(lambda: list(import_documents(workspace, find_uploads(files))))
    print(f"Importing {size:,}: {1000 * taken / size:.0f} ms a document", flush=True)


def make_team(workspace: Workspace) -> dict[str, str]:
    """Give every document to two people, and return the tokens of the lead and of one of them."""
    people = People(workspace.database)
    lead = people.add("Lead", Role.LEAD)
    team = [people.add(f"Annotator {number}", Role.ANNOTATOR) for number in (1, 2)]
    assign(Access(Editor(workspace), lead, local=True), [each.id for each in workspace.listings()], team)
    return {"lead": people.new_link(lead), "annotator": people.new_link(team[0])}


def listed(page: Page, number: int) -> None:
    row = f".st-key-open-{number}, [class*='st-key-open-{number}-']"
    page.wait_for_function("row => document.querySelector(row)", arg=row, polling="raf")


def open_document(page: Page) -> None:
    page.locator(".st-key-open-43 button").click()
    page.wait_for_function(IS_OPEN, polling="raf")


def steps(page: Page, url: str, *, opens: bool) -> Iterator[Step]:
    def search() -> None:
        page.get_by_placeholder("Search names and text").fill("0042.tml")
        page.keyboard.press("Enter")
        listed(page, 43)

    yield "open the app", lambda: (page.goto(url), listed(page, 11))
    yield "turn a page", lambda: (page.get_by_role("button", name="Next page").click(), listed(page, 22))
    yield "search the texts", search
    if opens:
        yield "open a document", lambda: open_document(page)


def compare(who: str, pages: list[Page], urls: list[str], *, opens: bool = True) -> None:
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in SIZES])
    for _ in range(TURNS + 1):
        for at, page, url in zip(count(), pages, urls):
            for name, step in steps(page, url, opens=opens):
                times[name][at].append(1000 * seconds(step))
                page.wait_for_timeout(400)
            page.goto("about:blank")
    for name, each in times.items():
        # The first turn loads spaCy.
        small, large = (statistics.median(own[1:]) for own in each)
        print(f"{who}, {name}: {small:.0f} ms and {large:.0f} ms, {large / small:.2f} times", flush=True)


def main() -> None:
    corpus = documents_in(*otc_folders())
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        workspaces = [stack.enter_context(closing(Workspace(folder / str(size)))) for size in SIZES]
        for workspace, size in zip(workspaces, SIZES, strict=True):
            fill(workspace, corpus, size)
        urls = [stack.enter_context(Server(each.folder)).url for each in workspaces]
        browser = stack.enter_context(chromium())
        pages = [browser.new_context(viewport=WINDOW).new_page() for _ in SIZES]
        compare("Alone", pages, urls)
        tokens = list(map(make_team, workspaces))
        for who in ("lead", "annotator"):
            for page, url, own in zip(pages, urls, tokens, strict=True):
                page.goto(f"{url}/join/{own[who]}")
            compare(f"A team's {who}", pages, urls, opens=who == "annotator")


if __name__ == "__main__":
    main()
