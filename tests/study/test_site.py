import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace

import pytest

from annotator.errors import StudyError
from annotator.markers.items import Item
from annotator.markers.pairs import MARKERS
from annotator.study.design import default_items
from annotator.study.responses import write_responses
from annotator.study_site.serving import Previews
from annotator.workflows.studies.making import from_defaults
from annotator.workspace.location import open_workspace
from annotator.workspace.store import Workspace
from annotator.workspace.studies import Studies
from tests.support.database import stored_bytes
from tests.support.documents import store, story
from tests.support.study import Client, study_server

pytestmark = pytest.mark.slow


class Site:
    def __init__(self, folder):
        self.folder, self.workspace = folder, open_workspace(folder)
        self.studies = Studies(self.workspace.database)
        self.study = self.studies.add("study", replace(from_defaults(), completion_code="C0DE"))
        self.server = study_server(folder).start()

    def client(self, query=""):
        return Client(self.server.port, query)

    def people(self):
        return self.studies.participants(self.study)

    def change(self, **changed):
        self.study = self.studies.change(self.study, **changed)


@pytest.fixture
def site(tmp_path):
    """It is on both databases for a test that asks for `database` first."""
    site = Site(tmp_path)
    yield site
    site.server.kill()


def test_each_participant_has_their_own_stored_order_and_the_code_comes_last(site):
    site.change(checks=2)
    sentences = {item.id: item.text for item in default_items()}
    seen = []
    for client in (site.client().begin(), site.client().begin()):
        seen.append([])
        while client.ticket:
            assert "C0DE" not in client.page
            seen[-1].append((client.sentence, client.markers))
            client.answer(client.markers[0], 1234)
        assert "C0DE" in client.page
    assert [text for text, _ in seen[0]] != [text for text, _ in seen[1]]
    for person, shown in zip(site.people(), seen, strict=True):
        assert person.finished and len(shown) == 42 and len({tuple(markers) for _, markers in shown}) > 30
        assert sorted(response.turn.item for response in person.responses) == sorted(["", "", *sentences])
        for response, (text, markers) in zip(person.responses, shown, strict=True):
            assert (response.turn.markers, response.marker, response.milliseconds) == (
                markers,
                markers[0],
                1234,
            )
            assert (
                text == sentences[response.turn.item]
                if response.turn.item
                else response.turn.expected in text
            )


def test_repeated_stale_and_faulty_forms_store_nothing_more_and_a_restart_resumes(database, site):
    client = site.client()
    client.send()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: copy(client).send(step="consent"), range(6)))
        client.begin()
        list(pool.map(lambda twin: twin.answer("when"), [copy(client) for _ in range(6)]))
    client.answer("as")
    client.answer("because")
    client.send(step="questionnaire", native="no")
    assert client.send(step="answer", junk="x" * 70_000) and client.status == 413
    before = client.send()
    site.server.kill()
    site.server.start()
    assert client.send() == before and "Sentence 2 of 40" in before
    (person,) = site.people()
    assert ([response.marker for response in person.responses], person.native) == (["when"], True)
    assert site.studies.turnout(site.study).consented == 1


def test_a_platform_id_resumes_on_another_device_but_an_unfilled_placeholder_does_not(site):
    site.client("?PROLIFIC_PID=abc123&STUDY_ID=9").begin().answer("when")
    elsewhere = site.client("?prolific_pid=abc123")
    assert "Sentence 2 of" in elsewhere.send()
    assert "I agree" in elsewhere.send("/?PROLIFIC_PID=someone-else")
    for _ in range(2):
        site.client("?PROLIFIC_PID=%7B%7B%25PROLIFIC_PID%25%7D%7D").begin().answer("when")
    assert [person.platform_id for person in site.people()] == ["abc123", "", ""]
    assert "cookie" in site.client().send(step="consent")


def test_withdrawing_leaves_no_trace_and_no_address_is_ever_stored(database, site):
    site.client("?PROLIFIC_PID=stayer").begin().answer("as")
    client = site.client("?PROLIFIC_PID=leaver").begin(**{"Native language": "Faroese"})
    client.answer("when")
    assert "cannot be undone" in client.send(step="leave") and len(site.people()) == 2
    confirmation = copy(client)
    assert "has been deleted" in client.send(step="withdraw") and "return your submission" in client.page
    assert (len(site.people()), site.studies.turnout(site.study).withdrawn) == (1, 1)
    stored = stored_bytes(site.workspace)
    assert b"stayer" in stored
    assert not re.search(rb"leaver|Faroese|127\.0\.0\.1", stored)
    assert confirmation.send(step="withdraw") == client.page
    assert site.studies.turnout(site.study).withdrawn == 1


def test_nothing_but_the_study_is_served_and_a_page_does_not_depend_on_the_gold_marker(site):
    store(site.workspace, story())
    client = site.client()
    for path in (
        "/study",
        "/rounds",
        "/workspace.sqlite",
        "/static/study.js",
        "/../workspace.sqlite",
        "/_stcore/health",
    ):
        assert (client.send(path), client.status) == ("Not Found", 404)
    assert "I agree" in client.send("/?document=1")
    client.begin()
    pages = set()
    for gold in ("once", "until"):
        site.change(items=(Item(f"id-{gold}", "It <b>rose</b> ____ it fell.", gold, 1),))
        page = client.send()
        assert sorted(client.markers) == list(MARKERS) and "<b>" not in page
        pages.add(re.sub(rf"<label>.*|{client.ticket}", "", page))
    assert len(pages) == 1


