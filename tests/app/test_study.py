"""A researcher makes a study, someone takes it on a phone, and the report has them."""

from playwright.sync_api import expect

from annotator.study.design import default_items
from annotator.workspace.studies import Studies
from tests.support.study import study_server

PHONE = {"width": 360, "height": 640}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def take_part(phone, address):
    """Chooses each gold marker: by touch up to a reload at item 4, and by keyboard after it."""
    golds = {item.text.replace("____", "(gap)"): item.gold for item in default_items()}
    phone.goto(address)
    button(phone, "I agree to take part").click()
    phone.get_by_label("until").check()
    button(phone, "Continue").click()
    phone.get_by_label("Yes", exact=True).check()
    phone.locator("select").first.select_option("25–34")
    button(phone, "Start").click()
    for number in range(1, 41):
        expect(phone.get_by_role("heading")).to_have_text(f"Sentence {number} of 40")
        phone.wait_for_load_state()
        sentence = phone.locator("#sentence").text_content()
        if number == 4:
            phone.reload()
            assert phone.locator("#sentence").text_content() == sentence
            assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
            expect(button(phone, "Next")).to_be_in_viewport()
            phone.keyboard.press("Enter")
        if number < 4:
            phone.locator(f"[value={golds[sentence]}]").check()
            button(phone, "Next").click()
        else:
            offered = phone.locator("[name=marker]").evaluate_all("all => all.map((each) => each.value)")
            phone.keyboard.press(str(offered.index(golds[sentence]) + 1))
            phone.keyboard.press("Enter")


def test_from_making_a_study_to_its_report(app, page, context):
    page.goto(f"{app.url}/study")
    button(page, "Create the study").click()
    page.get_by_role("tab", name="Wording").click()
    page.get_by_label("Completion code").fill("C0DE")
    button(page, "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    with context.expect_page() as preview:
        page.get_by_role("link", name="Preview").click()
    button(preview.value, "I agree to take part").click()
    expect(preview.value.get_by_role("heading", name="Instructions")).to_be_visible()
    page.get_by_role("tab", name="Report").click()
    expect(page.get_by_text("Nobody has answered yet")).to_be_visible()

    phone = context.new_page()
    phone.set_viewport_size(PHONE)
    with study_server(app.workspace.folder) as server:
        take_part(phone, server.url)
        expect(phone.get_by_text("C0DE")).to_be_visible()
    studies = Studies(app.workspace.database)
    (person,) = studies.participants(studies.all()[0])
    assert studies.turnout(studies.all()[0]).consented == 1
    assert person.questionnaire["Age"] == "25–34" and all(each.milliseconds > 0 for each in person.responses)

    page.reload()
    page.get_by_role("tab", name="Report").click()
    expect(page.get_by_text("1 participant.")).to_be_visible()
    expect(page.locator(".agreement tr", has_text="Human-gold")).to_contain_text("100.0")
    with page.expect_download() as download:
        button(page, "Download the responses").click()
    assert download.value.path().read_text(encoding="utf-8-sig").count(person.name) == 40
    page.get_by_text("Too fast", exact=True).click()
    expect(page.get_by_text("after 1 excluded")).to_be_visible()
    page.get_by_role("tab", name="Items").click()
    expect(button(page, "Replace")).to_be_disabled()
