"""Correcting the densest real document, and a made one ten times as long as OTC's longest. Linux only."""

import random
import re
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page

from annotator.formats.sources import find_uploads
from annotator.workflows.importing import import_documents
from annotator.workspace.store import Workspace
from benchmarks.correction import bare_server, open_bare_page, time_key
from benchmarks.support import data_folder, own_cache, spread
from tests.support.browser import WINDOW, Screen, Server, chromium

KEYS = ("Enter", "Enter", "2", "x", "Enter", "Enter", "x", "Enter")
SHOWINGS = 7
SHOW_CHRONOLOGY = """
async (root) => {
  const began = performance.now();
  let [last, longest, frames] = [began, 0, 0];
  root.querySelector("[data-panel=timeline]").click();
  // The frame in which the entries first exist is painted before the next one begins.
  while (frames < 2) {
    await new Promise(requestAnimationFrame);
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
    if (root.querySelector("#chronology .entry")) frames += 1;
  }
  return [last - began, longest];
}
"""
_VERBS = "opened closed rose fell moved signed agreed reported arrived left".split()


def made_document(events: int) -> bytes:
    """Two events and, now and then, a date in each sentence; half of the events are linked."""
    chance = random.Random(events)
    sentences, links = [], []
    for n in range(0, events, 2):
        first, second = (
            f'<EVENT eid="e{at}" class="OCCURRENCE">{chance.choice(_VERBS)}</EVENT>' for at in (n, n + 1)
        )
        year, month = divmod(n // 10, 12)
        date = (
            f' in <TIMEX3 tid="t{n + 1}" type="DATE" value="{1990 + year}-{month + 1:02}">that month</TIMEX3>'
        )
        sentences.append(f"The firm {first}{date * (n % 10 == 0)} after its rival {second}.")
        if n:
            links.append(
                f'<TLINK lid="l{n}" relType="BEFORE" eventInstanceID="ei{n - 2}" relatedToEventInstance="ei{n}"/>'
            )
    instances = (f'<MAKEINSTANCE eventID="e{n}" eiid="ei{n}"/>' for n in range(events))
    date = '<DCT><TIMEX3 tid="t0" type="DATE" value="2024-05-02" functionInDocument="CREATION_TIME"/></DCT>'
    return "\n".join(
        ["<TimeML>", date, "<TEXT>", *sentences, "</TEXT>", *instances, *links, "</TimeML>"]
    ).encode()


def megabytes(server: Server, field: str = "VmHWM") -> float:
    """Return the server's peak memory, or with "VmRSS" what it holds now."""
    return (
        int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1024
    )


def time_chronology(screen: Screen, bare_page: Page) -> None:
    """Each time is the first drawing in a fresh page after an edit, so neither side has it ready."""
    page, shown, stalls, bare = screen.page, [], [], []
    for _ in range(SHOWINGS):
        page.get_by_role("tab", name="Neighbourhood").click()
        page.reload()
        screen.ready().press("Escape")
        screen.press("s")
        page.wait_for_timeout(1000)
        taken, stall = page.locator(".screen").evaluate(SHOW_CHRONOLOGY)
        shown.append(taken)
        stalls.append(stall)
        bare += [time_key(bare_page, "k", bare=True)[0] for _ in range(4)]
    ratio = statistics.median(shown) / statistics.median(bare)
    print(f"  chronology                {spread(shown)}: {ratio:.1f} bare reruns ({spread(bare)})")
    print(f"  its longest frame         {spread(stalls)}")


def main() -> None:
    files = {
        "a made document of 350 events": made_document(350),
        "NarrativeTime, 16,512 links": (
            data_folder() / "timeml/narrativetime/a2/NYT19980206.0460.tml"
        ).read_bytes(),
        "a made document of 3,500 events": made_document(3500),
    }
    with tempfile.TemporaryDirectory() as folder:
        uploads = [(f"{at}.tml", content) for at, content in enumerate([made_document(4), *files.values()])]
        list(import_documents(Workspace(Path(folder)), find_uploads(uploads)))
        with (
            Server(folder, environment=own_cache(folder)) as server,
            bare_server() as bare,
            chromium() as browser,
        ):
            page, bare_page = browser.new_page(viewport=WINDOW), open_bare_page(browser, bare)
            screen, first = Screen(page).open(server), {}
            for number, title in enumerate(files, 2):
                began = time.perf_counter()
                page.goto(f"{server.url}/?document={number}")
                page.locator(".screen[data-ready]").evaluate("root => { window.screenRoot = root; }")
                shown = time.perf_counter() - began
                screen.asking()
                first[title] = time.perf_counter() - began
                screen.ready()
                print(
                    f"{title}: on screen in {shown:.1f} s, first question in {first[title]:.1f} s", end=", "
                )
                print(f"all proposals in {time.perf_counter() - began:.1f} s")
                times = []
                for key in KEYS * 2:
                    if not screen.question()[1] or screen.card.get_attribute("data-kind") in ("", "link"):
                        screen.press("Escape")
                    if not screen.question()[1]:
                        break
                    times.append(time_key(page, key, bare=False))
                print(f"  next question             {spread([each[0] for each in times])}")
                drawn = [each[1] for each in times]
                rerun = statistics.median(time_key(bare_page, "k", bare=True)[0] for _ in range(24))
                print(
                    f"  saved, checked and drawn  {spread(drawn)}; the slowest is {max(drawn) / rerun:.1f} bare reruns"
                )
                began = time.perf_counter()
                page.keyboard.press("g")
                page.locator("#axis:has-text('runs down')").wait_for()
                print(f"  whole graph in {time.perf_counter() - began:.1f} s")
                time_chronology(screen, bare_page)
                print(f"  the server's peak memory so far: {megabytes(server):.0f} MB")
    usual, _, long = first.values()
    print(f"The first question on 3,500 events takes {long / usual:.2f} times as long as on 350.")


if __name__ == "__main__":
    main()
