"""From `tlinker app` to the first question, beside a bare Streamlit script's first paint.

Each start has a new server and a browser with an empty cache. The three kinds of start take turns.
"""

import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page

from annotator.formats.sources import find_files
from annotator.workflows.importing import import_documents
from annotator.workspace.store import Workspace
from benchmarks.correction import bare_server
from benchmarks.support import data_folder, own_cache
from tests.support.browser import WINDOW, Screen, Server, chromium

STARTS = 5
BARE, NEW, SEEN = "a bare script", "a new document", "a document seen before"


def time_start(browser: Browser, server: Server, wait: Callable[[Page], object], *, is_app: bool) -> float:
    with browser.new_context(viewport=WINDOW) as context:
        page, began = context.new_page(), time.perf_counter()
        with server:
            page.goto(f"{server.url}/?document=1", wait_until="commit")
            wait(page)
            taken = time.perf_counter() - began
            if is_app:
                # Someone who works on the document stays until the model has finished with it.
                Screen(page).ready()
                page.wait_for_timeout(500)
    return taken


def main() -> None:
    story = data_folder() / "timeml/aquaint-1.0/N16/APW19980808.0022.tml"
    times = defaultdict(list)
    with chromium() as browser:
        for _ in range(STARTS):
            with tempfile.TemporaryDirectory() as folder:
                workspace = Workspace(Path(folder) / "workspace")
                list(import_documents(workspace, find_files([story])))
                times[BARE].append(
                    time_start(
                        browser,
                        bare_server(),
                        lambda page: page.wait_for_function("document.querySelector('[data-testid=stText]')"),
                        is_app=False,
                    )
                )
                for kind in (NEW, SEEN):
                    server = Server(workspace.folder, environment=own_cache(folder))
                    times[kind].append(
                        time_start(browser, server, lambda page: Screen(page).asking(), is_app=True)
                    )
    for kind, own in times.items():
        median = statistics.median(own)
        print(
            f"{kind:<24} {median:.2f} s: {median / statistics.median(times[BARE]):.2f} times the bare script"
        )


if __name__ == "__main__":
    main()
