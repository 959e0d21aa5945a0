from playwright.sync_api import expect

from annotator.access import Access
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.workspace.assignments import team_statuses
from annotator.workspace.people import People
from tests.support.browser import Screen
from tests.support.documents import ask, claims, parse, story
from tests.support.team import Team


def test_a_lead_starts_a_team_and_an_annotator_gets_their_own_work_only(new_app, browser, page):
    with new_app() as app, browser.new_context() as elsewhere:
        app.workspace.change_settings(model="")
        number = app.add(story().encode(), "story.tml")
        page.goto(app.url)
        page.get_by_role("button", name="More").click()
        expect(page.get_by_role("link", name="Team")).to_have_count(0)
        page.get_by_role("button", name="Work as a team").click()
        page.locator("input[name=name]").fill("Lea")
        page.keyboard.press("Enter")
        expect(page.locator("body")).to_contain_text("/join/")

        page.goto(f"{app.url}/team")
        links = {}
        for name in ("Ana", "*Ben*"):
            page.get_by_label("Name").fill(name)
            page.get_by_role("button", name="Invite").click()
            expect(page.get_by_text(f"Send this link to {name} alone")).to_be_visible()
            expect(page.get_by_test_id("stCode")).to_have_count(len(links) + 1)
            links[name] = page.get_by_test_id("stCode").first.inner_text().strip()
        page.get_by_role("tab", name="Assign").click()
        for name in links:
            page.get_by_role("combobox", name="People").click()
            page.get_by_role("option", name=name).click()
            page.keyboard.press("Escape")
        page.get_by_text("All in this list (1)").click()
        page.get_by_role("button", name="Share out 1 document").click()
        expect(page.get_by_text("Now Ana has 1 document, *Ben* has 1 document.")).to_be_visible()

        ben = People(app.workspace.database).named("*Ben*")
        requests = [ask("ei1 BEFORE ei2"), ask(Action.FINISH)]
        Access(Editor(app.workspace), ben, local=False).submit(number, None, requests)
        page.get_by_role("tab", name="Progress").click()
        expect(page.get_by_text("1 of 2 people finished")).to_be_visible()
        unassigned = app.add(story("ei1 AFTER ei2").encode(), "unassigned.tml")

        ana = elsewhere.new_page()
        ana.goto(links["Ana"])
        ana.get_by_role("button", name="Start the next").click()
        assert Screen(ana).ready().drawn() == []
        for address in (
            f"?document={number}&work={ben.id}",
            f"?document={number}&work=adjudication",
            f"?document={unassigned}",
        ):
            ana.goto(f"{app.url}/{address}")
            expect(ana.get_by_text("This is not among your documents")).to_be_visible()
            expect(ana.locator("#text")).to_have_count(0)
        ana.goto(f"{app.url}/team?tab=Progress")
        expect(ana.get_by_text("Ana: 0 of 1 finished")).to_be_visible()
        expect(ana.locator("body")).not_to_contain_text("Ben")


def test_giving_by_hand_gives_only_what_was_ticked_and_leaves_proposals_off(new_app, page):
    with new_app() as app:
        team = Team(app.workspace)
        unaided = team.give(story(), ["Ana"], "a.tml", proposals=False)
        first, *others = (app.add(story(f"ei{n} BEFORE t0").encode(), f"b{n}.tml") for n in (1, 2, 3))

        def held():
            found = team_statuses(app.workspace.database).items()
            return {number: status.of(team["Ana"].id).proposals for number, status in found}

        team.sign_in(page, app, "Lea")
        page.goto(f"{app.url}/team?tab=Assign")
        page.get_by_text("With nobody").click()
        page.get_by_text("By hand").click()
        page.get_by_role("combobox", name="People").click()
        page.get_by_role("option", name="Ana").click()
        page.keyboard.press("Escape")
        expect(page.get_by_text("All in this list (3)")).to_be_visible()
        expect(page.get_by_role("button", name="Give 0 documents")).to_be_disabled()
        page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 52})
        give = page.get_by_role("button", name="Give 1 document")
        expect(give).to_be_enabled()
        give.click()
        expect(page.get_by_text("Now Ana has 2 documents.")).to_be_visible()
        expect(page.get_by_role("button", name="Give 0 documents")).to_be_disabled()
        assert held() == {unaided: False, first: True}

        page.get_by_text("All", exact=True).click()
        page.get_by_text("All in this list (4)").click()
        page.get_by_role("button", name="Give 4 documents").click()
        expect(page.get_by_text("Now Ana has 4 documents.")).to_be_visible()
        assert held() == {unaided: False, **dict.fromkeys([first, *others], True)}


def test_a_new_link_stays_on_show_while_someone_else_is_revoked(new_app, page):
    with new_app() as app:
        team = Team(app.workspace)
        team.people.new_link(team.people.named("Jo"))
        team.sign_in(page, app, "Lea")
        page.goto(f"{app.url}/team")
        page.get_by_role("button", name="Make a link").first.click()
        link = page.get_by_test_id("stCode").inner_text().strip()
        expect(page.get_by_role("button", name="Revoke", exact=False)).to_have_count(3)
        page.get_by_role("button", name="Revoke").last.click()
        page.get_by_role("button", name="Revoke the link").last.click()
        expect(page.get_by_text("revoked", exact=True)).to_be_visible()
        assert not team.people.named("Jo").has_link
        expect(page.get_by_test_id("stCode")).to_have_text(link)
        page.get_by_role("button", name="Done").click()
        expect(page.get_by_test_id("stCode")).to_have_count(0)


def test_a_lead_downloads_one_persons_work(new_app, page):
    with new_app() as app:
        team = Team(app.workspace)
        team.annotate("Ana", team.give(story()), "ei1 BEFORE ei2")
        team.sign_in(page, app, "Lea")
        page.goto(f"{app.url}/team?tab=Progress")
        page.get_by_role("button", name="Export one person's work").click()
        page.get_by_role("combobox", name="Whose").click()
        page.get_by_role("option", name="Ana").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download TimeML").click()
        assert claims(parse(download.value.path().read_bytes()).links) == ["ei1 BEFORE ei2"]
