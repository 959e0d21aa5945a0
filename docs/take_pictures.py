"""Take the manual's screenshots afresh, from the sample stories. `make pictures` runs this.

Give the names of some pictures to take only those.
"""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from playwright.sync_api import Page, expect

from annotator.editing.edits import Action
from annotator.formats.inputs import find_uploaded_inputs
from annotator.formats.scheme_bundles import read_bundle
from annotator.formats.schemes import preset
from annotator.formats.sources import find_files
from annotator.learning.shipped import DEFAULT_MODEL
from annotator.workflows.importing import import_documents
from annotator.workspace.store import Workspace
from tests.support.browser import WINDOW, Screen, Server, chromium
from tests.support.documents import parse
from tests.support.stories import body_of
from tests.support.team import Team

IMAGES = Path(__file__).with_name("images")
SAMPLES = Path(__file__).parents[1] / "sample_corpus"
FERRY, BRIDGE = (SAMPLES / "timebank" / f"{name}.tml" for name in ("ferry-strike", "bridge-closure"))
SCHEME = 'name = "newsroom"\nextends = "matres"\nguidelines = "guidelines.md"\n'
GUIDELINES = """\
# Our guidelines

Compare when the two events **start**. How long they last does not matter.

- **Before, after**: the text, or common sense, puts one start first.
- **Equal**: both start at one moment, or both words name one event.
- **Vague**: either could have started first. Do not guess.

## Events that did not happen

Press H for an event that is only planned, supposed or denied. Its pairs are then not asked.
"""


@dataclass(frozen=True)
class Stage:
    """A stage is an empty workspace, its server, and the page to be pictured."""

    workspace: Workspace
    server: Server
    page: Page

    def open(self, file: Path) -> Screen:
        list(import_documents(self.workspace, find_files([file])))
        return Screen(self.page).open(self.server)

    def picture(self, name: str) -> None:
        self.page.mouse.move(0, 0)
        self.page.wait_for_timeout(1500)
        self.page.screenshot(path=IMAGES / f"{name}.png")
        print(f"Took {name}.png")


def accept(screen: Screen, questions: int) -> None:
    for _ in range(questions):
        screen.press("Enter")


def correction(stage: Stage) -> None:
    accept(stage.open(FERRY), 6)


def spans(stage: Stage) -> None:
    text = body_of(parse(FERRY.read_bytes())).strip().encode()
    found = find_uploaded_inputs([("ferry-strike.txt", text)])
    list(import_documents(stage.workspace, found, date(2023, 3, 16)))
    accept(Screen(stage.page).open(stage.server), 9)
    stage.page.get_by_role("tab", name="Spans").click()


def reasoning(stage: Stage) -> None:
    stage.open(BRIDGE).press("n")


def scheme(stage: Stage) -> None:
    files = [("newsroom.toml", SCHEME.encode()), ("guidelines.md", GUIDELINES.encode())]
    stage.workspace.update_scheme(lambda _: read_bundle(files))
    screen = stage.open(FERRY)
    accept(screen, 10)
    screen.press("i")


def chronology(stage: Stage) -> None:
    stage.workspace.update_scheme(lambda _: preset("timeline"))
    page = stage.open(FERRY).page
    page.get_by_role("tab", name="Timeline").click()
    page.keyboard.press("z")
    page.locator('#chronology [data-mention="ei19"] .tick').click()
    page.locator('#chronology [data-mention="ei18"]').click()
    expect(page.locator("#move")).to_have_attribute("data-previewed", "true")


def corpus(stage: Stage) -> None:
    list(import_documents(stage.workspace, find_files(sorted(SAMPLES.glob("*/*.tml")))))
    stage.page.goto(f"{stage.server.url}/corpus?relation=BEFORE&signal=after")
    stage.page.locator(".hit").first.wait_for()


def adjudication(stage: Stage) -> None:
    team = Team(stage.workspace)
    number = team.give(FERRY.read_text(), name=FERRY.name)
    agreed = "ei2 BEFORE ei1", "ei1 IS_INCLUDED t1", "ei4 AFTER ei6", "ei5 ENDED_BY ei6", "ei4 BEFORE ei2"
    for name, relation in (("Ana", "IS_INCLUDED"), ("Ben", "SIMULTANEOUS")):
        for what in (*agreed, f"ei4 {relation} t3", Action.FINISH):
            team.do(name, number, what)
    stage.workspace.change_settings(model=DEFAULT_MODEL)
    team.sign_in(stage.page, stage.server, "Jo")
    stage.page.goto(f"{stage.server.url}/?document={number}&work=adjudication")
    Screen(stage.page).ready()


def tutorial(stage: Stage) -> None:
    """Follow the tutorial step by step, so that this fails if the page no longer describes the app."""
    page, screen = stage.page, Screen(stage.page)
    story = (IMAGES.parent / "tutorial.md").read_text().split("```")[1].removeprefix("text\n")
    page.goto(stage.server.url)
    page.get_by_label("Story", exact=True).fill(story)
    page.get_by_label("Date", exact=True).fill("2024-05-03")
    page.get_by_role("button", name="Tag and open").click()
    screen.ready()
    stage.picture("tutorial-spans")
    while screen.card.get_attribute("data-span"):
        screen.press("a")
    screen.press("l")
    expect(screen.card).to_have_attribute("data-kind", "proposal")
    stage.picture("tutorial-links")
    while screen.card.get_attribute("data-kind") == "proposal":
        screen.press("Enter")
    for word in ("visited", "flooded"):
        screen.span(word).click()
    screen.press("1")
    expect(page.locator("#conflict-count")).to_contain_text("✕")
    stage.picture("tutorial-conflict")
    screen.press("u")
    page.get_by_role("tab", name="Timeline").click()
    page.keyboard.press("z")
    stage.picture("tutorial-timeline")
    page.keyboard.press("Escape")
    page.locator("#finish").click()
    expect(screen.card).to_contain_text("Finished")
    assert parse(screen.download()).links
    page.get_by_role("button", name="Documents").first.click()
    page.get_by_role("link", name="Rounds").click()
    page.get_by_role("button", name="Retrain").click()
    page.get_by_role("button", name="Use this model").first.wait_for(timeout=120_000)


SCENES: list[Callable[[Stage], None]] = [
    correction,
    spans,
    reasoning,
    scheme,
    chronology,
    corpus,
    adjudication,
    tutorial,
]


def main() -> None:
    scenes = {scene.__name__: scene for scene in SCENES}
    with chromium() as browser:
        for name in sys.argv[1:] or scenes:
            with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
                stage = Stage(Workspace(Path(folder)), server, browser.new_page(viewport=WINDOW))
                scenes[name](stage)
                if name != "tutorial":
                    stage.picture(name)
                stage.page.close()
                stage.workspace.close()


if __name__ == "__main__":
    main()
