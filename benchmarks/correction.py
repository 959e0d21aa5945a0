"""How long a key takes on OTC's largest document, beside a bare Streamlit rerun in the same browser.

Each time runs from the key press to the end of the frame that shows its effect.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page

from annotator.correction.drafts import load_draft
from annotator.correction.review import Review
from annotator.errors import InputError
from annotator.formats.sources import find_files, read_all
from annotator.workflows.importing import import_documents
from annotator.workspace.records import Settings
from annotator.workspace.store import Workspace
from benchmarks.support import ROOT, otc_folders, seconds, spread
from tests.support.browser import WINDOW, Screen, Server, chromium

ROUNDS = 6
KEYS = ("Enter", "Enter", "2", "Enter", "x", "Enter", "Enter", "5")
WATCH = """
(bare) => {
  const find = (selector) => window.screenRoot.querySelector(selector);
  const question = () => find("#card").dataset.source + " " + find("#card").dataset.target;
  const painted = async (done) => {
    do await new Promise(requestAnimationFrame); while (!done());
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
    return performance.now();
  };
  const before = bare
    ? Number(document.querySelector("[data-testid=stText]").textContent)
    : [question(), Number(find("#canvas").dataset.revision)];
  const checks = bare
    ? [() => document.querySelector("[data-testid=stText]").textContent > before]
    : [() => question() !== before[0],
       () => find("#canvas").dataset.revision > before[1] && find("#saved").dataset.state === "saved"];
  window.timed = new Promise((resolve) => addEventListener("keydown", async ({ key, timeStamp }) => {
    if (bare && key === "a") window.bare.send();
    resolve((await Promise.all(checks.map(painted))).map((end) => end - timeStamp));
  }, { once: true, capture: true }));
}
"""


def time_key(page: Page, key: str, *, bare: bool) -> list[float]:
    page.wait_for_timeout(150)
    page.evaluate(WATCH, bare)
    page.keyboard.press(key)
    return page.evaluate(
        "key => Promise.race([window.timed, new Promise((_, fail) => setTimeout(fail, 10000, `${key} did nothing`))])",
        key,
    )


def bare_server() -> Server:
    script = str(ROOT / "benchmarks" / "bare_app.py")
    return Server(command=["streamlit", "run", script, "--server.port={port}", "--server.headless=true"])


def open_bare_page(browser: Browser, server: Server) -> Page:
    page = browser.new_page(viewport=WINDOW)
    page.goto(server.url)
    page.wait_for_function("window.bare")
    return page


def reasoning_time(workspace: Workspace) -> float:
    """The median milliseconds to find the conflicts and the closure of the document as it now stands."""
    draft = load_draft(workspace, 1)
    times = [seconds(lambda: Review(draft, Settings()).graph.closure) for _ in range(25)]
    return 1000 * statistics.median(times)


def main() -> None:
    readable = [
        each
        for each in read_all(find_files([*map(Path, sys.argv[1:])] or otc_folders()))
        if not isinstance(each, InputError)
    ]
    source, document = max(readable, key=lambda each: len(each[1].mentions))
    print(f"{document.name}: {len(document.mentions)} mentions, {len(document.links)} links")
    with tempfile.TemporaryDirectory() as folder:
        list(import_documents(Workspace(Path(folder)), [source]))
        with Server(folder) as server, bare_server() as beside, chromium() as browser:
            page, bare_page = browser.new_page(viewport=WINDOW), open_bare_page(browser, beside)
            screen = Screen(page).open(server)
            page.locator(".screen").evaluate("root => { window.screenRoot = root; }")
            for title in ("with the file's links", "annotating afresh"):
                screen.press("Escape")
                asked, drawn, bare = [], [], {"a button": [], "a component": []}
                for _ in range(ROUNDS):
                    for key in KEYS:
                        if not screen.question()[1]:
                            # The last answer withdrew this proposal, so Enter would make no edit to time.
                            screen.press("Escape")
                        first, second = time_key(page, key, bare=False)
                        asked.append(first)
                        drawn.append(second)
                    for key, times in zip("ka", bare.values(), strict=True):
                        times += [time_key(bare_page, key, bare=True)[0] for _ in KEYS]
                print(f"{title}, {len(asked)} keys ({page.locator('#progress').inner_text().strip()})")
                print(f"  next question             {spread(asked)}")
                print(f"  saved, checked and drawn  {spread(drawn)}")
                for trigger, times in bare.items():
                    ratio = statistics.median(drawn) / statistics.median(times)
                    print(
                        f"  bare rerun by {trigger:<11} {spread(times)}; an edit takes {ratio:.2f} times as long"
                    )
                reasoning = reasoning_time(Workspace(Path(folder)))
                print(
                    f"  reasoning: {reasoning:.1f} ms, {reasoning / statistics.median(drawn):.2f} of an edit"
                )
                if title != "annotating afresh":
                    page.keyboard.press("b")
                    page.get_by_role("button", name="Set aside").click()
                    screen.saved()


if __name__ == "__main__":
    main()
