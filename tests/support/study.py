"""A participant without a browser, and made-up responses."""

import html
import re
from http.client import HTTPConnection
from urllib.parse import urlencode, urljoin

import numpy as np

from annotator.markers.pairs import MARKERS
from annotator.study.participants import Participant, Response, Turn
from annotator.workspace.attendance import Attendance
from tests.support.browser import Server


def study_server(workspace, *flags):
    return Server(
        command=["annotator", "study", "serve", "--workspace", str(workspace), "--port", "{port}", *flags]
    )


class Client:
    """Keeps a cookie, follows redirects and sends a page's hidden fields, as a browser does."""

    def __init__(self, port, query=""):
        self.port, self.path, self.cookie = port, f"/{query}", ""
        self.page, self.status = "", 0

    def send(self, path=None, **form):
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', self.page))
        self.path, body = path or self.path, urlencode(hidden | form) if form else None
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            while True:
                connection.request("POST" if body else "GET", self.path, body, {"Cookie": self.cookie})
                response = connection.getresponse()
                self.page, self.status = response.read().decode(), response.status
                self.cookie = response.getheader("set-cookie", self.cookie).partition(";")[0]
                if self.status != 303:
                    return self.page
                self.path, body = urljoin(self.path, response.getheader("location")), None
        finally:
            connection.close()

    def begin(self, native="yes", **about):
        self.send()
        self.send(step="consent")
        self.send(step="practice")
        return self.describe(native, **about)

    def describe(self, native="yes", **about):
        questions = map(html.unescape, re.findall(r'name="about ([^"]+)"', self.page))
        answers = {f"about {question}": about.get(question, "") for question in questions}
        self.send(step="questionnaire", native=native, **answers)
        return self

    @property
    def ticket(self):
        found = re.search(r'name="ticket" value="(\w+)"', self.page)
        return found and found[1]

    @property
    def markers(self):
        return re.findall(r'name="marker" value="(\w+)"', self.page)

    @property
    def sentence(self):
        marked = re.search(r'id="sentence">(.*?)</p>', self.page)[1]
        return html.unescape(re.sub("<span.*</span>", "____", marked))

    def answer(self, marker, milliseconds=3000):
        return self.send(step="answer", ticket=self.ticket, marker=marker, milliseconds=milliseconds)


def take_part(database, study, platform_id, *markers):
    """Stores a made-up participant who gives these answers, and returns what withdraws them."""
    attendance, key = Attendance(database, study.id), f"id.{platform_id}"
    attendance.consent(key, platform_id)
    attendance.finish_practice(key)
    attendance.describe(key, True, {})
    for marker in markers:
        attendance.answer(key, attendance.place(key).ticket, marker, 3000)
    return lambda: attendance.withdraw(key)


def simulated(items, people, accuracy=0.5):
    """Not people: each picks the gold marker with this probability, and otherwise any."""
    chance = np.random.default_rng(0)

    def response(item):
        marker = item.gold if chance.random() < accuracy else MARKERS[chance.integers(len(MARKERS))]
        return Response(Turn(item.id, MARKERS), marker, 4000)

    return [Participant(f"simulated-{at}", list(map(response, items)), True, True) for at in range(people)]
