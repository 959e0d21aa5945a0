"""Finishing documents under other schemes than the default, in Chromium. The texts are model-written."""

from playwright.sync_api import expect

from annotator.formats.scheme_bundles import read_bundle
from annotator.formats.schemes import load_scheme, preset
from annotator.timeml.labels import label_name
from tests.support.documents import story

OWN = """extends = "dense"
guidelines = "guidelines.md"
labels = ["SOONER", "TOGETHER", "VAGUE"]

[pairs]
kinds = ["event-event"]

[relations.SOONER]
key = "a"
means = ["b", "m"]
converse = "LATER"
phrase = "is <i>sooner</i> than"

[relations.TOGETHER]
key = "z"
means = ["eq"]

[attributes.EVENT]
certainty = ["certain", "hedged"]
"""


def test_a_document_is_finished_in_matres(new_app, page, screen):
    with new_app() as app:
        app.workspace.update_scheme(lambda _: preset("matres"))
        number = app.add(story().replace(".\nThe café", ", and the café").encode())
        screen.open(app, number)
        progress = page.locator("#progress span")
        expect(progress).to_have_text("0 of 10 pairs")
        expect(page.locator("#palette button span")).to_have_text(["before", "after", "equal", "vague"])
        expect(page.locator("#algebra")).to_be_hidden()
        page.locator("#finish").click()
        expect(page.locator("#dialog")).to_contain_text("It still has 10 open pairs")
        page.get_by_role("button", name="Keep working").click()
        while progress.inner_text() != "10 of 10 pairs":
            expect(screen.card).to_have_attribute("data-kind", "proposal")
            screen.press("1")
        expect(screen.card).to_contain_text("No open pairs left")
        asked = app.answers(number)
        assert 4 <= len(asked) < 10 and {label_name(relation) for _, relation, _ in asked} == {"BEFORE"}

        page.get_by_role("tab", name="Links").click()
        implied = page.locator("#rows tr", has_text="implied")
        expect(implied).to_have_count(10 - len(asked))
        implied.first.click()
        expect(screen.card).to_contain_text("Implied")
        expect(page.locator("#why")).to_contain_text("starts before")
        expect(page.locator("#palette .clashing span")).to_have_text(["after", "equal"])
        overruled = screen.press("2")
        expect(screen.card).to_contain_text("In a conflict: your answer")
        assert screen.question()[::2] == overruled[::2]
        screen.press("t")
        expect(implied).to_have_count(9 - len(asked))
        page.keyboard.press("Enter")
        page.locator("#actions").get_by_role("button", name="Finish").click()
        expect(screen.card).to_contain_text("Finished10 pairs")
        screen.saved()
        assert app.draft(number).finished


def test_a_document_is_finished_in_a_projects_own_scheme(new_app, page, screen, tmp_path):
    (tmp_path / "cafés.toml").write_text(OWN, encoding="utf-8")
    (tmp_path / "guidelines.md").write_text(
        "# House rules\n\nMark <b>hedges</b> **always**.", encoding="utf-8"
    )
    with new_app() as app:
        app.workspace.update_scheme(lambda _: load_scheme(tmp_path / "cafés.toml"))
        number = app.add(story().encode())
        screen.open(app, number)
        expect(page.locator("#scheme")).to_have_text("cafés")
        asked = screen.question()
        page.keyboard.press("i")
        expect(page.locator("#guidelines")).to_contain_text("Mark <b>hedges</b> always.")
        expect(page.locator("#text")).to_be_visible()
        assert screen.question() == asked
        page.set_viewport_size({"width": 1280, "height": 720})
        for key in "azta":
            expect(screen.card).to_have_attribute("data-kind", "proposal")
            screen.press(key)
        page.keyboard.press("i")
        expect(page.locator("#guidelines")).to_be_hidden()
        expect(page.locator("#legend").get_by_text("conflict")).to_be_in_viewport(ratio=0.9)
        expect(page.locator("#progress span")).to_have_text("4 of 4 pairs")
        assert [label_name(relation) for _, relation, _ in app.answers(number)] == [
            "SOONER",
            "TOGETHER",
            "VAGUE",
            "SOONER",
        ]
        screen.pick("ei1", "ei2")
        expect(screen.card).to_contain_text("is <i>sooner</i> than")
        page.keyboard.press("Escape")

        screen.span("flooded").click()
        page.keyboard.press("e")
        page.locator("#fields").get_by_label("certainty").select_option("hedged")
        screen.saved()
        page.locator("#finish").click()
        expect(screen.card).to_contain_text("Finished")
        assert app.draft(number).markables["ei2"].attributes["@certainty"] == "hedged"


def test_long_names_leave_the_buttons_in_sight_and_the_card_says_what_an_answer_replaces(
    new_app, page, screen
):
    name = "The narrative chronology project of our department, second revised edition"
    own = f'extends = "dense"\nname = "{name}"\n[relations.BEFORE]\nphrase = "{"comes entirely before " * 5}"'
    with new_app() as app:
        app.workspace.change_settings(model="")
        app.workspace.update_scheme(lambda _: preset("matres"))
        number = app.add(story().encode())
        source, _, target = screen.open(app, number).press("1")
        app.workspace.update_scheme(lambda _: read_bundle([("long.toml", own.encode())]))
        page.set_viewport_size({"width": 1280, "height": 720})
        screen.open(app, number).pick(source, target)
        expect(screen.card).to_contain_text("Your answer replaces “A starts before B”")
        expect(page.get_by_role("button", name="Help")).to_be_in_viewport(ratio=1)
        screen.press("1")
        screen.pick(source, target)
        expect(screen.card).to_contain_text("comes entirely before")
        expect(screen.card.locator(".claim .side.b")).to_be_in_viewport(ratio=1)


def test_without_a_scheme_nothing_is_added_and_the_last_card_leads_on_to_the_timeline(app, page, screen):
    screen.open(app, app.add(story().encode()))
    for part in ("#scheme", "[data-panel=guidelines]"):
        expect(page.locator(part)).to_be_hidden()
    while screen.question()[0]:
        screen.press("x")
    page.locator("#actions").get_by_role("button", name="Complete the timeline").click()
    expect(screen.card).to_have_attribute("data-kind", "probe")
