import json
import re

from playwright.sync_api import expect

from annotator.access import Access
from annotator.correction.editor import Editor
from annotator.formats.schemes import preset
from annotator.formats.sources import find_uploads
from annotator.team.import_work import import_work
from annotator.workspace.people import People, Role
from tests.support.documents import story


def test_a_lead_reads_agreement_and_goes_on_to_the_most_disputed_document(new_app, page):
    with new_app() as app:
        app.workspace.change_settings(model="")
        People(app.workspace.database).add("*Ana*", Role.ANNOTATOR)
        page.goto(f"{app.url}/team?tab=Agreement")
        expect(page.get_by_text("There is nothing to compare yet")).to_be_visible()

        lead = Access(Editor(app.workspace), None, local=True)
        cycle = "ei1 INCLUDES ei2", "ei1 BEFORE ei5", "ei5 BEFORE ei1"
        for name, claims in (("*Ana*", cycle), ("Ben", ["ei1 BEFORE ei2"])):
            files = {
                "calm.tml": story("ei1 BEFORE ei2", "ei3 AFTER ei4"),
                "hot.tml": story(*claims, "ei3 AFTER ei4"),
            }
            list(import_work(lead, name, find_uploads((file, text.encode()) for file, text in files.items())))
        page.reload()
        expect(page.get_by_test_id("stMetricValue").first).to_have_text("0.60")
        expect(page.get_by_text("*Ana* has a conflict in hot.tml")).to_be_visible()

        page.get_by_role("button", name="Compare").click()
        expect(page.get_by_text("Left out: 4 imported annotations")).to_be_visible()

        page.get_by_role("button", name="Download").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Everything (JSON)").click()
        assert json.loads(download.value.path().read_bytes())["labels"]["pairs"] == 4
        page.keyboard.press("Escape")

        page.get_by_role("button", name=".tml").first.click()
        expect(page).to_have_url(re.compile("work=adjudication"))
        expect(page.locator(".screen")).to_contain_text("hot.tml")


def test_the_screen_and_its_downloads_follow_a_scheme_that_lists_its_pairs(new_app, page):
    with new_app() as app:
        app.workspace.change_settings(model="")
        app.workspace.update_scheme(lambda _: preset("matres"))
        lead = Access(Editor(app.workspace), None, local=True)
        for name, last in (("Ana", "BEGINS"), ("Ben", "VAGUE")):
            content = story("ei1 INCLUDES ei2", "ei2 AFTER ei3", f"ei3 {last} ei4").encode()
            list(import_work(lead, name, find_uploads([("story.tml", content)])))
        page.goto(f"{app.url}/team?tab=Agreement")
        expect(
            page.get_by_text("4 pairs: 3 answered by both, 0 implied for one or both, 1 left")
        ).to_be_visible()
        expect(page.get_by_test_id("stMetricValue").nth(1)).to_have_text("0.67")
        expect(page.get_by_text("Answered by both", exact=True)).to_be_visible()
        expect(page.get_by_text(re.compile("Pairs linked|Bruce|relTypes"))).to_have_count(0)

        page.get_by_role("button", name="Download").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Confusion matrix (CSV)").click()
        header = download.value.path().read_text(encoding="utf-8-sig").splitlines()[0]
        assert header == "matres,BEFORE,AFTER,EQUAL,VAGUE"