def test_items_freeze_at_the_first_answer_and_closing_stops_only_newcomers(site):
    client = site.client().begin()
    site.change(items=default_items()[:3])
    assert "1 of 3" in client.answer("when") and "was not kept" in client.page and not site.people()
    client.answer("when")
    with pytest.raises(StudyError, match="frozen"):
        site.change(items=default_items())
    site.change(is_open=False, consent="<script>x</script> **new**")
    assert "3 of 3" in client.answer("when")
    assert "closed" in site.client().begin().page
    site.change(is_open=True)
    assert "&lt;script&gt;x&lt;/script&gt; <strong>new</strong>" in site.client().send()


def test_a_participants_text_stays_text_in_a_spreadsheet(site):
    site.client("?participant=-1").begin(**{"Native language": "=1+1"}).answer("when")
    (row,) = csv.DictReader(io.StringIO(write_responses(site.people(), default_items()).decode("utf-8-sig")))
    assert (row["platform_id"], row["asked: Native language"], row["marker"]) == ("'-1", "'=1+1", "when")


def test_the_stored_consent_is_the_text_that_was_read(site):
    early, late = site.client(), site.client()
    site.change(consent="The first text.", contact="The lab")
    early.send(), late.send()
    early.send(step="consent")
    site.change(consent="The second text.")
    assert "was changed while you were reading" in late.send(step="consent") and "second text" in late.page
    assert site.studies.turnout(site.study).consented == 1
    assert "Instructions" in late.send(step="consent")
    assert [person.consent for person in site.studies.consenting(site.study)] == [
        "The first text.\n\nContact: The lab",
        "The second text.\n\nContact: The lab",
    ]


def test_an_answer_is_kept_under_its_question_as_it_was_asked(site):
    site.change(questionnaire='Your "town" & <county>?\nHand: left | right')
    client = site.client()
    for step in ({}, {"step": "consent"}, {"step": "practice"}):
        client.send(**step)
    site.change(questionnaire="Where do you live?\nAge")
    answers = {"Native language": "", 'Your "town" & <county>?': "Hull", "Hand": "left"}
    client.describe(**answers).answer("when")
    assert site.people()[0].questionnaire == answers


def test_a_form_cannot_add_a_question_that_was_never_asked(site):
    site.change(questionnaire="Age")
    client = site.client()
    for step in ({}, {"step": "consent"}, {"step": "practice"}):
        client.send(**step)
    client.send(step="questionnaire", native="no", **{"about Age": "30", "about Shoes": "9"})
    assert site.studies.consenting(site.study)[0].questionnaire == {"Native language": "", "Age": "30"}


def test_an_id_and_the_plain_link_are_two_participants_in_one_browser(site):
    browser = site.client().begin()
    browser.answer("as")
    browser.send("/?PROLIFIC_PID=abc")
    browser.begin()
    site.change(id_parameter="workerId")
    assert "Sentence 2 of" in browser.answer("when")
    browser.send(step="withdraw")
    assert "Sentence 2 of" in browser.send("/")
    assert [answer.marker for person in site.people() for answer in person.responses] == ["as"]

    other = site.client("?workerId=def").begin()
    other.answer("when")
    assert "I agree" in other.send("/")


def test_a_page_left_open_cannot_withdraw_the_next_participant(site):
    site.change(items=default_items()[:1])
    browser = site.client().begin()
    browser.answer("as")
    old_tab = copy(browser)
    assert "Prolific" not in old_tab.send(step="leave")
    browser.send(step="another")
    browser.begin().answer("when")
    old_tab.cookie = browser.cookie
    assert f"remove participant {site.people()[0].name}" in old_tab.send(step="withdraw")
    assert len(site.people()) == 2


def test_a_removed_participant_and_a_deleted_studys_visitors_are_told_and_leave_no_trace(database, site):
    removed, other = (site.client(f"?participant={name}").begin() for name in ("removed-one", "other-one"))
    removed.answer("as"), other.answer("as")
    site.studies.remove_participant(site.study, "removed-one")
    assert "your data has been deleted" in removed.answer("as")
    assert re.findall(rb"(removed|other)-one", stored_bytes(site.workspace)) == [b"other"]
    site.studies.rename(site.study, "renamed")
    assert "Sentence 3 of" in other.answer("as")
    with pytest.raises(StudyError, match="now has 1 participant"):
        site.studies.delete(site.study, 0)
    assert len(site.people()[0].responses) == 2
    site.studies.delete(site.study, 1)
    assert "The study has ended" in other.answer("as") and other.status == 410
    assert b"other-one" not in stored_bytes(site.workspace)


def test_a_preview_leaves_no_data_and_always_starts_at_the_first_page(tmp_path):
    with study_server(tmp_path, "--preview") as server:
        browser = Client(server.port).begin()
        assert "Nothing that you enter" in browser.answer("when")
        assert "I agree" in browser.send("/")
    assert Studies(Workspace(tmp_path).database).all() == []
    port, _, path = Previews().address(from_defaults()).rpartition(":")[2].partition("/")
    browser = Client(int(port), path).begin()
    assert "Sentence 2 of 40" in browser.answer("when")
    assert "I agree" in browser.send(f"/{path}")
