"""How promptly a workspace of 5,000 documents opens and lists in Chromium, against one of 50.

The documents are copies of TimeBank and AQUAINT's. The two servers run side by side and take turns, so that noise
falls on both. Run it as `.ci/with-postgres python -m benchmarks.workspace` to cover both databases.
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
from annotator.correction.requests import Finish
from annotator.formats.sources import find_uploads
from annotator.resources import DATABASE_VARIABLE
from annotator.team.assigning import assign
from annotator.timeml.document import Document
from annotator.workflows.importing import import_documents
from annotator.workspace.people import People, Role
from annotator.workspace.store import Workspace
from benchmarks.support import documents_in, otc_folders, seconds
from tests.support.browser import WINDOW, Server, chromium
from tests.support.database import SERVER, empty_database

SIZES = (50, 5000)
TURNS, FINISHED_SHARE = 7, 0.3
IS_OPEN = """() => [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
  .some((each) => each.shadowRoot?.querySelector("#text .mention"))"""
Step = tuple[str, Callable[[], object]]


def fill(workspace: Workspace, corpus: list[Document], size: int) -> None:
    files = ((f"{at:04}.tml", each.content) for at, each in zip(range(size), cycle(corpus)))
    taken = seconds(lambda: list(import_documents(workspace, find_uploads(files))))
    print(f"Importing {size:,}: {1000 * taken / size:.0f} ms a document", flush=True)


def make_team(workspace: Workspace) -> dict[str, str]:
    """Give every document to two people, who finish some, and return the tokens of the lead and of one of them."""
    people = People(workspace.database)
    lead = people.add("Lead", Role.LEAD)
    team = [people.add(f"Annotator {number}", Role.ANNOTATOR) for number in (1, 2)]
    editor, numbers = Editor(workspace), [listing.id for listing in workspace.listings()]
    assign(Access(editor, lead, local=True), numbers, team)
    for number in numbers[-round(FINISHED_SHARE * len(numbers)) :]:
        for person in team:
            editor.submit(number, [Finish()], owner=person.id)
    return {"lead": people.new_link(lead), "annotator": people.new_link(team[0])}


def build_index(workspace: Workspace) -> None:
    due, indexing = Access(Editor(workspace), None, local=True).corpus().refresh()
    print(f"Indexing {due:,}: {1000 * seconds(lambda: list(indexing)) / due:.0f} ms each", flush=True)


def shown(page: Page, selector: str, words: str = "") -> None:
    test = "([selector, words]) => [...document.querySelectorAll(selector)].some((e) => e.innerText.includes(words))"
    page.wait_for_function(test, arg=[selector, words], polling="raf")


def corpus_steps(page: Page) -> Iterator[Step]:
    def search() -> None:
        page.get_by_role("textbox", name="A's words").fill("said")
        page.keyboard.press("Enter")
        hits = "[...document.querySelectorAll('.hit:not(:has(> div)) mark.source')]"
        page.wait_for_function(
            f"() => {hits}.filter((e) => /said/i.test(e.innerText)).length > 9", polling="raf"
        )

    yield "open the corpus", lambda: (page.get_by_role("link", name="Corpus").click(), shown(page, ".hit"))
    yield "search the links", search
    yield (
        "the statistics",
        lambda: (page.get_by_role("tab", name="Statistics").click(), shown(page, "p", "Times by type")),
    )


def team_steps(page: Page) -> Iterator[Step]:
    def click(role: str, name: str, selector: str, words: str) -> Callable[[], object]:
        return lambda: (page.get_by_role(role, name=name, exact=True).click(), shown(page, selector, words))

    yield "Team", click("link", "Team", "p", "Annotator 2")
    yield "its Assign tab", click("tab", "Assign", "p", "Share out")
    yield "its Progress tab", click("tab", "Progress", "button", "not begun")
    yield "To adjudicate", click("link", "To adjudicate", "p", "Ready to adjudicate")


def listed(page: Page, number: int) -> None:
    row = f".st-key-open-{number}, [class*='st-key-open-{number}-']"
    page.wait_for_function("row => document.querySelector(row)", arg=row, polling="raf")


def open_document(page: Page) -> None:
    page.locator(".st-key-open-43 button").click()
    page.wait_for_function(IS_OPEN, polling="raf")


def steps(page: Page, url: str, who: str) -> Iterator[Step]:
    def search() -> None:
        page.get_by_placeholder("Search names and text").fill("0042.tml")
        page.keyboard.press("Enter")
        listed(page, 43)

    yield "open the app", lambda: (page.goto(url), listed(page, 11))
    yield "turn a page", lambda: (page.get_by_role("button", name="Next page").click(), listed(page, 22))
    yield "search the texts", search
    if who == "lead":
        yield from team_steps(page)
    else:
        yield "open a document", lambda: open_document(page)
        page.get_by_role("button", name="← Documents").click()
        listed(page, 43)
    if who != "annotator":
        yield from corpus_steps(page)


def compare(who: str, pages: list[Page], urls: list[str]) -> None:
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in SIZES])
    for _ in range(TURNS + 1):
        for at, page, url in zip(count(), pages, urls):
            for name, step in steps(page, url, who):
                times[name][at].append(1000 * seconds(step))
                page.wait_for_timeout(400)
            page.goto("about:blank")
    for name, each in times.items():
        # The first turn loads spaCy.
        small, large = (statistics.median(own[1:]) for own in each)
        opening = statistics.median(times["open the app"][1][1:])
        ratios = f"{large / small:.2f} times the small one, {large / opening:.2f} times opening the app"
        print(f"{who}, {name}: {small:.0f} ms and {large:.0f} ms, {ratios}", flush=True)


def measure(corpus: list[Document], *, on_postgres: bool) -> None:
    print("PostgreSQL" if on_postgres else "SQLite", flush=True)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        workspaces, urls = [], []
        for size in SIZES:
            database = stack.enter_context(empty_database()) if on_postgres else None
            workspaces.append(
                workspace := stack.enter_context(closing(Workspace(folder / str(size), database)))
            )
            fill(workspace, corpus, size)
            build_index(workspace)
            urls.append(
                stack.enter_context(
                    Server(workspace.folder, environment={DATABASE_VARIABLE: database or ""})
                ).url
            )
        browser = stack.enter_context(chromium())
        pages = [browser.new_context(viewport=WINDOW).new_page() for _ in SIZES]
        compare("alone", pages, urls)
        tokens = list(map(make_team, workspaces))
        for workspace in workspaces:
            build_index(workspace)
        for who in ("lead", "annotator"):
            for page, url, own in zip(pages, urls, tokens, strict=True):
                page.goto(f"{url}/join/{own[who]}")
            compare(who, pages, urls)


def main() -> None:
    corpus = documents_in(*otc_folders())
    measure(corpus, on_postgres=False)
    if SERVER:
        measure(corpus, on_postgres=True)


if __name__ == "__main__":
    main()
