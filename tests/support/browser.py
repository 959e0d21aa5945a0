"""A real server and a real Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

WINDOW = {"width": 1440, "height": 900}
_ASKING = """() => {
  const hosts = [...document.querySelectorAll(".stBidiComponent *")];
  return hosts.some((host) => host.shadowRoot?.querySelector("#card")?.dataset.relation);
}"""
expect.set_options(timeout=60_000)


def find_chromium(*preferred):
    names = (*preferred, "chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("TLINKER_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*preferred):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(*preferred))
        yield browser
        browser.close()


def find_firefox():
    return os.environ.get("TLINKER_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def firefox():
    """Playwright drives an ordinary Firefox through WebDriver BiDi."""
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=find_firefox())
        yield browser
        browser.close()


def double_click(control, gap=200):
    """Click a control, and `gap` milliseconds later whatever is then in its place."""
    control.click(trial=True)
    box, devtools = control.bounding_box(), control.page.context.new_cdp_session(control.page)
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}
    # The times are given with the events, since a busy machine may deliver them further apart.
    first = time.time()
    for number, moment in enumerate((first, first + gap / 1000), 1):
        time.sleep(max(0, moment - time.time()))
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "clickCount": number, "timestamp": moment}
            devtools.send("Input.dispatchMouseEvent", place | event)


class Server:
    """`tlinker app` on a free loopback port, or any other command that takes that port."""

    def __init__(self, workspace=None, *, command=None, environment=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        default = ["annotator", "app", "--no-browser", "--workspace", str(workspace), "--port", "{port}"]
        self.command = [
            sys.executable,
            "-m",
            *(word.replace("{port}", str(self.port)) for word in command or default),
        ]
        self.environment = {**os.environ, **(environment or {})}

    def launch(self):
        return subprocess.Popen(self.command, env=self.environment, stdout=subprocess.DEVNULL)

    def start(self):
        self.process = self.launch()
        for _ in range(3000):
            assert self.process.poll() is None, "the server stopped"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.02)
        self.kill()
        raise TimeoutError("the server did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class Screen:
    """The correction screen, as a person uses it."""

    def __init__(self, page):
        self.page = page
        self.card = page.locator("#card")

    def open(self, server, number=1):
        self.page.goto(f"{server.url}/?document={number}")
        return self.ready()

    def ready(self):
        """Wait until the model has had its say."""
        expect(self.page.locator(".screen")).to_have_attribute("data-ready", "true")
        return self

    def asking(self):
        """Wait for the first question, which may come before the model has finished."""
        self.page.wait_for_function(_ASKING)
        return self

    def speed_up_clock(self):
        """Make the tab's clock run ten times as fast, since an idle tab asks for news only every ten seconds."""
        self.page.evaluate(
            "() => { const { now } = Date, start = now(); Date.now = () => start + 10 * (now() - start); }"
        )

    def question(self):
        return tuple(
            self.card.evaluate("card => ['source', 'relation', 'target'].map((name) => card.dataset[name])")
        )

    def press(self, key):
        """Press a key, wait until it is saved, and return the question that it answered."""
        asked = self.question()
        self.page.keyboard.press(key)
        self.saved()
        return asked

    def saved(self):
        expect(self.page.locator("#saved")).to_have_attribute("data-state", "saved")

    def pick(self, source, target):
        for mention in (source, target):
            self.page.locator(f'#text [data-mention="{mention}"]').first.click()
        expect(self.card).to_have_attribute("data-target", target)

    def select(self, words):
        """Drag the mouse over the first place in the story where these words stand."""
        (left, top), (right, bottom) = self.page.locator("#text").evaluate(
            """(pane, words) => {
              const walker = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
              const letters = [];
              for (let node; (node = walker.nextNode()); )
                if (!node.parentElement.closest(".header"))
                  for (let at = 0; at < node.length; at++) letters.push([node, at]);
              const start = letters.map(([node, at]) => node.data[at]).join("").indexOf(words);
              return [start, start + words.length - 1].map((place, isLast) => {
                const [node, at] = letters[place];
                const range = new Range();
                range.setStart(node, at);
                range.setEnd(node, at + 1);
                const box = range.getBoundingClientRect();
                const isAtRight = Boolean(isLast) !== Boolean(node.parentElement.closest("[dir=rtl]"));
                return [isAtRight ? box.right - 1 : box.left + 1, (box.top + box.bottom) / 2];
              });
            }""",
            words,
        )
        self.page.mouse.move(left, top)
        self.page.mouse.down()
        self.page.mouse.move(right, bottom, steps=3)
        self.page.mouse.up()

    def span(self, words):
        return self.page.locator("#text .mention").get_by_text(words, exact=True)

    def link(self, source, key, target):
        self.pick(source, target)
        self.press(key)

    def drawn(self):
        """The graph's edges as vis-network holds them, once every edit is saved."""
        self.saved()
        canvas = self.page.locator("#canvas[data-revision]")
        return canvas.evaluate("canvas => canvas.network.body.data.edges.get()")

    def click_edge(self, edge):
        canvas = self.page.locator("#canvas")
        middle = canvas.evaluate(
            """async ({ network }, id) => {
              for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
              return network.canvasToDOM(network.body.edges[id].edgeType.getPoint(0.5));
            }""",
            edge,
        )
        canvas.click(position={"x": middle["x"], "y": middle["y"]})

    def download(self, button="Download TimeML"):
        self.page.locator("header").get_by_role("button", name="Export").click()
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=button).click()
        content = download.value.path().read_bytes()
        self.page.get_by_role("dialog").get_by_role("button", name="Close").click()
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        return content
