"""Correcting the densest real document, and a made one ten times as long as OTC's longest. Linux only."""

import random
import re
import tempfile
import time
from pathlib import Path

from annotator.formats.sources import find_uploads
from annotator.workflows.importing import import_documents
from annotator.workspace.store import Workspace
from benchmarks.correction import time_key
from benchmarks.support import data_folder, spread
from tests.support.browser import WINDOW, Screen, Server, chromium

KEYS = ("Enter", "Enter", "2", "x", "Enter", "Enter", "x", "Enter")
_VERBS = "opened closed rose fell moved signed agreed reported arrived left".split()


def made_document(events: int) -> bytes:
    """Two events and, now and then, a date in each sentence; half of the events are linked."""
    chance = random.Random(0)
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


def peak_megabytes(server: Server) -> int:
    return (
        int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) // 1024
    )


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
        with Server(folder) as server, chromium() as browser:
            page = browser.new_page(viewport=WINDOW)
            screen = Screen(page).open(server)
            for number, title in enumerate(files, 2):
                began = time.perf_counter()
                page.goto(f"{server.url}/?document={number}")
                page.locator(".screen[data-ready]").evaluate("root => { window.screenRoot = root; }")
                shown = time.perf_counter() - began
                screen.ready()
                print(
                    f"{title}: on screen in {shown:.1f} s, with proposals in {time.perf_counter() - began:.1f} s"
                )
                times = []
                for key in KEYS * 2:
                    if not screen.question()[1] or screen.card.get_attribute("data-kind") in ("", "link"):
                        screen.press("Escape")
                    times.append(time_key(page, key, bare=False))
                print(f"  next question             {spread([each[0] for each in times])}")
                print(f"  saved, checked and drawn  {spread([each[1] for each in times])}")
                for view, shows in (
                    ("whole graph", "#axis:has-text('runs down')"),
                    ("timeline", "#bars svg"),
                ):
                    began = time.perf_counter()
                    page.keyboard.press("g")
                    page.locator(shows).wait_for()
                    print(f"  {view} in {time.perf_counter() - began:.1f} s")
                print(f"  the server's peak memory so far: {peak_megabytes(server)} MB")


if __name__ == "__main__":
    main()
